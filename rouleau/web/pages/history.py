"""Going over the past: the sheets as they were, the log searched, and forks."""

from __future__ import annotations

from starlette.responses import Response

from domain.history.filters import EntryFilter
from rouleau.application.commands import archives
from rouleau.application.queries import reading, recaps
from rouleau.web.board import board_of, line_of, lines_of
from rouleau.web.pages.entrance import let_in
from rouleau.web.routing import SEAT, Pages
from rouleau.web.visitors import Visitor

pages = Pages()
_A_PAGE = 40


@pages.get(f"{SEAT}/history")
def history(visitor: Visitor) -> Response:
    """The whole page, or the half of it that has been asked for."""
    half = visitor.request.headers.get("hx-target")
    if half == "then":
        return visitor.show("parts/then.html", **_then(visitor))
    if half == "found":
        return visitor.show("parts/found.html", **_found(visitor))
    sessions = recaps.sessions(visitor.principal)
    return visitor.show(
        "pages/history.html", sessions=sessions, **_then(visitor), **_found(visitor)
    )


def _then(visitor: Visitor) -> dict[str, object]:
    at = visitor.number("at") or visitor.state["seq"]
    return {"board": board_of(visitor, at), "moment": line_of(visitor, at)}


def _found(visitor: Visitor) -> dict[str, object]:
    filters = {name: visitor.text(name) for name in ("q", "character", "type", "status", "session")}
    wanted = EntryFilter(
        before=visitor.number("before"),
        descending=True,
        limit=_A_PAGE,
        character=filters["character"],
        type=filters["type"],
        session=visitor.number("session"),
        status=filters["status"],
        q=filters["q"],
    )
    entries, older = reading.entries(visitor.principal, wanted)
    lines = lines_of(visitor, entries)
    return {"lines": lines, "older": older, "filters": filters, "before": wanted.before}


@pages.get(f"{SEAT}/entry")
def entry(visitor: Visitor) -> Response:
    return visitor.show("dialogs/entry.html", line=line_of(visitor, visitor.number("seq") or 0))


@pages.get(f"{SEAT}/fork")
def ask_to_fork(visitor: Visitor) -> Response:
    visitor.principal.require_gm()
    at = visitor.number("at") or visitor.state["seq"]
    return visitor.show("dialogs/fork.html", line=line_of(visitor, at))


@pages.post(f"{SEAT}/fork", costly=True)
def fork(visitor: Visitor) -> Response:
    forked = archives.fork(
        visitor.principal, {"at": visitor.number("at"), "name": visitor.text("name")}
    )
    return let_in(visitor, forked["id"], forked["gm_token"])
