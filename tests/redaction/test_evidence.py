"""A redacted log still verifies, and allows no other change, in an archive or in the database."""

import json
import subprocess
import sys
from functools import cache

import pytest
from sqlalchemy import exc, text

from domain.history.records import blanked_part
from rouleau.application.commands import redactions
from rouleau.application.unit_of_work import UnitOfWork
from tests.fixtures.freeze import FIXTURES
from tests.infrastructure.archives.kit import exported, imported, random_game, story, verified
from tests.infrastructure.archives.test_docs import own_verifier
from tests.redaction.kit import forked, join, redact

VIEWS = pytest.mark.parametrize("view", ["gm", "table"])


def archives_of(gm):
    return {"gm": exported(gm), "table": exported(join(gm, "Public", "spectator"))}


@cache
def stages():
    """The archives of one game: as played, then after each of two redactions."""
    game = story()
    game.play(type="roll", formula="1d8 # later", nonce="mine", hidden=True)
    played = archives_of(game)
    redact(game, entries=[3, 5, 10, 16])
    game.play(type="reveal", entry=16)
    once = archives_of(game)
    redact(game, member=game.principal.member.id)
    return game, played, once, archives_of(game)


def lines(data):
    return [json.loads(line) for line in data.splitlines()]


def joined(parsed):
    return "".join(json.dumps(line) + "\n" for line in parsed).encode()


def fault(data, tmp_path):
    assert own_verifier(tmp_path / "a.jsonl", data).returncode == 1
    report = verified(data)
    return report["fault"]["cause"], report["fault"]["seq"], report["entries"]


@VIEWS
def test_verify_says_who_redacted_what_and_which_dice_it_costs(view, tmp_path):
    game, played, once, twice = stages()
    before, report = verified(played[view]), verified(once[view])

    [seen] = report["redactions"]
    assert (seen["seq"], seen["at"], seen["by"]["name"]) == (17, game.entry(17)["at"], "GM")
    assert seen["entries"] == {"gm": [3, 5, 8, 10, 16], "table": [3, 8, 10]}[view]
    assert f"Redacted on {seen['at'][:10]} by GM (entry 17): entries 3, " in report["text"]
    assert (report["sound"], before["redactions"]) == (True, [])
    assert report["dice"]["unchecked"] == before["dice"]["unchecked"] + 4
    assert [one["hash"] for one in lines(twice[view])[1:17]] == [
        one["hash"] for one in lines(played[view])[1:]
    ]
    for data in (once[view], twice[view]):
        checked = verified(data)["dice"]["checked"]
        assert own_verifier(tmp_path / "a.jsonl", data).stdout.endswith(f" {checked} server dice\n")


@VIEWS
def test_an_edit_of_a_blanked_entry_is_seen(view, tmp_path):
    edited = stages()[3][view].replace(b" 3d20 ", b" 4d20 ")
    assert fault(edited, tmp_path) == ("redaction", 3, 2)


@VIEWS
def test_an_entry_cannot_pass_for_blanked(view, tmp_path):
    parsed = lines(stages()[2][view])
    table = parsed[11]["table"]
    parsed[11]["table"] = blanked_part(table, json.loads(table) | {"text": "Mei dies."})
    assert fault(joined(parsed), tmp_path) == ("redaction", 11, 10)


@VIEWS
@pytest.mark.parametrize("stage", [1, 2])
def test_an_entry_cannot_be_put_back_as_it_was(view, stage, tmp_path):
    parsed = lines(stages()[3][view])
    parsed[10] = lines(stages()[stage][view])[10]
    assert fault(joined(parsed), tmp_path) == ("redaction", 10, 9)


@VIEWS
def test_the_redaction_cannot_be_cut_off(view, tmp_path):
    header, *records = lines(stages()[2][view])[:17]
    header |= {"last_seq": 16, "last_hash": records[-1]["hash"]}
    assert fault(joined([header, *records]), tmp_path) == ("redaction", 3, 2)


@pytest.mark.parametrize("at", [4, 6, 16, 17, 18, 19])
def test_a_fork_from_any_entry_is_blanked_and_verifies(at):
    game = stages()[0]
    fork = forked(game, at=at)
    assert fork.entries()[-1]["type"] == "rekey"
    if 5 <= at < 8:
        fork.play(type="reveal", entry=5)

    for data in archives_of(fork).values():
        assert verified(data)["fault"] is None
        assert b"until 8" not in data
    assert imported(game.store, exported(fork)).state()["characters"] == fork.state()["characters"]


def test_the_database_refuses_to_blank_outside_a_redaction(store):
    game = story(store)
    redact(game, entries=[3])
    forged = """'{"first_digest":"' || hash || '"}'"""

    for change in (f"table_part = {forged}", "sealed_part = sealed_part || ' '", "hash = hash"):
        for seq in (2, 3):
            with pytest.raises(exc.IntegrityError, match="immutable"), store.database.write() as db:
                db.execute(text(f"UPDATE events SET {change} WHERE seq = {seq}"))


@pytest.mark.parametrize(
    "change",
    [
        "hash = 'other' WHERE seq = 4",
        "seq = 99 WHERE seq = 4",
        "campaign = 'other' WHERE seq = 4",
        "table_part = '{}' WHERE seq = 4",
        "sealed_part = '{}' WHERE seq = 4",
        """table_part = '{"first_digest":"' || hash || '"}' WHERE seq = 3""",
        """table_part = '{"first_digest":"' || hash || '"}' WHERE seq = 17""",
    ],
)
def test_during_one_it_allows_nothing_but_blanking(store, change, monkeypatch):
    game = story(store)
    redact(game, entries=[3])
    archive = exported(game)
    monkeypatch.setattr(
        UnitOfWork, "rewrite", lambda uow, *_: uow.db.run(text(f"UPDATE events SET {change}"))
    )

    with pytest.raises(exc.IntegrityError, match="immutable"):
        redactions.redact(game.principal, {"entries": [10]})

    assert exported(game) == archive


@VIEWS
def test_the_first_releases_verifier_passes_an_archive_with_no_redaction(view, tmp_path):
    game = random_game("qin", 2, 60)
    game.play(type="character.create", like="bandit", name="Wei", known_as="A beggar")
    game.play(type="reveal", entry=game.play(type="note", text="Psst", to=["wei"])["seq"])
    archive = tmp_path / "a.jsonl"
    archive.write_bytes(archives_of(game)[view])

    said = subprocess.check_output([sys.executable, "-I", FIXTURES / "verifier-0.1.0.txt", archive])

    assert said.startswith(f"{game.state()['seq']} entries".encode())
