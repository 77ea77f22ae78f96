"""Entries of the log, previews and odds."""

from datetime import datetime
from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field, WithJsonSchema
from typing_extensions import TypeAliasType, TypedDict

from domain.dice.source import Face
from domain.history.entries import Proof, Status
from rouleau.api.responses.common import Author, LastSeq, Object, PageLink
from rouleau.application.json_schemas import schema_of_struct

# Rule systems define these two, so `rouleau.api.schemas` fills them in.
Event = TypeAliasType("Event", Object)
Result = TypeAliasType("Result", Object)

Die = TypeAliasType("Die", Annotated[Object, WithJsonSchema(schema_of_struct(Face))])
Fraction = Annotated[str, Field(description="An exact fraction, such as 51/100.")]


class Conflict(TypedDict):
    seq: int
    reason: Literal["refused", "dice", "verdict"]
    detail: str


class FieldChange(TypedDict):
    character: str | None
    field: str
    before: Any
    after: Any


class Plan(TypedDict):
    """What a change to the past does to later entries and to the sheets."""

    undone: list[int]
    restored: list[int]
    adjusted: list[int]
    kept: NotRequired[Annotated[list[int], Field(description="Those that `keep` had to help.")]]
    moot: NotRequired[Annotated[list[int], Field(description="Undone: what they act on is gone.")]]
    flipped: NotRequired[
        Annotated[list[int], Field(description="They stay, with another verdict.")]
    ]
    revised: NotRequired[Annotated[list[int], Field(description="They stay, with another `now`.")]]
    conflicts: list[Conflict]
    changes: list[FieldChange]
    partial: NotRequired[Annotated[bool, Field(description="It stops where new dice are needed.")]]


class Outcome(TypedDict):
    """A command, and what came of it."""

    session: int | None
    command: Annotated[
        Object, Field(description="The fields sent, characters as ids. A GM can send it again.")
    ]
    dice: dict[str, list[Die]]
    result: Result
    events: list[Event]
    text: str


class _Heading(TypedDict):
    seq: int
    at: datetime
    hash: str
    next_commitment: str


# `rouleau.api.schemas` makes a union of it, by `type`.
class OpenEntry(_Heading, Outcome):
    type: str
    by: Author
    status: Status
    changed_by: list[int]
    visibility: Literal["open", "secret", "hidden", "revealed"]
    now: NotRequired[Annotated[Outcome, Field(description="As it counts today, if that differs.")]]
    upheld_by: NotRequired[Annotated[list[int], Field(description="The rulings that it stands.")]]
    before: NotRequired[Annotated[int, Field(description="The entry it was slipped in before.")]]
    plan: NotRequired[Plan]
    proof: NotRequired[Annotated[Object, WithJsonSchema(schema_of_struct(Proof))]]
    rules_version: NotRequired[int]


class HiddenEntry(_Heading):
    """All that the table sees of a hidden entry."""

    type: Literal["hidden"]


Entry = TypeAliasType("Entry", OpenEntry | HiddenEntry)


class Entries(TypedDict):
    entries: list[Entry]
    next: PageLink


class PlayedBatch(TypedDict):
    entries: list[Entry]


class Preview(TypedDict):
    seq: LastSeq
    result: Plan | None
    reveals: Annotated[
        list[str],
        Field(description="The ids of the hidden characters that it would show to the table."),
    ]


class _Chances(TypedDict):
    success: Fraction | None
    outcomes: dict[str, Fraction]


class OddsOption(_Chances):
    """The odds with one resource spent."""

    spend: Object
    label: str
    text: str


class Odds(_Chances):
    totals: dict[str, Fraction]
    options: list[OddsOption]
