"""Storing a campaign for the first time: a new one, or one made from records."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from domain.history.records import Record
from domain.state import Json
from infrastructure import registry
from infrastructure.archives.inspection import Inspector
from infrastructure.moments import beginning
from infrastructure.projector import Projector
from rouleau.service.remarks import draft_creation
from rouleau.service.seats import Seat, Visit
from rouleau.service.sitting import Sitting


def found(
    seat: Seat, command: Json, house_rules: Json, then: Callable[[Sitting], object] | None = None
) -> str:
    """`then` plays on within the same transaction. Returns the GM's token."""
    with _founding(seat) as (visit, token):
        sitting = Sitting(visit)
        sitting.append(draft_creation(visit, command, house_rules))
        if then:
            then(sitting)
        sitting.finish()
    return token


def found_on(seat: Seat, records: Iterable[Record], inspector: Inspector | None = None) -> str:
    """Runs no rule, and returns the GM's token. If anything raises, nothing is left behind."""
    with _founding(seat) as (visit, token):
        projector = Projector(visit.journal, visit.system)
        for record in records:
            visit.journal.store(record)
            entry = record.entry()
            projector.project(entry, record.hash)
            if inspector:
                inspector.inspect(entry, projector.present)
        visit.present = projector.present
        if inspector:
            inspector.sum_up(visit.journal)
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
