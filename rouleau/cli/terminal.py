"""Laying things out for a person. Strings are never markup, and a pipe gets whole lines.

Rich measures the text but does not draw it: its console would cost `sheet` a tenth of its time.
"""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Any, Final, NamedTuple

import typer
from rich.cells import cell_len, chop_cells

from rouleau.cli.streams import harmless

DOT: Final = " · "

_GAP: Final = 2
_NARROWEST: Final = 8
_BAR: Final = 20
_EFFECTS: Final = ("bold", "dim", "strikethrough")
_WORD_OR_SPACES = re.compile(" +|[^ ]+")


class _Span(NamedTuple):
    text: str
    style: str = ""
    """Effects and a colour, such as "bold red"."""


class Styled(tuple[_Span, ...]):
    """Text that is safe to print."""


Cell = str | Styled
_Line = list[_Span]


class Grid(NamedTuple):
    rows: list[list[Styled]]
    numbers: Collection[int] = ()
    indent: int = 0


Block = Cell | Grid


def styled(cell: Cell, style: str = "") -> Styled:
    if isinstance(cell, Styled):
        return cell
    text = harmless(cell).replace("\r\n", "\n").replace("\t", " ")
    return Styled([_Span(text, style)] if text else [])


def joined(cells: Iterable[Cell], between: str = DOT) -> Styled:
    spans = [span for cell in cells if cell for span in (_Span(between), *styled(cell))]
    return Styled(spans[1:])


def heading(title: str, *details: str) -> Styled:
    return joined([styled(title, "bold"), *(styled(detail, "dim") for detail in details)])


def bar(share: float, style: str) -> Styled:
    """Only nothing looks empty, and only the whole looks full."""
    full = min(max(round(share * _BAR), share > 0), _BAR - (share < 1))
    return joined([styled("█" * full, style), styled("░" * (_BAR - full), "dim")], "")


def grid(
    rows: Iterable[Sequence[Cell]],
    header: Sequence[str] = (),
    numbers: Collection[int] = (),
    indent: int = 0,
) -> Grid:
    """Aligned columns. `numbers` are those that align right."""
    titles = [[styled(title, "dim") for title in header]] if header else []
    return Grid(titles + [[styled(cell) for cell in row] for row in rows], numbers, indent)


def show(*blocks: Block) -> None:
    on_screen = sys.stdout.isatty()
    room = shutil.get_terminal_size().columns if on_screen else sys.maxsize
    in_colour = on_screen and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    lines = [
        "".join(_painted(span) if in_colour else span.text for span in line).rstrip(" ")
        for block in blocks
        for line in _laid_out(block if isinstance(block, Grid) else grid([[block]]), room)
    ]
    if lines:
        typer.echo("\n".join(lines), file=sys.stdout)


def show_whole(line: str) -> None:
    """For what is copied, such as a link: only the terminal may wrap it."""
    print(harmless(line), flush=True)


def _laid_out(table: Grid, room: int) -> Iterator[_Line]:
    rows = [[_lines(cell) for cell in row] for row in table.rows]
    natural = ([max(map(_width, cell)) for cell in row] for row in rows)
    widths = [max(column) for column in zip_longest(*natural, fillvalue=0)]
    room -= table.indent + _GAP * (len(widths) - 1)
    while sum(widths) > room and max(widths) > _NARROWEST:
        widths[widths.index(max(widths))] = min(max(widths) - 1, max(room, _NARROWEST))
    for row in rows:
        cells = [
            [part for line in cell for part in _wrapped(line, width)]
            for cell, width in zip(row, widths, strict=False)
        ]
        for parts in zip_longest(*cells, fillvalue=[]):
            line = [_Span(" " * table.indent)]
            for column, part in enumerate(parts):
                padding = _Span(" " * (widths[column] - _width(part)))
                line += [padding, *part] if column in table.numbers else [*part, padding]
                line.append(_Span(" " * _GAP))
            yield line


def _lines(cell: Styled) -> list[_Line]:
    lines: list[_Line] = [[]]
    for text, style in cell:
        first, *others = text.split("\n")
        lines[-1].append(_Span(first, style))
        lines += ([_Span(other, style)] for other in others)
    return lines


def _wrapped(line: _Line, width: int) -> list[_Line]:
    if _width(line) <= width:
        return [line]
    lines: list[_Line] = [[]]
    for text, style in line:
        for word in _WORD_OR_SPACES.findall(text):
            for piece in chop_cells(word, width):
                if _width(lines[-1]) + cell_len(piece) > width:
                    lines.append([])
                if lines[-1] or piece.strip(" "):
                    lines[-1].append(_Span(piece, style))
    return [one[:-1] if one[-1].text.isspace() else one for one in lines if one] or [[]]


def _width(line: _Line) -> int:
    return sum(cell_len(span.text) for span in line)


def _painted(span: _Span) -> str:
    looks: dict[str, Any] = {}
    for word in span.style.split():
        looks |= {word: True} if word in _EFFECTS else {"fg": word}
    return typer.style(span.text, **looks) if looks else span.text
