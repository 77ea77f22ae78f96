"""One process's hold on the database."""

from __future__ import annotations

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Self

from sqlalchemy import Connection

from domain.rules import rule_system
from infrastructure.database.engine import Database
from infrastructure.database.migrate import migrate
from infrastructure.journal import Journal
from infrastructure.moments import Moment, PresentCache, moment_at
from infrastructure.registry import CampaignRow


class Store:
    """Safe to share between threads. It keeps nothing that matters: any number may run."""

    def __init__(self, address: str) -> None:
        self.database = Database(address)
        self.cache = PresentCache()
        self.listeners: list[Callable[[str, int], None]] = []
        """Told a campaign's id and last seq after each commit made by this process."""
        migrate(self.database)

    def present(self, connection: Connection, campaign: CampaignRow) -> Moment:
        known = self.cache.get(campaign.id)
        if known and known.hash == campaign.last_hash:
            return known
        journal = Journal(connection, campaign.id, campaign.last_seq)
        present = moment_at(journal, rule_system(campaign.system), campaign.last_seq, known)
        self.cache.put(campaign.id, present)
        return present

    def committed(self, campaign: str, present: Moment) -> None:
        self.cache.put(campaign, present)
        for listener in self.listeners:
            listener(campaign, present.seq)

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
