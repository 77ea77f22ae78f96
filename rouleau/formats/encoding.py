"""The lines of a text file, whatever its compression, encoding and line ends."""

from __future__ import annotations

import codecs
import gzip
import io
import math
import re
import zlib
from collections.abc import Iterator
from itertools import chain
from typing import Any, BinaryIO, Final, NamedTuple

from charset_normalizer import from_bytes

from domain.errors import BadArchive, TooLarge
from domain.language.text import Text
from rouleau.formats.buffers import Buffer

MAX_LINE_MIB: Final = 64

_BLOCK: Final = 2**20
_START: Final = 100
"""The characters that tell what kind of line it is."""
_GZIP_MAGIC: Final = b"\x1f\x8b"
_ZIP_MAGIC: Final = b"PK\x03\x04"
# Given every code page to choose from, the library misreads short French texts. With ASCII in
# the list, it takes plausible UTF-8 at once.
_ENCODINGS: Final = [
    *("ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"),
    "cp1252",
]

_LINE_TOO_LONG = Text(
    fr="La ligne {line} dépasse {limit} Mio.", en="Line {line} is over {limit} MiB long."
)
_GZIP_CUT = Text(
    fr="Le fichier gzip est tronqué à la ligne {line} : il faut le copier à nouveau.",
    en="The gzip file is cut short at line {line}: copy it again.",
)
_GZIP_BROKEN = Text(
    fr="Le fichier gzip est endommagé, à la ligne {line} ou avant.",
    en="The gzip file is damaged, at line {line} or before.",
)
_ZIP = Text(
    fr="C'est un fichier zip ou un document de bureautique : il faut du texte, ou son gzip.",
    en="This is a zip file or an office document: it takes plain text, or gzip of it.",
)
_NOT_TEXT = Text(
    fr="Ce fichier n'est pas du texte en UTF-8, UTF-16, UTF-32 ou Windows-1252.",
    en="This file is not text in UTF-8, UTF-16, UTF-32 or Windows-1252.",
)
_UNDECODABLE = Text(
    fr="La ligne {line} n'est pas du texte en {encoding} : "
    "le fichier est endommagé ou mélange plusieurs encodages.",
    en="Line {line} is not {encoding} text: the file is damaged or mixes encodings.",
)


class LongLines(NamedTuple):
    """Lines that `start` so may be longer than `MAX_LINE_MIB`: up to `limit` bytes, if any."""

    start: re.Pattern[str]
    limit: int | None


class _Line:
    """A line that is being read. A long one waits on disk, in case it never ends."""

    def __init__(self, number: int, long_lines: LongLines | None) -> None:
        self._number, self._long_lines = number, long_lines
        self._data, self._start, self.size = Buffer(()), "", 0

    def add(self, text: str) -> None:
        data = text.encode()
        self._start += text[: _START - len(self._start)]
        self.size += len(data)
        limit: int | None = MAX_LINE_MIB * 2**20
        if self._long_lines and self._long_lines.start.match(self._start):
            limit = self._long_lines.limit
        if limit is not None and self.size > limit:
            too_long = _LINE_TOO_LONG(line=self._number, limit=limit // 2**20)
            raise TooLarge(too_long, line=self._number)
        self._data.add(data)

    def text(self) -> str:
        whole = bytearray()
        for chunk in self._data:
            whole += chunk
        return whole.decode()


def read_lines(
    stream: BinaryIO, sample_size: int = _BLOCK, long_lines: LongLines | None = None
) -> Iterator[str]:
    """Every line, without its ending and otherwise untouched, one at a time.

    The first `sample_size` bytes tell the encoding. Raises `BadArchive` or `TooLarge`, with the
    `line` at fault.
    """
    line, unfinished = 1, _Line(1, long_lines)
    try:
        for text in _with_plain_line_ends(_decoded(_blocks(stream, sample_size))):
            more, *others = text.split("\n")
            unfinished.add(more)
            if others:
                yield unfinished.text()
                yield from others[:-1]
                line += len(others)
                unfinished = _Line(line, long_lines)
                unfinished.add(others[-1])
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)
        encoding = error.encoding.upper().replace("CHARMAP", "Windows-1252")
        raise BadArchive(_UNDECODABLE(line=line, encoding=encoding), line=line) from None
    except EOFError:
        raise BadArchive(_GZIP_CUT(line=line), line=line) from None
    except (gzip.BadGzipFile, zlib.error):
        raise BadArchive(_GZIP_BROKEN(line=line), line=line) from None
    if unfinished.size:
        yield unfinished.text()


def _decoded(blocks: Iterator[bytes]) -> Iterator[str]:
    sample = next(blocks)
    if sample.startswith(_ZIP_MAGIC):
        raise BadArchive(_ZIP(), cause="not_an_archive", line=1)
    texts = codecs.iterdecode(chain([sample], blocks), _encoding_of(sample))
    yield next(texts, "").removeprefix("\ufeff")
    yield from texts


def _encoding_of(sample: bytes) -> str:
    # No threshold: a script is mostly punctuation, which the library would count as noise.
    match = from_bytes(
        sample, threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None:
        raise BadArchive(_NOT_TEXT(), cause="not_an_archive", line=1)
    # What starts as ASCII may go on as UTF-8.
    return match.encoding.replace("ascii", "utf_8")


def _blocks(stream: BinaryIO, size: int) -> Iterator[bytes]:
    """The uncompressed bytes, at least `size` at a time, however the stream trickles."""
    peeked = _Peeked(stream)
    source: io.BufferedIOBase = io.BufferedReader(peeked)
    if peeked.magic == _GZIP_MAGIC:
        source = gzip.GzipFile(fileobj=source, mode="rb")
    block = bytearray()
    try:
        while data := source.read1(_BLOCK):
            block += data
            if len(block) >= size:
                end = _last_boundary(block)
                yield bytes(block[:end])
                del block[:end]
    except (EOFError, gzip.BadGzipFile, zlib.error):
        # What came before the fault tells its line.
        yield bytes(block)
        raise
    yield bytes(block)


def _last_boundary(block: bytearray) -> int:
    """Where to cut the block so as to split no character, whatever its encoding."""
    for end in range((len(block) - 2) // 4 * 4, 0, -4):
        continues_utf8 = 0x80 <= block[end] <= 0xBF
        continues_utf16 = any(0xDC <= byte <= 0xDF for byte in block[end : end + 2])
        if not (continues_utf8 or continues_utf16):
            return end
    return len(block)


class _Peeked(io.RawIOBase):
    """A stream whose first two bytes are known and still unread, since it may not seek."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self.magic = self._unread = stream.read(1) + stream.read(1)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._unread[: len(buffer)] or self._stream.read(len(buffer))
        self._unread = self._unread[len(data) :]
        buffer[: len(data)] = data
        return len(data)


def _with_plain_line_ends(texts: Iterator[str]) -> Iterator[str]:
    decoder = io.IncrementalNewlineDecoder(None, translate=True)
    yield from map(decoder.decode, texts)
    yield decoder.decode("", final=True)
