"""The dice that a command is about to roll, so that people can roll real ones in their place."""

from __future__ import annotations

from collections.abc import Callable

from domain.dice.rolls import Die
from domain.dice.source import Entered, NeedsDie
from domain.engine.commands import Command
from domain.engine.context import AnyContext
from domain.engine.decide import decide
from domain.errors import Unknowable


def expected_dice(
    command: Command, new_context: Callable[[], AnyContext], known: Entered
) -> dict[str, list[Die]]:
    """The dice of the command's `rolls`, by name.

    `known` holds the faces rolled so far: one that explodes calls for another die.
    No check is judged, so the answer cannot tell whether a secret difficulty is beaten.
    """
    if not _reaches_a_die(command, new_context()):
        return {}
    dice: dict[str, list[Die]] = {}

    def next_face(name: str, die: Die) -> int:
        dice.setdefault(name, []).append(die)
        faces = known.get(name, [])[len(dice[name]) - 1 :]
        return faces[0] if faces and faces[0] in die.faces else die.first

    for roll in command.rolls(new_context()):
        roll.throw(next_face)
    return dice


def _reaches_a_die(command: Command, context: AnyContext) -> bool:
    """Raises the command's refusal, unless `force` or waiting for one's turn would lift it."""
    context.waives_bookkeeping = context.waives_limits = True
    try:
        decide(context, command)
    except (NeedsDie, Unknowable):
        return True
    return False
