import gzip
import json
import os
from pathlib import Path

import pytest
from sqlalchemy import delete

from domain.errors import Unauthorized
from infrastructure.database.schema import streams
from rouleau import settings
from rouleau.application.commands import archives
from rouleau.application.principal import authenticate
from rouleau.application.store import Store


def test_an_archive_moves_a_campaign_to_another_database(ford, database_url, tmp_path):
    other = database_url.replace("rouleau.db", "other.db")
    ford("roll Ford 3d6")

    ford("export Ford Ford.jsonl.GZ")
    ford(f"--db {other} import Ford.jsonl.GZ")

    assert gzip.decompress(Path("Ford.jsonl.GZ").read_bytes()).decode() == ford("export Ford -")
    assert ford.json(f"sheet Ford --db {other}") == ford.json("sheet Ford") | {"seq": 4}
    assert "3 server dice checked" in ford(f"verify Ford --db {other}")
    assert "match the events" in ford(f"rebuild --check --db {other}")


def test_a_changed_archive_is_named_by_its_first_bad_entry(ford):
    ford("do Ford note text=Dawn")
    Path("a.jsonl").write_text(ford("export Ford -").replace("Dawn", "Dusk"))

    assert "3" in ford.refusal("verify a.jsonl --db nowhere/none.db")
    assert json.loads(ford.run("verify a.jsonl --json").out)["fault"]["seq"] == 3
    assert "3" in ford.refusal("import a.jsonl")
    assert (os.listdir(), len(ford.json("campaigns"))) == (["a.jsonl"], 1)


def test_the_tables_archive_verifies_without_the_secrets(ford):
    ford("do Ford note text=Treachery hidden=true")

    ford("export Ford a.jsonl --table")

    assert "Treachery" not in Path("a.jsonl").read_text()
    assert ford.json("verify a.jsonl")["hidden"] == 1


def test_a_file_is_replaced_only_when_asked(ford):
    Path("a.jsonl").write_text("precious")
    Path("empty").touch()

    assert "--force" in ford.refusal("export Ford a.jsonl")
    assert Path("a.jsonl").read_text() == "precious"
    ford("export Ford a.jsonl --force")
    ford("export Ford empty")
    assert ford.json("verify a.jsonl")["sound"]
    assert ford.json("verify empty")["sound"]


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_an_export_that_stops_leaves_the_old_file_and_no_other(ford, monkeypatch, fault):
    def cut_short(principal):
        yield b"half"
        raise fault

    monkeypatch.setattr(archives, "export", cut_short)
    Path("a.jsonl").write_text("precious")

    ran = ford.run("export Ford a.jsonl --force")

    assert ran.status in (1, 130)
    assert "the disk is full" in ran.err or ran.err == "Interrupted.\n"
    assert (os.listdir(), Path("a.jsonl").read_text()) == (["a.jsonl"], "precious")


def test_a_fork_starts_from_the_past(ford):
    ford("do Ford damage target=Mei amount=8")

    ford("fork Ford --at 2 --name Elsewhere")

    assert [ford.json(f"sheet {name} Mei")["breath"] for name in ("Ford", "elsewhere")] == [13, 21]


def test_namesakes_are_told_apart_by_id(ford):
    assert "Another campaign has this name" in ford("new FORD --system qin --language en")
    first, second = (one["id"] for one in ford.json("campaigns"))

    assert second in ford.refusal("sheet Ford")
    assert "confirm" in ford.refusal(f"erase {second}")
    ford(f"erase {second} --confirm ford")
    assert [one["id"] for one in ford.json("campaigns")] == [first]


def test_a_rebuild_mends_what_its_check_finds(ford):
    with Store(settings.database_url()) as store, store.database.write() as connection:
        connection.execute(delete(streams))

    assert "rouleau rebuild" in ford.refusal("rebuild Ford --check")
    assert "rebuilt from 2 entries" in ford("rebuild")
    assert ford.json("rebuild --check")[0]["faults"] == []


def test_a_member_is_invited_listed_and_revoked(ford):
    link = ford("invite Ford 'Table 1' --character MEI --url https://example.org/").split("\n")[1]
    campaign, token = link.removeprefix("https://example.org/join/").split("#")

    with Store(settings.database_url()) as store:
        assert list(authenticate(store, campaign, token).member.characters) == ["mei"]
        assert "Table 1  player  Mei" in ford("members Ford")
        assert "last GM" in ford.refusal("revoke Ford GM")
        ford("revoke Ford 'table 1'")
        with pytest.raises(Unauthorized):
            authenticate(store, campaign, token)
