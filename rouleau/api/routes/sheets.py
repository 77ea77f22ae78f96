"""The state of the game, now or at a past entry."""

from __future__ import annotations

from pydantic import Field

from domain.fields import Model
from domain.state import Json
from rouleau.api.operations import CAMPAIGN, Call, Operations
from rouleau.api.queries import Count
from rouleau.service import reading

route = Operations("Sheets")
CHARACTER = f"{CAMPAIGN}/characters/{{character:path}}"
"""A name may hold a slash."""


class Moment(Model):
    at: Count | None = Field(None, description="As the table saw it just after that entry.")


@route(f"GET {CAMPAIGN}/state", "member", query=Moment, answers={200: "State"})
def get_state(call: Call) -> Json:
    """Read every sheet, the clock, the encounter and what is waiting."""
    return reading.state(call.seat, call.query.at)


@route(f"GET {CHARACTER}", "member", query=Moment, answers={200: "Sheet"})
def get_sheet(call: Call) -> Json:
    """Read one character's sheet."""
    return reading.sheet(call.seat, call.path["character"], call.query.at)
