"""What a character is made of: the fields given, the state kept, and the sheet shown."""

from __future__ import annotations

from typing import Annotated

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from pydantic import BeforeValidator

from domain.facts import Seen, SheetFact
from domain.fields import Label, Model, Named, Natural, Word, distinct, whole
from domain.state import CharacterState, Json, Nothing
from domain.system import Hides
from domain.table import Actor, Table
from domain.text import Guard


class Characteristic(Word):
    MIND = "mind", "Esprit", "Mind"
    FINESSE = "finesse", "Finesse", "Finesse"
    POWER = "power", "Puissance", "Power"
    VITALITY = "vitality", "Vitalité", "Vitality"


class Health(Word):
    """In order: each wound is one step down."""

    FIT = "fit", "En forme", "Fit"
    BRUISED = "bruised", "Contusion", "Bruised"
    WOUNDED = "wounded", "Blessure", "Wounded"
    SERIOUS = "serious", "Blessure grave", "Seriously wounded"
    BROKEN = "broken", "Tout cassé", "Broken"
    NEAR_DEATH = "near_death", "Ça sent l'sapin", "Near death"
    COMA = "coma", "Coma", "Coma"

    @property
    def wounds(self) -> int:
        return _STEPS.index(self)


_STEPS = tuple(Health)


class Condition(Word):
    KNOCKED_OUT = "knocked_out", "K.O.", "knocked out", "KO", "K.O", "assommé", "assommée"
    STUNNED = "stunned", "sonné", "stunned", "sonnée"
    HANDICAPPED = "handicapped", "handicapé", "handicapped", "handicapée"


class Zone(Word):
    VITAL = "vital", "organe vital", "vital organ", "vitale", "organes vitaux"
    JOINT = "joint", "articulation", "joint", "articulations"
    OTHER = "other", "autre", "other"


class Weapon(Struct, frozen=True):
    wounds: int = 1
    characteristic: str = Characteristic.POWER.value
    skill: str | None = None


class Traits(Struct, frozen=True):
    """What is written on a sheet, and that play does not wear down."""

    characteristics: dict[str, int] = {}
    skills: dict[str, int] = {}
    initiative: int = 0
    aptitudes: dict[str, int] = {}
    weapons: dict[str, Weapon] = {}


class Penalty(Struct, frozen=True):
    malus: int
    secret: Guard = None


class Coma(Struct, frozen=True):
    """`restores` is the number of wounds that resisting leaves, and None once it is too late."""

    malus: int
    restores: int | None
    zones: tuple[str, ...] = ()
    secret: Guard = None


class Melee(Struct, frozen=True):
    attackers: tuple[str, ...] = ()
    secret: Guard = None


class Sheet(Struct, frozen=True, omit_defaults=True):
    traits: Traits = Traits()
    destiny: int = 0
    wounds: int = 0
    dead: bool = False
    coma: Coma | None = None
    knock_out_malus: int = 0
    maimed: bool = False
    """Their handicap lasts until they are fit."""
    next_action: tuple[Penalty, ...] = ()
    melee: Melee = Melee()
    action_points: int = 0
    points_kept: bool = False
    used_this_round: dict[str, int] = {}

    @property
    def health(self) -> Health:
        return _STEPS[max(0, min(self.wounds, len(_STEPS) - 1))]

    @property
    def steps_left(self) -> int:
        return Health.COMA.wounds - self.wounds

    def level(self, characteristic: str) -> int:
        return self.traits.characteristics.get(characteristic, 0)


class Spotlight(Struct, frozen=True):
    """The campaign's part: who made the last action, if it was heroic."""

    hero: str | None = None


IndecisesTable = Table[Sheet, Spotlight, Nothing]
IndecisesActor = Actor[Sheet]


class IndecisesFact(SheetFact[Sheet], frozen=True):
    system = "indecises"


class SheetWritten(IndecisesFact, frozen=True):
    seen = Seen.ON_PC
    traits: Traits

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, traits=self.traits)


def _each_once(levels: object) -> object:
    """« Esprit » and "mind" are one characteristic."""
    if isinstance(levels, dict):
        distinct([Characteristic.named(str(name)) or str(name) for name in levels])
    return levels


Level = Annotated[int, whole(0, 3)]


class IndecisesWeapon(Model):
    """A hit deals `wounds` steps, and one more at grade 4 (a house default)."""

    wounds: Natural = 1
    characteristic: Characteristic = Characteristic.POWER
    skill: Label | None = None


class SheetFields(Model):
    characteristics: Annotated[dict[Characteristic, Level], BeforeValidator(_each_once)] = {}
    skills: Named[Natural] = {}
    initiative: Level = 0
    destiny: Natural = 0
    aptitudes: Named[Natural] = {}
    weapons: Named[IndecisesWeapon] = {}

    def traits(self) -> Traits:
        levels = {word.value: self.characteristics.get(word, 0) for word in Characteristic}
        weapons = {
            name: Weapon(weapon.wounds, weapon.characteristic.value, weapon.skill)
            for name, weapon in self.weapons.items()
        }
        return Traits(levels, dict(self.skills), self.initiative, dict(self.aptitudes), weapons)


def given(sheet: Sheet) -> Json:
    fields: Json = msgspec.to_builtins(sheet.traits)
    return fields | {"destiny": sheet.destiny}


def view(character: CharacterState[Sheet], hides: Hides) -> Json:
    sheet = character.sheet
    coma = sheet.coma if sheet.coma and not hides(sheet.coma.secret) else None
    return given(sheet) | {
        "state": sheet.health.value,
        "health": sheet.steps_left,
        "dead": sheet.dead or character.dead,
        "action_points": sheet.action_points,
        "points_kept": sheet.points_kept,
        "next_action_malus": sum(one.malus for one in sheet.next_action if not hides(one.secret)),
        "engaged_by": [] if hides(sheet.melee.secret) else list(sheet.melee.attackers),
        "wake_malus": coma.malus if coma else None,
        "coma_zones": list(coma.zones) if coma else [],
    }
