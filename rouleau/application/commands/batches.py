"""Playing a list of commands that a GM sent as one request: all of them, or none."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import Field

from domain.engine.fields import Model
from domain.engine.validation import validate
from domain.errors import Problem, TooLarge
from domain.history.entries import CurrentEntry
from domain.json import Json
from domain.language.text import Text
from projections.audit_log.views import entry_view
from rouleau.application.commands.handler import CommandHandler
from rouleau.application.commands.history import draft_rekey
from rouleau.application.commands.playing import once
from rouleau.application.commands.scripts import played_steps
from rouleau.application.principal import Principal
from rouleau.application.quotas import MEBIBYTE
from rouleau.application.unit_of_work import UnitOfWork
from rouleau.formats.script import batch_steps

MOST_COMMANDS = 1000
LARGEST_BATCH = 64 * MEBIBYTE
"""Bytes of stored entries, all of which the answer holds."""

_TOO_LARGE = Text(
    fr="Les entrées de ce lot dépassent {size} Mio : envoyez-le en plusieurs fois.",
    en="This batch's entries are over {size} MiB: send it in several parts.",
)


class Batch(Model):
    """Each command may have a `label`, which later ones write in place of its seq."""

    commands: Annotated[list[Any], Field(min_length=1, max_length=MOST_COMMANDS)]


def play_batch(principal: Principal, raw: object, key: str | None = None) -> list[Json]:
    """Gives each entry as its command alone would be answered. The same `key` gives them again."""
    principal.require_gm()
    commands = validate(Batch, raw).commands

    def attempt(uow: UnitOfWork) -> tuple[UnitOfWork, list[CurrentEntry]] | Problem:
        # A unit of work of its own, so that `uow` is untouched when a refusal throws it away.
        trial = CommandHandler(UnitOfWork(principal, uow.connection, lock=True))
        try:
            with uow.connection.begin_nested():
                played = once(trial.uow, key, raw, lambda: _play(trial, commands), len(commands))
                trial.uow.finish()
        except Problem as problem:
            if not trial.has_drawn:
                raise
            # Whether a later command is refused can tell what an earlier one rolled. So the
            # refusal is told only once that secret is replaced, with nothing played on it.
            rekey = CommandHandler(uow).save(draft_rekey(uow, {"type": "rekey"}))
            problem.extra["rekey"] = rekey.seq
            return problem
        return trial.uow, played

    outcome = principal.update(attempt)
    if isinstance(outcome, Problem):
        raise principal.addressed(outcome)
    uow, played = outcome
    if uow.changed:
        principal.store.committed(principal.campaign.id, uow.present)
    return [entry_view(current, principal.member) for current in played]


def _play(handler: CommandHandler, commands: list[object]) -> list[CurrentEntry]:
    uow, steps, played = handler.uow, batch_steps(commands), []
    for step, current in zip(steps, played_steps(handler, steps), strict=True):
        if uow.size - uow.campaign.size > LARGEST_BATCH:
            problem = TooLarge(_TOO_LARGE(size=LARGEST_BATCH // MEBIBYTE))
            step.add_place_to(problem)
            raise problem
        played.append(current)
    return played
