"""The live feed: tells open streams that their campaign has changed, whichever process wrote.

One task in each worker polls the database for all of them at once. No stream holds a connection.
"""

from __future__ import annotations

import asyncio
import time
from collections.abc import AsyncGenerator, Callable, Hashable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from starlette.concurrency import run_in_threadpool

from domain.errors import Unavailable
from domain.history.entries import CurrentEntry
from domain.json import Json
from rouleau.application.principal import Principal, fingerprint
from rouleau.application.queries.feed import (
    PAGE,
    PAGE_BYTES,
    CampaignHead,
    campaign_heads,
    entries_after,
    entry_view,
)
from rouleau.application.store import Store
from rouleau.formats.buffers import Buffer
from rouleau.server.logs import log, log_outage
from rouleau.server.metrics import Metrics
from rouleau.server.read_queue import ReadQueue

HEARTBEAT = 15.0
POLL_INTERVAL = 0.4
"""Seconds between two polls for what other processes wrote."""
_MIN_INTERVAL = 0.03
"""The least time between two polls, so that a run of commands is sent in batches."""


class Update(NamedTuple):
    """The principal as it is now, and the campaign's last seq. A heartbeat repeats the last one."""

    principal: Principal
    seq: int
    is_heartbeat: bool = False


class Page(NamedTuple):
    """Entries that are ready to send, and the seq of the last."""

    data: Buffer
    last: int


Framing = Callable[[int, Json], bytes]
"""How a stream writes an entry, given its seq and its view."""


@dataclass
class _Watch:
    """What the streams of one campaign share. `head` is None once it is erased."""

    followers: int = 0
    head: CampaignHead | None = None
    seen_at: float = 0
    changed: asyncio.Event = field(default_factory=asyncio.Event)
    pages: dict[Hashable, asyncio.Task[Page | None]] = field(default_factory=dict)

    def wake(self) -> None:
        self.changed.set()
        self.changed = asyncio.Event()


class Feed:
    def __init__(self, store: Store, metrics: Metrics, read_queue: ReadQueue) -> None:
        self._store, self._metrics, self._read_queue = store, metrics, read_queue
        self._watches: dict[str, _Watch] = {}
        self._stale: set[str] = set()
        self._poller: asyncio.Task[None] | None = None
        self._wake_poller: Callable[[], object] = lambda: None
        self._closed = False
        store.listeners.append(self._committed)

    async def follow(self, principal: Principal, token: str) -> AsyncGenerator[Update, None]:
        """An update now, then whenever the log or the member changes, and heartbeats between.

        It ends when the token no longer authenticates that principal, or the server stops.
        """
        id_, token_hash, since = principal.campaign.id, fingerprint(token), time.monotonic()
        watch = self._watches.setdefault(id_, _Watch())
        watch.followers += 1
        self._metrics.streams.inc()
        try:
            self._start_polling()
            self._committed(id_)
            last_sent, beat_at = None, since + HEARTBEAT
            while not self._closed:
                changed = watch.changed
                # A poll that began before this stream may not know its token yet.
                if watch.seen_at >= since:
                    now = _current_principal(principal, token_hash, watch.head)
                    if now is None:
                        return
                    if now != last_sent:
                        principal = last_sent = now
                        yield Update(principal, principal.campaign.last_seq)
                try:
                    async with asyncio.timeout(beat_at - time.monotonic()):
                        await changed.wait()
                except TimeoutError:
                    beat_at = time.monotonic() + HEARTBEAT
                    yield Update(principal, principal.campaign.last_seq, is_heartbeat=True)
        finally:
            self._metrics.streams.dec()
            watch.followers -= 1
            if not watch.followers:
                del self._watches[id_]

    async def page(self, update: Update, after: int, frame: Framing) -> Page | None:
        """The next entries, read once for all of a member's streams that are at the same place.

        It waits out an outage, and gives nothing if the campaign is erased or the server stops.
        """
        principal, upto = update.principal, min(update.seq, after + PAGE)
        id_, key = principal.campaign.id, (after, upto, repr(principal.member), frame)
        watch, read = self._watches[id_], partial(_read_page, principal, after, upto, frame)
        while not self._closed:
            if key not in watch.pages:
                reading = asyncio.create_task(self._read_queue.run(id_, "streams", read))
                reading.add_done_callback(lambda _: watch.pages.pop(key))
                watch.pages[key] = reading
            try:
                return await asyncio.shield(watch.pages[key])
            except Unavailable:
                await asyncio.sleep(POLL_INTERVAL)
        return None

    @property
    def closed(self) -> bool:
        return self._closed

    def close(self) -> None:
        """Ends every stream, which would otherwise keep the server from stopping."""
        self._closed = True
        for watch in self._watches.values():
            watch.wake()
        with suppress(ValueError):
            self._store.listeners.remove(self._committed)

    def _committed(self, campaign: str, _seq: int = 0) -> None:
        """Called from any thread."""
        if campaign in self._watches and campaign not in self._stale:
            self._stale.add(campaign)
            self._wake_poller()

    def _start_polling(self) -> None:
        if self._poller is None or self._poller.done():
            loop, wanted = asyncio.get_running_loop(), asyncio.Event()
            self._wake_poller = lambda: loop.call_soon_threadsafe(wanted.set)
            self._poller = loop.create_task(self._poll(wanted))

    async def _poll(self, wanted: asyncio.Event) -> None:
        poll_all_at, failing = 0.0, False
        while self._watches and not self._closed:
            with suppress(TimeoutError):
                async with asyncio.timeout(poll_all_at - time.monotonic()):
                    await wanted.wait()
            wanted.clear()
            ids = [self._stale.pop() for _ in range(len(self._stale))]
            if time.monotonic() >= poll_all_at:
                ids, poll_all_at = list(self._watches), time.monotonic() + POLL_INTERVAL
            try:
                await self._refresh(ids)
                failing = False
            except Unavailable as outage:
                if not failing:
                    log_outage(outage)
                failing = True
            except Exception:
                # Every stream of this worker depends on this loop going on.
                log.exception("the live feed failed")
            await asyncio.sleep(_MIN_INTERVAL)

    async def _refresh(self, ids: list[str]) -> None:
        started = time.monotonic()
        found = await run_in_threadpool(campaign_heads, self._store, ids)
        for id_ in ids:
            if watch := self._watches.get(id_):
                watch.head, watch.seen_at = found.get(id_), started
                watch.wake()


def _read_page(principal: Principal, after: int, upto: int, frame: Framing) -> Page | None:
    last, room = after, PAGE_BYTES

    def framed(entries: Iterator[CurrentEntry]) -> Iterator[bytes]:
        nonlocal last, room
        while room > 0 and (current := next(entries, None)):
            data = frame(current.seq, entry_view(current, principal.member))
            last, room = current.seq, room - len(data)
            yield data

    with closing(entries_after(principal, after, upto)) as entries:
        data = Buffer(framed(entries))
    return Page(data, last) if last > after else None


def _current_principal(
    principal: Principal, token_hash: str, head: CampaignHead | None
) -> Principal | None:
    if head is None or head.token_hashes.get(principal.holder) != token_hash:
        return None
    holder, member = head.members[principal.holder], head.members.get(principal.member.id)
    if member is None or (member is not holder and holder.role != "gm"):
        return None
    return replace(principal, campaign=head.campaign, member=member)
