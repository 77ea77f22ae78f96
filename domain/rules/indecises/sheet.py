"""The sheet: the fields that people write, and what they read."""

from __future__ import annotations

from typing import Annotated, TypedDict

import msgspec
from msgspec.structs import replace

from domain.character import Character
from domain.engine.events import Seen, stored_as
from domain.engine.fields import EachKeyOnce, Label, Model, Named, Natural, Remark, whole
from domain.json import Json
from domain.rules.indecises.pools import change_destiny
from domain.rules.indecises.secrets import known_sheet
from domain.rules.indecises.state import IndecisesActor, IndecisesEvent, Profile, Sheet
from domain.rules.indecises.words import Characteristic
from domain.visibility.viewer import Viewer


@stored_as("indecises.SheetWritten")
class SheetWritten(IndecisesEvent, frozen=True):
    seen = Seen.ON_PC
    profile: Profile

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, profile=self.profile)


Level = Annotated[int, whole(0, 3)]


class IndecisesWeapon(Model):
    """A hit deals `wounds` steps, and one more at grade 4 (a house default)."""

    wounds: Natural = 1
    characteristic: Characteristic = Characteristic.POWER
    skill: Label | None = None
    note: Remark = None


class IndecisesSheetFields(Model):
    characteristics: Annotated[dict[Characteristic, Level], EachKeyOnce] = {}
    skills: Named[Natural] = {}
    initiative: Level = 0
    destiny: Natural = 0
    aptitudes: Named[Natural] = {}
    weapons: Named[IndecisesWeapon] = {}


def write_sheet(actor: IndecisesActor, fields: IndecisesSheetFields) -> None:
    levels = {word.value: fields.characteristics.get(word, 0) for word in Characteristic}
    written = fields.model_dump(mode="json", exclude={"destiny"}) | {"characteristics": levels}
    profile = msgspec.convert(written, Profile)
    if profile != actor.sheet.profile:
        actor.emit(SheetWritten(profile))
    change_destiny(actor, fields.destiny - actor.sheet.destiny)


def given(sheet: Sheet) -> Json:
    fields: Json = msgspec.to_builtins(sheet.profile)
    return fields | {"destiny": sheet.destiny}


class PlayedView(TypedDict):
    """What play has made of a sheet."""

    destiny: int
    state: str
    health: int
    dead: bool
    action_points: int
    points_kept: bool
    next_action_malus: int
    engaged_by: list[str]
    wake_malus: int | None
    coma_zones: list[str]


def view(character: Character[Sheet], viewer: Viewer) -> Json:
    sheet = known_sheet(character, viewer)
    coma = sheet.coma if sheet.coma and not viewer.hides(sheet.coma.secret) else None
    played: PlayedView = {
        "destiny": sheet.destiny,
        "state": sheet.health.value,
        "health": sheet.steps_left,
        "dead": sheet.dead or character.dead,
        "action_points": sheet.action_points,
        "points_kept": sheet.points_kept,
        "next_action_malus": sum(one.malus for one in sheet.next_action),
        "engaged_by": list(sheet.melee.attackers),
        "wake_malus": coma.malus if coma else None,
        "coma_zones": list(coma.zones) if coma else [],
    }
    return {**given(sheet), **played}
