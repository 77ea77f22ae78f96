"""How long the command line takes to start."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.measuring import Figure, at_most, ms, python, side_by_side, timed
from rouleau.application.store import Store
from rouleau.systems import demos
from tests.support.moves import SYSTEMS

_BASELINES = {
    # Pydantic loads next to nothing until it is asked for a name.
    "imports": "import sqlalchemy, typer; from pydantic import BaseModel",
    "bare": "import sqlalchemy, typer, pydantic",
}


def measure(new_database: Callable[[], str], scale: float) -> Iterator[Figure]:
    url = new_database()
    with Store(url) as store:
        for system in SYSTEMS:
            demos.install(store, system)
    # The first turn then leaves bytecode, or compiling would be most of the time on both sides.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    programs = {name: ("-c", code) for name, code in _BASELINES.items()}
    programs |= {s: ("-m", "rouleau", "sheet", demos.id_of(s), "--db", url) for s in SYSTEMS}
    seconds = side_by_side(
        max(3, int(7 * scale)),
        {name: partial(timed, partial(python, *program)) for name, program in programs.items()},
    )
    for system in SYSTEMS:
        both = f"{ms(seconds[system])} against {ms(seconds['imports'])}"
        ratio = seconds[system] / seconds["imports"]
        yield at_most(f"rouleau sheet, against the imports: {system}", ratio, 1.5, of=both)
    slowest = max(seconds[system] for system in SYSTEMS) / seconds["bare"]
    yield Figure("the slowest, against a bare `import pydantic`", f"{slowest:.2f}×")
