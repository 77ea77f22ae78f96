"""The budget of actions in a round, and the weapon in hand that sets it."""

from __future__ import annotations

from typing import Literal

from msgspec.structs import replace

from domain.engine.commands import Command, Result
from domain.engine.events import stored_as
from domain.engine.fields import FreeText, Label, Ref
from domain.errors import NoActionLeft
from domain.language.text import Text
from domain.mechanics.initiative import note_turn_begun
from domain.rules.qin.state import QinActor, QinContext, QinEvent, Sheet, Weapon
from domain.rules.qin.talents import talent_of
from domain.rules.qin.wounds import require_able

_BARE_HANDS = Weapon()

_A_WEAPON = Text(fr="Arme", en="Weapon")
_NO_ACTION = Text(
    fr="{who} n'a plus d'action pour ce tour.", en="{who} has no action left this round."
)
_WIELDS = Text(fr="{who} change d'arme[ : {weapon}].", en="{who} changes weapon[: {weapon}].")
_DISARMS = Text(fr="{who} se bat désormais à mains nues.", en="{who} now fights bare-handed.")
_ACTS = Text(fr="{who} agit[ : {text}].", en="{who} acts[: {text}].")


@stored_as("qin.ActionsChanged")
class ActionsChanged(QinEvent, frozen=True):
    by: int

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, actions=max(0, sheet.actions + self.by))


@stored_as("qin.ActionsSet")
class ActionsSet(QinEvent, frozen=True):
    """A new round's budget, whatever was left of the last."""

    actions: int

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, actions=self.actions)


@stored_as("qin.WeaponWielded")
class WeaponWielded(QinEvent, frozen=True):
    weapon: str | None

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, wielding=self.weapon)


def weapon_of(sheet: Sheet, name: str | None) -> Weapon:
    return sheet.profile.weapons.get(name or "", _BARE_HANDS)


def find_weapon(actor: QinActor, typed: str) -> str:
    return actor.find(_A_WEAPON, typed, actor.sheet.profile.weapons)


def take_in_hand(actor: QinActor, weapon: str | None) -> None:
    if weapon != actor.sheet.wielding:
        actor.emit(WeaponWielded(weapon))


def full_budget(actor: QinActor) -> int:
    if not actor.in_encounter:
        return 0
    sheet = actor.sheet
    return talent_of(actor, weapon_of(sheet, sheet.wielding).talent).level + 1


def set_actions(actor: QinActor, actions: int) -> None:
    if actions != actor.sheet.actions:
        actor.emit(ActionsSet(actions))


def change_actions(actor: QinActor, by: int) -> None:
    actor.emit(ActionsChanged(by))


def lack_of_action(actor: QinActor) -> NoActionLeft | None:
    if actor.in_encounter and not actor.sheet.actions:
        return NoActionLeft(_NO_ACTION(who=actor))
    return None


def take_action(actor: QinActor) -> None:
    """Outside an encounter, it costs nothing."""
    require_able(actor)
    if refusal := lack_of_action(actor):
        actor.context.unless_forced(refusal)
    elif actor.in_encounter:
        change_actions(actor, -1)


class Wield(Command):
    """Takes another weapon in hand, or none. It costs an action in an encounter."""

    caption = Text(fr="Changer d'arme", en="Change weapon")
    for_players = True

    type: Literal["wield"]
    character: Ref
    weapon: Label | None = None

    def decide(self, context: QinContext) -> Result:
        actor = context.character(self.character)
        weapon = find_weapon(actor, self.weapon) if self.weapon else None
        take_action(actor)
        take_in_hand(actor, weapon)
        note_turn_begun(actor)
        context.tell(
            _WIELDS(who=actor, weapon=actor.own(weapon)) if weapon else _DISARMS(who=actor)
        )
        return Result()


class QinAct(Command):
    """Does anything else that takes an action."""

    caption = Text(fr="Autre action", en="Other action")
    for_players = True
    open_fields = ("text",)

    type: Literal["act"]
    character: Ref
    text: FreeText = ""

    def decide(self, context: QinContext) -> Result:
        actor = context.character(self.character)
        take_action(actor)
        context.tell(_ACTS(who=actor, text=self.text.strip()))
        return Result()
