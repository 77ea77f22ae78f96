"""The archive as a file: a header, then one record a line."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Iterator
from typing import Annotated, Any, BinaryIO, Literal

import msgspec
from msgspec import Meta, Struct

from domain.errors import BadArchive, TooLarge
from domain.history.entries import FORMAT
from domain.history.faults import Cause, Fault
from domain.history.records import NO_HASH, OpenRecord, Record, chain, chained_digest, first_digest
from domain.json import Json
from domain.language.names import printable
from domain.language.text import Language, Text
from rouleau.formats.encoding import LongLines, read_lines

MARK = "rouleau"
MEDIA_TYPE = "application/x-ndjson"
_MOST_BLANK_LINES = 1000
_PIECE = 2**16
_RECORD_START = re.compile(r'\{ ?"seq": ?[0-9]+, ?"table": ?"\{')

_EMPTY = Text(fr="Ce fichier est vide.", en="This file is empty.")
_NO_ARCHIVE = Text(
    fr="Ce fichier n'est pas une archive de Rouleau : sa première ligne n'en est pas l'en-tête.",
    en="This file is not a Rouleau archive: its first line is not an archive's header.",
)
_BAD_HEADER = Text(
    fr="L'en-tête de l'archive, ligne {line}, a été modifié"
    "[ : son champ « {field} » manque ou ne convient pas].",
    en="The archive's header, on line {line}, was changed"
    "[: its field “{field}” is missing or wrong].",
)
_NEWER = Text(
    fr="Cette archive est au format {found}, plus récent que le format {known} que lit cette "
    "version : mettez Rouleau à jour.",
    en="This archive is in format {found}, newer than format {known}, which this release "
    "reads: upgrade Rouleau.",
)
_TOO_LARGE = Text(
    fr="Une fois décompressée, l'archive dépasse {limit} Mio.",
    en="Uncompressed, the archive is over {limit} MiB.",
)
_TOO_BLANK = Text(
    fr="Ligne {line} : plus de {most} lignes vides se suivent.",
    en="Line {line}: over {most} blank lines in a row.",
)

_Seq = Annotated[int, Meta(ge=1, le=2**31 - 1)]
_Hash = Annotated[str, Meta(min_length=64, max_length=64)]


class Header(Struct, frozen=True, omit_defaults=True):
    """An archive's first line. `view` says whether it is the GM's or the players'."""

    archive: str
    format_version: Annotated[int, Meta(ge=1)]
    view: Literal["gm", "table"]
    name: Annotated[str, Meta(pattern=r"\A(?=\s*\S)[^\x00]{1,100}\Z")]
    system: str
    language: Language
    last_seq: _Seq
    last_hash: _Hash
    timezone: str | None = None


class _Line(Struct, forbid_unknown_fields=True):
    seq: _Seq
    table: str
    hash: str
    sealed: str | None = None
    sealed_digest: _Hash | None = None


_lines = msgspec.json.Decoder(_Line)


def header_line(header: Header) -> bytes:
    return b"".join(_line(msgspec.to_builtins(header)))


def record_line(record: Record | OpenRecord) -> Iterator[bytes]:
    """In pieces, since a record has no limit on its size."""
    return _line(record._asdict())


def _line(fields: Json) -> Iterator[bytes]:
    # ASCII survives an editor that changes the encoding or decomposes accents.
    written, opening = "", "{"
    for name, value in fields.items():
        written, opening = f'{written}{opening}"{name}":', ","
        if isinstance(value, str) and len(value) > _PIECE:
            yield f'{written}"'.encode("ascii")
            for start in range(0, len(value), _PIECE):
                yield json.dumps(value[start : start + _PIECE])[1:-1].encode("ascii")
            written = '"'
        else:
            written += json.dumps(value)
    yield f"{written}}}\n".encode("ascii")


class ArchiveReader:
    """Reads the header at once, and records as they are asked for. `line` is the last one read."""

    def __init__(self, file: BinaryIO, limit: int | None = None) -> None:
        self.line = 0
        self._texts = self._filled_lines(file, limit)
        try:
            first = next(self._texts, None)
        except BadArchive as problem:
            raise BadArchive(problem.phrase, **{"cause": "unreadable"} | problem.extra) from None
        if first is None:
            raise BadArchive(_EMPTY(), cause="not_an_archive")
        self.header = self._header(first)

    def __iter__(self) -> Iterator[Record | OpenRecord]:
        """Raises `Fault` for a line that is no record."""
        try:
            previous = NO_HASH
            for text in self._texts:
                record = self._record(text)
                # The chain cannot tell how a blanked part is spelt, but an untouched line is ASCII.
                is_blanked = any(map(first_digest, record[1:3]))
                # Composing a long text keeps every other thread waiting, and hashing it does not.
                is_sound = len(text) > _PIECE and _matches_hash(record, previous)
                is_untouched = (is_blanked or is_sound) and text.isascii()
                yield record if is_untouched else _recomposed(record, previous)
                previous = record.hash
        except BadArchive as problem:
            self.line = problem.extra["line"]
            why = problem.phrase.say(self.header.language).rstrip(".")
            raise Fault(Cause.UNREADABLE, why) from None

    def _filled_lines(self, file: BinaryIO, limit: int | None) -> Iterator[str]:
        size = blanks = 0
        # Whatever was stored must be read back, however long.
        lines = read_lines(file, long_lines=LongLines(_RECORD_START, limit))
        for self.line, text in enumerate(lines, 1):
            size += (len(text) if text.isascii() else len(text.encode())) + 1
            if limit is not None and size > limit:
                raise TooLarge(_TOO_LARGE(limit=limit // 2**20), line=self.line)
            if text and not text.isspace():
                blanks = 0
                yield text
            elif (blanks := blanks + 1) > _MOST_BLANK_LINES:
                raise TooLarge(_TOO_BLANK(line=self.line, most=_MOST_BLANK_LINES), line=self.line)

    def _header(self, text: str) -> Header:
        try:
            fields: Any = msgspec.json.decode(text)
        except (msgspec.DecodeError, RecursionError):
            fields = None
        if not isinstance(fields, dict) or fields.get("archive") != MARK:
            raise BadArchive(_NO_ARCHIVE(), cause="not_an_archive", line=self.line)
        # Before anything else, since a newer header may have any shape.
        if isinstance(found := fields.get("format_version"), int) and found > FORMAT:
            newer = _NEWER(found=printable(found), known=FORMAT)
            raise BadArchive(newer, cause="newer", line=self.line)
        for field in msgspec.structs.fields(Header):
            try:
                msgspec.convert(fields.get(field.name), field.type)
            except msgspec.ValidationError:
                changed = _BAD_HEADER(line=self.line, field=field.name)
                raise BadArchive(changed, cause="header", line=self.line) from None
        return msgspec.convert(fields, Header)

    def _record(self, text: str) -> Record | OpenRecord:
        try:
            line = _lines.decode(text)
        except msgspec.DecodeError as error:
            raise Fault(Cause.UNREADABLE, printable(error)) from None
        if self.header.view == "gm" and line.sealed and not line.sealed_digest:
            return Record(line.seq, line.table, line.sealed, line.hash)
        if self.header.view == "table" and line.sealed_digest and not line.sealed:
            return OpenRecord(line.seq, line.table, line.sealed_digest, line.hash)
        raise Fault(Cause.HEADER, "view")


def _recomposed(record: Record | OpenRecord, previous: str) -> Record | OpenRecord:
    """The record with its accents composed again (NFC), if that makes its hash match."""
    seq, table, sealed, hash_ = record
    table, sealed = unicodedata.normalize("NFC", table), unicodedata.normalize("NFC", sealed)
    mended = type(record)(seq, table, sealed, hash_)
    return mended if mended != record and _matches_hash(mended, previous) else record


def _matches_hash(record: Record | OpenRecord, previous: str) -> bool:
    seen = OpenRecord.of(record) if isinstance(record, Record) else record
    return chain(previous, chained_digest(seen.table), seen.sealed_digest) == record.hash
