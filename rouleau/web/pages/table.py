"""The Table page, where play happens: the sheets, the scene and the log, kept live."""

from __future__ import annotations

from collections.abc import AsyncGenerator
from contextlib import aclosing

from fastapi.sse import format_sse_event
from starlette.responses import HTMLResponse, RedirectResponse, Response

from domain.history.filters import EntryFilter
from rouleau.application.commands import members
from rouleau.application.queries import explaining, reading, timeline
from rouleau.application.queries.reading import dig
from rouleau.printing import printed_sheet
from rouleau.server.streaming import event_stream
from rouleau.web import access
from rouleau.web.access import MEMBER_PATH
from rouleau.web.board import board_of, wants_corrected
from rouleau.web.log_lines import line_of, lines_of
from rouleau.web.routing import Member, page_router
from rouleau.web.visitors import MemberVisitor

router = page_router(MEMBER_PATH)
_LATEST = 30
_MOST_CONTESTS = 10


@router.get("")
def table(visitor: Member) -> Response:
    arrival = None
    if visitor.text("copy") and visitor.principal.is_gm:
        # Just imported or forked: say so, until someone is invited.
        here, known = access.Membership.of(visitor.principal), access.memberships(visitor.request)
        is_alone = len(members.listing(visitor.principal)) == 1
        arrival = {"has_namesake": here.has_namesake(known)} if is_alone else None
    response = _show(visitor, "pages/table.html", arrival=arrival)
    # Browsers let a cookie go after 400 days, and campaigns last longer.
    access.sign_in(visitor.request, response, visitor.principal, visitor.token)
    return response


@router.get("/")
def with_a_slash(visitor: Member) -> Response:
    return RedirectResponse(visitor.base)


@router.get("/board")
def board(visitor: Member) -> Response:
    return _show(visitor, "parts/table.html")


def _show(visitor: MemberVisitor, template: str, **values: object) -> Response:
    state = visitor.state
    latest = EntryFilter(before=state["seq"] + 1, descending=True, limit=_LATEST)
    entries, older = reading.entries(visitor.principal, latest)
    seqs = list(dict.fromkeys(contest["entry"] for contest in state["contests"]))
    return visitor.render(
        template,
        board=board_of(visitor),
        lines=lines_of(visitor, entries),
        older=older,
        contested=[line_of(visitor, seq) for seq in seqs[:_MOST_CONTESTS]],
        **values,
    )


@router.get("/live")
def live(visitor: Member) -> Response:
    """An event stream of the latest seq. On each event, the page draws itself again."""
    feed, principal = visitor.context.feed, visitor.principal

    async def events() -> AsyncGenerator[bytes, None]:
        async with aclosing(feed.follow(principal, visitor.token)) as following:
            async for news in following:
                kind = "beat" if news.is_heartbeat else "news"
                yield format_sse_event(event=kind, data_str=str(news.seq))

    return event_stream(events())


@router.get("/sheet")
def sheet(visitor: Member) -> Response:
    then = board_of(visitor, visitor.number("at"))
    character = visitor.text("character") or ""
    found = reading.sheet(visitor.principal, character, then.at, then.corrected)
    return visitor.render("dialogs/sheet.html", board=then, character=found)


@router.get("/print")
def print_sheet(visitor: Member) -> Response:
    character, at = visitor.text("character") or "", visitor.number("at")
    page = printed_sheet(visitor.principal, character, at, bool(at) and wants_corrected(visitor))
    return HTMLResponse(page.html, headers=page.headers)


@router.get("/why")
def why(visitor: Member) -> Response:
    """The steps of a character's field, or else of the table's, up to the moment shown."""
    principal, at, corrected = visitor.principal, visitor.number("at"), wants_corrected(visitor)
    explained = explaining.explain(
        principal,
        visitor.text("character"),
        visitor.text("field") or "",
        limit=_LATEST,
        before=visitor.number("before"),
        latest=True,
        upto=timeline.point(principal, at, corrected).position if at else None,
    )
    value = explained["value"]
    if at:
        character, path = explained["character"], tuple(explained["field"].split(".", 1))
        if path[0] == "items" and path[-1].endswith(".quantity"):
            path = ("items", *path[-1].rsplit(".", 1))
        state = reading.state(principal, at, corrected)
        value = dig(state["characters"].get(character, {}) if character else state, path)
    return visitor.render("dialogs/why.html", explained=explained, value=value, at=at)
