"""How long the command line takes to start."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from benchmarks.measuring import Figure, at_most, ms, python, side_by_side, timed
from benchmarks.workload import Table
from rouleau.service.store import Store


def measure(new_database: Callable[[], str], scale: float) -> Iterator[Figure]:
    url = new_database()
    with Store(url) as store:
        table = Table(store)
        table.age(1_000)
    sheet = ("-m", "rouleau", "sheet", table.seat.campaign.id, "mei", "--db", url)
    # Pydantic imports next to nothing until it is asked for a name.
    libraries = ("-c", "import sqlalchemy, typer; from pydantic import BaseModel")
    seconds = side_by_side(
        max(5, int(21 * scale)),
        {
            "sheet": lambda: timed(lambda: python(*sheet)),
            "imports": lambda: timed(lambda: python(*libraries)),
        },
    )
    both = f"{ms(seconds['sheet'])} against {ms(seconds['imports'])}"
    ratio = seconds["sheet"] / seconds["imports"]
    yield at_most("rouleau sheet, against importing the libraries", ratio, 1.5, of=both)
