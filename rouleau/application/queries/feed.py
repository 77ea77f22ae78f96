"""What live streams read: how far campaigns have got, and their new entries."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from contextlib import suppress

from domain.errors import NotFound
from domain.history.entries import CurrentEntry, Standing
from infrastructure.database.paging import PAGE, PAGE_BYTES
from infrastructure.heads import CampaignHead, select_heads
from projections.audit_log.views import entry_view
from rouleau.application.principal import Principal
from rouleau.application.store import Store

__all__ = ["PAGE", "PAGE_BYTES", "CampaignHead", "campaign_heads", "entries_after", "entry_view"]


def campaign_heads(store: Store, ids: Sequence[str]) -> dict[str, CampaignHead]:
    with store.database.read() as connection:
        return select_heads(connection, ids)


def entries_after(
    principal: Principal, after: int, upto: int
) -> Generator[CurrentEntry, None, None]:
    """Whole entries, to be given out through `entry_view`. None if the campaign is erased.

    It holds a connection until it ends or is closed.
    """
    with suppress(NotFound), principal.reading() as uow:
        if uow.campaign.created_at != principal.campaign.created_at:
            # Another has its id now, as a demo that was installed again does.
            return
        standings = uow.log.standings(after + 1, upto)
        changed = next(standings, None)
        for record in uow.application.notification_log.records(after, upto):
            standing = Standing()
            if changed and changed[0] == record.seq:
                standing, changed = changed[1], next(standings, None)
            yield CurrentEntry(record.entry(), record.hash, standing)
