"""What Tianmu keeps on a character, on the campaign and on the encounter."""

from __future__ import annotations

from msgspec import UNSET, Struct, UnsetType

from domain.character import SheetEvent
from domain.engine.context import Actor, DecisionContext
from domain.engine.events import Seen
from domain.visibility.markers import CharacterId, Visibility


class Weapon(Struct, frozen=True):
    damage: int | str = 0
    kind: str = "melee"
    hands: int = 1
    field: str | None = None
    specialisation: str | None = None
    piercing: int = 0
    magical: bool = False
    purification: int = 0
    note: str | UnsetType = UNSET


class Power(Struct, frozen=True):
    """A spell, or the like part of a bugi."""

    surcharge: int = 0
    field: str | None = None
    specialisation: str | None = None
    damage: int | str | None = None
    heal: int | str | None = None
    condition: str | None = None
    level: int = 1
    rank: int | None = None
    reaction: bool = False
    note: str | UnsetType = UNSET
    attack: bool | UnsetType = UNSET
    kind: str | UnsetType = UNSET


class Bugi(Power, frozen=True):
    school: str | None = None


class Profile(Struct, frozen=True):
    """The part of a sheet that is written rather than played."""

    hp_max: int = 0
    evasion: int = 10
    armour: int = 0
    shield: bool = False
    demonic: bool = False
    fields: dict[str, int] = {}
    specialisations: dict[str, int] = {}
    weapons: dict[str, Weapon] = {}
    magic: tuple[str, ...] = ()
    spells: dict[str, Power] = {}
    bugi: dict[str, Bugi] = {}
    familiar: str | None = None
    attack_bonus: int = 0
    activations: int = 1


class Budget(Struct, frozen=True, omit_defaults=True):
    """What a character has used of the round. A new one is full."""

    actions: int = 0
    reacted: bool = False
    familiar_acted: bool = False
    bugi_school: str | None = None
    free_action: bool = False
    sits_out: bool = False
    dropped: tuple[str, ...] = ()
    drawn: tuple[str, ...] = ()
    """With `dropped`, the weapons that left or reached their hands for free."""


class Coating(Struct, frozen=True):
    poison: str = ""
    level: int = 1
    until_hour: int = 0
    secret: Visibility = None


class Sheet(Struct, frozen=True, omit_defaults=True):
    profile: Profile = Profile()
    wounds: int = 0
    dying: bool = False
    hope: int = 0
    wielding: tuple[str, ...] = ()
    coatings: dict[str, Coating] = {}
    waiting: dict[str, int] = {}
    hidden_waiting: tuple[tuple[str, int], ...] = ()
    """For each of those that a hidden entry left, its kind and that entry."""
    holds: dict[CharacterId, int] = {}
    """Whom they are locked with, and the total that it takes to break free."""
    budget: Budget = Budget()
    hours_rested: int = 0
    treated_today: bool = False
    led_tag_team: bool = False

    @property
    def hp(self) -> int:
        return max(0, self.profile.hp_max - self.wounds)


class CampaignState(Struct, frozen=True):
    """Tianmu's part of the campaign: the GM's Fear."""

    fear: int = 0


class EncounterState(Struct, frozen=True):
    """Tianmu's part of an encounter: whose phase it is, and the action tokens."""

    phase: str = "players"
    tokens: int = 0
    opening: str | None = None
    """Why the GM may take the turn: the players' last roll was a `failure`, or had `fear`."""


class TianmuEvent(SheetEvent[Sheet], frozen=True):
    seen = Seen.ON_PC


TianmuContext = DecisionContext[Sheet, CampaignState, EncounterState]
TianmuActor = Actor[Sheet]
