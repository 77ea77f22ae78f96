"""A campaign's notification log, which rebuilds, exports and live streams read."""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

from eventsourcing.application import LocalNotificationLog

from domain.history.records import Record
from infrastructure.eventstore.recorder import EntryNotification


class EntryLog(LocalNotificationLog):
    def records(self, after: int = 0, upto: int | None = None) -> Iterator[Record]:
        """In the order of seq, a section at a time."""
        stop = (self.recorder.max_notification_id() or 0) if upto is None else upto
        while after < stop:
            section = self.records_section(after, stop)
            after = section[-1].seq if section else after + self.section_size
            yield from section

    def records_section(self, after: int, upto: int) -> list[Record]:
        """The first of those records: few, if they are large."""
        found = self.select(after + 1, self.section_size, upto)
        return [cast(EntryNotification, one).record for one in found]
