"""Text and tables for a terminal, laid out by Rich. A string is never read as markup."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Final, NamedTuple

import typer
from rich.text import Text

from rouleau.cli.streams import escaped

DOT: Final = " · "

_BAR_WIDTH: Final = 20
_GAP: Final = 2
_PIPE_WIDTH: Final = 10**9


class Grid(NamedTuple):
    rows: list[list[Text]]
    numbers: Collection[int]
    indent: int


Cell = str | Text
Block = Cell | Grid


def styled(cell: Cell, style: str = "") -> Text:
    """The text, safe to print, in a Rich style such as "bold red"."""
    if isinstance(cell, Text):
        return cell
    return Text.assemble((escaped(cell).replace("\r\n", "\n").replace("\t", " "), style))


def joined(cells: Iterable[Cell], between: str = DOT) -> Text:
    return Text(between).join(styled(cell) for cell in cells if cell)


def heading(title: str, *details: str) -> Text:
    return joined([styled(title, "bold"), *(styled(detail, "dim") for detail in details)])


def bar(share: float, style: str) -> Text:
    """A bar filled to that share. Only 0 looks empty, and only 1 looks full."""
    full = min(max(round(share * _BAR_WIDTH), share > 0), _BAR_WIDTH - (share < 1))
    return Text.assemble(("█" * full, style), ("░" * (_BAR_WIDTH - full), "dim"))


def grid(
    rows: Iterable[Sequence[Cell]],
    header: Sequence[str] = (),
    numbers: Collection[int] = (),
    indent: int = 0,
) -> Grid:
    """A table without borders. `numbers` are the columns that align right."""
    titles = [[styled(title, "dim") for title in header]] if header else []
    return Grid(titles + [[styled(cell) for cell in row] for row in rows], numbers, indent)


def in_colour() -> bool:
    wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return wanted and sys.stdout.isatty()


def show(*blocks: Block) -> None:
    """Prints each block. A pipe gets no colour, and lines that are never wrapped."""
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else _PIPE_WIDTH
    tables = (block if isinstance(block, Grid) else grid([[block]]) for block in blocks)
    lines = [
        (" " * table.indent + line).rstrip(" ")
        for table in tables
        for line in _lines(table, width - table.indent, in_colour())
    ]
    if lines:
        typer.echo("\n".join(lines), sys.stdout)


def _lines(table: Grid, width: int, in_colour: bool) -> list[str]:
    """Rich's `Table` would take a tenth of the time of `sheet`, so it only gets what must wrap."""
    aligned = list(_aligned(table))
    fits = all(line.cell_len <= width for line in aligned)
    if fits and not (in_colour and aligned):
        return [line.plain for line in aligned]

    from rich.console import Console
    from rich.table import Table

    wrapped = Table.grid(padding=(0, _GAP))
    for row in table.rows:
        wrapped.add_row(*row)
    for index, column in enumerate(wrapped.columns):
        column.justify, column.overflow = "right" if index in table.numbers else "left", "fold"
    colours: Final = "standard" if in_colour else None
    console = Console(color_system=colours, force_terminal=in_colour, width=width)
    with console.capture() as capture:
        console.print(Text("\n").join(aligned) if fits else wrapped, soft_wrap=fits)
    return capture.get().split("\n")[:-1]


def _aligned(table: Grid) -> Iterator[Text]:
    """Each line of the table, its columns as wide as their widest cell."""
    cells = ([cell.split(allow_blank=True) for cell in row] for row in table.rows)
    lines = [line for row in cells for line in zip_longest(*row, fillvalue=Text())]
    columns = zip_longest(*lines, fillvalue=Text())
    widths = [max(cell.cell_len for cell in column) for column in columns]
    for line in lines:
        parts: list[Cell] = []
        for index, cell in enumerate(line):
            room = " " * (widths[index] - cell.cell_len)
            parts += (
                [room, cell, " " * _GAP] if index in table.numbers else [cell, room, " " * _GAP]
            )
        yield Text.assemble(*parts[:-1])


def show_whole(line: str) -> None:
    """Prints a line that will be copied, such as a link, with no line break added."""
    print(escaped(line), flush=True)
