"""The lines of a text file, whatever its compression, encoding and line ends."""

from __future__ import annotations

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from itertools import chain
from typing import Any, BinaryIO, Final

from domain.errors import BadArchive, TooLarge
from domain.language.text import Text

MAX_LINE_MIB: Final = 64

_BLOCK: Final = 2**20
_GZIP_MAGIC: Final = b"\x1f\x8b"
_ZIP_MAGIC: Final = b"PK\x03\x04"
# UTF-32 comes first, as one of its marks starts with one of UTF-16's.
_MARKS: Final = (
    (codecs.BOM_UTF32_LE, "UTF-32-LE"),
    (codecs.BOM_UTF32_BE, "UTF-32-BE"),
    (codecs.BOM_UTF16_LE, "UTF-16-LE"),
    (codecs.BOM_UTF16_BE, "UTF-16-BE"),
    (codecs.BOM_UTF8, "UTF-8"),
)
# An accent or a curly quote in UTF-8. In Windows-1252 it would be "Ã©" or "â€™": nobody's text.
_SURELY_UTF8 = re.compile(rb"\xc3[\x80-\xbf]|\xe2\x80[\x80-\xbf]")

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
_UNDECODABLE = Text(
    fr="La ligne {line} n'est pas du texte en {encoding} : "
    "le fichier est endommagé ou mélange plusieurs encodages.",
    en="Line {line} is not {encoding} text: the file is damaged or mixes encodings.",
)


class _Undecodable(Exception):
    """Its argument is the encoding that the file seemed to have."""


def read_lines(stream: BinaryIO) -> Iterator[str]:
    """Every line, without its ending and otherwise untouched, one at a time.

    Raises `BadArchive` or `TooLarge`, with the `line` at fault.
    """
    line, size = 1, 0
    pieces: list[str] = []
    try:
        for text in _with_plain_line_ends(_decoded(_blocks(stream))):
            more, *others = text.split("\n")
            pieces.append(more)
            size += len(more.encode())
            if size > MAX_LINE_MIB * 2**20:
                raise TooLarge(_LINE_TOO_LONG(line=line, limit=MAX_LINE_MIB), line=line)
            if others:
                yield "".join(pieces)
                yield from others[:-1]
                line, size, pieces = line + len(others), len(others[-1].encode()), others[-1:]
    except _Undecodable as error:
        raise BadArchive(_UNDECODABLE(line=line, encoding=error.args[0]), line=line) from None
    except EOFError:
        raise BadArchive(_GZIP_CUT(line=line), line=line) from None
    except (gzip.BadGzipFile, zlib.error):
        raise BadArchive(_GZIP_BROKEN(line=line), line=line) from None
    if size:
        yield "".join(pieces)


class _Sniffed(io.RawIOBase):
    """A stream whose first bytes are known and still unread, since it may not seek."""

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


def _blocks(stream: BinaryIO) -> Iterator[bytes]:
    """Uncompressed, and large enough to tell an encoding by, however the stream trickles."""
    sniffed = _Sniffed(stream)
    source: io.BufferedIOBase = io.BufferedReader(sniffed)
    if sniffed.magic == _GZIP_MAGIC:
        source = gzip.GzipFile(fileobj=source, mode="rb")
    block = bytearray()
    try:
        while data := source.read1(_BLOCK):
            block += data
            if len(block) >= _BLOCK:
                yield bytes(block)
                block.clear()
    except (EOFError, gzip.BadGzipFile, zlib.error):
        # What came before the fault tells its line.
        yield bytes(block)
        raise
    yield bytes(block)


def _decoded(blocks: Iterator[bytes]) -> Iterator[str]:
    block = next(blocks)
    if block.startswith(_ZIP_MAGIC):
        raise BadArchive(_ZIP(), cause="not_an_archive", line=1)
    encoding, block = _evident_encoding(block)
    # ASCII reads alike in UTF-8 and Windows-1252, so the choice waits for something else.
    while encoding is None and block.isascii():
        yield block.decode("ascii")
        if not (block := next(blocks, b"")):
            return
    if encoding is None:
        if not block[-1:].isascii():
            block += next(blocks, b"")
        encoding = "UTF-8" if _looks_like_utf8(block) else "Windows-1252"
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        yield from map(decoder.decode, chain([block], blocks))
        yield decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        yield error.object[: error.start].decode(encoding) + "\ufffd"
        raise _Undecodable(encoding) from None


def _evident_encoding(block: bytes) -> tuple[str | None, bytes]:
    """What a byte order mark or UTF-16's zeros give away, and the block without the mark."""
    for mark, encoding in _MARKS:
        if block.startswith(mark):
            return encoding, block.removeprefix(mark)
    sample = block[:4096]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if abs(even - odd) > len(sample) / 20:
        return "UTF-16-BE" if even > odd else "UTF-16-LE", block
    return None, block


def _looks_like_utf8(block: bytes) -> bool:
    """Damaged UTF-8 counts, so that it is refused and not read as other letters."""
    valid = block.decode("utf-8", "ignore")
    wide_characters = len(valid) - len(valid.encode("ascii", "ignore"))
    stray_bytes = len(block) - len(valid.encode())
    return wide_characters >= stray_bytes or bool(_SURELY_UTF8.search(block))


def _with_plain_line_ends(texts: Iterator[str]) -> Iterator[str]:
    decoder = io.IncrementalNewlineDecoder(None, translate=True)
    yield from map(decoder.decode, texts)
    yield decoder.decode("", final=True)
