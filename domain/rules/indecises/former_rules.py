"""How les Règles Indécises used to decide. An entry keeps the rules that it was recorded under."""

from __future__ import annotations

from domain.mechanics.conditions import end_condition
from domain.rules.indecises.state import IndecisesActor, IndecisesContext
from domain.rules.indecises.words import Condition


def knock_out_outlasts_time(context: IndecisesContext) -> bool:
    """A K.O. stayed, however much time passed."""
    return context.rules_version < 2


def end_lingering_conditions(actor: IndecisesActor) -> None:
    """Of the conditions that count rounds, time ended only those that a located hit gives."""
    if actor.context.rules_version >= 2:
        return
    for condition in (Condition.STUNNED, Condition.HANDICAPPED):
        held = actor.state.conditions.get(condition)
        if held and held.last_round is not None:
            end_condition(actor, condition)
