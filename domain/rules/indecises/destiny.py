"""What Destiny buys: a step of health, action points, or the use of an aptitude."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from domain.engine.commands import Command, Result
from domain.engine.fields import Label, Positive, Ref, Word
from domain.errors import Gone, Waivable
from domain.language.text import Text
from domain.mechanics.initiative import note_turn_begun
from domain.mechanics.purposes import needed, not_with
from domain.rules.indecises.pools import change_points, pay_destiny, use_allowance
from domain.rules.indecises.state import IndecisesActor, IndecisesContext
from domain.rules.indecises.wounds import heal, require_able, require_alive, require_health
from domain.visibility.markers import NPC_SHEET

MOST_POINTS_A_ROUND = 3

_AN_APTITUDE = Text(fr="Aptitude", en="Aptitude")
_GAINS = Text(
    fr="{who} trouve un second souffle[ : +{points} {points|point|points} d'action].",
    en="{who} finds a second wind[: +{points} action {points|point|points}].",
)
_USES = Text(
    fr="{who} fait appel à une aptitude[ : {aptitude}].",
    en="{who} calls on an aptitude[: {aptitude}].",
)
_NOT_IN_COMA = Text(
    fr="{who} est dans le coma et ne peut pas puiser dans son Destin.",
    en="{who} is in a coma, and cannot draw on Destiny.",
)
_UNHURT = Text(fr="{who} n'a aucune blessure à soigner.", en="{who} has no wound to heal.")
_ONE_STEP = Text(
    fr="Le Destin ne rend à {who} qu'un cran par tour, sauf si le MJ force.",
    en="Destiny heals {who} only one step a round, unless the GM forces it.",
)
_THREE_POINTS = Text(
    fr="Le Destin ne donne à {who} que {most} points d'action par tour.",
    en="Destiny gives {who} only {most} action points a round.",
)
_NO_POINTS_HERE = Text(
    fr="Hors d'une rencontre, {who} n'a pas besoin de points d'action.",
    en="Outside an encounter, {who} needs no action points.",
)


class Purpose(Word):
    HEAL = "heal", "soin", "heal", "soins", "soigner", "guérison"
    ACTION = "action", "points d'action", "action points", "point d'action", "actions"
    APTITUDE = "aptitude", "aptitude"


class DestinyResult(Result, frozen=True):
    spent: Annotated[int, NPC_SHEET]
    healed: int


class SpendDestiny(Command):
    """Spends Destiny to heal (a step a round), for action points (3 a round), or on an aptitude."""

    caption = Text(fr="Dépenser du Destin", en="Spend Destiny")
    for_players = True

    type: Literal["destiny.spend"]
    character: Ref
    purpose: Annotated[Purpose, Field(alias="for")]
    amount: Positive = 1
    aptitude: Label | None = None

    def decide(self, context: IndecisesContext) -> DestinyResult:
        actor = context.character(self.character)
        aptitude = self._aptitude(actor)
        require_alive(actor)
        if actor.sheet.coma:
            context.unless_waived(Waivable(_NOT_IN_COMA(who=actor)))
        context.withhold(NPC_SHEET, actor.visibility)
        if aptitude:
            return _use_aptitude(actor, aptitude)
        buy = _buy_healing if self.purpose is Purpose.HEAL else _buy_action_points
        return buy(actor, self.amount)

    def _aptitude(self, actor: IndecisesActor) -> str | None:
        purpose = self.purpose.value
        if self.purpose is not Purpose.APTITUDE:
            not_with(purpose, self, "aptitude")
            return None
        not_with(purpose, self, "amount")
        typed = needed(self.aptitude, "aptitude", purpose)
        return actor.find(_AN_APTITUDE, typed, actor.sheet.profile.aptitudes)


def _buy_healing(actor: IndecisesActor, amount: int) -> DestinyResult:
    require_health(actor)
    steps = min(amount, actor.sheet.wounds)
    if not steps:
        raise Gone(_UNHURT(who=actor))
    use_allowance(actor, "heal", _ONE_STEP(who=actor), steps)
    return DestinyResult(spent=pay_destiny(actor, steps), healed=heal(actor, steps))


def _buy_action_points(actor: IndecisesActor, points: int) -> DestinyResult:
    if not actor.in_encounter:
        raise Gone(_NO_POINTS_HERE(who=actor))
    refusal = _THREE_POINTS(who=actor, most=MOST_POINTS_A_ROUND)
    use_allowance(actor, "action", refusal, points, MOST_POINTS_A_ROUND)
    spent = pay_destiny(actor, points)
    change_points(actor, points)
    note_turn_begun(actor)
    actor.context.tell(_GAINS(who=actor, points=actor.own(points)))
    return DestinyResult(spent=spent, healed=0)


def _use_aptitude(actor: IndecisesActor, aptitude: str) -> DestinyResult:
    require_able(actor)
    spent = pay_destiny(actor, actor.sheet.profile.aptitudes[aptitude])
    actor.context.tell(_USES(who=actor, aptitude=actor.own(aptitude)))
    return DestinyResult(spent=spent, healed=0)
