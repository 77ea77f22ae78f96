"""Finds the tables of characters in a worksheet: their headers, and which way they run."""

from __future__ import annotations

from collections.abc import Container, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise
from typing import Final, NamedTuple

from domain.language.names import name_key
from rouleau.formats.rosters.headers import NAME, Headers, Path
from rouleau.formats.rosters.scalars import whole_number
from rouleau.formats.spreadsheets.worksheet import MOST_CELLS, Line, Worksheet

_SEARCHED: Final = 100
"""How many rows, and cells of each, may come before the header of the names."""
_MOST_CANDIDATES: Final = 20
_UNBOUNDED: Final = MOST_CELLS
"""The end of a group that runs up to the next gap or known header."""
SURE_SCORE: Final = 3
"""That of a corner with two known headers beside it."""


class Column(NamedTuple):
    """`path` is None where the header names no field."""

    header: str
    path: Path | None


@dataclass
class Table:
    """A line is a row, or a column if the table `is_turned`. `lines` are those under the header."""

    worksheet: Worksheet
    is_turned: bool
    header_line: int
    name_at: int
    columns: dict[int, Column]
    lines: dict[int, Line] = field(default_factory=dict)


class Corner(NamedTuple):
    """Where the header of the names is, or would be. The greatest is the likeliest."""

    score: int
    is_no_title: bool
    """A title above a turned table has its headers under it too, but no names beside it."""
    name_rank: int
    is_upright: bool
    line: int
    at: int


def find_corner(worksheet: Worksheet, headers: Headers, in_play: Container[str]) -> Corner | None:
    """The header of the names has the most known headers beside it, or known names beyond it."""
    corners = []
    for rank, row, column in islice(_candidates(worksheet, headers), _MOST_CANDIDATES):
        across = worksheet.rows[row]
        down = {index: cells[column] for index, cells in worksheet.rows.items() if column in cells}
        under = worksheet.rows.get(row + 1, {})
        # The headers may take two rows.
        upright = [*across.values(), *(under.values() if column not in under else ())]
        for is_upright, beside, beyond, line, at in (
            (True, upright, down, row, column),
            (False, list(down.values()), across, column, row),
        ):
            score = _score(beside, list(beyond.values()), headers, in_play)
            first = next((text for index, text in beyond.items() if index > line), None)
            has_names = first is not None and whole_number(first) is None
            if rank or (has_names and score >= SURE_SCORE and not headers.name_rank(first or "")):
                corners.append(Corner(score, is_upright or has_names, rank, is_upright, line, at))
    # Of two that are as likely, the first.
    return max(corners, key=lambda corner: corner[:4], default=None)


def _candidates(worksheet: Worksheet, headers: Headers) -> Iterator[tuple[int, int, int]]:
    """The rank, row and column of each header of names, then of each corner left empty."""
    rows = list(islice(worksheet.rows.items(), _SEARCHED))
    for row, cells in rows:
        for column, text in islice(cells.items(), _SEARCHED):
            if rank := headers.name_rank(text):
                yield rank, row, column
    for (row, cells), (_, under) in pairwise(rows):
        if min(cells) - 1 in under:
            yield 0, row, min(cells) - 1


def _score(beside: list[str], beyond: list[str], headers: Headers, in_play: Container[str]) -> int:
    known = {headers.path(text) for text in beside[: 5 * _SEARCHED]} - {None, NAME}
    return 1 + len(known) + any(name_key(text[:200]) in in_play for text in beyond[:_SEARCHED])


def find_tables(worksheet: Worksheet, corner: Corner, headers: Headers) -> Iterator[Table]:
    """A header that comes again lower down starts another table."""
    grid, subtitles = worksheet, set()
    if not corner.is_upright:
        grid = _without_titles(worksheet, corner, headers).transposed()
        subtitles = set(_subtitles(worksheet, corner.line))

    def table_at(index: int) -> Table:
        last, columns = _read_header(grid, index, corner.at, headers, subtitles)
        return Table(worksheet, not corner.is_upright, last, corner.at, columns)

    starts = [
        index
        for index, line in grid.rows.items()
        if index == corner.line or _is_header(line, corner.at, headers, grid.rows[corner.line])
    ]
    table, later = table_at(starts[0]), set(starts[1:_SEARCHED])
    for index, line in grid.rows.items():
        if index > table.header_line and index in later:
            yield table
            table = table_at(index)
        elif index > table.header_line and line != grid.rows[corner.line]:
            table.lines[index] = line
    yield table


def _without_titles(worksheet: Worksheet, corner: Corner, headers: Headers) -> Worksheet:
    """Above the names, a turned table's row has a header, and touches it or looks the part."""
    first = corner.at
    while corner.line in worksheet.rows.get(first - 1, ()):
        first -= 1
    rows = {
        index: row
        for index, row in worksheet.rows.items()
        if index >= first
        or (corner.line in row and (len(row) > 2 or headers.path(row[corner.line])))
    }
    return replace(worksheet, rows=rows)


def _subtitles(worksheet: Worksheet, column: int) -> Iterator[int]:
    """In a turned table, the rows with a header alone, set off as a title is."""
    all_capitals = all(row[column].isupper() for row in worksheet.rows.values() if column in row)
    for index, cells in worksheet.rows.items():
        if cells.keys() == {column}:
            stands_out = cells[column].endswith(":") or (
                cells[column].isupper() and not all_capitals
            )
            is_merged = (index, column) in (worksheet.merged or ())
            if stands_out or is_merged or index - 1 not in worksheet.rows:
                yield index


def _is_header(line: Line, name_at: int, headers: Headers, first: Line) -> bool:
    if not headers.name_rank(line.get(name_at, "")):
        return False
    others = [text for at, text in islice(line.items(), _SEARCHED) if at != name_at]
    return line == first or (any(map(headers.path, others)) and not _has_number(line))


def _has_number(line: Line) -> bool:
    return any(whole_number(text) is not None for text in line.values())


def _read_header(
    grid: Worksheet, index: int, name_at: int, headers: Headers, subtitles: Container[int]
) -> tuple[int, dict[int, Column]]:
    """The header's last line, and its columns, which a subtitle or a line above may group."""
    own = {name_at: ""} | grid.rows[index]
    upper, under = grid.rows.get(index - 1, {}), grid.rows.get(index + 1, {})
    if _completes(under, own, name_at, headers):
        upper, own, index = own, own | under, index + 1

    columns: dict[int, Column] = {}
    group, group_end = "", -1
    for at in sorted(own.keys() | upper.keys()):
        if at in upper:
            group, group_end = upper[at], _end_of_group(grid, index - 1, at)
        if at not in own:
            continue
        header = " ".join(own[at].split())
        path = NAME if at == name_at else headers.path(header)
        if at in subtitles:
            group, group_end = header, _UNBOUNDED
        elif group_end == _UNBOUNDED and (path or at - 1 not in own) and at not in upper:
            group_end = -1
        elif at <= group_end and not path and at != name_at:
            path = headers.within(group, header)
        columns[at] = Column(header, path if at == name_at or path != NAME else None)
    return index, columns


def _completes(under: Line, own: Line, name_at: int, headers: Headers) -> bool:
    """Whether a line with no name is the lower half of the header."""
    if not under or name_at in under or _has_number(under):
        return False
    return any(
        headers.path(text) or (at + 1 not in own and headers.within(own.get(at, ""), text))
        for at, text in islice(under.items(), _SEARCHED)
    )


def _end_of_group(grid: Worksheet, line: int, at: int) -> int:
    """A text file keeps no merged cells."""
    if grid.merged is None:
        return _UNBOUNDED
    return grid.merged.get((line, at), (line, at))[1]
