"""The base class of every game, which gives it the shared commands."""

from __future__ import annotations

from collections.abc import Mapping

from domain.caching import cached_property
from domain.campaign import C
from domain.character import S
from domain.encounter import E
from domain.engine.commands import Request
from domain.engine.context import Actor, DecisionContext
from domain.engine.system import RuleSystem
from domain.mechanics.blows import land_unstoppable_blows
from domain.mechanics.doses import give_dose
from domain.mechanics.initiative import hold_turns_under_way


class StandardSystem(RuleSystem[S, C, E]):
    """The base of every game: a rule system with the shared mechanics and history commands."""

    @cached_property
    def commands(self) -> Mapping[str, type[Request]]:
        # Slow to import, and reading a sheet has no use for them.
        from domain.catalogue import commands_of

        return commands_of(self)

    def apply_condition(self, actor: Actor[S], name: str, level: int, rounds: int | None) -> None:
        give_dose(actor, name, level, rounds)

    def command_decided(self, context: DecisionContext[S, C, E]) -> None:
        land_unstoppable_blows(context)
        hold_turns_under_way(context)
