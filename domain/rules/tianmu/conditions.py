"""How conditions come, wear off and end, and whom they keep from acting or being aimed at."""

from __future__ import annotations

from collections.abc import Container

from msgspec.structs import replace

from domain.character import Condition as Dose
from domain.character import ConditionApplied
from domain.dice.rolls import DicePool
from domain.engine.aggregate import without
from domain.engine.context import Actor
from domain.engine.events import Seen, stored_as
from domain.engine.fields import Flag, Model
from domain.errors import Gone, Waivable
from domain.language.text import Secret, Text
from domain.mechanics.conditions import condition_name, end_condition
from domain.mechanics.doses import give_dose, set_aside
from domain.rules.tianmu.former_rules import sleepers_hold_on
from domain.rules.tianmu.state import Sheet, TianmuActor, TianmuEvent
from domain.rules.tianmu.words import Condition
from domain.visibility.markers import CharacterId

_DISABLING = (Condition.PETRIFIED, Condition.UNCONSCIOUS, Condition.ASLEEP, Condition.PARALYSED)

_SUFFERS = Text(
    fr="{who} subit l'état « {condition} »[, niveau {level}].",
    en="{who} is now “{condition}”[, level {level}].",
)
_MOVES = Text(
    fr="L'état « {condition} » {who:de} passe au niveau {level}.",
    en="{who}'s condition “{condition}” goes to level {level}.",
)
_COUNTS_DOWN = Text(
    fr="Le poison laisse encore {level} {level|action|actions} à {who}.",
    en="The poison leaves {who} {level} more {level|action|actions}.",
)
_SUCCUMBS = Text(
    fr="{who} perd connaissance[ sous l'effet {poison}].",
    en="{who} loses consciousness[ to {poison}].",
)
_THE_POISON = Text(fr="du poison", en="the poison")
_CANNOT_ACT = Text(
    fr="{who} ne peut pas agir[ dans l'état « {condition} »].",
    en="{who} cannot act[ while “{condition}”].",
)
_NOT_HELD = Text(
    fr="L'état « {condition} » ne touche pas {who}.",
    en="The condition “{condition}” is not on {who}.",
)
_STONE = Text(
    fr="Rien ne peut atteindre {who}[ dans l'état « {condition} »].",
    en="Nothing can harm {who}[ while “{condition}”].",
)
_UNSEEN = Text(
    fr="L'état « {condition} » empêche de cibler {who}, sauf avec « area » ou « magic_sight ».",
    en="{who} is “{condition}”, and can be targeted only with “area” or “magic_sight”.",
)


@stored_as("tianmu.HoldTaken")
class HoldTaken(TianmuEvent, frozen=True):
    seen = Seen.BY_GM
    other: CharacterId
    total: int

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, holds=sheet.holds | {self.other: self.total})


@stored_as("tianmu.HoldReleased")
class HoldReleased(TianmuEvent, frozen=True):
    seen = Seen.BY_GM
    other: CharacterId

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, holds=without(sheet.holds, self.other))


def strength(actor: TianmuActor, condition: Condition) -> int:
    """The 1+X of a condition of level X, or 0 without it."""
    level = actor.level(condition)
    return level + 1 if level else 0


def held_as(actor: TianmuActor, condition: Condition) -> Secret | None:
    """The condition with its visibility, if they have it."""
    return actor.say_condition(condition) if actor.level(condition) else None


def condition_die(die: DicePool, condition: Condition, *among: TianmuActor) -> DicePool:
    """A bonus or malus die, if one of these has the condition. It is as secret as its cause."""
    bearers = [one for one in among if one.level(condition)]
    if not bearers:
        return replace(die, count=0)
    causes = [one.condition_visibility(condition) for one in bearers]
    return bearers[0].context.modifier_dice(die, None if None in causes else causes[0])


def worse(condition: str, one: int, other: int) -> int:
    """Poison counts down, so its lower level is the worse one."""
    return min(one, other) if condition == Condition.POISONED else max(one, other)


def apply(actor: TianmuActor, condition: str, level: int, rounds: int | None = None) -> None:
    """Gives a condition. If they already have it, the worse level counts while it lasts."""
    if condition == Condition.UNCONSCIOUS and not actor.sheet.hp:
        rounds = None
    held = actor.state.conditions.get(condition)
    if held is None or worse(condition, held.level, level) == level:
        has_it_for_good = held == Dose(level)
        if not has_it_for_good or rounds is not None:
            give_dose(actor, condition, level, rounds)
    elif held.secret is not None and not actor.context.hidden:
        # Players learn of the milder one, and the worse stays secret on top of it.
        actor.give_condition(condition, level, rounds)
        actor.emit(ConditionApplied(str(condition), held.level, held.last_round, held.secret))
    else:
        set_aside(actor, condition, actor.new_dose(level, rounds), under=held)
    sleeps = condition == Condition.ASLEEP and not sleepers_hold_on(actor.context)
    if (sleeps or condition == Condition.UNCONSCIOUS) and actor.sheet.holds:
        end(actor, Condition.GRAPPLED)


def inflict(actor: TianmuActor, condition: str, level: int = 1) -> None:
    """Gives a condition, and tells of it."""
    context, name = actor.context, condition_name(actor, condition)
    held = actor.state.conditions.get(name)
    known = held and (held.level if held.secret is None else held.open_level)
    told = worse(name, known, level) if known else level
    # A hidden attack's poison stays hidden when an open parry fails to stop it.
    said = Secret(Condition.named(name) or name, context.hidden_cause)
    context.tell(_SUFFERS(who=actor, condition=said, level=told if told > 1 else None))
    apply(actor, name, level)


def shift(actor: TianmuActor, condition: str, by: int) -> None:
    """Moves the level of a condition, if they have it."""
    held = actor.state.conditions.get(condition)
    if held is None or not by:
        return
    level = held.level + by
    if level > 0:
        said = {"condition": actor.say_condition(condition), "level": Secret(level, held.secret)}
        told = _COUNTS_DOWN if condition == Condition.POISONED else _MOVES
        actor.context.tell(told(who=actor, **said))
        actor.change_condition(condition, level)
    elif condition == Condition.POISONED:
        poison = Secret(_THE_POISON, actor.condition_visibility(condition))
        actor.context.tell(_SUCCUMBS(who=actor, poison=poison))
        actor.end_condition(condition)
        apply(actor, Condition.UNCONSCIOUS, 1)
    else:
        end(actor, condition)


def end(actor: TianmuActor, condition: str) -> None:
    if actor.level(condition):
        end_condition(actor, condition)


def remove(actor: TianmuActor, condition: str) -> None:
    actor.end_condition(condition)
    if condition != Condition.GRAPPLED:
        return
    for id_ in actor.sheet.holds:
        part(actor, Actor(actor.context, id_))


def part(one: TianmuActor, other: TianmuActor) -> None:
    """Ends the hold between two. Each stays Grappled while locked with someone else."""
    one.emit(HoldReleased(other.id))
    other.emit(HoldReleased(one.id))
    for freed in (one, other):
        if not freed.sheet.holds:
            end(freed, Condition.GRAPPLED)


def require_condition(actor: TianmuActor, name: str) -> str:
    """The key of a condition that the sender knows them to have."""
    condition = condition_name(actor, name)
    visibility = actor.condition_visibility(condition)
    if not actor.level(condition) or actor.context.sender_misses(visibility):
        raise Gone(_NOT_HELD(who=actor, condition=Condition.named(name) or name))
    return condition


def incapacity(actor: TianmuActor, despite: Container[Condition] = ()) -> Waivable | None:
    for condition in _DISABLING:
        if actor.level(condition) and condition not in despite:
            return Waivable(_CANNOT_ACT(who=actor, condition=actor.say_condition(condition)))
    return None


def require_able(actor: TianmuActor, despite: Container[Condition] = ()) -> None:
    actor.context.unless_waived(incapacity(actor, despite))


def require_not_petrified(target: TianmuActor) -> None:
    if target.level(Condition.PETRIFIED):
        said = target.say_condition(Condition.PETRIFIED)
        target.context.unless_waived(Waivable(_STONE(who=target, condition=said)))


class SightOptions(Model):
    """The fields that let a command reach someone invisible."""

    area: Flag = False
    magic_sight: Flag = False

    def require_sight(self, actor: TianmuActor, target: TianmuActor) -> None:
        reaches = self.area or self.magic_sight or target.id == actor.id
        if target.level(Condition.INVISIBLE) and not reaches:
            said = target.say_condition(Condition.INVISIBLE)
            actor.context.unless_waived(Waivable(_UNSEEN(who=target, condition=said)))
