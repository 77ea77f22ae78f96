"""Idempotency for requests that make a member and give their token.

A retry makes nothing twice. Senders may share a token and so guess each other's keys, so the
token is given again only for a long key, soon after, and while nobody has used it.
"""

from __future__ import annotations

import json
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection

from domain.errors import AlreadyCreated, KeyReused
from domain.language.text import Text
from infrastructure.idempotency import FORGOTTEN, TokenKey, bind_token_key, bound_token_key
from infrastructure.members import fingerprint, issue_repeatable_token, repeat_token
from rouleau.application.store import now

RETRY_WINDOW = timedelta(minutes=10)
SHORTEST_KEY = 22

_KEY_REUSED = Text(
    fr="Cette clé d'idempotence a déjà servi pour une autre demande.",
    en="This idempotency key was already used for another request.",
)
_ALREADY_CREATED = Text(
    fr="Cette demande a déjà abouti (identifiant {id}), et son jeton ne peut plus être redonné.",
    en="This request already went through (id {id}), and its token cannot be given again.",
)


class Repeated(NamedTuple):
    """The id of the member whom the first request made, and the token that it gave."""

    member: str
    token: str


@dataclass(frozen=True)
class KeyedRequest:
    """Each `sender` has keys of their own. `asked` is the request, as any JSON value."""

    sender: str
    key: str
    asked: object

    @property
    def key_hash(self) -> str:
        return fingerprint(f"{self.sender}\n{self.key}")

    @property
    def request_hash(self) -> str:
        return fingerprint(json.dumps(self.asked, sort_keys=True))

    def repeat(
        self, connection: Connection, campaign: str, *, made: str | None = None
    ) -> Repeated | None:
        """None for a first request. A refusal gives the id `made`, by default the member's."""
        bound = bound_token_key(connection, campaign, self.key_hash)
        if bound is None:
            return None
        if bound.request_hash not in (self.request_hash, FORGOTTEN):
            raise KeyReused(_KEY_REUSED())
        age = datetime.fromisoformat(now()) - datetime.fromisoformat(bound.created_at)
        token = repeat_token(connection, campaign, bound.member, self.key)
        if token is None or age > RETRY_WINDOW:
            id_ = made or bound.member
            raise AlreadyCreated(_ALREADY_CREATED(id=id_), id=id_)
        return Repeated(bound.member, token)

    def bind(self, connection: Connection, campaign: str, member: str, token: str) -> str:
        """Binds the key to a member just added, and returns the token to give them instead."""
        bound = TokenKey(campaign, self.key_hash, self.request_hash, member, now())
        bind_token_key(connection, bound)
        if len(self.key) < SHORTEST_KEY:
            return token
        return issue_repeatable_token(connection, campaign, member, self.key)
