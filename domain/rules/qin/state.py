"""What Qin keeps on a character."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping
from itertools import accumulate
from typing import ClassVar

from msgspec import UNSET, Struct, UnsetType

from domain.character import SheetEvent
from domain.engine.aggregate import Nothing
from domain.engine.context import Actor, DecisionContext
from domain.engine.events import Seen
from domain.language.text import Text
from domain.rules.qin.words import Wound
from domain.visibility.markers import GM_ONLY, CharacterId, StoredText, Visibility

_WOUNDS = tuple(Wound)


class Weapon(Struct, frozen=True):
    damage: int = 0
    talent: str | None = None
    note: StoredText | UnsetType = UNSET


class Profile(Struct, frozen=True):
    """The sheet as written. The last four, when set, stand in for a derived value."""

    aspects: dict[str, int] = {}
    talents: dict[str, int] = {}
    taos: dict[str, int] = {}
    techniques: dict[str, int] = {}
    spells: dict[str, int] = {}
    weapons: dict[str, Weapon] = {}
    armour: int = 0
    chi_max: int | None = None
    boxes: tuple[int, ...] | None = None
    defence: int | None = None
    resistance: int | None = None


class Derived(Struct, frozen=True):
    chi_max: int = 0
    boxes: tuple[int, ...] = ()
    defence: int = 0
    resistance: int = 0


class Task(Struct, frozen=True):
    """`wait` is the hours left before the next try."""

    aspect: str = ""
    talents: tuple[str, ...] = ()
    difficulty: int = 0
    goal: int = 0
    hours: int = 0
    secret: Visibility = None
    progress: int = 0
    hours_spent: int = 0
    wait: int = 0

    @property
    def done(self) -> bool:
        return self.progress >= self.goal


class Affliction(Struct, frozen=True):
    virulence: int = 0
    damage: int = 0
    secret: Visibility = None
    diagnosis: int = 0
    remedy: int = 0


class AcupunctureCourse(Struct, frozen=True):
    """A course of acupuncture: so many boxes at each of so many dawns."""

    boxes: int = 0
    dawns: int = 0
    secret: Visibility = None


class Sheet(Struct, frozen=True, omit_defaults=True):
    profile: Profile = Profile()
    derived: Derived = Derived()
    chi_spent: int = 0
    damage: int = 0
    mortal: bool = False
    wielding: str | None = None
    actions: int = 0
    tasks: dict[str, Task] = {}
    afflictions: dict[str, Affliction] = {}
    needles: AcupunctureCourse | None = None
    fourteenths: int = 0
    """The part of a box that rest has healed so far."""
    aided: bool = False
    treated_by: tuple[CharacterId, ...] = ()
    meditated: bool = False

    @property
    def chi(self) -> int:
        return max(0, self.derived.chi_max - self.chi_spent)

    @property
    def breath_max(self) -> int:
        return sum(self.derived.boxes)

    @property
    def breath(self) -> int:
        return max(0, self.breath_max - self.damage)

    @property
    def dying(self) -> bool:
        return self.breath == 0

    @property
    def actions_left(self) -> int:
        return 0 if self.dying else self.actions

    @property
    def wound_depth(self) -> int:
        """The deepest level with a ticked box, from 0."""
        ticked = min(self.damage, self.breath_max)
        return bisect_left([*accumulate(self.derived.boxes)], ticked)

    @property
    def wound(self) -> Wound:
        return _WOUNDS[self.wound_depth]


QinContext = DecisionContext[Sheet, Nothing, Nothing]
QinActor = Actor[Sheet]


class QinEvent(SheetEvent[Sheet], frozen=True):
    seen: ClassVar[Seen] = Seen.ON_PC


def find_known(
    actor: QinActor, what: Text, name: str, kept: Mapping[str, Task | Affliction]
) -> tuple[str, Visibility]:
    """The name and visibility of a task or an affliction that the sender knows of."""
    known = [key for key, one in kept.items() if not actor.context.sender_misses(one.secret)]
    found = actor.find(what, name, known)
    return found, visibility_of(actor, kept[found].secret)


def visibility_of(actor: QinActor, secret: Visibility) -> Visibility:
    """The visibility of something on a sheet: its own `secret`, or the GM's on an NPC."""
    return secret if actor.is_pc else GM_ONLY
