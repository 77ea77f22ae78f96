"""Campaigns, their members, and the verification of their log."""

from datetime import datetime
from typing import Annotated, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from domain.language.text import Language
from domain.visibility.disclosures import Role
from rouleau.api.responses.common import Author, LastSeq, Object

Token = Annotated[str, Field(description="Shown only this once.")]
Link = Annotated[str, Field(description="Signs a browser in with that token.")]


class Identity(TypedDict):
    id: str
    name: str
    role: Role
    characters: list[str]


class CampaignSummary(TypedDict):
    id: str
    name: str
    system: str
    language: Language
    timezone: Annotated[str | None, Field(description="Of the dates that people read.")]
    created_at: datetime
    seq: LastSeq


class Campaign(CampaignSummary):
    frozen: Annotated[bool, Field(description="Whether the host has stopped its play.")]
    external_id: NotRequired[Annotated[str | None, Field(description="Only for a GM.")]]
    house_rules: Object
    you: Identity


class CreatedCampaign(Campaign):
    gm_token: Token
    link: Link


class Member(Identity):
    external_id: str | None
    token: NotRequired[Annotated[str, Field(description="Only in answer to `new_token`.")]]
    link: NotRequired[Link]


class InvitedMember(Identity):
    external_id: str | None
    token: Token
    link: Link


class Members(TypedDict):
    members: list[Member]


class DiceCounts(TypedDict):
    checked: int
    unchecked: int
    entered: int


class Fault(TypedDict):
    seq: int | None
    line: int | None
    cause: str
    detail: str


class RedactionSeen(TypedDict):
    seq: int
    at: datetime
    by: Author
    entries: Annotated[list[int], Field(description="Those that it blanked, in this view.")]


class Verification(TypedDict):
    sound: bool
    text: str
    name: str
    view: Literal["gm", "table"]
    entries: Annotated[int, Field(description="How many were found sound.")]
    hash: Annotated[str | None, Field(description="Of the last of them.")]
    hidden: int
    dice: DiceCounts
    redactions: list[RedactionSeen]
    fault: Fault | None
