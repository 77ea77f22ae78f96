"""A marker in all that one member sends is found nowhere once they are redacted."""

import json
import os
from contextlib import closing
from random import Random

import pytest

from infrastructure.database.engine import Database
from rouleau.application.commands import members, rebuilding, redactions
from rouleau.application.queries import verifying
from rouleau.application.store import Store
from tests.fixtures.freeze import DATABASE
from tests.fixtures.test_frozen import thawed
from tests.fixtures.test_upgrade import copy_with_its_schema
from tests.infrastructure.archives.kit import exported, imported, verified
from tests.redaction.kit import (
    GOES,
    STAYS,
    Writer,
    all_that_is_read,
    all_that_is_stored,
    forked,
    join,
    play_at_random,
    redact,
    restored,
    words,
)
from tests.support.game import Game, Participant
from tests.support.moves import SYSTEMS, rules_of

SEEDS = range(int(os.environ.get("ROULEAU_TEST_REDACTION_SEEDS", 1)))


def facts(gm):
    kept = ("seq", "at", "hash", "dice", "status", "changed_by", "visibility")
    return [{name: entry[name] for name in kept} for entry in gm.entries()]


def assert_sound(gm, spectator):
    for reader in (gm, spectator):
        assert verified(exported(reader))["fault"] is None
        assert verifying.verify_campaign(reader.principal)["fault"] is None
    assert rebuilding.check(gm.principal) == []


def forget_one_member(gm, role, rng, steps, check_the_law):
    gm.play(type="house_rules.set", rules={"players_edit_sheets": True})
    pcs = [id_ for id_, one in gm.state()["characters"].items() if one["kind"] == "pc"]
    member = join(gm, f"{GOES} Dupont", role, pcs, external_id=f"{GOES}@chat")
    spectator, id_ = join(gm, "Public", "spectator"), member.principal.member.id
    writers = [Writer(member, GOES, rng)] * 2 + [Writer(gm, STAYS, rng)]
    play_at_random(gm, writers, rng, steps)
    # Another worker, whose cache will be stale.
    with Store(gm.store.database.url.render_as_string(hide_password=False)) as store:
        elsewhere = Participant(store, gm.id, gm.token)
        state, log, archive = elsewhere.state(), facts(gm), exported(gm).decode()
        if rng.random() < 0.5:
            members.revoke(gm.principal, id_)
        preview = redactions.preview(gm.principal, {"member": id_})
        assert exported(gm).decode() == archive

        entry = redact(gm, member=id_)

        assert words(GOES, json.dumps(elsewhere.state())) == {}
    assert len(words(GOES, archive)) > 20
    assert entry["result"]["entries"] == preview["entries"]
    assert words(GOES, all_that_is_stored(gm.store)) == {}
    assert words(STAYS, exported(gm).decode()).keys() == words(STAYS, archive).keys()
    assert restored(gm.state(), state) == state | {"seq": entry["seq"]}
    assert facts(gm)[:-1] == log
    check_the_law()

    for copy in (imported(gm.store, exported(gm)), forked(gm, at=len(log) - steps // 4)):
        assert_sound(copy, join(copy, "Public", "spectator"))
    # What is undone, restored or revealed afterwards brings nothing back.
    play_at_random(gm, writers[-1:], rng, steps // 3)
    for one in gm.entries():
        if gm.entry(one["seq"])["visibility"] == "hidden" and one["by"]["id"] == id_:
            writers[-1].send({"type": "reveal", "entry": one["seq"]})
    assert words(GOES, all_that_is_read(gm, spectator) + all_that_is_stored(gm.store)) == {}
    assert_sound(gm, spectator)
    check_the_law()

    redact(gm, entries=list(range(2, gm.state()["seq"] + 1)))
    assert words(STAYS, json.dumps(gm.entries()) + exported(gm).decode()) == {}
    assert_sound(gm, spectator)
    check_the_law()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("role", ["player", "gm"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_a_members_words_are_found_nowhere_and_the_game_stands(system, role, seed, store):
    rng = Random(f"{system} {role} {seed} {store.database.is_sqlite}")
    game = Game(system, rng.choice(["fr", "en"]), store=store)
    game.play_all(rules_of(system).CAST)

    forget_one_member(game, role, rng, 120, lambda: game.check_the_law(sentences=False))


@pytest.mark.parametrize("system", SYSTEMS)
def test_so_it_is_in_a_campaign_that_the_first_release_stored(system, database_url, tmp_path):
    expected = json.loads(thawed("format-1", f"{system}.expected.json.gz"))
    frozen = tmp_path / "frozen.db"
    frozen.write_bytes(thawed("format-1", DATABASE))
    with closing(Database(str(frozen))) as source, closing(Database(database_url)) as target:
        copy_with_its_schema(source, target)

    with Store(database_url) as store:
        gm = Participant(store, expected["id"], expected["gm"]["token"])
        typed = [
            text
            for entry in expected["gm"]["log"]
            for name, text in entry["command"].items()
            if name in ("note", "text", "reason", "title") and len(text) > 25
        ]

        # Its first entries follow former rules, which no fresh campaign can be asked for.
        forget_one_member(gm, "gm", Random(system), 60, check_the_law=lambda: None)

        redact(gm, member=gm.principal.member.id)
        assert_sound(gm, Participant(store, gm.id, expected["table"]["token"]))
        log = json.dumps(gm.entries(), ensure_ascii=False)
        assert len(typed) > 5
        assert [text for text in typed if text in log] == []
