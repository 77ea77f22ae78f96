"""What is in a character's hands, and the poison on it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

from msgspec.structs import astuple, replace
from pydantic import AfterValidator

from domain.campaign import HOURS_A_DAY
from domain.engine.aggregate import without
from domain.engine.commands import Result
from domain.engine.events import stored_as
from domain.engine.fields import Label, Positive, distinct
from domain.errors import Gone, Refused, Waivable
from domain.language.text import Secret, Text
from domain.rules.tianmu.actions import Action
from domain.rules.tianmu.budgets import BudgetEvent, require_no_encounter, take_action
from domain.rules.tianmu.conditions import require_able
from domain.rules.tianmu.former_rules import hands_forget
from domain.rules.tianmu.state import (
    Budget,
    Coating,
    Sheet,
    TianmuActor,
    TianmuContext,
    TianmuEvent,
    Weapon,
)
from domain.rules.tianmu.words import Poison
from domain.visibility.markers import Visibility

HANDS = 2
BARE_HANDS = Weapon()
"""For whoever has no weapon: no skill, and only bonuses deal damage."""

_A_WEAPON = Text(fr="Arme", en="Weapon")
_WIELDS = Text(fr="{who} s'arme[ : {weapons}].", en="{who} takes up arms[: {weapons}].")
_KEEPS = Text(
    fr="{who} ne garde qu'une arme[ : {weapons}].", en="{who} keeps one weapon[: {weapons}]."
)
_EMPTIES = Text(fr="{who} se libère les mains.", en="{who} frees both hands.")
_HANDS_FULL = Text(
    fr="{who} n'a que deux mains : c'est trop peu[ pour {weapons}].",
    en="{who} has only two hands: too few[ for {weapons}].",
)
_UNARMED = Text(
    fr="{who} n'a pas d'arme en main pour cela : prenez-en une avec « wield ».",
    en="{who} has no weapon in hand for that: take one up with “wield”.",
)
_NOT_WIELDED = Text(
    fr="{who} n'a pas cette arme en main[ ({weapon})] : prenez-la avec « wield ».",
    en="{who} is not wielding that weapon[ ({weapon})]: take it up with “wield”.",
)
_COATS = Text(
    fr="{who} enduit son arme[ ({weapon})] de poison[ {poison}, niveau {level}].",
    en="{who} coats their weapon[ ({weapon})] with poison[: {poison}, level {level}].",
)
_DRIES = Text(
    fr="Le poison a séché sur l'arme {who:de} ({weapon}).",
    en="The poison has dried on {who}'s weapon ({weapon}).",
)


@stored_as("tianmu.WeaponsWielded")
class WeaponsWielded(TianmuEvent, frozen=True):
    weapons: tuple[str, ...]

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, wielding=self.weapons)


@stored_as("tianmu.WeaponsHandled")
class WeaponsHandled(BudgetEvent, frozen=True):
    """The weapons that they have dropped and drawn for free so far this round."""

    dropped: tuple[str, ...]
    drawn: tuple[str, ...]

    @property
    def is_a_change(self) -> bool:
        return bool(self.dropped and self.drawn)

    def use(self, budget: Budget) -> Budget:
        return replace(budget, dropped=self.dropped, drawn=self.drawn)


@stored_as("tianmu.WeaponCoated")
class WeaponCoated(TianmuEvent, frozen=True):
    weapon: str
    poison: str
    level: int
    until_hour: int
    secret: Visibility = None

    def apply(self, sheet: Sheet) -> Sheet:
        coating = Coating(self.poison, self.level, self.until_hour, self.secret)
        return replace(sheet, coatings=sheet.coatings | {self.weapon: coating})


@stored_as("tianmu.CoatingLost")
class CoatingLost(TianmuEvent, frozen=True):
    weapon: str
    secret: Visibility = None

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, coatings=without(sheet.coatings, self.weapon))


def owned(actor: TianmuActor, name: str) -> str:
    return actor.find(_A_WEAPON, name, actor.sheet.profile.weapons)


def in_hand(actor: TianmuActor, name: str | None, besides: str | None = None) -> str:
    """The wielded weapon of that name or, with no name, the first one.

    Under `waive`, a weapon of the sheet will do, and the hands stay as they are.
    """
    sheet = actor.sheet
    if name is None:
        weapon = next((w for w in (*sheet.wielding, *sheet.profile.weapons) if w != besides), None)
        if weapon is None:
            raise Gone(_UNARMED(who=actor))
    else:
        weapon = owned(actor, name)
    if weapon not in sheet.wielding:
        lack = _NOT_WIELDED if name else _UNARMED
        actor.context.unless_waived(Waivable(lack(who=actor, weapon=actor.own(weapon))))
    return weapon


def follow_rename(actor: TianmuActor, old: str, new: str) -> None:
    """Keeps a renamed weapon in hand, with its poison."""

    def renamed(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(new if name == old else name for name in names)

    _hold(actor, renamed(actor.sheet.wielding))
    budget = actor.sheet.budget
    _note_handling(actor, WeaponsHandled(renamed(budget.dropped), renamed(budget.drawn)))
    if coating := remove_coating(actor, old):
        actor.emit(WeaponCoated(new, *astuple(coating)))


def keep_only(actor: TianmuActor, count: int) -> None:
    kept = actor.sheet.wielding[:count]
    # It comes with an action, which pays for any change that it completes.
    _note_handling(actor, _handling(actor, kept))
    if _hold(actor, kept):
        actor.context.tell((_KEEPS if kept else _EMPTIES)(who=actor, weapons=actor.own(kept)))


def update_wielded(actor: TianmuActor, had_weapons: bool) -> None:
    """After an edit of the sheet: hands keep what they still can, or else take the first weapon."""
    weapons, held = actor.sheet.profile.weapons, actor.sheet.wielding
    kept = [name for name in held if name in weapons]
    if not kept and (held or not had_weapons):
        kept = list(weapons)[:1]
    _hold(actor, kept if _fit(actor, kept) else kept[:1])


def _handling(actor: TianmuActor, wanted: Sequence[str]) -> WeaponsHandled:
    """What they will have dropped and drawn this round, once these weapons are in hand."""
    held, budget = actor.sheet.wielding, actor.sheet.budget
    kept = [name for name in held if name not in budget.drawn]
    return WeaponsHandled(
        dropped=tuple(name for name in (*budget.dropped, *held) if name not in wanted),
        drawn=tuple(name for name in wanted if name not in (*kept, *budget.dropped)),
    )


def _note_handling(actor: TianmuActor, handled: WeaponsHandled) -> None:
    """A change of weapon is paid for once, and then the count starts again."""
    handled = WeaponsHandled((), ()) if handled.is_a_change else handled
    remembers = actor.in_encounter and not hands_forget(actor.context)
    if remembers and handled.use(actor.sheet.budget) != actor.sheet.budget:
        actor.emit(handled)


def _fit(actor: TianmuActor, names: Iterable[str]) -> bool:
    return sum(actor.sheet.profile.weapons[name].hands for name in names) <= HANDS


def _hold(actor: TianmuActor, names: Sequence[str]) -> bool:
    changes = tuple(names) != actor.sheet.wielding
    if changes:
        actor.emit(WeaponsWielded(tuple(names)))
    return changes


def remove_coating(actor: TianmuActor, weapon: str) -> Coating | None:
    """Takes the poison off a weapon, if it has any."""
    coating = actor.sheet.coatings.get(weapon)
    if coating:
        actor.emit(CoatingLost(weapon, coating.secret))
    return coating


def expire_coatings(actor: TianmuActor) -> None:
    for weapon, coating in actor.sheet.coatings.items():
        if coating.until_hour <= actor.context.campaign.hours:
            remove_coating(actor, weapon)
            actor.context.tell(_DRIES(who=actor, weapon=actor.own(Secret(weapon, coating.secret))))


class Wield(Action):
    """Sets the weapons in hand. Drawing or dropping is free; both in a round are an action."""

    caption = Text(fr="Prendre en main", en="Wield")

    type: Literal["wield"]
    weapons: Annotated[list[Label], AfterValidator(distinct)]

    def decide(self, context: TianmuContext) -> Result:
        actor = context.character(self.character)
        # A former name and the new one are the same weapon.
        names = list(dict.fromkeys(owned(actor, name) for name in self.weapons))
        if not _fit(actor, names):
            raise Refused(_HANDS_FULL(who=actor, weapons=actor.own(names)))
        held, wanted = set(actor.sheet.wielding), set(names)
        handled = _handling(actor, names)
        if handled.is_a_change:
            take_action(actor)
        else:
            require_able(actor)
        _note_handling(actor, handled)
        _hold(actor, names)
        told = _EMPTIES if not names else _KEEPS if wanted < held else _WIELDS
        context.tell(told(who=actor, weapons=actor.own(names)))
        return Result()


class Coat(Action):
    """Poisons a weapon, outside encounters, for its next attack within a day."""

    caption = Text(fr="Enduire une arme", en="Coat a weapon")

    type: Literal["coat"]
    weapon: Label | None = None
    poison: Poison
    level: Positive = 1

    def decide(self, context: TianmuContext) -> Result:
        actor = context.character(self.character)
        weapon = owned(actor, self.weapon) if self.weapon else in_hand(actor, None)
        require_no_encounter(actor)
        take_action(actor)
        until_hour = context.campaign.hours + HOURS_A_DAY
        actor.emit(WeaponCoated(weapon, self.poison.value, self.level, until_hour, context.secret))
        said = {"weapon": actor.own(weapon), "poison": actor.own(self.poison)}
        context.tell(_COATS(who=actor, level=self.level, **said))
        return Result()
