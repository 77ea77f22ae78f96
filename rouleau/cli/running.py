"""Runs the program, and turns each way that it can end into an exit status."""

from __future__ import annotations

import os
import sys
from itertools import takewhile

from domain.errors import Problem
from rouleau.cli import streams
from rouleau.cli.app import program
from rouleau.statuses import status_of

INTERRUPTED = 130


def run(words: list[str]) -> int:
    """Gives the exit status: 1 for a refusal, and 2 for a misused command."""
    streams.prepare()
    try:
        status = _exit_status([streams.as_typed(word) for word in words])
        sys.stdout.flush()
    except OSError as error:
        _drop_unwritten_output()
        # Whoever closed the pipe has read all that they wanted.
        if not streams.is_closed_pipe(error):
            streams.warn(": ".join(filter(None, [error.filename, error.strerror or str(error)])))
        return 1
    if status == INTERRUPTED:
        streams.warn("Interrupted.")
    return status


def _exit_status(words: list[str]) -> int:
    try:
        program().main(words, prog_name="rouleau", windows_expand_args=False)
    except SystemExit as ending:
        return ending.code if isinstance(ending.code, int) else int(ending.code is not None)
    except Problem as problem:
        streams.warn(problem.detail)
        if "--json" in takewhile("--".__ne__, words):
            refusal = {"status": status_of(problem), "code": problem.code, "detail": problem.detail}
            streams.print_json(problem.extra | refusal)
        return 1
    return 0


def _drop_unwritten_output() -> None:
    """Discards buffered output, which Python would otherwise fail to write again at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
