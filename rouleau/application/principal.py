"""A principal is one member of one campaign, on whose behalf everything is read or played."""

from __future__ import annotations

import re
import threading
import time
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import tzinfo
from typing import TypeVar

from domain.engine.system import AnySystem
from domain.errors import Forbidden, Problem, Unauthorized
from domain.history.snapshot import Snapshot
from domain.language.names import printable
from domain.language.text import Language, Text
from domain.rules import rule_system
from domain.visibility.disclosures import Disclosures
from domain.world import AnyWorld
from infrastructure.campaigns import CampaignRow
from infrastructure.database.staging import Overtaken
from infrastructure.members import (
    Member,
    fingerprint,
    mark_token_used,
    member_by_id,
    member_by_token,
    members_by_external_id,
)
from projections.sheets.views import WorldView
from rouleau.application.cancellation import raise_if_cancelled
from rouleau.application.store import Store
from rouleau.application.unit_of_work import UnitOfWork
from rouleau.formats.time_zones import zone_named

__all__ = ["CampaignRow", "Member", "fingerprint"]

HOST = "host"
"""The id under which the command line and the admin token act."""
GM_NAME = Text(fr="MJ", en="GM")
NO_MEMBER = Text(fr="Cette campagne n'a pas de membre « {id} ».", en="There is no member “{id}”.")
_BAD_TOKEN = Text(
    fr="Ce jeton n'ouvre pas cette campagne : il manque, il est erroné ou il a été révoqué.",
    en="No valid token for this campaign: it is missing, wrong or revoked.",
)
_SEVERAL_MEMBERS = Text(
    fr="Plusieurs membres répondent à « {id} » : donnez l'identifiant de l'un d'eux.",
    en="Several members answer to “{id}”: give the id of one of them.",
)
_EXTERNAL = "external:"
_GM_ONLY = Text(fr="Seul le MJ peut faire cela.", en="Only the GM may do that.")
_ID = re.compile("[0-9a-f]{16}")
_STAGING_PATIENCE = 2.0
"""Seconds after which work that keeps being overtaken takes the write lock, and so must end."""
T = TypeVar("T")


@dataclass(frozen=True)
class Principal:
    """`holder` is the id of the member whose token was sent. A GM may act as another `member`."""

    store: Store
    campaign: CampaignRow
    member: Member
    holder: str

    @property
    def system(self) -> AnySystem:
        return rule_system(self.campaign.system)

    @property
    def language(self) -> Language:
        return self.campaign.language

    @property
    def zone(self) -> tzinfo:
        """That of the dates which people read."""
        return zone_named(self.campaign.timezone)

    @property
    def is_gm(self) -> bool:
        return self.member.role == "gm"

    def own_characters(self, world: AnyWorld) -> list[str]:
        return self.member.characters_in(world)

    def view(self, snapshot: Snapshot) -> WorldView:
        return WorldView(self.system, snapshot.world, None if self.is_gm else snapshot.disclosures)

    def require_gm(self) -> None:
        if not self.is_gm:
            raise self.addressed(Forbidden(_GM_ONLY()))

    def addressed(self, problem: Problem) -> Problem:
        """The problem, worded for this principal: in its language, and with no secret."""
        known = self.store.cache.get(self.campaign.id)
        disclosures = known.disclosures if known else Disclosures()
        problem.address(self.language, None if self.is_gm else disclosures.conceals)
        return problem

    @contextmanager
    def reading(self, *, consistent: bool = False, projected: bool = True) -> Iterator[UnitOfWork]:
        """`consistent` is for work that reads the log more than once.

        Work that needs no projection says so, and is not held up while they are rebuilt.
        """
        while True:
            with self.addressing(), self.store.database.read(consistent=consistent) as connection:
                uow = UnitOfWork(self, connection, lock=False)
                uow.db.before_each_query = raise_if_cancelled
                if not (projected and uow.is_behind):
                    yield uow
                    return
            self._catch_up()

    def update(self, work: Callable[[UnitOfWork], T]) -> T:
        """Runs work that records entries, in one transaction, and holds up no other campaign.

        On SQLite it is staged, and run again if another process changes the campaign first.
        """
        staged, give_up_at = self.store.database.is_sqlite, time.monotonic() + _STAGING_PATIENCE
        while True:
            try:
                with self._staged_transaction() if staged else self._transaction() as uow:
                    if not uow.is_behind:
                        return work(uow)
                    # Committed on its own, or each refused command would throw the work away.
                    uow.catch_up()
            except Overtaken:
                staged = time.monotonic() < give_up_at

    @contextmanager
    def writing(self, *, projected: bool = True) -> Iterator[UnitOfWork]:
        """One transaction, that commits when the block ends.

        It locks the campaign and, on SQLite, all the others: `update` is for what may be long.
        """
        while True:
            with self._transaction() as uow:
                if not (projected and uow.is_behind):
                    yield uow
                    return
            self._catch_up()

    def _catch_up(self) -> None:
        """Requests that come together would otherwise each rebuild the projections."""
        with self.store.catching_up.setdefault(self.campaign.id, threading.Lock()):
            self.update(lambda _: None)

    @contextmanager
    def _transaction(self) -> Iterator[UnitOfWork]:
        with self.addressing(), self.store.database.write() as connection:
            uow = UnitOfWork(self, connection, lock=True)
            yield uow
            uow.finish()
        self._committed(uow)

    @contextmanager
    def _staged_transaction(self) -> Iterator[UnitOfWork]:
        with self.addressing(), self.store.database.stage() as stage:
            uow = UnitOfWork(self, stage.connection, lock=False)
            yield uow
            uow.commit(stage)
        self._committed(uow)

    def _committed(self, uow: UnitOfWork) -> None:
        if uow.changed:
            self.store.committed(self.campaign.id, uow.present)

    @contextmanager
    def addressing(self) -> Iterator[None]:
        try:
            yield
        except Problem as problem:
            self.addressed(problem)
            raise


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None


def host_principal(store: Store, campaign: CampaignRow) -> Principal:
    """For whoever holds the database itself, and so needs no token."""
    return Principal(store, campaign, Member(HOST, GM_NAME.say(campaign.language), "gm"), HOST)


def authenticate(
    store: Store, campaign: str, token: str | None, on_behalf_of: str | None = None
) -> Principal:
    with store.database.read() as connection:
        found = token and is_id(campaign) and member_by_token(connection, campaign, token)
    if not found:
        # The same answer whether or not the campaign exists.
        raise Unauthorized(_BAD_TOKEN())
    row, holder, is_repeatable = found
    if is_repeatable:
        with store.database.write() as connection:
            mark_token_used(connection, campaign, holder.id)
    principal = Principal(store, row, holder, holder.id)
    if on_behalf_of is None or on_behalf_of == holder.id:
        return principal
    named = _members_named(store, campaign, on_behalf_of)
    if holder in named and not principal.is_gm:
        return principal
    principal.require_gm()
    if len(named) != 1:
        refusal = _SEVERAL_MEMBERS if named else NO_MEMBER
        raise principal.addressed(Forbidden(refusal(id=printable(on_behalf_of))))
    return Principal(store, row, named[0], holder.id)


def _members_named(store: Store, campaign: str, name: str) -> list[Member]:
    """By id, or by `external:` and an external id, which members have always been free to share."""
    with store.database.read() as connection:
        if name.startswith(_EXTERNAL):
            external_id = unicodedata.normalize("NFC", name.removeprefix(_EXTERNAL)).strip()
            return members_by_external_id(connection, campaign, external_id)
        member = is_id(name) and member_by_id(connection, campaign, name)
        return [member] if member else []
