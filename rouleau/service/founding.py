"""Storing a campaign for the first time: a new one, or one made from records."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice

from domain.history.records import Record
from domain.state import Json
from infrastructure import registry
from infrastructure.journal import PAGE
from infrastructure.moments import beginning
from infrastructure.projector import Projector
from infrastructure.recorder import store_records
from rouleau.service.remarks import draft_creation
from rouleau.service.seats import Seat, Visit
from rouleau.service.sitting import Sitting


def found(seat: Seat, command: Json, house_rules: Json) -> str:
    """Returns the GM's token."""
    with _founding(seat) as (visit, token):
        sitting = Sitting(visit)
        sitting.append(draft_creation(visit, command, house_rules))
        sitting.finish()
    return token


def found_on(seat: Seat, records: Iterable[Record]) -> str:
    """Runs no rule. If `records` raises, nothing is left behind. Returns the GM's token."""
    with _founding(seat) as (visit, token):
        projector, remaining = Projector(visit.journal, visit.system), iter(records)
        while page := list(islice(remaining, PAGE)):
            store_records(visit.journal, page)
            for record in page:
                projector.project(record.entry(), record.hash)
        projector.flush()
        visit.present = projector.present
        # The secret that the last record committed to did not travel with it.
        sitting = Sitting(visit)
        sitting.play({"type": "rekey"})
        sitting.finish()
    return token


@contextmanager
def _founding(seat: Seat) -> Iterator[tuple[Visit, str]]:
    campaign = seat.campaign
    with seat.store.database.write() as connection:
        registry.add_campaign(connection, campaign)
        token = registry.add_member(connection, campaign.id, seat.member, campaign.created_at)
        visit = Visit(seat, connection, lock=True)
        visit.present = beginning(visit.system)
        yield visit, token
    seat.store.committed(campaign.id, visit.present)
