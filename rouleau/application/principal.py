"""A seat is one member in one campaign. Whatever is read or played goes through one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy import Connection

from domain.engine.system import AnySystem
from domain.errors import Forbidden, NotFound, Problem, Unauthorized
from domain.language.names import printable
from domain.language.text import Language, Text
from domain.rules import rule_system
from domain.visibility.disclosures import Disclosures
from domain.world import AnyWorld
from infrastructure import registry
from infrastructure.journal import Journal
from infrastructure.moments import Moment
from infrastructure.registry import CampaignRow, Member
from projections.sheets import View
from rouleau.application.store import Store

GM_NAME = Text(fr="MJ", en="GM")
NO_CAMPAIGN = Text(fr="Cette campagne n'existe pas.", en="There is no such campaign.")
NO_MEMBER = Text(fr="Cette campagne n'a pas de membre « {id} ».", en="There is no member “{id}”.")
_BAD_TOKEN = Text(
    fr="Ce jeton n'ouvre pas cette campagne : il manque, il est erroné ou il a été révoqué.",
    en="No valid token for this campaign: it is missing, wrong or revoked.",
)
_GM_ONLY = Text(fr="Seul le MJ peut faire cela.", en="Only the GM may do that.")
_ID = re.compile("[0-9a-f]{16}")


@dataclass(frozen=True)
class Principal:
    """`holder` is whose token it is: a GM's may act for another `member`."""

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
    def is_gm(self) -> bool:
        return self.member.role == "gm"

    def own_characters(self, world: AnyWorld) -> list[str]:
        return [
            id_
            for id_, created in self.member.characters.items()
            if id_ in world.characters and world.characters[id_].created == created
        ]

    def view(self, moment: Moment) -> View:
        return View(self.system, moment.world, None if self.is_gm else moment.minutes)

    def require_gm(self) -> None:
        if not self.is_gm:
            raise self.addressed(Forbidden(_GM_ONLY()))

    def addressed(self, problem: Problem) -> Problem:
        """The problem, worded for this seat: in its language, and with no secret."""
        known = self.store.cache.get(self.campaign.id)
        veil = known.minutes if known else Disclosures()
        problem.address(self.language, None if self.is_gm else veil.conceals)
        return problem

    @contextmanager
    def reading(self, *, consistent: bool = False) -> Iterator[UnitOfWork]:
        """`consistent` is for work that reads the log more than once."""
        with self._addressing(), self.store.database.read(consistent=consistent) as connection:
            yield UnitOfWork(self, connection, lock=False)

    @contextmanager
    def writing(self) -> Iterator[UnitOfWork]:
        """One transaction, with the campaign locked."""
        with self._addressing(), self.store.database.write() as connection:
            yield UnitOfWork(self, connection, lock=True)

    @contextmanager
    def _addressing(self) -> Iterator[None]:
        try:
            yield
        except Problem as problem:
            self.addressed(problem)
            raise


class UnitOfWork:
    """A seat's campaign as it is now, on an open connection."""

    def __init__(self, principal: Principal, connection: Connection, lock: bool) -> None:
        campaign = registry.get_campaign(connection, principal.campaign.id, lock=lock)
        if campaign is None:
            raise NotFound(NO_CAMPAIGN())
        self.principal, self.connection, self.campaign = principal, connection, campaign
        # The system's facts must be known before any entry is read.
        self.system = principal.system
        self.journal = Journal(connection, campaign.id, campaign.last_seq)

    @cached_property
    def present(self) -> Moment:
        return self.principal.store.present(self.connection, self.campaign)


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None


def host_principal(store: Store, campaign: CampaignRow) -> Principal:
    """For whoever holds the database itself, and so needs no token."""
    return Principal(store, campaign, Member("host", GM_NAME.say(campaign.language), "gm"), "host")


def authenticate(
    store: Store, campaign: str, token: str | None, on_behalf_of: str | None = None
) -> Principal:
    with store.database.read() as connection:
        opened = token and is_id(campaign) and registry.opened_by(connection, campaign, token)
        if not opened:
            # The same answer whether or not the campaign exists.
            raise Unauthorized(_BAD_TOKEN())
        row, holder = opened
        principal = Principal(store, row, holder, holder.id)
        if on_behalf_of is None or on_behalf_of == holder.id:
            return principal
        principal.require_gm()
        member = is_id(on_behalf_of) and registry.member_by_id(connection, campaign, on_behalf_of)
        if not member:
            raise principal.addressed(Forbidden(NO_MEMBER(id=printable(on_behalf_of))))
        return Principal(store, row, member, holder.id)
