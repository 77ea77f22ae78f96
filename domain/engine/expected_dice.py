"""The dice that a command is about to roll, so that people can roll real ones in their place."""

from __future__ import annotations

from collections.abc import Callable

from domain.character import CallClosed, ConditionApplied, ConditionRemoved
from domain.dice.rolls import Die
from domain.dice.source import Entered, NeedsDie
from domain.engine.commands import Command
from domain.engine.context import Actor, AnyContext
from domain.engine.decide import decide
from domain.visibility.viewer import Viewer


def expected_dice(
    command: Command, new_context: Callable[[], AnyContext], viewer: Viewer, known: Entered
) -> dict[str, list[Die]]:
    """The dice of the command's `rolls`, by name, as far as the viewer can tell.

    `known` holds the faces rolled so far: one that explodes calls for another die.
    No check is judged, so the answer cannot tell whether a secret difficulty is beaten.
    """
    if not _reaches_a_die(command, _as_known_to(viewer, new_context())):
        return {}
    dice: dict[str, list[Die]] = {}

    def next_face(name: str, die: Die) -> int:
        dice.setdefault(name, []).append(die)
        faces = known.get(name, [])[len(dice[name]) - 1 :]
        return faces[0] if faces and faces[0] in die.faces else die.first

    for roll in command.rolls(_as_known_to(viewer, new_context())):
        roll.throw(next_face)
    return dice


def _reaches_a_die(command: Command, context: AnyContext) -> bool:
    """Raises the command's refusal, unless `force` or waiting for one's turn would lift it."""
    context.waives_bookkeeping = context.waives_limits = True
    try:
        decide(context, command)
    except NeedsDie:
        return True
    return False


def _as_known_to(viewer: Viewer, context: AnyContext) -> AnyContext:
    """Takes off the calls and conditions hidden from the viewer. The server rolls their dice."""
    for character in list(context.world.characters.values()):
        actor, call = Actor(context, character.id), character.call
        if call and call.hidden and viewer.hides(call.entry):
            actor.emit(CallClosed(answered=False))
        for name, held in character.conditions.items():
            if not viewer.sees(character.id):
                actor.emit(ConditionRemoved(name, None))
            elif viewer.hides(held.secret):
                actor.emit(ConditionRemoved(name, None))
                if held.open_level:
                    actor.emit(ConditionApplied(name, held.open_level, None, None))
    return context
