"""Hit points: losing them, falling, getting them back, and rest."""

from __future__ import annotations

from msgspec.structs import replace

from domain.engine.events import stored_as
from domain.language.text import Secret, Text
from domain.mechanics.time import Rest, TimeSpan
from domain.rules.tianmu import conditions
from domain.rules.tianmu.former_rules import powers_never_purify
from domain.rules.tianmu.state import Sheet, TianmuActor, TianmuEvent
from domain.rules.tianmu.words import Condition
from domain.visibility.markers import Visibility

REST_HOURS = 12
REST_HEALS = 5

_LOSES = Text(fr="{who} perd {amount} PV.", en="{who} loses {amount} HP.")
_UNHURT = Text(fr="{who} ne perd aucun PV.", en="{who} loses no HP.")
_REGAINS = Text(fr="{who} récupère {amount} PV.", en="{who} regains {amount} HP.")
_UNHEALED = Text(fr="{who} ne récupère aucun PV.", en="{who} regains no HP.")
_FALLS = Text(fr="{who} perd connaissance.", en="{who} falls unconscious.")
_DYING = Text(fr="Sans soins, {who} va mourir.", en="Without care, {who} will die.")
_COMES_TO = Text(fr="{who} reprend connaissance.", en="{who} comes to.")


@stored_as("tianmu.Wounded")
class Wounded(TianmuEvent, frozen=True):
    amount: int

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, wounds=sheet.wounds + self.amount)


@stored_as("tianmu.Healed")
class Healed(TianmuEvent, frozen=True):
    amount: int

    def apply(self, sheet: Sheet) -> Sheet:
        # Wounds pass the maximum only when an edit has lowered it.
        return replace(sheet, wounds=min(sheet.wounds, sheet.profile.hp_max) - self.amount)


@stored_as("tianmu.DyingBegan")
class DyingBegan(TianmuEvent, frozen=True):
    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, dying=True)


@stored_as("tianmu.Stabilised")
class Stabilised(TianmuEvent, frozen=True):
    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, dying=False)


@stored_as("tianmu.RestCounted")
class RestCounted(TianmuEvent, frozen=True):
    """Hours of unbroken rest gained, or lost once they have healed or been cut short."""

    hours: int

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, hours_rested=sheet.hours_rested + self.hours)


def hurt(actor: TianmuActor, amount: int) -> int:
    if amount <= 0 or actor.level(Condition.PETRIFIED):
        actor.context.tell(_UNHURT(who=actor))
        return 0
    applied = min(amount, actor.sheet.hp)
    actor.context.tell(_LOSES(who=actor, amount=applied) if applied else _UNHURT(who=actor))
    if applied:
        actor.emit(Wounded(applied))
    break_rest(actor)
    conditions.shift(actor, Condition.ASLEEP, -applied)
    if not actor.sheet.hp:
        _fall(actor)
    return applied


def heal(actor: TianmuActor, amount: int, visibility: Visibility = None) -> int:
    """Heals hit points, and returns how many. `visibility` is that of the amount."""
    applied = max(0, min(amount, actor.sheet.profile.hp_max - actor.sheet.hp))
    actor.context.tell(
        (_REGAINS if applied else _UNHEALED)(who=actor, amount=Secret(applied, visibility))
    )
    if applied:
        correct_hp(actor, applied)
    return applied


def cure(actor: TianmuActor, amount: int, rank: int) -> int:
    """Healing by a potion or a spell, whose rank may also undo petrification."""
    if 0 < actor.level(Condition.PETRIFIED) <= rank:
        conditions.end(actor, Condition.PETRIFIED)
        if not (amount and actor.sheet.wounds):
            return 0
    return heal(actor, amount)


def purify(actor: TianmuActor, level: int) -> int:
    """Lowers their corruption and hurts the demonic, past armour. Returns the damage."""
    conditions.shift(actor, Condition.CORRUPTED, -level)
    return hurt(actor, 1 + level) if actor.sheet.profile.demonic else 0


def afflict(actor: TianmuActor, condition: str, level: int) -> int:
    """Gives the condition of a power or a blow, and returns any damage that it does."""
    conditions.inflict(actor, condition, level)
    purifies = condition == Condition.PURIFICATION and not powers_never_purify(actor.context)
    return purify(actor, level) if purifies else 0


def correct_hp(actor: TianmuActor, by: int) -> None:
    before = actor.sheet.hp
    actor.emit(Healed(by) if by > 0 else Wounded(-by))
    follow_hp(actor, before)


def follow_hp(actor: TianmuActor, before: int) -> None:
    """Knocks out whoever has just reached 0 HP, and wakes whoever has just risen above it."""
    if before and not actor.sheet.hp:
        _fall(actor)
    elif actor.sheet.hp and not before:
        if actor.sheet.dying:
            actor.emit(Stabilised())
        if actor.level(Condition.UNCONSCIOUS):
            actor.context.tell(_COMES_TO(who=actor))
            actor.end_condition(Condition.UNCONSCIOUS)


def _fall(actor: TianmuActor) -> None:
    if not actor.level(Condition.UNCONSCIOUS):
        actor.context.tell(_FALLS(who=actor))
    if not actor.sheet.dying:
        actor.emit(DyingBegan())
        if actor.is_pc:
            actor.context.tell(_DYING(who=actor))
    conditions.apply(actor, Condition.UNCONSCIOUS, 1)


def rest(actor: TianmuActor, span: TimeSpan) -> None:
    if span.rest is not Rest.FULL or not actor.sheet.wounds:
        break_rest(actor)
        return
    stretches, hours = divmod(actor.sheet.hours_rested + span.hours, REST_HOURS)
    if stretches:
        heal(actor, stretches * REST_HEALS, actor.visibility)
    _count_rest(actor, hours if actor.sheet.wounds else 0)


def break_rest(actor: TianmuActor) -> None:
    _count_rest(actor, 0)


def _count_rest(actor: TianmuActor, hours: int) -> None:
    if hours != actor.sheet.hours_rested:
        actor.emit(RestCounted(hours - actor.sheet.hours_rested))
