"""Laying things out for a person. Strings are never markup, and a pipe gets whole lines."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Final

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text as Styled

from rouleau.cli.streams import harmless

Cell = str | Styled
Progress = Callable[[int, int], None]
DOT: Final = " · "

_UNWRAPPED: Final = 100_000
_BAR: Final = 20
_TRAILING_SPACES = re.compile(r"(?<! ) +$", re.MULTILINE)


def styled(cell: Cell, style: str = "") -> Styled:
    return cell if isinstance(cell, Styled) else Styled(harmless(cell), style)


def joined(cells: Iterable[Cell], between: str = DOT) -> Styled:
    return Styled(between).join(styled(cell) for cell in cells if cell)


def show(*blocks: RenderableType) -> None:
    width = None if sys.stdout.isatty() else _UNWRAPPED
    console = Console(markup=False, emoji=False, highlight=False, width=width)
    with console.capture() as captured:
        for block in blocks:
            console.print(styled(block) if isinstance(block, str) else block)
    sys.stdout.write(_TRAILING_SPACES.sub("", captured.get()))


def show_whole(line: str) -> None:
    """For what is copied, such as a link: only the terminal may wrap it."""
    print(harmless(line), flush=True)


def heading(title: str, *details: str) -> Styled:
    return joined([styled(title, "bold"), *(styled(detail, "dim") for detail in details)])


def grid(
    rows: Iterable[Sequence[Cell]],
    header: Sequence[str] = (),
    numbers: Collection[int] = (),
    indent: int = 0,
) -> RenderableType:
    """Aligned columns. `numbers` are those that align right."""
    cells = [[styled(cell) for cell in row] for row in rows]
    if header:
        cells.insert(0, [styled(title, "dim") for title in header])
    table = Table.grid(padding=(0, 2))
    for column in range(max(map(len, cells), default=0)):
        table.add_column(justify="right" if column in numbers else "left", overflow="fold")
    for row in cells:
        table.add_row(*row)
    return Padding(table, (0, 0, 0, indent), expand=False) if indent and cells else table


def bar(share: float, style: str) -> Styled:
    """Only nothing looks empty, and only the whole looks full."""
    full = (
        int(share >= 1) * _BAR if not 0 < share < 1 else min(max(round(share * _BAR), 1), _BAR - 1)
    )
    return Styled.assemble(("█" * full, style), ("░" * (_BAR - full), "dim"))


@contextmanager
def progress_bar(title: str) -> Iterator[Progress | None]:
    """On a terminal only, and gone once the work is done."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
    )
    console = Console(stderr=True)
    with progress.Progress(
        *columns, console=console, transient=True, redirect_stdout=False, redirect_stderr=False
    ) as bars:
        task = bars.add_task(harmless(title), total=None)
        yield lambda done, total: bars.update(task, completed=done, total=total or None)
