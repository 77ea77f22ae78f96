"""Files that were changed, cut or never archives, with their hashes left as they were."""

import gzip
import io
import json
import tracemalloc
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.errors import BadArchive, TooLarge, Unavailable
from infrastructure.archives import spool
from rouleau.formats import encoding
from tests.infrastructure.archives.kit import (
    exported,
    imported,
    refusal,
    rows_in,
    story_archives,
    verified,
)
from tests.support.game import Game, shared_store


def edited(change):
    def edit(data):
        lines = data.splitlines(keepends=True)
        change(lines)
        return b"".join(lines)

    return edit


def with_header(**fields):
    def edit(data):
        header, rest = data.split(b"\n", 1)
        return json.dumps(json.loads(header) | fields).encode() + b"\n" + rest

    return edit


DAMAGED = {
    "a word": (lambda data: data.replace(b" 3d20 ", b" 4d20 "), "hash", 3, 4),
    "a line removed": (edited(lambda lines: lines.pop(5)), "order", 5, 6),
    "a line doubled": (edited(lambda lines: lines.insert(5, lines[5])), "order", 6, 7),
    "lines swapped": (edited(lambda lines: lines.insert(3, lines.pop(4))), "order", 3, 4),
    "no last line": (edited(lambda lines: lines.pop()), "cut", 15, None),
    "the header alone": (lambda data: data.split(b"\n")[0], "cut", 1, None),
    "cut within a line": (lambda data: data[:-30], "unreadable", 15, 16),
    "a field added": (
        lambda data: data.replace(b'{"seq":2,', b'{"seq":2,"x":1,'),
        "unreadable",
        2,
        3,
    ),
    "two archives": (lambda data: data * 2, "unreadable", 16, 17),
    "no gzip trailer": (lambda data: gzip.compress(data)[:-4], "unreadable", 16, 17),
    "an earlier end": (with_header(last_seq=14), "header", 14, 15),
    "a later end": (with_header(last_seq=16), "cut", 16, None),
    "another last hash": (with_header(last_hash="a" * 64), "header", 15, 16),
    "another system": (with_header(system="indecises"), "header", 1, 2),
    "another language": (with_header(language="fr"), "header", 1, 2),
}


@pytest.mark.parametrize("damage", DAMAGED)
def test_a_damaged_archive_is_refused_at_its_first_bad_entry(damage):
    edit, cause, seq, line = DAMAGED[damage]

    refused = refusal(shared_store(), edit(story_archives()[0]))

    assert refused.extra == {"cause": cause, "seq": seq} | ({"line": line} if line else {})
    assert str(seq) in refused.detail
    for data in story_archives():
        report = verified(edit(data))
        assert not report["sound"]
        assert report["fault"] == {
            "cause": cause,
            "seq": seq,
            "line": line,
            "detail": report["text"],
        }
        assert report["entries"] == seq - 1


def zipped(data):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as folder:
        folder.writestr(zipfile.ZipInfo("campagne.jsonl"), data)
    return file.getvalue()


FOREIGN = {
    "nothing": (lambda data: b"", "not_an_archive"),
    "blank": (lambda data: b"\r\n \n", "not_an_archive"),
    "a script": (lambda data: b'{"type": "roll", "formula": "d6"}\n', "not_an_archive"),
    "a page": (lambda data: b"<!doctype html>\n<title>502</title>", "not_an_archive"),
    "a zip": (zipped, "not_an_archive"),
    "a picture": (lambda data: b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not_an_archive"),
    "no text": (lambda data: b"\x81\x8d\x90", "not_an_archive"),
    "deep": (lambda data: b"[" * 100_000, "not_an_archive"),
    "no header": (edited(lambda lines: lines.pop(0)), "not_an_archive"),
    "bad gzip": (lambda data: gzip.compress(data)[:20], "unreadable"),
    "newer": (with_header(format_version=3, view="other"), "newer"),
    "no version": (with_header(format_version=None), "header"),
    "a NUL in its name": (with_header(name="a\0"), "header"),
    "too many entries": (with_header(last_seq=2**31), "header"),
}


@pytest.mark.parametrize("kind", FOREIGN)
def test_what_cannot_be_read_as_an_archive_is_refused_by_name(kind):
    make, cause = FOREIGN[kind]
    data = make(story_archives()[0])

    assert refusal(shared_store(), data).extra["cause"] == cause
    with pytest.raises(BadArchive) as refused:
        verified(data)
    assert refused.value.extra["cause"] == cause


@pytest.mark.parametrize("field", ["name", "view", "last_seq", "last_hash"])
def test_a_bad_header_names_its_field(field):
    data = with_header(**{field: ""})(story_archives()[0])

    assert f"“{field}”" in refusal(shared_store(), data).detail


def test_a_players_archive_cannot_be_imported_even_relabelled(store):
    player = story_archives()[1]

    assert refusal(store, player).extra == {"cause": "table_view"}
    assert refusal(store, with_header(view="gm")(player)).extra["cause"] == "header"


def test_a_refusal_is_in_the_campaigns_language():
    data = exported(Game("qin", "fr")).replace(b"commence", b"finit")

    assert refusal(shared_store(), data).detail == (
        "Entrée 1, ligne 2 : son empreinte ne correspond pas à son contenu, elle a été modifiée."
    )


def test_the_limit_is_on_the_uncompressed_size():
    data = story_archives()[0]

    imported(shared_store(), gzip.compress(data), limit=len(data))
    refusal(shared_store(), gzip.compress(data), TooLarge, limit=len(data) - 1)


@pytest.mark.parametrize("filler", [b" ", b"\n", b"a"])
def test_an_endless_line_or_gap_is_refused_early(monkeypatch, filler):
    monkeypatch.setattr(encoding, "MAX_LINE_MIB", 1)
    header = story_archives()[0].splitlines(keepends=True)[0]
    bomb = gzip.compress(header) + gzip.compress(filler * 2**22) * 1000

    assert refusal(shared_store(), bomb, TooLarge).extra["line"] in (2, 1002)


def test_a_record_may_be_as_long_as_the_archive_and_waits_on_disk_until_it_ends(monkeypatch):
    monkeypatch.setattr(encoding, "MAX_LINE_MIB", 1)
    header = story_archives()[0].splitlines(keepends=True)[0]
    bomb = gzip.compress(header + b'{"seq":1,"table":"{') + gzip.compress(b"a" * 2**22) * 1000

    tracemalloc.start()
    refused = refusal(shared_store(), bomb, TooLarge, limit=64 * 2**20)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert "64 MiB" in refused.detail
    assert peak < 24 * 2**20


def test_a_full_temporary_folder_is_an_outage(monkeypatch):
    monkeypatch.setattr(spool, "SpooledTemporaryFile", lambda size: open("/dev/full", "wb", 0))  # noqa: SIM115

    refusal(shared_store(), story_archives()[0], Unavailable)


def test_an_interrupted_import_leaves_nothing(store):
    def interrupt(done, total):
        if done == total:
            raise KeyboardInterrupt

    game = Game("qin")
    game.play_all([{"type": "roll", "formula": "d6"}] * 250)

    refusal(store, exported(game), KeyboardInterrupt, progress=interrupt)
    assert rows_in(store) == 0


SPLICES = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 40), st.binary(max_size=6)), min_size=1, max_size=3
)


@given(st.sampled_from([0, 1]), st.sampled_from(["ascii", "utf-16"]), st.booleans(), SPLICES)
def test_no_damage_crashes_the_reader_or_changes_what_it_accepts(view, charset, zips, splices):
    whole = story_archives()[view]
    data = whole.decode().encode(charset)
    data = gzip.compress(data, mtime=0) if zips else data
    for place, length, inserted in splices:
        start = int(place * len(data))
        data = data[:start] + inserted + data[start + length :]

    with suppress(BadArchive):
        report = verified(data)
        assert not report["sound"] or report["hash"] == verified(whole)["hash"]
    with suppress(BadArchive):
        copy = imported(shared_store(), data)
        assert exported(copy).splitlines()[1:-1] == whole.splitlines()[1:]


@given(st.binary(max_size=200) | st.text(max_size=200).map(str.encode), st.booleans())
def test_any_bytes_are_refused_cleanly(noise, after_a_header):
    header = story_archives()[0].splitlines(keepends=True)[0]

    assert refusal(shared_store(), header * after_a_header + noise).detail
