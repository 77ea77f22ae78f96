"""The History page: the sheets at a past entry, the searchable log, and forks."""

from __future__ import annotations

from starlette.responses import Response

from domain.history import wording
from domain.history.filters import EntryFilter
from rouleau.application.commands import archives
from rouleau.application.queries import reading, recaps, timeline
from rouleau.web.access import MEMBER_PATH
from rouleau.web.board import board_of, wants_corrected
from rouleau.web.log_lines import line_of, lines_of
from rouleau.web.pages.entrance import enter_campaign
from rouleau.web.routing import Member, page_router
from rouleau.web.visitors import MemberVisitor

router = page_router(MEMBER_PATH)
_PAGE_SIZE = 40


@router.get("/history")
def history(visitor: Member) -> Response:
    """The whole page, or the half of it that has been asked for. Its address holds its place."""
    half = visitor.request.headers.get("hx-target")
    sessions = recaps.sessions(visitor.principal)
    if half == "then":
        return visitor.render("parts/past_sheets.html", sessions=sessions, **_past_sheets(visitor))
    if half == "found":
        return visitor.render("parts/search.html", sessions=sessions, **_search_results(visitor))
    return visitor.render(
        "pages/history.html", sessions=sessions, **_past_sheets(visitor), **_search_results(visitor)
    )


def _past_sheets(visitor: MemberVisitor) -> dict[str, object]:
    """Just after the entry `at`, or at a `position` of the timeline: by default, its end."""
    at, position = visitor.number("at"), visitor.number("position") or visitor.state["seq"]
    corrected = wants_corrected(visitor)
    point = timeline.point(visitor.principal, at or position, corrected, on_axis=not at)
    anchor, in_own_place, seq = point.position
    if at:
        position = anchor if in_own_place else anchor - 1
    line = line_of(visitor, seq)
    return {
        "board": board_of(visitor, seq),
        "line": line if corrected else line.as_first_recorded,
        "point": point,
        "position": position,
        # At the end, a fork takes the entries that were slipped in last too.
        "fork_at": seq if point.next else visitor.state["seq"],
    }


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
    if len(wanted.terms) == 1 and (seq := wanted.terms[0].seq):
        # The entry of that number comes first, or every roll of 12 would bury entry 12.
        only = wanted._replace(after=seq - 1, before=seq + 1)
        numbered = [] if wanted.before else reading.entries(visitor.principal, only).entries
        entries = numbered + [entry for entry in entries if entry["seq"] != seq]
    lines = lines_of(visitor, entries)
    return {"lines": lines, "older": older, "filters": filters, "before": wanted.before}


@router.get("/entry")
def entry(visitor: Member) -> Response:
    principal, seq = visitor.principal, visitor.number("seq") or 0
    return visitor.render(
        "dialogs/entry.html",
        line=line_of(visitor, seq),
        can_redo=principal.is_gm and timeline.can_redo(principal, seq),
        can_reveal=principal.is_gm and timeline.can_reveal(principal, seq),
        is_followed=principal.is_gm and timeline.has_play_after(principal, seq),
    )


@router.get("/fork")
def ask_to_fork(visitor: Member) -> Response:
    visitor.principal.require_gm()
    at = visitor.number("at") or visitor.state["seq"]
    return visitor.render(
        "dialogs/fork.html",
        entry=reading.entry(visitor.principal, at),
        left_behind=wording.entries(timeline.corrections_since(visitor.principal, at)),
    )


@router.post("/fork")
def fork(visitor: Member) -> Response:
    visitor.charge_rate_limit()
    forked = archives.fork(
        visitor.principal, {"at": visitor.number("at"), "name": visitor.not_blank("name")}
    )
    return enter_campaign(visitor, forked["id"], forked["gm_token"], is_copy=True)
