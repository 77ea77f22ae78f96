"""Text and tables for a terminal, laid out by Rich. A string is never read as markup."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Collection, Iterable, Sequence
from typing import Final, NamedTuple

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from rouleau.cli.streams import escaped

DOT: Final = " · "

_BAR_WIDTH: Final = 20
_PIPE_WIDTH: Final = 10**9


class Grid(NamedTuple):
    table: Table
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
    table = Table.grid(padding=(0, 2))
    if header:
        table.add_row(*(styled(title, "dim") for title in header))
    for row in rows:
        table.add_row(*map(styled, row))
    for index, column in enumerate(table.columns):
        column.justify, column.overflow = "right" if index in numbers else "left", "fold"
    return Grid(table, indent)


def show(*blocks: Block) -> None:
    """Prints each block. A pipe gets no colour, and lines that are never wrapped."""
    on_screen = sys.stdout.isatty()
    in_colour = on_screen and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    console = Console(
        color_system="standard" if in_colour else None,
        force_terminal=in_colour,
        width=shutil.get_terminal_size().columns if on_screen else _PIPE_WIDTH,
    )
    lines = [line.rstrip(" ") for block in blocks for line in _lines(console, block)]
    if lines:
        typer.echo("\n".join(lines), sys.stdout)


def _lines(console: Console, block: Block) -> list[str]:
    if isinstance(block, Grid) and not block.table.rows:
        return []
    # Indenting with Rich's `Padding` would measure every cell a second time.
    content, indent = block if isinstance(block, Grid) else (styled(block), 0)
    with console.capture() as capture:
        console.print(content, width=console.width - indent, crop=False)
    return [" " * indent + line for line in capture.get().split("\n")[:-1]]


def show_whole(line: str) -> None:
    """Prints a line that will be copied, such as a link, with no line break added."""
    print(escaped(line), flush=True)
