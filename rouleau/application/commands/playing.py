"""Sending a command, at most once for each idempotency key."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence

from domain.errors import KeyReused
from domain.history.entries import CurrentEntry
from domain.json import Json
from domain.language.text import Text
from infrastructure.idempotency import FORGOTTEN, bind_key, bound_key
from infrastructure.members import fingerprint
from projections.audit_log.views import entry_view
from rouleau.application.commands.handler import CommandHandler, handle
from rouleau.application.principal import Principal
from rouleau.application.unit_of_work import UnitOfWork

_KEY_REUSED = Text(
    fr="Cette clé d'idempotence a déjà servi pour une autre commande, l'entrée {seq}.",
    en="This idempotency key was already used for another command, entry {seq}.",
)


def play(principal: Principal, raw: object, key: str | None = None) -> Json:
    """Records a command and gives its entry. The same `key` gives the first answer again."""
    return handle(principal, lambda handler: _play(handler, raw, key))


def play_together(principal: Principal, commands: Sequence[object], key: str) -> None:
    """Records all of the commands or none, and none of them twice for the same `key`."""

    def play_each(handler: CommandHandler) -> None:
        for index, raw in enumerate(commands):
            _play(handler, raw, f"{key}\n{index}" if index else key)

    handle(principal, play_each)


def _play(handler: CommandHandler, raw: object, key: str | None) -> Json:
    [current] = once(handler.uow, key, raw, lambda: [handler.play(raw)])
    return entry_view(current, handler.uow.principal.member)


def once(
    uow: UnitOfWork,
    key: str | None,
    raw: object,
    record: Callable[[], list[CurrentEntry]],
    count: int = 1,
) -> list[CurrentEntry]:
    """Records the `count` entries that `raw` asks for, or gives those that its key already has."""
    if key is None:
        return record()
    key_hash = fingerprint(f"{uow.principal.holder}\n{key}")
    request = _fingerprint(uow.principal, raw)
    if bound := bound_key(uow.db, key_hash):
        first_request, seq = bound
        if first_request not in (request, FORGOTTEN):
            raise KeyReused(_KEY_REUSED(seq=seq))
        return [one.as_first_answered() for one in uow.log.get([*range(seq, seq + count)])]
    recorded = record()
    bind_key(uow.db, key_hash, request, recorded[0].seq)
    return recorded


def _fingerprint(principal: Principal, raw: object) -> str:
    """`if_seq` is no part of what is asked: a client may bring it up to date before it retries."""
    if isinstance(raw, dict):
        raw = {name: value for name, value in raw.items() if name != "if_seq"}
    return fingerprint(json.dumps([principal.member.id, raw], sort_keys=True))
