"""Sending commands, and reading the log that they make."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Annotated, Literal

from fastapi import Header, Path, Query, Request, Response
from fastapi.routing import APIRoute
from pydantic import BeforeValidator, Field

from domain.engine.fields import Label, Prose
from domain.errors import UnknownName
from domain.history.entries import Status
from domain.history.filters import EntryFilter
from domain.history.wording import no_entry
from rouleau.api.dependencies import AnyMember, LimitedMember, RawBody, limited_member
from rouleau.api.idempotency import idempotency_key, key_parameter
from rouleau.api.parameters import (
    AnyNumber,
    Count,
    Ordinal,
    PageSize,
    QueryModel,
    Switch,
    page_link,
    require_single,
)
from rouleau.api.responses.entries import Entries, Entry, Odds, Preview
from rouleau.api.route_docs import json_body, media_types, member_refusals
from rouleau.api.routing import CAMPAIGN, Handler, answering_refusals, api_router, json_response
from rouleau.api.server_sent_events import HEARTBEAT, LAST_EVENT, OPEN, data_event
from rouleau.application.commands import playing
from rouleau.application.principal import Principal
from rouleau.application.queries import previews, reading
from rouleau.formats.json_reader import parse_json
from rouleau.server.feed import Feed
from rouleau.server.streaming import EVENTS, event_stream

router = api_router("Play")


class CommandQuery(QueryModel):
    preview: Switch = Field(False, description="Record nothing, and give the refusal or the plan.")


class EntriesQuery(QueryModel):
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
    status: Status | None = None
    by: Label | None = Field(None, description="A member's id, as in an entry's `by`.")
    q: Prose | None = Field(
        None, description="Words that must all be in its text, note or author, or be its number."
    )


class StreamQuery(QueryModel):
    after: Count | None = Field(None, description="As `Last-Event-ID`, which takes precedence.")


_KEY_PARAMETER = key_parameter(
    "The same key from the same token gives the first answer again, and records nothing."
)
LastEventId = Annotated[
    Count | None,
    BeforeValidator(lambda written: written or None),
    Header(alias=LAST_EVENT, description="The last seq received."),
]


class _CommandRoute(APIRoute):
    """Calls `send_command` directly when there is no query string to resolve.

    This is the busiest route, and FastAPI's resolver would add a tenth to each command.
    """

    def get_route_handler(self) -> Handler:
        resolving, no_query = super().get_route_handler(), CommandQuery(preview=False)

        async def handler(request: Request) -> Response:
            if request.scope["query_string"]:
                return await resolving(request)
            return await send_command(await limited_member(request), request, no_query)

        return answering_refusals(handler)


async def send_command(
    caller: LimitedMember, request: Request, query: Annotated[CommandQuery, Query()]
) -> Response:
    """Send a command. It is recorded whole, or not at all."""
    body = await request.body()

    def preview() -> Response:
        return json_response(previews.preview(caller.authenticate(), parse_json(body)))

    def record() -> Response:
        entry = playing.play(caller.authenticate(), parse_json(body), key)
        return json_response(entry, 201, f"{request.scope['path']}/{entry['seq']}")

    if query.preview:
        return await caller.in_turn(preview)
    # A preview ignores its key.
    key = await idempotency_key(request)
    return await caller.context.write_queue.run(caller.campaign, record)


router.add_api_route(
    f"{CAMPAIGN}/entries",
    send_command,
    methods=["POST"],
    route_class_override=_CommandRoute,
    status_code=201,
    response_model=Entry,
    responses={200: {"model": Preview}} | member_refusals(409, 413, 429),
    openapi_extra=json_body("Command") | {"parameters": [_KEY_PARAMETER]},
)


@router.get(f"{CAMPAIGN}/entries", response_model=Entries, responses=member_refusals())
def list_entries(
    caller: AnyMember, request: Request, query: Annotated[EntriesQuery, Query()]
) -> Response:
    """Read a page of the log."""
    principal = caller.authenticate()
    wanted = EntryFilter(descending=query.order == "desc", **query.model_dump(exclude={"order"}))
    if isinstance(query.encounter, str):
        wanted = wanted._replace(encounter=reading.encounter_called(principal, query.encounter))
    found, rest = reading.entries(principal, wanted)
    link = rest and page_link(request, query, after=rest.after, before=rest.before)
    return json_response({"entries": found, "next": link})


@router.get(f"{CAMPAIGN}/entries/{{seq}}", response_model=Entry, responses=member_refusals())
def get_entry(
    caller: AnyMember, seq: Annotated[AnyNumber, Path(description="An entry's number.")]
) -> Response:
    """Read one entry."""
    return json_response(reading.entry(caller.authenticate(), seq))


@router.post(
    f"{CAMPAIGN}/odds",
    response_model=Odds,
    responses=member_refusals(409, 413, 429),
    openapi_extra=json_body("Command"),
)
def get_odds(caller: LimitedMember, body: RawBody) -> Response:
    """Work out the exact odds of a check or an attack. Nothing is rolled or recorded."""
    return json_response(previews.odds(caller.authenticate(), parse_json(body)))


@router.get(
    f"{CAMPAIGN}/stream", response_class=Response, responses=media_types(EVENTS) | member_refusals()
)
def stream_entries(
    caller: AnyMember,
    request: Request,
    query: Annotated[StreamQuery, Query()],
    last_event: LastEventId = None,
) -> Response:
    """Follow the log as server-sent events: `id` is the seq, and `data` the entry."""
    principal = caller.authenticate()
    require_single(request, LAST_EVENT)
    last = principal.campaign.last_seq
    after = next(seq for seq in (last_event, query.after, last) if seq is not None)
    if after > last:
        field = "after" if last_event is None else LAST_EVENT
        raise UnknownName(no_entry(after, last), field=field)
    return event_stream(_events(caller.context.feed, principal, caller.token, after))


async def _events(
    feed: Feed, principal: Principal, token: str, after: int
) -> AsyncGenerator[bytes, None]:
    yield OPEN
    async with aclosing(feed.follow(principal, token)) as updates:
        async for update in updates:
            if update.is_heartbeat:
                yield HEARTBEAT
                continue
            while after < update.seq and (page := await feed.page(update, after, data_event)):
                for chunk in page.data:
                    yield chunk
                # An idle stream keeps no file open.
                after, page = page.last, None
