"""One run of the program, and every way that it can end."""

from __future__ import annotations

from domain.errors import Problem
from rouleau.cli.app import program


def run(words: list[str]) -> int:
    import sys

    try:
        program().main(words, prog_name="rouleau")
    except Problem as problem:
        print(problem.detail, file=sys.stderr)
        return 1
    return 0
