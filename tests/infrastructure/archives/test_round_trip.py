import gzip
import io
import json
import unicodedata

import pytest

from domain.errors import Forbidden, Invalid, NotFound, Unauthorized
from rouleau.application.commands import archives, campaigns, rebuilding
from rouleau.application.queries import verifying
from rouleau.application.store import Store
from rouleau.formats import encoding
from tests.infrastructure.archives.kit import (
    exported,
    imported,
    random_game,
    rows_in,
    story,
    story_archives,
)
from tests.support.game import Game, Participant, shared_store
from tests.support.moves import SYSTEMS


def assert_copies(copy, source, last):
    """The same past, for the GM and for the table, and then a rekey."""
    for one, other in ((copy, source), (spectator(copy), spectator(source))):
        for at in {*range(1, last, 7), last}:
            assert one.state(at) == other.state(at)
        assert one.state() == other.state(last) | {"seq": last + 1}
    assert exported(copy).splitlines()[1:-1] == exported(source).splitlines()[1 : last + 1]
    assert copy.entry(last + 1)["type"] == "rekey"


def spectator(member):
    return Game.player(member, role="spectator")


def forked(game, **fields):
    answer = archives.fork(game.principal, fields)
    return Participant(game.store, answer["id"], answer["gm_token"])


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_campaign_goes_from_sqlite_to_postgresql_and_back(system, postgres):
    game = random_game(system, seed=1, steps=220)
    last, url = game.state()["seq"], postgres.new_database()
    assert last > 100

    with Store(url) as other:
        there = imported(other, exported(game))
        assert_copies(there, game, last)
        assert there.entries()[:-1] == game.entries()
        assert spectator(there).entries()[:-1] == spectator(game).entries()
        there.play(type="roll", formula="3d6")

        back = imported(shared_store(), exported(there))
        assert_copies(back, there, last + 2)
        for member in (there, back, spectator(back)):
            assert verifying.verify_campaign(member.principal)["sound"]
        assert rebuilding.check(there.principal) == rebuilding.check(back.principal) == []
    postgres.drop_database(url)


def test_an_import_is_a_campaign_of_its_own_whose_past_can_be_changed(store):
    game, seen = story(store), []

    answer = archives.import_archive(store, io.BytesIO(exported(game)), lambda *a: seen.append(a))

    copy = Participant(store, answer["id"], answer["gm_token"])
    assert (answer["name"], answer["system"], answer["seq"]) == ("Le Gué d'Éloïse", "qin", 16)
    assert seen == sorted(seen)
    assert seen[-1] == (15, 15)
    with pytest.raises(Unauthorized):
        Participant(store, copy.id, game.token)
    assert copy.play(type="redo")["result"]["restored"] == [11]
    assert game.entry(11)["status"] == "undone"


def test_an_import_can_be_given_another_name(store):
    assert imported(store, story_archives()[0], name=" Copie ").principal.campaign.name == "Copie"
    with pytest.raises(Invalid, match="name"):
        imported(store, story_archives()[0], name="")


def _each_line(data, change):
    return "".join(change(line) + "\n" for line in data.decode().splitlines())


def _unescaped(data):
    return _each_line(data, lambda line: json.dumps(json.loads(line), ensure_ascii=False))


SAVED = {
    "bom": lambda data: data.decode().encode("utf-8-sig"),
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "blank lines": lambda data: b"\n" + data.replace(b"\n", b"\n \t\n\n"),
    "no last line end": lambda data: data.rstrip(),
    "outer spaces": lambda data: _each_line(data, " {}\t".format).encode(),
    "utf-16": lambda data: data.decode().encode("utf-16"),
    "utf-16-be, no mark": lambda data: data.decode().encode("utf-16-be"),
    "windows-1252": lambda data: data.decode().replace("\\u00e9", "é").encode("cp1252"),
    "decomposed": lambda data: unicodedata.normalize("NFD", _unescaped(data)).encode(),
    "through jq": lambda data: _unescaped(data).encode(),
    "sorted keys": lambda data: _each_line(
        data, lambda line: json.dumps(json.loads(line), sort_keys=True)
    ).encode(),
    "gzip": gzip.compress,
    "gzip of utf-16": lambda data: gzip.compress(_unescaped(data).encode("utf-16")),
}


class Pipe:
    """Gives a few bytes at a time, and cannot seek."""

    def __init__(self, data):
        self._data = io.BytesIO(data)

    def read(self, size):
        return self._data.read(min(size, 999))


@pytest.mark.parametrize("form", SAVED)
def test_an_archive_is_read_however_it_was_saved(form):
    gm, player = story_archives()

    answer = archives.import_archive(shared_store(), Pipe(SAVED[form](gm)))

    copy = Participant(shared_store(), answer["id"], answer["gm_token"])
    assert exported(copy).splitlines()[1:-1] == gm.splitlines()[1:]
    assert answer["name"] == "Le Gué d'Éloïse"
    assert verifying.verify_file(Pipe(SAVED[form](player)))["sound"]


def test_accents_that_were_typed_decomposed_stay_so():
    game = Game("qin")
    game.play(type="note", text="e\u0301te\u0301 ou été")

    assert imported(game.store, exported(game)).entry(2) == game.entry(2)


def test_a_players_archive_holds_only_what_the_table_sees(store):
    game = story(store)
    game.play(type="note", text="zzsecret", hidden=True)
    table, data = spectator(game), exported(game.player("mei"))
    header, *lines = map(json.loads, data.splitlines())

    assert data == exported(table)
    assert header["view"] == "table"
    assert [line["seq"] for line in lines if "zzsecret" in json.dumps(line)] == [8]
    for line, seen in zip(lines, table.entries(), strict=True):
        assert line.keys() == {"seq", "table", "sealed_digest", "hash"}
        part = json.loads(line["table"])
        for name in part.keys() - {"format", "pledge", "uncovers"}:
            assert part[name] == seen[name] or (line["seq"], name) == (5, "type")


def test_an_export_holds_no_connection_and_ends_where_it_began(store):
    game = Game("qin", store=store)
    game.play_all([{"type": "roll", "formula": "d6"}] * 450)
    chunks = archives.export(game.principal)
    read = [next(chunks), next(chunks)]

    pools = (store.database._reader.pool, store.database._writer.pool)
    assert [pool.checkedout() for pool in pools] == [0, 0]
    game.play(type="undo")

    data = b"".join([*read, *chunks])
    assert data.isascii()
    assert verifying.verify_file(io.BytesIO(data))["entries"] == 451 == data.count(b"\n") - 1


def test_an_entry_longer_than_any_other_line_may_be_travels(store, monkeypatch):
    monkeypatch.setattr(encoding, "MAX_LINE_MIB", 1)
    game, note = Game("qin", store=store), {"type": "note", "text": '雨"🎲\\' * 2500}
    start, *_ = game.play_all([{"type": "session.start"}, *[note] * 12])
    game.play(type="undo", entries=[start], on_conflict="recompute")

    *_, longest = (data := exported(game)).splitlines()

    assert len(longest) > 2 * 2**20
    assert longest == json.dumps(json.loads(longest), separators=(",", ":")).encode()
    assert imported(store, data).entries()[:-1] == game.entries()


def test_an_import_locks_nothing_while_its_file_is_coming(store):
    game, data = Game("qin", store=store), story_archives()[0]

    class Slow(Pipe):
        def read(self, size):
            game.play(type="note", text="La partie continue.")
            return super().read(size)

    assert archives.import_archive(store, Slow(data))["seq"] == 16


def test_an_erased_campaign_is_refused_before_the_first_chunk(store):
    game = Game("qin", store=store)
    campaigns.erase(game.principal, "Test")

    with pytest.raises(NotFound):
        archives.export(game.principal)


def test_a_fork_from_any_entry_is_the_campaign_as_it_was_then(store):
    game = story(store)
    before = exported(game)

    for at in range(1, 16):
        fork = forked(game, at=at, name="Et si")
        assert_copies(fork, game, at)
        fork.play(type="roll", formula="2d6")
        assert verifying.verify_campaign(fork.principal)["sound"]

    assert exported(game) == before
    assert forked(game, at=11).entry(11)["status"] == "active"
    assert spectator(forked(game, at=7)).entry(5)["type"] == "hidden"


def test_a_fork_keeps_its_own_name_through_an_archive(store):
    game = Game("qin", store=store, name="é" * 100)

    assert imported(store, exported(forked(game, name="Et si"))).principal.campaign.name == "Et si"
    assert forked(game).principal.campaign.name == "é" * 86 + " (branche à 1)"


@pytest.mark.parametrize("raw", [{"at": 0}, {"at": 2}, {"at": True}, {"name": "\0"}, {"x": 1}, []])
def test_a_bad_fork_is_refused(store, raw):
    game = Game("qin", store=store)
    before = rows_in(store)

    with pytest.raises(Invalid):
        archives.fork(game.principal, raw)

    assert rows_in(store) == before


def test_only_a_gm_forks():
    with pytest.raises(Forbidden):
        archives.fork(Game("qin").player().principal, {})
