"""Storing a campaign for the first time: a new one, or one made from records."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from domain.history.records import Record
from domain.json import Json
from infrastructure import registry
from infrastructure.archives.inspection import Inspector
from infrastructure.moments import beginning
from infrastructure.projector import Projector
from rouleau.application.commands.handler import CommandHandler
from rouleau.application.commands.history import draft_creation
from rouleau.application.principal import Principal, UnitOfWork


def found(
    principal: Principal,
    command: Json,
    house_rules: Json,
    then: Callable[[CommandHandler], object] | None = None,
) -> str:
    """`then` plays on within the same transaction. Returns the GM's token."""
    with _founding(principal) as (uow, token):
        handler = CommandHandler(uow)
        handler.append(draft_creation(uow, command, house_rules))
        if then:
            then(handler)
        handler.finish()
    return token


def found_on(
    principal: Principal, records: Iterable[Record], inspector: Inspector | None = None
) -> str:
    """Runs no rule, and returns the GM's token. If anything raises, nothing is left behind."""
    with _founding(principal) as (uow, token):
        projector = Projector(uow.journal, uow.system)
        for record in records:
            uow.journal.store(record)
            entry = record.entry()
            projector.project(entry, record.hash)
            if inspector:
                inspector.inspect(entry, projector.present)
        uow.present = projector.present
        if inspector:
            inspector.sum_up(uow.journal)
        # The secret that the last record committed to did not travel with it.
        handler = CommandHandler(uow)
        handler.play({"type": "rekey"})
        handler.finish()
    return token


@contextmanager
def _founding(principal: Principal) -> Iterator[tuple[UnitOfWork, str]]:
    campaign = principal.campaign
    with principal.store.database.write() as connection:
        registry.add_campaign(connection, campaign)
        token = registry.add_member(connection, campaign.id, principal.member, campaign.created_at)
        uow = UnitOfWork(principal, connection, lock=True)
        uow.present = beginning(uow.system)
        yield uow, token
    principal.store.committed(campaign.id, uow.present)
