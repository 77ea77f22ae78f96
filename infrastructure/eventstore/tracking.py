"""How far each projection has got in a campaign's notification log."""

from __future__ import annotations

from eventsourcing.persistence import IntegrityError, Tracking, TrackingRecorder

from infrastructure.database.connection import CampaignConnection

Positions = dict[str, int]
"""The last seq processed, by projection. They are saved in the campaign's row, with its head."""


class TrackedView(TrackingRecorder):
    """Base of the SQL views that projections write."""

    def __init__(self, db: CampaignConnection, positions: Positions, name: str) -> None:
        self.db, self.name, self._positions = db, name, positions

    def insert_tracking(self, tracking: Tracking) -> None:
        if self.has_tracking_id(tracking.application_name, tracking.notification_id):
            raise IntegrityError(f"{self.name} has already processed {tracking.notification_id}")
        self._positions[self.name] = tracking.notification_id

    def max_tracking_id(self, application_name: str) -> int | None:
        return self._positions.get(self.name)

    def clear(self) -> None:
        self._positions.pop(self.name, None)
