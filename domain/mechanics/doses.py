"""A condition that is given twice: a shorter dose never cuts a longer one short."""

from __future__ import annotations

from domain.character import Condition, DoseSetAside
from domain.engine.context import AnyActor
from domain.mechanics.former_rules import last_dose_replaces


def adds_nothing(actor: AnyActor, name: str, level: int, rounds: int | None) -> bool:
    """Whether they already have it as badly and for longer, as far as this entry's readers know."""
    context, held = actor.context, actor.state.conditions.get(name)
    if held is None or last_dose_replaces(context) or (held.secret and not context.hidden):
        return False
    as_bad = context.system.worse_level(name, held.level, level) == held.level
    return as_bad and held.outlasts(actor.new_dose(level, rounds))


def give_dose(actor: AnyActor, name: str, level: int, rounds: int | None) -> None:
    """Gives a condition. The dose that it covers comes back afterwards, if it lasts longer."""
    if held := actor.state.conditions.get(name):
        set_aside(actor, name, held, under=actor.new_dose(level, rounds))
    actor.give_condition(name, level, rounds)


def set_aside(actor: AnyActor, name: str, dose: Condition, under: Condition) -> None:
    if dose.outlasts(under) and not last_dose_replaces(actor.context):
        actor.emit(
            DoseSetAside(str(name), dose.level, dose.last_round, dose.secret, dose.open_level)
        )
