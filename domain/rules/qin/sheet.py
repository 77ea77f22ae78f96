"""The sheet: the fields that people write, and what they read."""

from __future__ import annotations

from typing import Annotated, Any, TypedDict

import msgspec
from msgspec.structs import asdict, replace
from pydantic import field_validator

from domain.campaign import Campaign
from domain.engine.aggregate import Nothing
from domain.engine.events import Seen, stored_as
from domain.engine.fields import EachKeyOnce, Label, Malformed, Model, Named, Natural, Remark, whole
from domain.json import Json
from domain.language.text import Text
from domain.rules.qin.actions import take_in_hand
from domain.rules.qin.chi import update_mortality
from domain.rules.qin.derived import derive
from domain.rules.qin.house_rules import ByWound
from domain.rules.qin.state import Derived, Profile, QinActor, QinEvent, Sheet
from domain.rules.qin.talents import talent_named
from domain.rules.qin.words import Aspect
from domain.rules.qin.wounds import penalty, tell_wound_state

_MISSING_ASPECTS = Text(
    fr="il faut les cinq aspects, et il manque {missing}",
    en="all five aspects are needed, and it lacks {missing}",
)
_NO_BOX = Text(fr="il faut au moins une case", en="there must be at least one box")


class QinWeapon(Model):
    damage: Natural
    talent: Label | None = None
    note: Remark = None


class QinSheetFields(Model):
    aspects: Annotated[dict[Aspect, Annotated[int, whole(1, 6)]], EachKeyOnce]
    talents: Named[Annotated[int, whole(0, 6)]] = {}
    taos: Named[Natural] = {}
    techniques: Named[Natural] = {}
    spells: Named[Natural] = {}
    weapons: Named[QinWeapon] = {}
    armour: Natural = 0
    chi_max: Natural | None = None
    boxes: ByWound | None = None
    defence: Natural | None = None
    resistance: Natural | None = None

    @field_validator("aspects")
    @classmethod
    def _all_five(cls, aspects: dict[Aspect, int]) -> dict[Aspect, int]:
        if missing := [aspect for aspect in Aspect if aspect not in aspects]:
            raise Malformed(_MISSING_ASPECTS(missing=missing))
        return {aspect: aspects[aspect] for aspect in Aspect}

    @field_validator("boxes")
    @classmethod
    def _some_breath(cls, boxes: list[int] | None) -> list[int] | None:
        if boxes and not any(boxes):
            raise Malformed(_NO_BOX())
        return boxes


@stored_as("qin.SheetWritten")
class SheetWritten(QinEvent, frozen=True):
    profile: Profile
    derived: Derived

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, profile=self.profile, derived=self.derived)


@stored_as("qin.TalentRenamed")
class TalentRenamed(QinEvent, frozen=True):
    """A talent gets its new name in the tasks that call for it."""

    seen = Seen.BY_GM
    old: str
    new: str

    def apply(self, sheet: Sheet) -> Sheet:
        tasks = {
            name: replace(
                task, talents=tuple(self.new if t == self.old else t for t in task.talents)
            )
            for name, task in sheet.tasks.items()
        }
        return replace(sheet, tasks=tasks)


def follow_rename(actor: QinActor, field: str, old: str, new: str) -> None:
    sheet = actor.sheet
    if field == "weapons" and sheet.wielding == old:
        take_in_hand(actor, new)
    elif field == "talents":
        for name in sorted({name for task in sheet.tasks.values() for name in task.talents}):
            if talent_named(name, sheet.profile.talents) == old:
                actor.emit(TalentRenamed(name, new))


def write_sheet(actor: QinActor, fields: QinSheetFields, created: bool) -> None:
    before = actor.sheet
    profile = msgspec.convert(fields.model_dump(mode="json"), Profile)
    if profile == before.profile:
        return
    actor.emit(SheetWritten(profile, derive(profile)))
    bare_handed_by_choice = before.wielding is None and before.profile.weapons
    if before.wielding not in profile.weapons and not bare_handed_by_choice:
        take_in_hand(actor, next(iter(profile.weapons), None))
    update_mortality(actor, quietly=created)
    if not created:
        # The sheet's change is told first, and then what comes of it.
        actor.context.afterwards(lambda: tell_wound_state(actor, before))


def given(sheet: Sheet) -> Json:
    fields: Json = msgspec.to_builtins(sheet.profile)
    fields["boxes"] = None if sheet.profile.boxes is None else list(sheet.profile.boxes)
    return fields


class TaskView(TypedDict):
    progress: int
    goal: int
    hours_spent: int
    done: bool
    difficulty: int
    hours: int


class AfflictionView(TypedDict):
    virulence: int
    damage: int
    diagnosis: int
    remedy: int


class AcupunctureView(TypedDict):
    boxes: int
    dawns: int


class PlayedView(TypedDict):
    """What play has made of a sheet."""

    chi: int
    breath: int
    breath_max: int
    wound: str
    penalty: int
    mortal: bool
    dying: bool
    actions: int
    wielding: str | None
    tasks: dict[str, TaskView]
    afflictions: dict[str, AfflictionView]
    acupuncture: AcupunctureView | None


def view(sheet: Sheet, campaign: Campaign[Nothing]) -> Json:
    """Shows all that the sheet holds, so give it the `known_sheet`."""
    played: PlayedView = {
        "chi": sheet.chi,
        "breath": sheet.breath,
        "breath_max": sheet.breath_max,
        "wound": sheet.wound.value,
        "penalty": penalty(sheet, campaign),
        "mortal": sheet.mortal,
        "dying": sheet.dying,
        "actions": sheet.actions_left,
        "wielding": sheet.wielding,
        "tasks": {name: _pick(one, TaskView) for name, one in sheet.tasks.items()},
        "afflictions": {
            name: _pick(one, AfflictionView) for name, one in sheet.afflictions.items()
        },
        "acupuncture": _pick(sheet.needles, AcupunctureView) if sheet.needles else None,
    }
    return {**given(sheet), **asdict(sheet.derived), "boxes": list(sheet.derived.boxes), **played}


def _pick(value: object, shape: type) -> Any:
    return {field: getattr(value, field) for field in shape.__annotations__}
