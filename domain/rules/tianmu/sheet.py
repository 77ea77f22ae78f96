"""The sheet: the fields that people write, and what they read."""

from __future__ import annotations

from operator import not_
from typing import Annotated

import msgspec
from msgspec.structs import replace
from pydantic import AfterValidator, Field

from domain.dice.formula import FormulaRoll, parse_formula
from domain.engine.events import stored_as
from domain.engine.fields import (
    Flag,
    FormulaText,
    Label,
    Malformed,
    Model,
    Named,
    Natural,
    Number,
    Positive,
    Remark,
    Title,
    distinct,
    whole,
)
from domain.errors import BadFormula
from domain.json import Json
from domain.language.text import Text
from domain.rules.tianmu.state import Profile, Sheet, TianmuActor, TianmuEvent
from domain.rules.tianmu.views import PlayedView
from domain.rules.tianmu.weapons import update_wielded
from domain.rules.tianmu.words import Condition, WeaponKind
from domain.rules.tianmu.wounds import follow_hp
from domain.visibility.markers import Mark

_COMPARES = Text(
    fr="une formule de dégâts ou de soins ne compare rien",
    en="a formula of damage or healing compares nothing",
)


def _amount_formula(text: str) -> str:
    try:
        formula = parse_formula(text)
    except BadFormula as refusal:
        raise Malformed(refusal.phrase) from None
    if formula.compares:
        raise Malformed(_COMPARES())
    return text


def _condition_name(name: str) -> str:
    return str(Condition.named(name) or name)


Amount = Natural | Annotated[FormulaText, AfterValidator(_amount_formula)]
"""A number, or a dice formula."""


def amount_roll(name: str, amount: int | str) -> FormulaRoll:
    return FormulaRoll(name, parse_formula(str(amount)))


class TianmuWeapon(Model):
    damage: Amount = 0
    kind: WeaponKind = WeaponKind.MELEE
    hands: Annotated[int, whole(1, 2)] = 1
    field: Label | None = None
    specialisation: Label | None = None
    piercing: Natural = 0
    magical: Flag = False
    purification: Natural = 0
    note: Remark = None


class TianmuSpell(Model):
    surcharge: Natural = 0
    field: Label | None = None
    specialisation: Label | None = None
    damage: Amount | None = None
    heal: Amount | None = None
    condition: Annotated[Label, AfterValidator(_condition_name)] | None = None
    level: Positive = 1
    rank: Natural | None = None
    reaction: Flag = False
    note: Remark = None
    # Left out while unset, so that a sheet without them is stored as it always was.
    attack: Annotated[Flag, Field(exclude_if=not_)] = False
    kind: Annotated[WeaponKind | None, Field(exclude_if=not_)] = None


class TianmuBugi(TianmuSpell):
    school: Label | None = None


class TianmuSheetFields(Model):
    hp_max: Positive
    evasion: Number = 10
    armour: Natural = 0
    shield: Flag = False
    demonic: Flag = False
    fields: Named[Number] = {}
    specialisations: Named[Number] = {}
    weapons: Named[TianmuWeapon] = {}
    magic: Annotated[list[Label], Field(max_length=100), AfterValidator(distinct)] = []
    spells: Named[TianmuSpell] = {}
    bugi: Named[TianmuBugi] = {}
    familiar: Annotated[Title, Mark.KEYWORD] | None = None
    attack_bonus: Number = 0
    activations: Natural = 1


@stored_as("tianmu.SheetWritten")
class SheetWritten(TianmuEvent, frozen=True):
    profile: Annotated[Profile, Mark.SHEET]

    def apply(self, sheet: Sheet) -> Sheet:
        weapons = self.profile.weapons
        coatings = {name: coating for name, coating in sheet.coatings.items() if name in weapons}
        return replace(sheet, profile=self.profile, coatings=coatings)


def write_sheet(actor: TianmuActor, fields: TianmuSheetFields, created: bool) -> None:
    before = actor.sheet
    profile = msgspec.convert(fields.model_dump(mode="json"), Profile)
    if profile != before.profile:
        actor.emit(SheetWritten(profile))
    update_wielded(actor, had_weapons=bool(before.profile.weapons))
    if not created:
        follow_hp(actor, before.hp)


def given(sheet: Sheet) -> Json:
    fields: Json = msgspec.to_builtins(sheet.profile)
    return fields | {"magic": list(sheet.profile.magic)}


def view(sheet: Sheet) -> Json:
    """Shows all that the sheet holds, so give it the `known_sheet`."""
    played: PlayedView = {
        "hp": sheet.hp,
        "hope": sheet.hope,
        "wielding": list(sheet.wielding),
        "reaction": not sheet.budget.reacted,
        "dying": sheet.dying,
        "actions_taken": sheet.budget.actions,
        "waiting": sheet.waiting,
        "tag_team_used": sheet.led_tag_team,
        "coatings": {
            weapon: {"poison": coating.poison, "level": coating.level}
            for weapon, coating in sheet.coatings.items()
        },
    }
    return {**given(sheet), **played}
