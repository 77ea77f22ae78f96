"""Storing a campaign for the first time: a new one, or one made from records."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection

from domain.errors import ExternalIdTaken
from domain.history.records import Record
from domain.json import Json
from domain.language.text import Text
from domain.redaction.ledger import Ledger
from infrastructure.archives.state_validation import StateValidator
from infrastructure.campaigns import add_campaign, all_campaigns, count_campaigns, get_campaign
from infrastructure.database.arrivals import arriving
from infrastructure.database.locks import take_lock
from infrastructure.idempotency import campaign_with_key
from infrastructure.members import add_member, member_by_id
from rouleau.application.commands.handler import CommandHandler, accept
from rouleau.application.commands.history import draft_creation, draft_rekey
from rouleau.application.commands.token_keys import KeyedRequest
from rouleau.application.principal import Principal
from rouleau.application.store import Store
from rouleau.application.unit_of_work import UnitOfWork

_TAKEN = Text(
    fr="Une autre campagne de ce serveur a déjà l'identifiant externe « {id} ».",
    en="Another campaign on this server already has the external id “{id}”.",
)


class Created(NamedTuple):
    """The new campaign's GM, and their token."""

    principal: Principal
    token: str


def create_campaign(
    principal: Principal,
    command: Json,
    house_rules: Json,
    then: Callable[[CommandHandler], object] | None = None,
    keyed: KeyedRequest | None = None,
) -> Created:
    """`then` plays on within the same transaction."""

    def fill(handler: CommandHandler) -> None:
        handler.save(draft_creation(handler.uow, command, house_rules))
        if then:
            then(handler)

    return _store(principal, fill, keyed)


def create_from_records(
    principal: Principal,
    records: Iterable[Record],
    validator: StateValidator | None = None,
    keyed: KeyedRequest | None = None,
) -> Created:
    """Runs no rule. If anything raises, nothing is left behind."""

    def fill(handler: CommandHandler) -> None:
        uow, ledger = handler.uow, Ledger()
        for record in records:
            entry = uow.restore(record).entry
            ledger.take(record, entry)
            principal.store.quotas.require_copy_fits(uow.campaign, uow.size)
            if validator:
                validator.check(entry, uow.present)
        # The secret that the last record committed to did not travel with it.
        rekey = draft_rekey(uow, accept(uow, {"type": "rekey"}).request.recorded())
        # A fork from before a redaction has the blanked records, without the entry that says so.
        rekey.redaction = ledger.owed()
        handler.save(rekey)
        if validator:
            # As a review would: this raises where a block cannot be summed up.
            uow.projections.update_rollups()
            for projection in uow.projections.rollups:
                uow.rollups(type(projection))

    # PostgreSQL has no lock that a long transaction would keep from other campaigns.
    store = _store_in_steps if principal.store.database.is_sqlite else _store
    return store(principal, fill, keyed)


def look_ahead(principal: Principal, keyed: KeyedRequest | None) -> Created | None:
    """Before a long copy: answers a retry, and refuses what storing the campaign would refuse."""
    with principal.store.database.read(consistent=True) as connection:
        return _admit(connection, principal, keyed, lambda _: None)


def claim_external_id(
    connection: Connection, external_id: str, lock: Callable[[str], None]
) -> None:
    lock(f"external id {external_id}")
    if count_campaigns(connection, external_id=external_id):
        raise ExternalIdTaken(_TAKEN(id=external_id), field="external_id")


def _store(
    principal: Principal, fill: Callable[[CommandHandler], None], keyed: KeyedRequest | None
) -> Created:
    with principal.store.database.write() as connection:
        if first := _admit(connection, principal, keyed, partial(take_lock, connection)):
            return first
        token = _add_gm(connection, principal, keyed)
        uow = _filled(connection, principal, fill)
    principal.store.committed(principal.campaign.id, uow.present)
    return Created(principal, token)


def _store_in_steps(
    principal: Principal, fill: Callable[[CommandHandler], None], keyed: KeyedRequest | None
) -> Created:
    database, id_ = principal.store.database, principal.campaign.id
    with arriving(database, id_) as arrival:
        present = _filled(arrival.connection, principal, fill).present
        [campaign] = all_campaigns(arrival.connection)
        arrival.copy()
        with database.write() as connection:
            if first := _admit(connection, principal, keyed, partial(take_lock, connection)):
                return first
            arrival.complete(connection)
            add_campaign(connection, campaign)
            token = _add_gm(connection, principal, keyed)
    principal.store.committed(id_, present)
    return Created(principal, token)


def _filled(
    connection: Connection, principal: Principal, fill: Callable[[CommandHandler], None]
) -> UnitOfWork:
    add_campaign(connection, principal.campaign)
    uow = UnitOfWork(principal, connection, lock=True)
    fill(CommandHandler(uow))
    uow.finish()
    return uow


def _add_gm(connection: Connection, principal: Principal, keyed: KeyedRequest | None) -> str:
    """Gives their token."""
    campaign, gm = principal.campaign, principal.member
    token = add_member(connection, campaign.id, gm, campaign.created_at)
    return keyed.bind(connection, campaign.id, gm.id, token) if keyed else token


def _admit(
    connection: Connection,
    principal: Principal,
    keyed: KeyedRequest | None,
    lock: Callable[[str], None],
) -> Created | None:
    """Checks what only other campaigns can tell. A lock holds up only those who want the same."""
    campaign, quotas = principal.campaign, principal.store.quotas
    if keyed:
        lock(f"key {keyed.key_hash}")
        if first := _first_answer(connection, principal.store, keyed):
            return first
    if campaign.external_id:
        claim_external_id(connection, campaign.external_id, lock)
    if campaign.origin and quotas.max_forks is not None:
        lock(f"forks of {campaign.origin}")
        quotas.require_room_for_fork(count_campaigns(connection, origin=campaign.origin))
    return None


def _first_answer(connection: Connection, store: Store, keyed: KeyedRequest) -> Created | None:
    id_ = campaign_with_key(connection, keyed.key_hash)
    if id_ is None or not (first := keyed.repeat(connection, id_, made=id_)):
        return None
    campaign, gm = get_campaign(connection, id_), member_by_id(connection, id_, first.member)
    return Created(Principal(store, campaign, gm, gm.id), first.token) if campaign and gm else None
