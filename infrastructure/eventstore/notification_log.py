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
        for start in range(after + 1, stop + 1, self.section_size):
            for notification in self.select(start, self.section_size, stop):
                yield cast(EntryNotification, notification).record
