"""Actions that take no roll."""

from __future__ import annotations

from typing import Literal

from domain.engine.commands import Command, Result
from domain.engine.fields import FreeText, Positive, Ref
from domain.errors import Refused, Waivable
from domain.language.text import Text
from domain.mechanics.pools import Damaged
from domain.rules.tianmu import conditions, wounds
from domain.rules.tianmu.attempts import HELP_ACTION_BONUS
from domain.rules.tianmu.budgets import take_action
from domain.rules.tianmu.state import TianmuActor, TianmuContext
from domain.rules.tianmu.waiting import add_waiting, use_up, waiting
from domain.rules.tianmu.words import Condition, Waiting

_ACTS = Text(fr="{who} agit[ : {text}].", en="{who} acts[: {text}].")
_HELPS = Text(
    fr="{who} aide {ally}, qui aura {bonus} à son prochain jet.",
    en="{who} helps {ally}, who gets {bonus} on their next roll.",
)
_A_HELP_DIE = Text(fr="un dé d'aide", en="a help die")
_HELPS_ONESELF = Text(fr="{who} ne peut aider qu'un allié.", en="{who} can only help an ally.")
_ALREADY_HELPED = Text(
    fr="Une aide attend déjà le prochain jet {ally:de}, et celle-ci ne s'y cumule pas.",
    en="Help already waits for {ally}'s next roll, and this does not stack with it.",
)
_STIRS = Text(fr="{who} lutte contre le sommeil.", en="{who} fights off sleep.")
_WAKES = Text(fr="{who} réveille {sleeper}.", en="{who} wakes {sleeper}.")
_PURIFIES = Text(fr="{who} purifie {target}.", en="{who} purifies {target}.")
_PURIFIES_ONESELF = Text(fr="{who} se purifie.", en="{who} purifies themselves.")


class Action(Command):
    for_players = True

    character: Ref


def offer_help(actor: TianmuActor, ally: TianmuActor, kind: Waiting) -> None:
    """Help dice stack with each other; the help action stacks with nothing.

    Under `waive`, the new help replaces any that it does not stack with.
    """
    by_action = kind is Waiting.HELP_ACTION
    if ally.id == actor.id:
        raise Refused(_HELPS_ONESELF(who=actor))
    rivals = (Waiting.HELP_ACTION, Waiting.HELP) if by_action else (Waiting.HELP_ACTION,)
    if any(waiting(ally, rival) for rival in rivals):
        actor.context.unless_waived(Waivable(_ALREADY_HELPED(ally=ally)))
        use_up(ally, rivals)
    add_waiting(ally, kind)
    bonus = f"+{HELP_ACTION_BONUS}" if by_action else _A_HELP_DIE
    actor.context.tell(_HELPS(who=actor, ally=ally, bonus=bonus))


class Act(Action):
    """Takes an action that needs no roll."""

    caption = Text(fr="Agir", en="Act")
    open_fields = ("text",)

    type: Literal["act"]
    text: FreeText = ""

    def decide(self, context: TianmuContext) -> Result:
        actor = context.character(self.character)
        take_action(actor)
        context.tell(_ACTS(who=actor, text=self.text.strip()))
        return Result()


class Help(Action):
    """Takes an action to give +2 on an ally's next roll."""

    caption = Text(fr="Aider", en="Help")

    type: Literal["help"]
    target: Ref

    def decide(self, context: TianmuContext) -> Result:
        actor = context.character(self.character)
        take_action(actor)
        offer_help(actor, context.character(self.target), Waiting.HELP_ACTION)
        return Result()


class Wake(Action):
    """Takes an action to end an ally's sleep, or to take a level off one's own."""

    caption = Text(fr="Réveiller", en="Wake")

    type: Literal["wake"]
    target: Ref | None = None

    def decide(self, context: TianmuContext) -> Result:
        actor = context.character(self.character)
        sleeper = context.character(self.target or self.character)
        conditions.require_condition(sleeper, Condition.ASLEEP)
        if sleeper.id == actor.id:
            take_action(actor, despite=(Condition.ASLEEP, Condition.PARALYSED))
            context.tell(_STIRS(who=actor))
            conditions.shift(actor, Condition.ASLEEP, -1)
        else:
            take_action(actor)
            context.tell(_WAKES(who=actor, sleeper=sleeper))
            conditions.end(sleeper, Condition.ASLEEP)
        return Result()


class Purify(conditions.SightOptions, Action):
    """Takes an action to lower a target's corruption. The demonic take damage, past armour."""

    caption = Text(fr="Purifier", en="Purify")
    open_fields = ("level",)

    type: Literal["purify"]
    target: Ref
    level: Positive = 1

    def decide(self, context: TianmuContext) -> Damaged:
        actor, target = context.character(self.character), context.character(self.target)
        self.require_sight(actor, target)
        take_action(actor)
        told = _PURIFIES_ONESELF if target.id == actor.id else _PURIFIES
        context.tell(told(who=actor, target=target))
        return Damaged(wounds.purify(target, self.level))
