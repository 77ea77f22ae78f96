"""Storing a campaign for the first time: a new one, or one made from records."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from domain.history.records import Record
from domain.json import Json
from infrastructure.archives.state_validation import StateValidator
from infrastructure.campaigns import add_campaign
from infrastructure.members import add_member
from rouleau.application.commands.handler import CommandHandler
from rouleau.application.commands.history import draft_creation
from rouleau.application.principal import Principal
from rouleau.application.unit_of_work import UnitOfWork


def create_campaign(
    principal: Principal,
    command: Json,
    house_rules: Json,
    then: Callable[[CommandHandler], object] | None = None,
) -> str:
    """`then` plays on within the same transaction. Returns the GM's token."""
    with _creating(principal) as (handler, token):
        handler.save(draft_creation(handler.uow, command, house_rules))
        if then:
            then(handler)
    return token


def create_from_records(
    principal: Principal, records: Iterable[Record], validator: StateValidator | None = None
) -> str:
    """Runs no rule, and returns the GM's token. If anything raises, nothing is left behind."""
    with _creating(principal) as (handler, token):
        uow = handler.uow
        for record in records:
            entry = uow.restore(record).entry
            if validator:
                validator.check(entry, uow.present)
        # The secret that the last record committed to did not travel with it.
        handler.play({"type": "rekey"})
        if validator:
            # Reviews will sum up the last block too, which no stored rollup covers.
            for projection in uow.projections.rollups:
                uow.rollups(type(projection))
    return token


@contextmanager
def _creating(principal: Principal) -> Iterator[tuple[CommandHandler, str]]:
    campaign = principal.campaign
    with principal.store.database.write() as connection:
        add_campaign(connection, campaign)
        token = add_member(connection, campaign.id, principal.member, campaign.created_at)
        uow = UnitOfWork(principal, connection, lock=True)
        yield CommandHandler(uow), token
        uow.finish()
    principal.store.committed(campaign.id, uow.present)
