"""A round has two phases, the players' and the GM's, in place of an order of turns."""

from __future__ import annotations

from collections.abc import Container
from typing import Literal

from msgspec.structs import replace

from domain.commands.base import Command, Result
from domain.commands.encounters import next_round
from domain.errors import Forbidden, OutOfTurn
from domain.fields import Ref
from domain.rules.tianmu import conditions
from domain.rules.tianmu.budgets import SceneFact, TokensSpent
from domain.rules.tianmu.duality import gain_fear
from domain.rules.tianmu.house_rules import TianmuHouseRules
from domain.rules.tianmu.state import Scene, TianmuTable
from domain.rules.tianmu.words import Condition, Duality, Outcome, Phase
from domain.text import Text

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


class PhaseStarted(SceneFact, frozen=True):
    phase: str

    def apply(self, rules: Scene) -> Scene:
        return replace(rules, phase=self.phase, opening=None)


def open_round(table: TianmuTable) -> None:
    encounter = table.require_encounter()
    _start(table, Phase.GM if encounter.ambush and encounter.round == 1 else Phase.PLAYERS)


def hand_to_gm(table: TianmuTable) -> None:
    if not _is_running(table, Phase.PLAYERS):
        return
    _start(table, Phase.GM)
    for actor in table.in_encounter():
        if actor.is_pc and not actor.sheet.budget.actions and not actor.level(Condition.PETRIFIED):
            conditions.shift(actor, Condition.POISONED, -1)


def cash_tokens(table: TianmuTable) -> None:
    if tokens := table.require_encounter().rules.tokens:
        table.emit_on_encounter(TokensSpent(tokens))
        table.tell(_LEFT_OVER(count=tokens))
        gain_fear(table, tokens * TianmuHouseRules.of(table.campaign).fear_per_leftover_token)


def _start(table: TianmuTable, phase: Phase) -> None:
    scene = table.require_encounter().rules
    if scene.phase != phase or scene.opening:
        table.emit_on_encounter(PhaseStarted(phase.value))
    table.tell(_STARTS[phase]())


def _running(table: TianmuTable) -> Phase:
    return Phase(table.require_encounter().rules.phase)


def _is_running(table: TianmuTable, phase: Phase) -> bool:
    """Ending the other phase is out of turn and, forced, does nothing."""
    running = _running(table)
    if running is not phase:
        table.unless_forced(OutOfTurn(_ALREADY[running]()))
        table.tell(_ALREADY[running]())
    return running is phase


class EndPhase(Command):
    """Ends the running phase. The end of the GM's opens the next round."""

    caption = Text(fr="Passer la main", en="End the phase")
    for_players = True
    open_fields = ("phase",)

    type: Literal["turn.end"]
    phase: Phase | None = None
    character: Ref | None = None

    def authorise(self, table: TianmuTable, own: Container[str]) -> None:
        super().authorise(table, own)
        if (self.phase or _running(table)) is Phase.GM:
            raise Forbidden(_GM_ENDS())
        if not any(id_ in own for id_ in table.require_encounter().characters):
            raise Forbidden(_ONLOOKER())

    def decide(self, table: TianmuTable) -> Result:
        phase = self.phase or _running(table)
        table.store(phase=phase.value)
        if phase is Phase.PLAYERS:
            hand_to_gm(table)
        elif _is_running(table, Phase.GM):
            next_round(table)
        return Result()


class TakeTurn(Command):
    """Starts the GM's phase for free, right after a PC's failed roll."""

    caption = Text(fr="Prendre la main", en="Take the turn")

    type: Literal["turn.take"]

    def decide(self, table: TianmuTable) -> Result:
        scene = table.require_encounter().rules
        fear_will_do = TianmuHouseRules.of(table.campaign).fear_passes_turn
        free = scene.opening == Outcome.FAILURE or (fear_will_do and scene.opening == Duality.FEAR)
        if scene.phase == Phase.PLAYERS and not free:
            table.unless_forced(OutOfTurn(_NO_OPENING()))
        hand_to_gm(table)
        return Result()
