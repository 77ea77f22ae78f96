"""Sending commands, and reading the log that they make."""

from __future__ import annotations

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Annotated, Literal

import msgspec
from pydantic import Field
from starlette.responses import Response

from domain.engine.fields import Label, Model, Prose
from domain.engine.validation import validate
from domain.errors import UnknownName
from domain.history.filters import EntryFilter
from domain.history.wording import no_entry
from domain.json import Json
from projections.audit_log import entry_view
from rouleau.api.operations import CAMPAIGN, Call, Operations, json_response
from rouleau.api.queries import AnyNumber, Count, Ordinal, PageSize, Switch
from rouleau.application.commands import playing
from rouleau.application.principal import Principal
from rouleau.application.queries import previews, reading
from rouleau.server.feed import Feed
from rouleau.server.streaming import EVENTS, event_stream

route = Operations("Play")


class Sending(Model):
    preview: Switch = Field(False, description="Record nothing, and give the refusal or the plan.")


class Search(Model):
    after: Count | None = Field(None, description="Only seqs above this one.")
    before: Count | None = Field(None, description="Only seqs below this one.")
    order: Literal["asc", "desc"] = "asc"
    limit: PageSize = 100
    character: Label | None = Field(None, description="An id or a name.")
    type: Label | None = Field(None, description="A command's type, or `hidden`.")
    session: Count | None = Field(None, description="A game session's number.")
    encounter: Ordinal | Label | None = Field(
        None,
        union_mode="left_to_right",
        description="The seq that opened it, or its name: the latest, if several share one.",
    )
    status: Literal["active", "undone", "amended"] | None = None
    q: Prose | None = Field(None, description="Words that the text or the note must all hold.")


class Resuming(Model):
    after: Count | None = Field(None, description="As `Last-Event-ID`, which takes precedence.")


class _Headers(Model):
    key: Annotated[str, Field(min_length=1, max_length=255)] | None = Field(
        None, alias="Idempotency-Key"
    )
    last_event: Count | None = Field(None, alias="Last-Event-ID")


class _Place(Model):
    seq: AnyNumber


@route(
    f"POST {CAMPAIGN}/entries",
    "member",
    query=Sending,
    body="Command",
    headers=("Idempotency-Key",),
    answers={201: "Entry", 200: "Preview"},
    refusals=(409,),
    metered=True,
    in_turn=lambda call: b"preview=true" not in call.request.scope["query_string"],
)
def send_command(call: Call) -> Response:
    """Send a command. It is recorded whole, or not at all."""
    if call.query.preview:
        return json_response(previews.preview(call.principal, call.json()))
    key = validate(_Headers, {"Idempotency-Key": call.header("Idempotency-Key")}).key
    entry = playing.play(call.principal, call.json(), key)
    return json_response(entry, 201, f"{call.request.scope['path']}/{entry['seq']}")


@route(f"GET {CAMPAIGN}/entries", "member", query=Search, answers={200: "Entries"})
def list_entries(call: Call) -> Json:
    """Read a page of the log."""
    wanted = EntryFilter(
        descending=call.query.order == "desc", **call.query.model_dump(exclude={"order"})
    )
    if isinstance(name := call.query.encounter, str):
        wanted = wanted._replace(encounter=reading.encounter_called(call.principal, name))
    found, rest = reading.entries(call.principal, wanted)
    return {"entries": found, "next": rest and call.link(after=rest.after, before=rest.before)}


@route(f"GET {CAMPAIGN}/entries/{{seq}}", "member", answers={200: "Entry"})
def get_entry(call: Call) -> Json:
    """Read one entry."""
    return reading.entry(call.principal, validate(_Place, {"seq": call.path["seq"]}).seq)


@route(
    f"POST {CAMPAIGN}/odds",
    "member",
    body="Command",
    answers={200: "Odds"},
    refusals=(409,),
    metered=True,
)
def get_odds(call: Call) -> Json:
    """Work out the exact odds of a check or an attack. Nothing is rolled or recorded."""
    return previews.odds(call.principal, call.json())


@route(
    f"GET {CAMPAIGN}/stream",
    "member",
    query=Resuming,
    headers=("Last-Event-ID",),
    answers={200: (EVENTS,)},
)
def stream_entries(call: Call) -> Response:
    """Follow the log as server-sent events: `id` is the seq, and `data` the entry."""
    last = call.principal.campaign.last_seq
    resumed = validate(_Headers, {"Last-Event-ID": call.header("Last-Event-ID") or None})
    after = next(seq for seq in (resumed.last_event, call.query.after, last) if seq is not None)
    if after > last:
        field = "after" if resumed.last_event is None else "Last-Event-ID"
        raise UnknownName(no_entry(after, last), field=field)
    return event_stream(_events(call.host.feed, call.principal, call.token or "", after))


async def _events(
    feed: Feed, principal: Principal, token: str, after: int
) -> AsyncGenerator[bytes, None]:
    yield b": open\n\n"
    async with aclosing(feed.follow(principal, token)) as following:
        async for news in following:
            if news.is_heartbeat:
                yield b": heartbeat\n\n"
                continue
            reader = news.principal.member.author
            while after < news.seq and (page := await feed.page(news, after)):
                yield b"".join(
                    b"id: %d\ndata: %s\n\n"
                    % (one.seq, msgspec.json.encode(entry_view(one, reader)))
                    for one in page
                )
                after = page[-1].seq
