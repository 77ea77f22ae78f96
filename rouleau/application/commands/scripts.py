"""Playing a script's commands in one unit of work: all of them, or none."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from domain.errors import Problem
from domain.history.entries import CurrentEntry
from rouleau.application.commands.handler import CommandHandler, handle
from rouleau.application.principal import Principal
from rouleau.application.unit_of_work import Progress
from rouleau.formats.script import ScriptStep


def play_script(
    principal: Principal, steps: Sequence[ScriptStep], progress: Progress | None = None
) -> int:
    """Gives the seq of the last entry. A refusal names its line."""
    return handle(principal, lambda handler: play_steps(handler, steps, progress))


def play_steps(
    handler: CommandHandler,
    steps: Sequence[ScriptStep],
    progress: Progress | None = None,
    contester: Principal | None = None,
) -> int:
    """As `play_script`, within a handler that is already open."""
    for done, _ in enumerate(played_steps(handler, steps, contester), 1):
        if progress:
            progress(done, len(steps))
    return handler.uow.present.seq


def played_steps(
    handler: CommandHandler, steps: Sequence[ScriptStep], contester: Principal | None = None
) -> Iterator[CurrentEntry]:
    """Plays each step as its entry is asked for.

    The handler's principal sends every command, unless there is a `contester` for the contests.
    """
    uow, own = handler.uow, handler.uow.principal
    labels: dict[str, int] = {}
    for step in steps:
        command = step.resolved(labels, uow.system)
        uow.principal = contester if contester and command["type"] == "contest" else own
        try:
            current = handler.play(command)
        except Problem as problem:
            step.add_place_to(problem)
            raise
        finally:
            uow.principal = own
        if step.label:
            labels[step.label] = current.seq
        yield current
