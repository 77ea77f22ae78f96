"""The table: sheets, the scene and the log, kept live."""

from __future__ import annotations

from collections.abc import AsyncGenerator
from contextlib import aclosing

from starlette.responses import RedirectResponse, Response

from domain.history.filters import EntryFilter
from projections.explanations import dig
from rouleau.application.queries import explaining, reading
from rouleau.server.context import app_context
from rouleau.server.streaming import event_stream
from rouleau.web import access
from rouleau.web.board import board_of, line_of, lines_of
from rouleau.web.routing import SEAT, Pages
from rouleau.web.visitors import Visitor

pages = Pages()
_LATEST = 30
_MOST_CONTESTS = 10


@pages.get(SEAT)
def table(visitor: Visitor) -> Response:
    response = _show(visitor, "pages/table.html")
    # Browsers let a cookie go after 400 days, and campaigns last longer.
    access.remember(visitor.request, response, visitor.principal, visitor.token or "")
    return response


@pages.get(f"{SEAT}/")
def with_a_slash(visitor: Visitor) -> Response:
    return RedirectResponse(visitor.base)


@pages.get(f"{SEAT}/board")
def board(visitor: Visitor) -> Response:
    return _show(visitor, "parts/table.html")


def _show(visitor: Visitor, template: str) -> Response:
    state = visitor.state
    latest = EntryFilter(before=state["seq"] + 1, descending=True, limit=_LATEST)
    entries, older = reading.entries(visitor.principal, latest)
    contested = list(dict.fromkeys(contest["entry"] for contest in state["contests"]))
    return visitor.show(
        template,
        board=board_of(visitor),
        lines=lines_of(visitor, entries),
        older=older,
        queue=[line_of(visitor, seq) for seq in contested[:_MOST_CONTESTS]],
    )


@pages.get(f"{SEAT}/live")
def live(visitor: Visitor) -> Response:
    """Says only that the game has moved. The page then asks for what its seat may see."""
    feed = app_context(visitor.request).feed

    async def events() -> AsyncGenerator[bytes, None]:
        async with aclosing(feed.follow(visitor.principal, visitor.token or "")) as following:
            async for news in following:
                kind = "beat" if news.is_heartbeat else "news"
                yield f"event: {kind}\ndata: {news.seq}\n\n".encode()

    return event_stream(events())


@pages.get(f"{SEAT}/sheet")
def sheet(visitor: Visitor) -> Response:
    at = visitor.number("at")
    found = reading.sheet(visitor.principal, visitor.text("character") or "", at)
    return visitor.show("dialogs/sheet.html", board=board_of(visitor, at), character=found)


@pages.get(f"{SEAT}/why")
def why(visitor: Visitor) -> Response:
    at = visitor.number("at")
    before = visitor.number("before") or (_played_after(visitor, at) if at else None)
    character, field = visitor.text("character") or "", visitor.text("field") or ""
    explained = explaining.explain(
        visitor.principal, character, field, limit=_LATEST, before=before, latest=before is None
    )
    # The number that was clicked, which a later change to the past does not alter.
    then = reading.sheet(visitor.principal, explained["character"], at) if at else None
    value = dig(then, tuple(explained["field"].split(".", 1))) if then else explained["value"]
    return visitor.show("dialogs/why.html", explained=explained, value=value, at=at)


def _played_after(visitor: Visitor, seq: int) -> int | None:
    """The next entry in the order of play: not one that was slipped in further back."""
    following, _ = reading.entries(visitor.principal, EntryFilter(after=seq, limit=_LATEST))
    return next((one["seq"] for one in following if not one.get("before")), None)
