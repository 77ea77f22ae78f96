"""A worksheet: a sparse grid of text, and the limits on its size."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import islice
from typing import Final

from domain.errors import Invalid, TooLarge
from domain.language.text import Text

LARGEST_FILE: Final = 5 * 2**20
MOST_CELLS: Final = 2_000_000
MOST_TEXT: Final = 32 * 2**20
_MOST_FILLED_LINES: Final = 10_000
_MOST_FILLED_CELLS: Final = 500_000

# Opened with another separator than its own, a CSV file also starts a cell after any of these.
_CELL_START: Final = r"(?:\A|(?<=[,;\t\n]))"
_SIGN: Final = r"(?=['\"]*+[=+\-@])"
_FORMULA = re.compile(_CELL_START + _SIGN)
_ESCAPED_FORMULA = re.compile(f"{_CELL_START}'{_SIGN}")
_TOO_LARGE = Text(
    fr="Ce fichier dépasse la limite de {size} Mio.",
    en="This file is over the limit of {size} MiB.",
)
_TOO_FULL = Text(
    fr="Une feuille compte au plus {lines} lignes ou colonnes remplies, et {cells} cellules.",
    en="A worksheet holds at most {lines} filled rows or columns, and {cells} cells.",
)

Cell = str | int
"""What is written to a cell."""
Line = dict[int, str]
"""The cells of a row or of a column that hold something, by index from 0."""
Merged = dict[tuple[int, int], tuple[int, int]]
"""For each group of merged cells, its first row and column, and its last."""


class BadRoster(Invalid):
    code = "bad_roster"


@dataclass
class Worksheet:
    """`lengths` counts the cells of each row of a text file, empty ones included.

    `merged` is None where the format does not tell.
    """

    name: str = ""
    rows: dict[int, Line] = field(default_factory=dict)
    lengths: dict[int, int] = field(default_factory=dict)
    merged: Merged | None = None
    hidden: bool = False
    _filled: int = 0

    def add_row(self, index: int, cells: list[str]) -> None:
        texts = ((column, cell.strip()) for column, cell in enumerate(cells) if cell)
        filled = ((column, unescape_formula(text)) for column, text in texts if text)
        if row := dict(islice(filled, _MOST_FILLED_LINES + 1)):
            self.rows[index] = row
            self._filled += len(row)
        if max(len(row), len(self.rows)) > _MOST_FILLED_LINES or self._filled > _MOST_FILLED_CELLS:
            raise TooLarge(_TOO_FULL(lines=_MOST_FILLED_LINES, cells=_MOST_FILLED_CELLS))

    def transposed(self) -> Worksheet:
        columns: dict[int, Line] = {}
        for index, row in self.rows.items():
            for column, text in row.items():
                columns.setdefault(column, {})[index] = text
        merged = self.merged and {first[::-1]: last[::-1] for first, last in self.merged.items()}
        return Worksheet(self.name, dict(sorted(columns.items())), merged=merged)


def column_letters(index: int) -> str:
    """A, B, … Z, AA, as a spreadsheet heads its columns."""
    before, last = divmod(index, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def escape_formula(text: str, *, cells_are_typed: bool) -> str:
    """Puts an apostrophe before what a spreadsheet would run, or what would lose one when read."""
    return _ESCAPED_FORMULA.sub("''", text) if cells_are_typed else _FORMULA.sub("'", text)


def unescape_formula(text: str) -> str:
    return _ESCAPED_FORMULA.sub("", text) if "'" in text else text


def require_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise TooLarge(_TOO_LARGE(size=LARGEST_FILE // 2**20))
