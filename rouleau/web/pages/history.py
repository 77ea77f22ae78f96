"""The History page: the sheets at a past entry, the searchable log, and forks."""

from __future__ import annotations

from starlette.responses import Response

from domain.history.filters import EntryFilter
from rouleau.application.commands import archives
from rouleau.application.queries import reading, recaps
from rouleau.web.access import MEMBER_PATH
from rouleau.web.board import board_of, line_of, lines_of
from rouleau.web.pages.entrance import enter_campaign
from rouleau.web.routing import Member, page_router
from rouleau.web.visitors import MemberVisitor

router = page_router(MEMBER_PATH)
_PAGE_SIZE = 40


@router.get("/history")
def history(visitor: Member) -> Response:
    """The whole page, or the half of it that has been asked for."""
    half = visitor.request.headers.get("hx-target")
    if half == "then":
        return visitor.render("parts/past_sheets.html", **_past_sheets(visitor))
    if half == "found":
        return visitor.render("parts/search_results.html", **_search_results(visitor))
    sessions = recaps.sessions(visitor.principal)
    return visitor.render(
        "pages/history.html", sessions=sessions, **_past_sheets(visitor), **_search_results(visitor)
    )


def _past_sheets(visitor: MemberVisitor) -> dict[str, object]:
    at = visitor.number("at") or visitor.state["seq"]
    return {"board": board_of(visitor, at), "line": line_of(visitor, at)}


def _search_results(visitor: MemberVisitor) -> dict[str, object]:
    filters = {name: visitor.text(name) for name in ("q", "character", "type", "status", "session")}
    wanted = EntryFilter(
        before=visitor.number("before"),
        descending=True,
        limit=_PAGE_SIZE,
        character=filters["character"],
        type=filters["type"],
        session=visitor.number("session"),
        status=filters["status"],
        q=filters["q"],
    )
    entries, older = reading.entries(visitor.principal, wanted)
    lines = lines_of(visitor, entries)
    return {"lines": lines, "older": older, "filters": filters, "before": wanted.before}


@router.get("/entry")
def entry(visitor: Member) -> Response:
    return visitor.render("dialogs/entry.html", line=line_of(visitor, visitor.number("seq") or 0))


@router.get("/fork")
def ask_to_fork(visitor: Member) -> Response:
    visitor.principal.require_gm()
    at = visitor.number("at") or visitor.state["seq"]
    return visitor.render("dialogs/fork.html", line=line_of(visitor, at))


@router.post("/fork")
def fork(visitor: Member) -> Response:
    visitor.charge_rate_limit()
    forked = archives.fork(
        visitor.principal, {"at": visitor.number("at"), "name": visitor.text("name")}
    )
    return enter_campaign(visitor, forked["id"], forked["gm_token"])
