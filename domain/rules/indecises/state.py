"""What les Règles Indécises keep on a character and on the campaign."""

from __future__ import annotations

from msgspec import UNSET, Struct, UnsetType

from domain.character import SheetEvent
from domain.engine.aggregate import Nothing
from domain.engine.context import Actor, DecisionContext
from domain.rules.indecises.words import STEPS, Characteristic, Health
from domain.visibility.markers import CharacterId, StoredText, Visibility


class Weapon(Struct, frozen=True):
    wounds: int = 1
    characteristic: str = Characteristic.POWER.value
    skill: str | None = None
    note: StoredText | UnsetType = UNSET


class Profile(Struct, frozen=True):
    """What is written on a sheet, and that play does not wear down."""

    characteristics: dict[str, int] = {}
    skills: dict[str, int] = {}
    initiative: int = 0
    aptitudes: dict[str, int] = {}
    weapons: dict[str, Weapon] = {}


class Penalty(Struct, frozen=True):
    malus: int
    secret: Visibility = None


class Coma(Struct, frozen=True):
    """`restores` is the number of wounds that resisting leaves, and None once it is too late."""

    malus: int
    restores: int | None
    zones: tuple[str, ...] = ()
    secret: Visibility = None


class Melee(Struct, frozen=True):
    attackers: tuple[CharacterId, ...] = ()
    secret: Visibility = None


class Sheet(Struct, frozen=True, omit_defaults=True):
    profile: Profile = Profile()
    destiny: int = 0
    wounds: int = 0
    dead: bool = False
    death_secret: Visibility = None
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
        return STEPS[max(0, min(self.wounds, len(STEPS) - 1))]

    @property
    def steps_left(self) -> int:
        return Health.COMA.wounds - self.wounds

    def level(self, characteristic: str) -> int:
        return self.profile.characteristics.get(characteristic, 0)


class CampaignState(Struct, frozen=True):
    """The campaign's part: who made the last action, if it was heroic."""

    hero: CharacterId | None = None
    elsewhere: tuple[CharacterId, ...] = ()
    """The same, for each of the other running encounters."""

    @property
    def heroes(self) -> tuple[str, ...]:
        return (self.hero, *self.elsewhere) if self.hero else self.elsewhere


IndecisesContext = DecisionContext[Sheet, CampaignState, Nothing]
IndecisesActor = Actor[Sheet]


class IndecisesEvent(SheetEvent[Sheet], frozen=True):
    """Base of the events that change a sheet. Only the GM sees one, unless it says otherwise."""
