"""The feed across campaigns: pages of entries and erasures, in the order that the relay gave."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cache, partial
from itertools import islice
from typing import Literal, NamedTuple

from sqlalchemy import Connection

from domain.errors import Invalid
from domain.json import Json
from domain.language.text import Text
from infrastructure.campaigns import CampaignRow, get_campaign
from infrastructure.feed import ERASED, Span, last_position, relay, spans_from, stored_sizes
from infrastructure.members import Member
from projections.audit_log.views import entry_view
from rouleau.application.principal import host_principal
from rouleau.application.queries.feed import entries_after
from rouleau.application.store import Store

LARGEST_PAGE = 4 * 2**20
"""Bytes of stored entries. The entry that passes it ends the page."""
View = Literal["gm", "table"]

_READERS = {"gm": Member("", "", "gm"), "table": Member("", "", "spectator")}
_CURSOR = re.compile("([0-9]{1,18})-([0-9]{1,9})-([0-9a-f]{1,8})")
_BAD_CURSOR = Text(
    fr="Ce curseur ne vient pas de ce flux. Si une sauvegarde a été restaurée, relisez le flux "
    "depuis le début.",
    en="This cursor is not from this feed. If a backup was restored, read the feed again from "
    "the beginning.",
)


class Cursor(NamedTuple):
    """Just after the entry `seq` of the span at `position`."""

    position: int = 0
    seq: int = 0
    tag: str = "0"

    def __str__(self) -> str:
        return f"{self.position}-{self.seq}-{self.tag}"


class FeedPage(NamedTuple):
    """Each item with the cursor that follows it. `cursor` is where the next page starts."""

    items: list[tuple[Cursor, Json]]
    cursor: Cursor


class _Place(NamedTuple):
    """Where one item is. `campaign` is None for an erasure."""

    span: Span
    seq: int
    campaign: CampaignRow | None

    @property
    def cursor(self) -> Cursor:
        return Cursor(self.span.position, self.seq, self.span.tag)


def read_cursor(store: Store, written: str | None, field: str) -> Cursor:
    """Refuses one that this feed never gave, after which entries would be missed in silence."""
    if not written or written == str(Cursor()):
        return Cursor()
    if parts := _CURSOR.fullmatch(written):
        cursor = Cursor(int(parts[1]), int(parts[2]), parts[3])
        with store.database.read(consistent=True) as connection:
            span = next(spans_from(connection, cursor.position), None)
            if span is None or span.position != cursor.position:
                # Its campaign has been erased since.
                if 0 < cursor.position < last_position(connection):
                    return cursor
            elif span.tag == cursor.tag and span.first_seq <= cursor.seq <= span.last_seq:
                return cursor
    raise Invalid(_BAD_CURSOR(), field=field)


def page(store: Store, after: Cursor, limit: int, view: View) -> FeedPage:
    """It is empty only if nothing that was committed before the call comes after the cursor."""
    while True:
        places = _next_places(store, after, limit)
        if len(places) < limit:
            # Another reader's relay may have run since, so this looks again in any case.
            relay(store.database)
            places = _next_places(store, after, limit)
        if not places:
            return FeedPage([], after)
        places = _within_size(store, places)
        items, after = list(_items(store, places, _READERS[view])), places[-1].cursor
        if items:
            return FeedPage(items, after)


def _next_places(store: Store, after: Cursor, limit: int) -> list[_Place]:
    with store.database.read() as connection:
        return list(islice(_places(connection, after), limit))


def _places(connection: Connection, after: Cursor) -> Iterator[_Place]:
    campaign_of = cache(partial(get_campaign, connection))
    for span in spans_from(connection, after.position):
        first = after.seq + 1 if span.position == after.position else span.first_seq
        if first > span.last_seq:
            continue
        if span.last_seq == ERASED:
            yield _Place(span, ERASED, None)
        elif (found := campaign_of(span.campaign_id)) and found.created_at == span.created_at:
            yield from (_Place(span, seq, found) for seq in range(first, span.last_seq + 1))


def _ranges(places: list[_Place]) -> dict[CampaignRow, tuple[int, int]]:
    """The first and last seq of each campaign among them, which has all those between."""
    ranges: dict[CampaignRow, tuple[int, int]] = {}
    for _, seq, campaign in places:
        if campaign:
            ranges[campaign] = ranges.get(campaign, (seq, seq))[0], seq
    return ranges


def _within_size(store: Store, places: list[_Place]) -> list[_Place]:
    size, ranges = 0, _ranges(places)
    with store.database.read() as connection, ExitStack() as results:

        @cache
        def sizes_of(campaign: CampaignRow) -> Iterator[int]:
            sizes = stored_sizes(connection, campaign.id, *ranges[campaign])
            return results.enter_context(sizes)

        for count, place in enumerate(places, 1):
            size += next(sizes_of(place.campaign), 0) if place.campaign else 0
            if size >= LARGEST_PAGE:
                return places[:count]
    return places


def _items(store: Store, places: list[_Place], reader: Member) -> Iterator[tuple[Cursor, Json]]:
    """Leaves out the entries of a campaign that has just been erased: its erasure follows."""
    entries = {
        (campaign, current.seq): current
        for campaign, (first, last) in _ranges(places).items()
        for current in entries_after(host_principal(store, campaign), first - 1, last)
    }
    for place in places:
        item: Json = {"campaign": place.span.campaign_id}
        if place.campaign is None:
            yield place.cursor, item | {"erased": True}
        elif current := entries.get((place.campaign, place.seq)):
            yield place.cursor, item | {"entry": entry_view(current, reader)}
