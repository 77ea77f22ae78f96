"""`python -m benchmarks [PART…] [--scale 0.2] [--only sqlite] [--against COMMIT]`"""

from __future__ import annotations

import argparse
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from itertools import count

from benchmarks.measuring import Figure
from benchmarks.release import RELEASED
from tests.support.postgres import any_postgres

PARTS = [
    "commands",
    "serving",
    "release",
    "growth",
    "history",
    "crowds",
    "neighbours",
    "start",
    "rules",
]
_ON_ONE_DATABASE = ("start", "rules")
DATABASES = ["sqlite", "postgresql"]


@contextmanager
def _databases(kind: str) -> Iterator[Callable[[], str]]:
    if kind == "postgresql":
        with any_postgres(durable=True) as server:
            yield server.new_database
    else:
        with tempfile.TemporaryDirectory() as folder:
            numbers = count()
            yield lambda: f"sqlite:///{folder}/{next(numbers)}.db"


def _line(figure: Figure) -> str:
    verdict = {True: "met", False: "MISSED", None: ""}[figure.met]
    return f"  {figure.measure:<76} {figure.value:<42} {figure.target:<15} {verdict}".rstrip()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--scale", type=float, default=1, help="of the sizes and the turns")
    parser.add_argument("--only", choices=DATABASES)
    parser.add_argument("--against", default=RELEASED, metavar="COMMIT", help="for `release`")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no part is called {', '.join(sorted(unknown))}")

    for kind in [options.only] if options.only else DATABASES:
        print(kind, flush=True)
        for part in options.parts or PARTS:
            if part in _ON_ONE_DATABASE and kind != (options.only or "sqlite"):
                continue
            measure = import_module(f"benchmarks.{part}").measure
            if part == "release":
                measure = partial(measure, commit=options.against)
            with _databases(kind) as new_database:
                for figure in measure(new_database, options.scale):
                    print(_line(figure), flush=True)


main()
