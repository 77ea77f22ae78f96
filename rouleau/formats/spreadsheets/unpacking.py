"""Measures a workbook before calamine reads it.

Calamine builds each worksheet as a full rectangle, with a copy of its text in every cell, and
running out of memory there would end the process. A few kilobytes can ask for gigabytes.
"""

from __future__ import annotations

import io
import re
import zipfile
from collections import Counter
from typing import Final, NamedTuple
from xml.parsers import expat

from domain.errors import TooLarge
from domain.language.text import Text
from rouleau.formats.spreadsheets.worksheet import MOST_CELLS, MOST_TEXT, Merged

_ALWAYS_UNPACKED: Final = 4 * 2**20
_MOST_UNPACKED: Final = 64 * 2**20
_GREATEST_RATIO: Final = 100
_MOST_PARTS: Final = 2_000
_REFERENCE = re.compile(r"([A-Za-z]{1,7})([0-9]{1,10})")
# Calamine gives a cell in error as an empty one. As text, `#REF!` is refused like any bad value.
_XLSX_ERROR = re.compile(rb' t="e"(?=[^<>]{0,200}>\s*<[fv])')
_ODS_ERROR: Final = b' office:string-value="" calcext:value-type="error"'

_UNPACKS_TOO_FAR = Text(
    fr="Une fois décompressé, ce classeur est bien trop gros : "
    "copiez les personnages dans un classeur neuf.",
    en="This workbook unpacks to far more than its size: copy the characters to a new workbook.",
)
_TOO_WIDE = Text(
    fr="Ce classeur s'étend sur plus de {most} cellules : effacez ce qui traîne loin du tableau, "
    "ou copiez les personnages dans un classeur neuf.",
    en="This workbook spreads over more than {most} cells: clear what lies far from the table, "
    "or copy the characters to a new workbook.",
)


class Measured(NamedTuple):
    """`file` is packed again from the parts that were measured, so that no size in it can lie."""

    file: io.BytesIO
    merged: dict[str, Merged]
    """By worksheet, for an ods file: calamine gives only those of an xlsx file."""


def measured(data: bytes) -> Measured:
    """Raises `TooLarge`, or whatever a damaged zip or XML file raises."""
    repacked, survey = io.BytesIO(), _Survey()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(repacked, "w") as target:
        allowed = min(max(_GREATEST_RATIO * len(data), _ALWAYS_UNPACKED), _MOST_UNPACKED)
        parts = {part.filename: part for part in source.infolist()}
        if len(parts) > _MOST_PARTS or sum(one.file_size for one in parts.values()) > allowed:
            raise TooLarge(_UNPACKS_TOO_FAR())
        for name, part in parts.items():
            if name == "mimetype":
                target.writestr(name, _read(source, part))
            elif name.lower().endswith((".xml", ".rels")) and (xml := _read(source, part)):
                survey.add(xml)
                target.writestr(name, _XLSX_ERROR.sub(b' t="str"', xml).replace(_ODS_ERROR, b""))
    survey.add_shared_strings()
    repacked.seek(0)
    return Measured(repacked, survey.merged)


def _read(source: zipfile.ZipFile, part: zipfile.ZipInfo) -> bytes:
    if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile
    with source.open(part) as file:
        # With no size, `read` would inflate all that there is before it looked at the declared one.
        return file.read(part.file_size)


class _Survey:
    """Counts the cells and the text that the XML parts of an xlsx or an ods file stand for."""

    def __init__(self) -> None:
        self.merged: dict[str, Merged] = {}
        self._cells = self._text = 0
        self._string_lengths: dict[int, int] = {}
        self._string_uses = Counter[int]()
        self._start_worksheet("")

    def add(self, xml: bytes) -> None:
        self._start_worksheet("")
        self._copies, self._strings, self._is_shared = 1, 0, False
        self._read: list[str] = []
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.EntityDeclHandler = self._characters, _refuse_entity
        parser.Parse(xml, True)

    def add_shared_strings(self) -> None:
        lengths = self._string_lengths
        self._add_text(sum(uses * lengths.get(at, 0) for at, uses in self._string_uses.items()))

    def _start_worksheet(self, name: str) -> None:
        self._row = self._column = self._height = self._width = 0
        self._name, self._rows_repeated = name, 1

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            # xlsx
            case "row":
                self._row, self._column = int(attributes.get("r", self._row + 1)), 0
            case "c":
                self._column += 1
                if reference := _REFERENCE.fullmatch(attributes.get("r", "")):
                    self._row, self._column = int(reference[2]), _column_number(reference[1])
                self._is_shared = attributes.get("t") == "s"
            case "v" | "is":
                self._read.clear()
                self._reach()
            case "sst":
                self._add_cells(int(attributes.get("uniqueCount", 0)))
            case "si":
                self._read.clear()
            # ods
            case "table":
                self._start_worksheet(attributes.get("table:name", ""))
            case "table-row":
                self._rows_repeated = _count(attributes, "table:number-rows-repeated")
                self._row, self._column = self._row + self._rows_repeated, 0
            case "table-cell" | "covered-table-cell":
                self._start_ods_cell(attributes)
            case "s":
                self._add_text(self._copies * _count(attributes, "text:c"))

    def _start_ods_cell(self, attributes: dict[str, str]) -> None:
        rows, columns, repeated = (
            _count(attributes, f"table:number-{what}")
            for what in ("rows-spanned", "columns-spanned", "columns-repeated")
        )
        if rows > 1 or columns > 1:
            top, left = self._row - 1, self._column
            self.merged.setdefault(self._name, {})[top, left] = top + rows - 1, left + columns - 1
        self._column += repeated
        self._copies = repeated * self._rows_repeated
        if any(name.startswith("office:") or "formula" in name for name in attributes):
            self._reach()
            self._add_text(self._copies * len(attributes.get("office:string-value", "")))
            self._add_text(self._copies * len(attributes.get("table:formula", "")))

    def _characters(self, text: str) -> None:
        self._read.append(text)
        if self._copies > 1:
            self._add_text(self._copies * len(text))

    def _end(self, tag: str) -> None:
        match tag.rpartition(":")[2]:
            case "v" if self._is_shared:
                self._string_uses[int("".join(self._read).strip() or 0)] += 1
            case "si":
                known = self._string_lengths.get(self._strings, 0)
                self._string_lengths[self._strings] = max(known, sum(map(len, self._read)))
                self._strings += 1
                self._read.clear()
            case "table-cell" | "covered-table-cell":
                self._copies = 1

    def _reach(self) -> None:
        """Stretches the worksheet's rectangle to the current cell."""
        before = self._height * self._width
        self._height, self._width = max(self._height, self._row), max(self._width, self._column)
        self._add_cells(self._height * self._width - before)

    def _add_cells(self, count: int) -> None:
        self._cells += max(count, 0)
        if self._cells > MOST_CELLS:
            raise TooLarge(_TOO_WIDE(most=MOST_CELLS))

    def _add_text(self, length: int) -> None:
        self._text += length
        if self._text > MOST_TEXT:
            raise TooLarge(_UNPACKS_TOO_FAR())


def _count(attributes: dict[str, str], name: str) -> int:
    return max(int(attributes.get(name, 1)), 1)


def _column_number(letters: str) -> int:
    return sum((int(letter, 36) - 9) * 26**place for place, letter in enumerate(letters[::-1]))


def _refuse_entity(*_: object) -> None:
    raise expat.ExpatError
