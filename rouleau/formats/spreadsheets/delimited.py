"""CSV and TSV."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Final

from domain.errors import BadArchive, TooLarge
from domain.language.text import Language, Text
from rouleau.formats.encoding import read_lines
from rouleau.formats.spreadsheets.worksheet import (
    LARGEST_FILE,
    BadRoster,
    Cell,
    Worksheet,
    escape_formula,
    require_size,
)

# A tie means a single column, so the first is the one that is least likely to be in a name.
_SEPARATORS: Final = "\t;|,"
_SAMPLE: Final = 2**16
_DECLARED = re.compile(r'"?sep=([^\w"])"?[;,\t]*\n', re.IGNORECASE)
_UNCLOSED = Text(
    fr="Ligne {row} : une cellule commence par un guillemet qui n'est jamais refermé.",
    en="Row {row}: a cell starts with a quotation mark that is never closed.",
)
_END: Final = "\ud800"
"""In no decoded text. Unless a quotation is left open, it makes a last row of its own."""

csv.field_size_limit(2 * LARGEST_FILE)


def read_delimited(data: bytes, rate: Callable[[Worksheet], int]) -> Worksheet:
    """Unless the file declares its separator, it is the one that `rate` finds most sense in."""
    text = _decoded(data)
    if declared := _DECLARED.match(text):
        return _split(text[declared.end() :], declared[1])

    def sense(separator: str) -> int:
        sample = Worksheet()
        with suppress(csv.Error, TooLarge):
            for index, cells in enumerate(islice(_rows(text[:_SAMPLE], separator), 1000)):
                sample.add_row(index, cells)
        return rate(sample)

    return _split(text, max(_SEPARATORS, key=sense))


def _decoded(data: bytes) -> str:
    text = io.StringIO()
    try:
        for line in read_lines(io.BytesIO(data), len(data) + 1):
            # Gzip could hold more than the limit.
            require_size(text.tell() + len(line))
            text.write(line + "\n")
    except BadArchive as refusal:
        raise BadRoster(refusal.phrase) from None
    return text.getvalue()


def _rows(text: str, separator: str) -> Iterable[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != " ")


def _split(text: str, separator: str) -> Worksheet:
    worksheet = Worksheet()
    for index, cells in enumerate(_rows(text + _END, separator)):
        if cells == [_END]:
            break
        if "".join(cells).strip():
            worksheet.add_row(index, cells)
            worksheet.lengths[index] = len(cells)
    else:
        raise BadRoster(_UNCLOSED(row=index + 1), row=index + 1)
    return worksheet


def write_delimited(rows: Iterable[Sequence[Cell]], language: Language) -> bytes:
    """As a spreadsheet in that language opens it with a double click: Excel needs the BOM."""
    text = io.StringIO()
    separator = ";" if language == "fr" else ","
    # Quoted text is one cell whichever separator a spreadsheet splits on.
    csv.writer(text, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [escape_formula(one, cells_are_typed=False) if isinstance(one, str) else one for one in row]
        for row in rows
    )
    return text.getvalue().encode("utf-8-sig")
