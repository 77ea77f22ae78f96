"""A round has two phases, the players' and the GM's, in place of an order of turns."""

from __future__ import annotations

from collections.abc import Container
from typing import Literal

from msgspec.structs import replace

from domain.engine.commands import Result
from domain.engine.events import stored_as
from domain.engine.fields import Ref
from domain.errors import Forbidden, OutOfTurn
from domain.language.text import Text
from domain.mechanics.encounter_choice import EncounterCommand
from domain.mechanics.encounters import next_round
from domain.rules.tianmu import conditions
from domain.rules.tianmu.budgets import TianmuEncounterEvent, TokensSpent
from domain.rules.tianmu.duality import gain_fear
from domain.rules.tianmu.house_rules import TianmuHouseRules
from domain.rules.tianmu.state import EncounterState, TianmuContext
from domain.rules.tianmu.words import CheckOutcome, Condition, Duality, Phase

_STARTS = {
    Phase.PLAYERS: Text(fr="Les joueurs ont la main.", en="The players have the turn."),
    Phase.GM: Text(fr="Le MJ prend la main.", en="The GM takes the turn."),
}
_ALREADY = {
    Phase.PLAYERS: Text(fr="Les joueurs ont déjà la main.", en="It is already the players' phase."),
    Phase.GM: Text(fr="Le MJ a déjà la main.", en="It is already the GM's phase."),
}
_NO_OPENING = Text(
    fr="Le MJ ne prend la main gratuitement que juste après un jet raté par un PJ.",
    en="The GM takes the turn for free only right after a PC's failed roll.",
)
_GM_ENDS = Text(fr="Seul le MJ met fin à sa phase.", en="Only the GM ends the GM's phase.")
_ONLOOKER = Text(
    fr="Il faut un personnage dans la rencontre pour passer la main.",
    en="It takes a character in the encounter to end the phase.",
)
_LEFT_OVER = Text(
    fr="Il restait {count} {count|jeton|jetons} d'action sur la table.",
    en="{count} action {count|token was|tokens were} left on the table.",
)


@stored_as("tianmu.PhaseStarted")
class PhaseStarted(TianmuEncounterEvent, frozen=True):
    phase: str

    def apply(self, rules: EncounterState) -> EncounterState:
        return replace(rules, phase=self.phase, opening=None)


def open_round(context: TianmuContext) -> None:
    encounter = context.require_encounter()
    _start(context, Phase.GM if encounter.ambush and encounter.round == 1 else Phase.PLAYERS)


def hand_to_gm(context: TianmuContext) -> None:
    if not _is_running(context, Phase.PLAYERS):
        return
    _start(context, Phase.GM)
    for actor in context.in_encounter():
        idle = actor.is_pc and not actor.state.absent and not actor.sheet.budget.actions
        if idle and not actor.level(Condition.PETRIFIED):
            conditions.shift(actor, Condition.POISONED, -1)


def convert_tokens_to_fear(context: TianmuContext) -> None:
    if tokens := context.require_encounter().rules.tokens:
        context.emit_on_encounter(TokensSpent(tokens))
        context.tell(_LEFT_OVER(count=tokens))
        gain_fear(context, tokens * TianmuHouseRules.of(context.campaign).fear_per_leftover_token)


def _start(context: TianmuContext, phase: Phase) -> None:
    state = context.require_encounter().rules
    if state.phase != phase or state.opening:
        context.emit_on_encounter(PhaseStarted(phase.value))
    context.tell(_STARTS[phase]())


def _running(context: TianmuContext) -> Phase:
    return Phase(context.require_encounter().rules.phase)


def _is_running(context: TianmuContext, phase: Phase) -> bool:
    """Ending the other phase is out of turn and, forced, does nothing."""
    running = _running(context)
    if running is not phase:
        context.unless_forced(OutOfTurn(_ALREADY[running]()))
        context.tell(_ALREADY[running]())
    return running is phase


class EndPhase(EncounterCommand):
    """Ends the running phase. The end of the GM's opens the next round."""

    caption = Text(fr="Passer la main", en="End the phase")
    for_players = True
    open_fields = ("phase",)

    type: Literal["turn.end"]
    phase: Phase | None = None
    character: Ref | None = None

    def authorise(self, context: TianmuContext, own: Container[str]) -> None:
        super().authorise(context, own)
        if (self.phase or _running(context)) is Phase.GM:
            raise Forbidden(_GM_ENDS())
        if not any(id_ in own for id_ in context.require_encounter().characters):
            raise Forbidden(_ONLOOKER())

    def decide(self, context: TianmuContext) -> Result:
        phase = self.phase or _running(context)
        context.store(phase=phase.value)
        if phase is Phase.PLAYERS:
            hand_to_gm(context)
        elif _is_running(context, Phase.GM):
            next_round(context)
        return Result()


class TakeTurn(EncounterCommand):
    """Starts the GM's phase for free, right after a PC's failed roll."""

    caption = Text(fr="Prendre la main", en="Take the turn")

    type: Literal["turn.take"]

    def decide(self, context: TianmuContext) -> Result:
        state = context.require_encounter().rules
        fear_will_do = TianmuHouseRules.of(context.campaign).fear_passes_turn
        free = state.opening == CheckOutcome.FAILURE or (
            fear_will_do and state.opening == Duality.FEAR
        )
        if state.phase == Phase.PLAYERS and not free:
            context.unless_forced(OutOfTurn(_NO_OPENING()))
        hand_to_gm(context)
        return Result()
