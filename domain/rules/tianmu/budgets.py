"""What an action costs: the encounter's tokens, and a sheet's activations and reaction."""

from __future__ import annotations

from collections.abc import Container

from msgspec.structs import replace

from domain.encounter import Encounter, EncounterRulesEvent
from domain.engine.events import Seen, stored_as
from domain.errors import NoActionLeft, OutOfTurn, Refused
from domain.language.text import Text
from domain.rules.tianmu import conditions
from domain.rules.tianmu.state import (
    Budget,
    EncounterState,
    Sheet,
    TianmuActor,
    TianmuEvent,
)
from domain.rules.tianmu.words import Condition, Phase

_WRONG_PHASE = {
    Phase.PLAYERS: Text(
        fr="Le MJ a la main : {who} doit attendre la phase des joueurs.",
        en="It is the GM's phase: {who} must wait for the players'.",
    ),
    Phase.GM: Text(
        fr="Les joueurs ont la main : {who} doit attendre la phase du MJ.",
        en="It is the players' phase: {who} must wait for the GM's.",
    ),
}
_SITS_OUT = Text(fr="{who} n'agit plus pendant ce tour.", en="{who} acts no more this round.")
_NO_ACTIVATION = Text(
    fr="{who} n'a plus d'activation pour ce tour.", en="{who} has no activation left this round."
)
_NO_TOKEN = Text(
    fr="Il ne reste aucun jeton d'action pour activer {who}.",
    en="No action token is left to activate {who}.",
)
_NO_REACTION = Text(
    fr="{who} a déjà utilisé sa réaction pendant ce tour.",
    en="{who} has already used their reaction this round.",
)
_IN_ENCOUNTER = Text(
    fr="Il faut du calme pour cela, et {who} prend part à une rencontre.",
    en="That takes calm, and {who} is in an encounter.",
)


class TianmuEncounterEvent(EncounterRulesEvent[EncounterState], frozen=True):
    seen = Seen.BY_TABLE


@stored_as("tianmu.TokensAdded")
class TokensAdded(TianmuEncounterEvent, frozen=True):
    count: int

    def apply(self, rules: EncounterState) -> EncounterState:
        return replace(rules, tokens=rules.tokens + self.count)


@stored_as("tianmu.TokensSpent")
class TokensSpent(TianmuEncounterEvent, frozen=True):
    count: int

    def apply(self, rules: EncounterState) -> EncounterState:
        return replace(rules, tokens=rules.tokens - self.count)


@stored_as("tianmu.OpeningChanged")
class OpeningChanged(TianmuEncounterEvent, frozen=True):
    seen = Seen.BY_GM
    opening: str | None

    def apply(self, rules: EncounterState) -> EncounterState:
        return replace(rules, opening=self.opening)


class BudgetEvent(TianmuEvent, frozen=True):
    def use(self, budget: Budget) -> Budget:
        raise NotImplementedError

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, budget=self.use(sheet.budget))


@stored_as("tianmu.ActionTaken")
class ActionTaken(BudgetEvent, frozen=True):
    def use(self, budget: Budget) -> Budget:
        return replace(budget, actions=budget.actions + 1, free_action=False)


@stored_as("tianmu.ReactionUsed")
class ReactionUsed(BudgetEvent, frozen=True):
    def use(self, budget: Budget) -> Budget:
        return replace(budget, reacted=True)


@stored_as("tianmu.RoundForfeited")
class RoundForfeited(BudgetEvent, frozen=True):
    def use(self, budget: Budget) -> Budget:
        return replace(budget, sits_out=True)


@stored_as("tianmu.BudgetRestored")
class BudgetRestored(BudgetEvent, frozen=True):
    def use(self, budget: Budget) -> Budget:
        return Budget()


def take_action(actor: TianmuActor, despite: Container[Condition] = ()) -> None:
    require_turn(actor, despite)
    if encounter := actor.encounter:
        if not actor.is_pc:
            _activate(actor, encounter)
        elif not actor.sheet.budget.free_action:
            actor.emit_on_encounter(TokensAdded(1))
        leave_opening(actor, None)
    count_action(actor)


def require_turn(actor: TianmuActor, despite: Container[Condition] = ()) -> None:
    conditions.require_able(actor, despite)
    encounter = actor.encounter
    if encounter is None:
        return
    context, phase = actor.context, Phase.PLAYERS if actor.is_pc else Phase.GM
    if encounter.rules.phase != phase:
        context.unless_forced(OutOfTurn(_WRONG_PHASE[phase](who=actor)))
    if actor.sheet.budget.sits_out:
        context.unless_forced(NoActionLeft(_SITS_OUT(who=actor)))


def count_action(actor: TianmuActor) -> None:
    """Counts an action on whoever takes it. Poison counts down once the action is over."""
    if actor.in_encounter:
        actor.emit(ActionTaken())
    if actor.level(Condition.POISONED):
        actor.context.afterwards(lambda: conditions.shift(actor, Condition.POISONED, -1))


def _activate(npc: TianmuActor, encounter: Encounter[EncounterState]) -> None:
    context = npc.context
    if npc.sheet.budget.actions >= npc.sheet.profile.activations:
        context.unless_forced(NoActionLeft(_NO_ACTIVATION(who=npc)))
    if encounter.ambush and encounter.round == 1:
        return
    if encounter.rules.tokens:
        npc.emit_on_encounter(TokensSpent(1))
    else:
        context.unless_forced(NoActionLeft(_NO_TOKEN(who=npc)))


def lack_of_reaction(actor: TianmuActor) -> NoActionLeft | None:
    return NoActionLeft(_NO_REACTION(who=actor)) if actor.sheet.budget.reacted else None


def take_reaction(actor: TianmuActor) -> None:
    if refusal := lack_of_reaction(actor):
        actor.context.unless_forced(refusal)
    use_reaction(actor)


def use_reaction(actor: TianmuActor) -> None:
    if actor.in_encounter and not actor.sheet.budget.reacted:
        actor.emit(ReactionUsed())


def sit_out(actor: TianmuActor) -> None:
    if actor.in_encounter and not actor.sheet.budget.sits_out:
        actor.emit(RoundForfeited())
        actor.context.tell(_SITS_OUT(who=actor))


def restore(actor: TianmuActor) -> None:
    if actor.sheet.budget != Budget():
        actor.emit(BudgetRestored())


def leave_opening(actor: TianmuActor, opening: str | None) -> None:
    """Notes whether what a PC has just done lets the GM take the turn."""
    if actor.is_pc and (encounter := actor.encounter):
        state: EncounterState = encounter.rules
        if state.phase == Phase.PLAYERS and state.opening != opening:
            actor.emit_on_encounter(OpeningChanged(opening and str(opening)))


def require_no_encounter(*actors: TianmuActor) -> None:
    for actor in actors:
        if actor.in_encounter:
            raise Refused(_IN_ENCOUNTER(who=actor))
