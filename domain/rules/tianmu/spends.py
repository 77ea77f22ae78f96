"""What players buy with Hope, and the GM with Fear."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from domain.engine.commands import Command, Result
from domain.engine.fields import Label, Positive, Ref, Word
from domain.errors import Refused, Waivable
from domain.language.text import Text
from domain.mechanics.conditions import condition_name
from domain.mechanics.encounter_choice import EncounterCommand
from domain.mechanics.purposes import needed, not_with
from domain.rules.tianmu import conditions
from domain.rules.tianmu.actions import offer_help
from domain.rules.tianmu.budgets import TokensAdded, sit_out
from domain.rules.tianmu.duality import pay_fear, pay_hope
from domain.rules.tianmu.phases import hand_to_gm
from domain.rules.tianmu.state import TianmuActor, TianmuContext
from domain.rules.tianmu.waiting import add_waiting, waiting
from domain.rules.tianmu.words import Condition, Waiting
from domain.visibility.markers import CONDITION

TOKEN_COST = SEIZE_COST = PARALYSIS_COST = 2
MOST_FEAR_DICE = 3

_BEYOND_RELIEF = Text(
    fr="Ni l'Espoir ni la Peur ne lèvent l'état « {condition} ».",
    en="Neither Hope nor Fear lifts “{condition}”.",
)
_TOKENS = Text(
    fr="La table reçoit {count} {count|jeton|jetons} d'action.",
    en="The table gains {count} action {count|token|tokens}.",
)
_HINDERED = Text(
    fr="Le prochain jet {who:de} subira {count} {count|dé|dés} d'entrave.",
    en="{who}'s next roll will be hindered by {count} {count|die|dice}.",
)
_BOOSTED = Text(
    fr="Le prochain jet {who:de} aura {count} {count|dé|dés} de renfort.",
    en="{who}'s next roll will be boosted by {count} {count|die|dice}.",
)
_WRONG_SIDE = Text(
    fr="La Peur entrave les PJ et renforce les PNJ : elle ne peut pas faire cela à {who}.",
    en="Fear hinders PCs and boosts NPCs: it cannot do that to {who}.",
)
_TOO_MANY_DICE = Text(
    fr="Au plus {most} dés de Peur attendent un jet, et {who} en a déjà {count}.",
    en="At most {most} Fear dice wait for a roll, and {who} already has {count}.",
)


class HopeUse(Word):
    HELP = "help", "aide", "help", "aider"
    RELIEF = "relief", "soulagement", "relief", "soulager"


class FearUse(Word):
    TOKEN = "token", "jeton"
    SEIZE = "seize", "prendre la main", "seize", "main"
    HINDER = "hinder", "entraver", "hinder", "entrave", "gêner"
    BOOST = "boost", "renforcer", "boost", "renfort"
    RELIEVE = "relieve", "soulager"
    INFLICT = "inflict", "infliger"


def _relievable(target: TianmuActor, name: str) -> str:
    word = Condition.named(name)
    if word in (Condition.PETRIFIED, Condition.UNCONSCIOUS):
        raise Refused(_BEYOND_RELIEF(condition=word))
    condition = conditions.require_condition(target, name)
    target.context.withhold(CONDITION, target.condition_visibility(condition))
    return condition


def _worsen(target: TianmuActor, condition: str, levels: int) -> None:
    """Poison counts down, so relief raises its level and aggravation lowers it."""
    conditions.shift(target, condition, -levels if condition == Condition.POISONED else levels)


class SpendHope(Command):
    """Spends 1 Hope on a die for an ally's next roll, or on one level off a condition."""

    caption = Text(fr="Dépenser de l'Espoir", en="Spend Hope")
    for_players = True
    open_fields = ("for", "condition")

    type: Literal["hope.spend"]
    character: Ref
    purpose: HopeUse = Field(alias="for")
    target: Ref | None = None
    condition: Annotated[Label | None, CONDITION] = None

    def decide(self, context: TianmuContext) -> Result:
        actor, purpose = context.character(self.character), self.purpose.value
        if self.purpose is HopeUse.HELP:
            not_with(purpose, self, "condition")
            ally = context.character(needed(self.target, "target", purpose))
            conditions.require_able(actor)
            pay_hope(actor, 1)
            offer_help(actor, ally, Waiting.HELP)
        else:
            target = context.character(self.target or self.character)
            condition = _relievable(target, needed(self.condition, "condition", purpose))
            conditions.require_able(actor, despite=(Condition.ASLEEP, Condition.PARALYSED))
            pay_hope(actor, 1)
            _worsen(target, condition, -1)
        return Result()


class SpendFear(EncounterCommand):
    """Spends the GM's Fear on tokens, on the turn, on dice or on conditions."""

    caption = Text(fr="Dépenser de la Peur", en="Spend Fear")
    open_fields = ("for", "amount", "condition")

    type: Literal["fear.spend"]
    purpose: FearUse = Field(alias="for")
    target: Ref | None = None
    amount: Positive = 1
    condition: Annotated[Label | None, CONDITION] = None

    def decide(self, context: TianmuContext) -> Result:
        match self.purpose:
            case FearUse.TOKEN:
                self._buy_tokens(context)
            case FearUse.SEIZE:
                self._seize(context)
            case FearUse.HINDER | FearUse.BOOST:
                self._add_dice(self._target(context))
            case FearUse.RELIEVE:
                self._relieve(self._target(context))
            case FearUse.INFLICT:
                self._inflict(self._target(context))
        return Result()

    def _target(self, context: TianmuContext) -> TianmuActor:
        return context.character(needed(self.target, "target", self.purpose.value))

    def _condition(self) -> str:
        return needed(self.condition, "condition", self.purpose.value)

    def _buy_tokens(self, context: TianmuContext) -> None:
        not_with(self.purpose.value, self, "target", "condition")
        context.require_encounter()
        pay_fear(context, TOKEN_COST * self.amount)
        context.emit_on_encounter(TokensAdded(self.amount))
        context.tell(_TOKENS(count=self.amount))

    def _seize(self, context: TianmuContext) -> None:
        not_with(self.purpose.value, self, "target", "condition", "amount")
        context.require_encounter()
        pay_fear(context, SEIZE_COST)
        hand_to_gm(context)

    def _add_dice(self, target: TianmuActor) -> None:
        not_with(self.purpose.value, self, "condition")
        hinders = self.purpose is FearUse.HINDER
        kind = Waiting.HINDER if hinders else Waiting.BOOST
        if hinders != target.is_pc:
            raise Refused(_WRONG_SIDE(who=target))
        context, count = target.context, waiting(target, kind)
        if count + self.amount > MOST_FEAR_DICE:
            too_many = _TOO_MANY_DICE(who=target, most=MOST_FEAR_DICE, count=count)
            context.unless_waived(Waivable(too_many))
        # Waived, the new dice take the place of those that waited, so the most still holds.
        bought = min(self.amount, MOST_FEAR_DICE)
        pay_fear(context, bought)
        if more := min(bought, MOST_FEAR_DICE - count):
            add_waiting(target, kind, more)
        context.tell((_HINDERED if hinders else _BOOSTED)(who=target, count=bought))

    def _relieve(self, target: TianmuActor) -> None:
        condition = _relievable(target, self._condition())
        if condition == Condition.PARALYSED:
            pay_fear(target.context, PARALYSIS_COST)
            conditions.end(target, condition)
            sit_out(target)
            return
        endless = condition == Condition.POISONED
        levels = self.amount if endless else min(self.amount, target.level(condition))
        pay_fear(target.context, levels)
        _worsen(target, condition, -levels)

    def _inflict(self, target: TianmuActor) -> None:
        context, condition = target.context, condition_name(target, self._condition())
        held = target.level(condition)
        levels = min(self.amount, held) if held and condition == Condition.POISONED else self.amount
        pay_fear(context, levels)
        if not held:
            conditions.inflict(target, condition, levels)
            return
        context.withhold(CONDITION, target.condition_visibility(condition))
        _worsen(target, condition, levels)
