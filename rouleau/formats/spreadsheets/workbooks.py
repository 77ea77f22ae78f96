"""Workbooks: xlsx and ods to read, and xlsx to write."""

from __future__ import annotations

import datetime
import io
import zipfile
import zlib
from collections.abc import Sequence
from typing import Final
from xml.parsers.expat import ExpatError

from domain.errors import TooLarge
from domain.language.text import Text
from rouleau.formats.spreadsheets.unpacking import measured
from rouleau.formats.spreadsheets.worksheet import BadRoster, Cell, Worksheet, escape_formula

_ZIP_MAGIC: Final = b"PK\x03\x04"
_COMPOUND_FILE_MAGIC: Final = b"\xd0\xcf\x11\xe0"
_LONGEST_CELL: Final = 32_767
_NARROWEST, _WIDEST = 8, 45
# `zipfile` raises RuntimeError for a password, and NotImplementedError, which is one, for a method.
_DAMAGE: Final = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ExpatError, ValueError)

_UNREADABLE = Text(
    fr="Ce fichier n'est pas un classeur xlsx ou ods, ou il est endommagé : "
    "enregistrez-le à nouveau en xlsx, ods ou CSV.",
    en="This file is not an xlsx or ods workbook, or it is damaged: "
    "save it again as xlsx, ods or CSV.",
)
_OLD_OR_LOCKED = Text(
    fr="Ce classeur est à l'ancien format xls, ou protégé par un mot de passe : "
    "enregistrez-le en xlsx, ods ou CSV, sans mot de passe.",
    en="This workbook is in the old xls format, or has a password: "
    "save it as xlsx, ods or CSV, with no password.",
)
_CELL_TOO_LONG = Text(
    fr="La ligne de {name} a une cellule trop longue pour un classeur : exportez en CSV.",
    en="{name}'s row has a cell that is too long for a workbook: export as CSV.",
)


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP_MAGIC, _COMPOUND_FILE_MAGIC))


def read_workbook(data: bytes) -> list[Worksheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if data.startswith(_COMPOUND_FILE_MAGIC):
        raise BadRoster(_OLD_OR_LOCKED())
    worksheets = []
    try:
        file, merged = measured(data)
        workbook = CalamineWorkbook.from_filelike(file)
        for about in workbook.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet:
                continue
            sheet = workbook.get_sheet_by_name(about.name)
            worksheet = Worksheet(about.name, hidden=about.visible != SheetVisibleEnum.Visible)
            worksheet.merged = dict(sheet.merged_cell_ranges or ()) or merged.get(about.name, {})
            for index, row in enumerate(sheet.to_python(skip_empty_area=False)):
                worksheet.add_row(index, [_as_text(cell) for cell in row])
            worksheets.append(worksheet)
    except (CalamineError, OverflowError, *_DAMAGE):
        raise BadRoster(_UNREADABLE()) from None
    return worksheets


def _as_text(cell: object) -> str:
    if isinstance(cell, str):
        return cell.replace("\r\n", "\n")
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        # As many digits as a spreadsheet shows, so that a sum such as 2.9999999999999996 is 3.
        return f"{cell:.15g}"
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return str(cell)


def write_workbook(rows: Sequence[Sequence[Cell]], title: str) -> bytes:
    """The first row is the header. It stays in sight, as does the first column."""
    from xlsxwriter import Workbook  # type: ignore[import-untyped]

    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet(title)
        # As text, so that typing 9/15 in a cell makes no date of it.
        text = workbook.add_format({"num_format": "@", "valign": "top", "text_wrap": True})
        number = workbook.add_format({"num_format": "@", "valign": "top", "align": "right"})
        header = workbook.add_format({"num_format": "@", "bold": True, "bottom": 1})
        for column, cells in enumerate(zip(*rows, strict=True)):
            longest = max(len(str(cell)) for cell in cells)
            sheet.set_column(column, column, min(max(longest + 2, _NARROWEST), _WIDEST), text)
        for index, row in enumerate(rows):
            for column, cell in enumerate(row):
                if isinstance(cell, int):
                    sheet.write_number(index, column, cell, number)
                elif len(cell) >= _LONGEST_CELL:
                    raise TooLarge(_CELL_TOO_LONG(name=row[0]))
                elif cell:
                    escaped = escape_formula(cell, cells_are_typed=True)
                    sheet.write_string(index, column, escaped, text if index else header)
        sheet.freeze_panes(1, 1)
    return file.getvalue()
