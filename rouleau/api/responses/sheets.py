"""The state of the game, and why a field has its value."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from rouleau.api.responses.common import Author, Object, PageLink, extensible


class Item(TypedDict):
    quantity: int
    note: str | None


@extensible
class Sheet(TypedDict):
    """The rule system adds keys of its own.

    Of an NPC, the table sees the required ones, and `retired`, `dead` and `durations` when set.
    """

    id: str
    name: str
    kind: Literal["pc", "npc"]
    conditions: dict[str, int]
    retired: NotRequired[bool]
    dead: NotRequired[bool]
    asks_defence: NotRequired[bool]
    band: NotRequired[Annotated[str | None, Field(description="The name shared with `count`.")]]
    counters: NotRequired[dict[str, int]]
    profile: NotRequired[dict[str, str]]
    items: NotRequired[dict[str, Item]]
    descriptions: NotRequired[dict[str, str]]
    gm_notes: NotRequired[Annotated[str | None, Field(description="For GMs only.")]]
    known_as: NotRequired[
        Annotated[str | None, Field(description="For GMs only: the table reads it as `name`.")]
    ]
    absent: NotRequired[bool]
    durations: NotRequired[
        Annotated[dict[str, int], Field(description="By condition, rounds left after this one.")]
    ]


@extensible
class Encounter(TypedDict):
    """The rule system adds keys of its own."""

    name: str | None
    round: int
    characters: list[str]
    order: list[str]
    initiative: Annotated[dict[str, int], Field(description="By id, this round's total.")]
    surprised: Annotated[list[str], Field(description="In round 1, those who come last for it.")]
    turn: NotRequired[str | None]


class Foe(TypedDict):
    template: str
    count: NotRequired[int]
    surprised: NotRequired[bool]


class PreparedEncounter(TypedDict):
    """The fields that `encounter.start` takes from it."""

    characters: list[str]
    foes: list[Foe]
    ambush: bool
    surprised: list[str]
    together: bool
    parallel: bool


class Clock(TypedDict):
    day: int
    hour: int


@extensible
class CalledCheck(TypedDict):
    """A check that the GM has asked for, with that check's own fields."""

    entry: int
    character: str
    secret: bool
    blind: bool


class PendingBlow(TypedDict):
    entry: int
    character: str
    attacker: NotRequired[str]
    total: NotRequired[int | None]


class Contest(TypedDict):
    entry: int
    by: Author
    reason: str | None


@extensible
class State(TypedDict):
    """The rule system adds keys of its own."""

    seq: int
    session: int | None
    clock: Clock
    house_rules: Object
    characters: dict[str, Sheet]
    encounter: Annotated[Encounter | None, Field(description="The first of `encounters`.")]
    encounters: Annotated[list[Encounter], Field(description="Those running, oldest first.")]
    templates: NotRequired[
        Annotated[dict[str, Object], Field(description="For GMs. By name, a sheet's fields.")]
    ]
    prepared: NotRequired[
        Annotated[dict[str, PreparedEncounter], Field(description="For GMs. By name.")]
    ]
    calls: list[CalledCheck]
    pending: list[PendingBlow]
    contests: list[Contest]


class ExplanationStep(TypedDict):
    seq: int
    change: float | None
    value: Any
    text: str
    session: int | None
    hidden: bool


class Explanation(TypedDict):
    character: Annotated[str | None, Field(description="Null for a field of the whole table.")]
    field: str
    label: str
    value: Any
    total: Annotated[int, Field(description="How many steps there are, on all pages.")]
    steps: list[ExplanationStep]
    next: PageLink
    previous: PageLink
