"""The state of the game, now or at a past entry."""

from __future__ import annotations

from pydantic import Field

from domain.engine.fields import Model, Prose
from domain.json import Json
from rouleau.api.operations import CAMPAIGN, Call, Operations
from rouleau.api.queries import Count, Ordinal, PageSize, Switch
from rouleau.application.queries import explaining, reading

route = Operations("Sheets")
CHARACTER = f"{CAMPAIGN}/characters/{{character:path}}"
"""A name may hold a slash."""


class Moment(Model):
    at: Count | None = Field(None, description="As the table saw it just after that entry.")


class Question(Model):
    field: Prose = Field(description="A field of the sheet. A dot leads into a map.")
    after: Count | None = Field(None, description="The steps that follow that entry.")
    before: Ordinal | None = Field(None, description="The steps just before that entry.")
    latest: Switch = Field(False, description="The last steps, and not the first.")
    limit: PageSize = 100


@route(f"GET {CAMPAIGN}/state", "member", query=Moment, answers={200: "State"})
def get_state(call: Call) -> Json:
    """Read every sheet, the clock, the encounter and what is waiting."""
    return reading.state(call.principal, call.query.at)


@route(f"GET {CHARACTER}/explain", "member", query=Question, answers={200: "Explanation"})
def explain_field(call: Call) -> Json:
    """List the effective entries that made a field what it is, oldest first."""
    told = explaining.explain(call.principal, call.path["character"], **call.query.model_dump())
    return told | {
        "next": told["next"] and call.link(after=told["next"], before=None, latest=None),
        "previous": told["previous"]
        and call.link(after=None, before=told["previous"], latest=None),
    }


@route(f"GET {CHARACTER}", "member", query=Moment, answers={200: "Sheet"})
def get_sheet(call: Call) -> Json:
    """Read one character's sheet."""
    return reading.sheet(call.principal, call.path["character"], call.query.at)
