"""What the server says of itself, and how it refuses."""

from typing import Annotated, Literal, Required

from pydantic import Field
from typing_extensions import TypeAliasType, TypedDict

from rouleau.api.responses.common import Object
from rouleau.api.responses.entries import Plan
from rouleau.api.responses.rosters import BadCell

JsonSchema = Annotated[Object, Field(description="A JSON Schema.")]
OpenApi = TypeAliasType("OpenApi", Annotated[Object, Field(description="An OpenAPI document.")])


class Translations(TypedDict):
    fr: str
    en: str


class CommandDescription(TypedDict):
    caption: Translations
    for_players: bool
    undoable: bool
    schema: JsonSchema


class System(TypedDict):
    name: str
    title: Translations
    rules_version: int
    commands: dict[str, CommandDescription]
    sheet_fields: JsonSchema
    house_rules: JsonSchema
    conditions: list[str]


class Systems(TypedDict):
    systems: list[System]


class Health(TypedDict):
    status: Literal["ok"]


class Problem(TypedDict, total=False):
    """A refusal, as RFC 9457 has it."""

    type: Required[str]
    title: Required[str]
    status: Required[int]
    code: Required[str]
    detail: Required[Annotated[str, Field(description="The cause, in the campaign's language.")]]
    field: Annotated[str, Field(description="The field, parameter or header at fault.")]
    position: Annotated[int, Field(description="Where in the formula.")]
    plan: Annotated[Plan, Field(description="With `conflict`: what `cascade` would carry out.")]
    seq: Annotated[int, Field(description="With `stale`, the last entry. Else the bad one.")]
    id: Annotated[str, Field(description="With `already_created`: what the first request made.")]
    index: Annotated[int, Field(description="Which command of the batch, from 0.")]
    rekey: Annotated[int, Field(description="The entry left by a refused batch that rolled dice.")]
    line: Annotated[int, Field(description="Where in the archive.")]
    cause: Annotated[str, Field(description="What is wrong with the archive.")]
    row: Annotated[int, Field(description="Where in the roster, from 1.")]
    column: Annotated[str, Field(description="Its letter in the roster.")]
    header: Annotated[str, Field(description="What that cell of the roster comes under.")]
    worksheet: Annotated[str, Field(description="Where the roster has several.")]
    faults: Annotated[list[BadCell], Field(description="The roster's first 20 bad cells.")]
    retry_after: Annotated[int, Field(description="Seconds.")]
    allowed: Annotated[list[str], Field(description="The methods that this address takes.")]
