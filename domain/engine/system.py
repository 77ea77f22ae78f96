"""What a rule system supplies: its state, its commands, and hooks for the shared commands."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, cast

from domain.caching import cached_property
from domain.campaign import C
from domain.character import Blow, Character, S
from domain.dice.rolls import Roll
from domain.dice.source import Entered
from domain.encounter import E, Encounter
from domain.engine.aggregate import InitialState
from domain.engine.commands import Command, HouseRules, Request
from domain.engine.context import Actor, DecisionContext
from domain.engine.fields import Model, Word
from domain.errors import Refused
from domain.json import Json
from domain.language.names import match
from domain.language.text import Phrase, Text
from domain.visibility.viewer import Viewer
from domain.world import World

if TYPE_CHECKING:
    from domain.mechanics.time import TimeSpan


class Gauge(NamedTuple, Generic[S]):
    """A pool of points on a sheet, from 0 to its ceiling. The GM adjusts it; charts show it."""

    name: str
    label: Text
    value: Callable[[S], int]
    ceiling: Callable[[Actor[S]], int | None]
    change: Callable[[Actor[S], int], object]
    is_health: bool = False
    is_budget: bool = False
    """Refilled each round, so not worth a chart."""
    steps: Sequence[Word] = ()
    """A word for each of its values from 0, if it has them."""


class CampaignGauge(NamedTuple, Generic[C]):
    """A pool of points that belongs to the campaign, and to no character."""

    name: str
    label: Text
    value: Callable[[C], int]
    ceiling: Callable[[DecisionContext[Any, C, Any]], int | None]
    change: Callable[[DecisionContext[Any, C, Any], int], object]


class ViewTypes(NamedTuple):
    """For OpenAPI: the structs or typed dicts whose fields make up each of a system's views."""

    sheet: Sequence[type] = ()
    campaign: Sequence[type] = ()
    encounter: Sequence[type] = ()


class RuleSystem(ABC, Generic[S, C, E]):
    """What the engine asks of a game. Games extend `domain.standard_system.StandardSystem`.

    Its type parameters are the game's own state on a character (S), on the campaign (C) and on an
    encounter (E).
    """

    name: ClassVar[str]
    title: ClassVar[Text]
    rules_version: ClassVar[int] = 2
    """Goes up whenever a rule decides otherwise. The old rule stays, in `former_rules.py`."""

    initial_state: ClassVar[InitialState]
    sheet_fields: ClassVar[type[Model]]
    view_types: ClassVar[ViewTypes] = ViewTypes()
    check_terms: ClassVar[type[Model]]
    """The fields of a check that the GM sets when calling for one."""
    house_rules: ClassVar[type[HouseRules]] = HouseRules
    own_commands: ClassVar[Sequence[type[Command]]]
    """One with the type of a shared command takes its place."""
    conditions: ClassVar[type[Word] | None] = None
    gauges: ClassVar[Sequence[Gauge[Any]]] = ()
    campaign_gauges: ClassVar[Sequence[CampaignGauge[Any]]] = ()
    labels: ClassVar[Mapping[str, Text]] = {}
    """What people call its command fields, sheet fields, dice and house rules."""
    other_names: ClassVar[Mapping[str, Sequence[str]]] = {}
    """For a field of the sheet or a gauge, what else a roster's header may call it."""
    words: ClassVar[Sequence[type[Word]]] = ()
    """The fixed words that its sheets and results hold."""
    modifier_dice: ClassVar[Sequence[str]] = ()
    """The names of its bonus and malus dice. Roll them through `context.modifier_dice`."""
    references: ClassVar[Mapping[str, Sequence[tuple[str, str]]]] = {}
    """For a map of the sheet, where its keys are named: `{"skills": [("weapons", "skill")]}`."""

    plain_blow: ClassVar[dict[str, int | str | bool | None]] = {}
    """The traits that a player's previews give to a blow whose attack is hidden."""

    @property
    @abstractmethod
    def commands(self) -> Mapping[str, type[Request]]:
        """Every command that it accepts, by type."""

    @abstractmethod
    def command_decided(self, context: DecisionContext[S, C, E]) -> None:
        """Emits what follows from any command, once its own decision is made."""

    def condition(self, name: str) -> Word | None:
        return self.conditions.named(name) if self.conditions else None

    def is_modifier_die(self, name: str) -> bool:
        """A die's name may start with the part of the command that rolls it: `second.help`."""
        return name.rpartition(".")[2] in self.modifier_dice

    # Sheets

    @abstractmethod
    def write_sheet(self, actor: Actor[S], fields: Any, created: bool) -> None:
        """Emits the `sheet_fields` and what derives from them. Damage and spent points stay."""

    @abstractmethod
    def given(self, sheet: S) -> Json:
        """The `sheet_fields` as last written, for an update to merge into."""

    @abstractmethod
    def sheet_view(self, character: Character[S], world: World[S, C, E], viewer: Viewer) -> Json:
        """Its part of a sheet as the API gives it: stored values only, and no seq."""

    def key_named(self, field: str, name: str, keys: Collection[str]) -> str | None:
        """The key of the sheet's map `field` that a name stands for."""
        return match(name, keys)

    def key_renamed(self, actor: Actor[S], field: str, old: str, new: str) -> None:
        """Renames it in what play has left on the sheet, before the sheet is written again."""

    def campaign_view(self, world: World[S, C, E]) -> Json:
        """Its own keys of the campaign's state, which players see too."""
        return {}

    def encounter_view(self, encounter: Encounter[E]) -> Json:
        """Its own keys of a running encounter, which players see too."""
        return {}

    # What a player's previews and odds are worked out from

    @property
    def stand_in(self) -> S:
        """The sheet that they take every NPC to have: that of someone unhurt and able to act."""
        return cast("S", self.initial_state.sheet)

    def known_sheet(self, character: Character[S], viewer: Viewer) -> S:
        """A PC's sheet, less what `sheet_view` keeps from this viewer."""
        return character.sheet

    # Harm

    @abstractmethod
    def damage(self, actor: Actor[S], amount: int) -> int:
        """Deals damage, ignoring armour. Tells of it, and returns the amount really dealt."""

    @abstractmethod
    def heal(self, actor: Actor[S], amount: int) -> int:
        """Heals, tells of it, and returns the amount really healed."""

    def is_known_dead(self, character: Character[S], viewer: Viewer) -> bool:
        """Whether this reader knows that the rules have killed them."""
        return False

    @abstractmethod
    def apply_condition(self, actor: Actor[S], name: str, level: int, rounds: int | None) -> None:
        """Gives a condition, for good or for some rounds."""

    def worse_level(self, condition: str, one: int, other: int) -> int:
        return max(one, other)

    def remove_condition(self, actor: Actor[S], name: str) -> None:
        """Also called when a condition's rounds run out."""
        actor.end_condition(name)

    # Checks and blows

    def read_dice(self, entered: Entered) -> Entered:
        """Turns other ways of entering dice into those that it rolls."""
        return entered

    @abstractmethod
    def check_call(self, actor: Actor[S], terms: Any) -> Phrase | None:
        """Describes a called check, or refuses terms that cannot be answered."""

    def defence_obstacle(self, defender: Actor[S], blow: Blow) -> Refused | None:
        """Why they cannot defend, if so: `Bookkeeping` or `Waivable` where the GM may let them."""
        return Refused(_NO_DEFENCE(who=defender))

    def parry(self, defender: Actor[S], blow: Blow) -> bool:
        """Pays for and rolls a plain defence, its dice named `defence.…`. True if it holds."""
        return False

    def land(self, target: Actor[S], blow: Blow) -> int:
        """Deals a blow that nothing stopped, with no dice, and returns the damage applied."""
        return self.damage(target, blow.damage)

    # Encounters

    def initiative_roll(self, character: str) -> Roll[int] | None:
        """A character's roll for initiative, or None in a game with no order of turns."""
        return None

    @cached_property
    def has_order(self) -> bool:
        return self.initiative_roll("") is not None

    def initiative_level(self, actor: Actor[S]) -> int:
        """What a character adds to their initiative roll. It also breaks ties."""
        return 0

    def can_act(self, character: Character[S]) -> bool:
        return True

    def is_down(self, character: Character[S]) -> bool:
        """Whether they are out of the fight. The table is told when anyone falls."""
        return not self.can_act(character)

    def has_acted(self, actor: Actor[S]) -> bool:
        """Whether they have spent any of this round's actions, so that their turn is under way."""
        return False

    def turn(self, world: World[S, C, E], encounter: Encounter[E]) -> str | None:
        """The id of the character whose turn it is, if any."""
        waiting = (world.characters.get(id_) for id_ in encounter.waiting)
        return next((one.id for one in waiting if one and self.can_act(one)), None)

    def refill_budget(self, actor: Actor[S]) -> None:
        """Gives a character their actions for a round, when it starts or when they join."""

    def round_started(self, context: DecisionContext[S, C, E]) -> None:
        """Called once conditions have run out and budgets are refilled."""

    def leaving_encounter(self, actor: Actor[S]) -> None:
        """Called before a character leaves the encounter, or it ends."""

    def encounter_ending(self, context: DecisionContext[S, C, E]) -> None:
        """Called before the encounter ends, while it can still be read."""

    # Time

    def session_started(self, context: DecisionContext[S, C, E]) -> None:
        """Called after a game session has opened."""

    def time_passed(self, actor: Actor[S], span: TimeSpan) -> None:
        """Called for each character in play, after the clock has moved."""

    def characters_changed(self, context: DecisionContext[S, C, E]) -> None:
        """Called after a character has retired or changed kind."""

    def house_rules_changed(self, context: DecisionContext[S, C, E]) -> None:
        """Called after the GM has set house rules."""


_NO_DEFENCE = Text(fr="{who} ne peut pas se défendre.", en="{who} cannot defend.")
AnySystem = RuleSystem[Any, Any, Any]
