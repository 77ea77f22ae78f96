"""Playing a script's steps in one sitting."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from domain.errors import Problem
from rouleau.files.script import Step
from rouleau.service.seats import Seat
from rouleau.service.sitting import Sitting


def play_steps(
    sitting: Sitting,
    steps: Sequence[Step],
    progress: Callable[[int, int], None] | None = None,
    contester: Seat | None = None,
) -> int:
    """Gives the seq of the last entry. A refusal names its line.

    The sitting's own seat sends every command, unless there is a `contester` for the contests.
    """
    visit, own = sitting.visit, sitting.visit.seat
    labels: dict[str, int] = {}
    for done, step in enumerate(steps, 1):
        command = step.resolved(labels, visit.system)
        visit.seat = contester if contester and command["type"] == "contest" else own
        try:
            logged = sitting.play(command)
        except Problem as problem:
            step.blame(problem)
            raise
        finally:
            visit.seat = own
        if step.label:
            labels[step.label] = logged.seq
        if progress:
            progress(done, len(steps))
    return visit.present.seq
