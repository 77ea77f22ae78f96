"""The Prepare page, for GMs: templates, and encounters that are ready to start."""

from __future__ import annotations

from typing import NamedTuple

from starlette.responses import Response

from domain.json import Json
from domain.language.names import match, name_key
from rouleau.application.queries.templates import template_sheets
from rouleau.web.access import MEMBER_PATH
from rouleau.web.forms.preparation import still_in_play
from rouleau.web.routing import Member, page_router
from rouleau.web.visitors import MemberVisitor

router = page_router(MEMBER_PATH)
_MOST_CARDS = 60


class ReadyEncounter(NamedTuple):
    name: str
    terms: Json
    characters: list[str]
    """Those who are still in play."""
    missing: list[str]
    """The templates that it needs, and that have been removed."""
    needs_a_choice: bool
    """Whether it brings in a hidden character, so that one click must not start it."""


@router.get("/prepare")
def prepare(visitor: Member) -> Response:
    visitor.principal.require_gm()
    state = visitor.state
    templates = sorted(state["templates"], key=name_key)
    sheets = template_sheets(visitor.principal, templates[:_MOST_CARDS])
    is_redrawn = visitor.request.headers.get("hx-target") == "preparation"
    return visitor.render(
        "parts/preparation.html" if is_redrawn else "pages/prepare.html",
        ready=[_ready(visitor, name, terms) for name, terms in state["prepared"].items()],
        sheets=sheets,
        listed=[name for name in templates if name not in sheets],
    )


def _ready(visitor: MemberVisitor, name: str, terms: Json) -> ReadyEncounter:
    characters, templates = still_in_play(visitor.state, terms), visitor.state["templates"]
    needed = dict.fromkeys(foe["template"] for foe in terms["foes"])
    return ReadyEncounter(
        name,
        terms,
        characters,
        [one for one in needed if not (one in templates or match(one, templates))],
        any(visitor.secrets.of(id_).get("hidden") for id_ in characters),
    )
