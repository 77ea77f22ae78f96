"""Follows the feed across campaigns for one stream, which holds no connection between pages."""

from __future__ import annotations

import asyncio
import time
from collections.abc import AsyncGenerator

from starlette.concurrency import run_in_threadpool

from domain.errors import Unavailable
from rouleau.application.queries.admin_feed import Cursor, FeedPage, View, page
from rouleau.server.context import AppContext
from rouleau.server.feed import HEARTBEAT, POLL_INTERVAL
from rouleau.server.logs import log_outage


async def follow_feed(
    context: AppContext, after: Cursor, limit: int, view: View
) -> AsyncGenerator[FeedPage, None]:
    """Each page as it comes, and an empty one as a heartbeat. It waits out an outage."""
    beat_at, failing = time.monotonic() + HEARTBEAT, False
    with context.metrics.streams.track_inprogress():
        while not context.feed.closed:
            try:
                found = await run_in_threadpool(page, context.store, after, limit, view)
                failing = False
            except Unavailable as outage:
                if not failing:
                    log_outage(outage)
                found, failing = FeedPage([], after), True
            if found.items or time.monotonic() >= beat_at:
                yield found
                beat_at = time.monotonic() + HEARTBEAT
            after = found.cursor
            if not found.items:
                await asyncio.sleep(POLL_INTERVAL)
