import gzip
import io
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.errors import BadArchive, TooLarge
from rouleau.formats.encoding import read_lines

LINES = ["- Éloïse frappe au cœur", "", "BLESSÉ\u00a0: l’épée…"]
MIB = 2**20


class Trickle(io.RawIOBase):
    """Gives one byte at a time and cannot seek, like a slow upload."""

    def __init__(self, data):
        self.source = io.BytesIO(data)

    def read(self, size=-1):
        return self.source.read(1)


def lines_of(data):
    return list(read_lines(io.BytesIO(data)))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_a_file_gives_the_same_lines_however_it_was_saved(encoding, ending, pack):
    text = ending.join(LINES)

    assert lines_of(pack(text.encode(encoding))) == LINES
    assert list(read_lines(Trickle(pack((text + ending).encode(encoding))))) == LINES


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("words", ["à", "Ça va", "« Où ? »", "5 €", "ÉPÉE", "−2", "梅", "🎲", "…"])
def test_one_short_word_is_enough_to_tell_the_encoding(words, encoding):
    for line in (f"- {{type: note, text: {words}}}", f"- text: [08, +3, -2, {words}, 1.5] "):
        data = line.encode(encoding, "replace")

        assert lines_of(data) == [data.decode(encoding)]


def test_only_real_line_ends_split_and_nothing_is_normalised():
    line = " e\u0301 \u2028\u2029\x85\x0b\x0c\x1c 梅 \ufeff\t"

    assert lines_of(f"{line}\n\n".encode()) == [line, ""]
    assert lines_of(b"") == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("offset", range(4))
def test_a_character_or_a_line_end_may_straddle_two_blocks(encoding, offset):
    lines = ["x" * offset, *["Mei lance 🎲 et l’épée"] * 10]
    data = "\r\n".join(lines).encode(encoding)

    for size in range(200, 250, 4):
        assert list(read_lines(Trickle(data), sample_size=size)) == lines


@pytest.mark.parametrize("offset", range(-3, 3))
def test_the_first_accent_in_utf8_may_come_after_the_sample(offset):
    line = "x" * (MIB + offset) + "’"

    assert lines_of(f"{line}\r\nend".encode()) == [line, "end"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        pytest.param(b"a\n" + b"b" * 2 * MIB + b"\nd\xe9j\xe0", "not UTF-8", id="mixed"),
        (gzip.compress(b"a\nb\nc", mtime=0)[:-4], "cut short"),
        (gzip.compress(b"a\nb\nc", mtime=0)[:-8] + bytes(8), "damaged"),
    ],
)
def test_a_damaged_file_is_refused_with_its_line(data, cause):
    with pytest.raises(BadArchive, match=cause) as refusal:
        lines_of(data)

    assert refusal.value.extra == {"line": 3}


def test_an_endless_line_is_refused():
    with pytest.raises(TooLarge, match="Line 2 is over 64 MiB"):
        lines_of(gzip.compress(b"a\n") + gzip.compress(b"x" * MIB) * 65)


def test_memory_does_not_follow_the_size_of_the_file():
    stream = io.BytesIO(gzip.compress(("l’épée " * 93 + "\n").encode() * 1000) * 60)

    tracemalloc.start()
    count = sum(1 for _ in read_lines(stream))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert count == 60_000
    assert peak < 20 * MIB


@given(
    st.sampled_from([b"", b"\xff\xfe", b"\x1f\x8b", gzip.compress(b"", mtime=0)[:10]]), st.binary()
)
def test_any_bytes_are_read_or_refused(start, rest):
    try:
        lines = lines_of(start + rest)
    except BadArchive:
        return

    assert not {"\r", "\n"} & set("".join(lines))


@pytest.mark.parametrize("checksum", [b"abcd", b"\x81\x8d\x90\x00"])
def test_a_zip_is_named_as_one_whatever_its_bytes(checksum):
    with pytest.raises(BadArchive, match="zip file"):
        list(read_lines(io.BytesIO(b"PK\x03\x04" + checksum)))
