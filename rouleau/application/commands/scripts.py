"""Playing a script's steps in one sitting."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from domain.errors import Problem
from rouleau.application.commands.handler import CommandHandler
from rouleau.application.principal import Principal
from rouleau.formats.script import Step


def play_steps(
    handler: CommandHandler,
    steps: Sequence[Step],
    progress: Callable[[int, int], None] | None = None,
    contester: Principal | None = None,
) -> int:
    """Gives the seq of the last entry. A refusal names its line.

    The sitting's own seat sends every command, unless there is a `contester` for the contests.
    """
    uow, own = handler.uow, handler.uow.principal
    labels: dict[str, int] = {}
    for done, step in enumerate(steps, 1):
        command = step.resolved(labels, uow.system)
        uow.principal = contester if contester and command["type"] == "contest" else own
        try:
            current = handler.play(command)
        except Problem as problem:
            step.blame(problem)
            raise
        finally:
            uow.principal = own
        if step.label:
            labels[step.label] = current.seq
        if progress:
            progress(done, len(steps))
    return uow.present.seq
