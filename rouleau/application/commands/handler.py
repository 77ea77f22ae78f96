"""The command handler: load the aggregates, decide, and save the events as one entry."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from domain.dice.fair import FairDice, commitment
from domain.dice.source import no_draw
from domain.engine.commands import Command
from domain.engine.decide import decide
from domain.engine.parsing import Parsed
from domain.errors import Stale
from domain.history.commands import Contest, Rekey, Reveal
from domain.history.entries import FORMAT, CurrentEntry, Entry, Proof, RedactedViews, with_events
from domain.history.intents import require_plain
from domain.json import Json
from domain.language.text import Text
from rouleau.application.authorisation import context_for, read_request
from rouleau.application.commands import history
from rouleau.application.commands.drafts import Draft, draft_decision
from rouleau.application.commands.revising import Reviser, changes_the_past
from rouleau.application.principal import HOST, Principal
from rouleau.application.store import now
from rouleau.application.unit_of_work import UnitOfWork

T = TypeVar("T")
_STALE = Text(
    fr="La partie a avancé : la dernière entrée est la {last}, et non la {expected}.",
    en="The game has moved on: the last entry is {last}, not {expected}.",
)


def accept(uow: UnitOfWork, raw: object) -> Parsed:
    """Everything that can be checked before deciding."""
    parsed = read_request(uow.principal, uow.present, raw)
    request, last = parsed.request, uow.present.seq
    # After a backup is restored, the host must rekey even the campaigns that are stopped.
    if not (isinstance(request, Rekey) and uow.principal.holder == HOST):
        uow.principal.store.quotas.require_writable(uow.campaign, uow.size)
    if request.if_seq not in (None, last):
        raise Stale(_STALE(last=last, expected=request.if_seq), seq=last)
    if not isinstance(request, Command):
        require_plain(request)
    return parsed


def draft(uow: UnitOfWork, parsed: Parsed, fair_dice: FairDice | None) -> Draft:
    """Decides the entry, and records nothing. With no `fair_dice`, it draws none."""
    request, present = parsed.request, uow.present
    if changes_the_past(request):
        return Reviser(uow, parsed, fair_dice).draft()
    if isinstance(request, Command):
        draw = fair_dice.draw if fair_dice else no_draw
        decided = decide(context_for(uow.principal, present, request, draw), request)
        return draft_decision(parsed, decided, present.disclosures)
    if isinstance(request, Contest):
        return history.draft_contest(uow, request)
    if isinstance(request, Reveal):
        return history.draft_reveal(uow, request)
    return history.draft_rekey(uow, request.recorded())


class CommandHandler:
    """Plays any number of commands in one unit of work: all are recorded, or none."""

    def __init__(self, uow: UnitOfWork) -> None:
        self.uow = uow
        self.has_drawn = False
        """Whether the server has rolled a die here, even for a command that was then refused."""

    def play(self, raw: object) -> CurrentEntry:
        parsed = accept(self.uow, raw)
        fair_dice = FairDice(bytes.fromhex(self.uow.dice_secret), parsed.request.nonce)
        try:
            decided = draft(self.uow, parsed, fair_dice)
        finally:
            self.has_drawn |= bool(fair_dice.drawn)
        if fair_dice.drawn:
            decided.proof = Proof(fair_dice.secret.hex(), fair_dice.nonce)
            decided.views = _with_proof(decided.views, fair_dice)
        return self.save(decided)

    def save(self, draft: Draft) -> CurrentEntry:
        uow, outcome = self.uow, draft.outcome
        next_secret = secrets.token_bytes(32)
        uow.dice_secret = next_secret.hex()
        entry = Entry(
            format=FORMAT,
            rules_version=uow.system.rules_version,
            seq=uow.present.seq + 1,
            at=now(),
            by=draft.by or uow.author,
            type=outcome.command["type"],
            command=outcome.command,
            dice=outcome.dice | draft.given_dice,
            result=outcome.result,
            session=outcome.session,
            text=outcome.text,
            events=(),
            next_commitment=commitment(next_secret),
            salt=secrets.token_hex(16),
            proof=draft.proof,
            before=draft.before,
            plan=draft.plan,
            revisions=tuple(with_events(revision, ()) for revision in draft.revisions),
            named=draft.named,
            answers=draft.answers,
            encounter=draft.encounter,
            audience=draft.audience,
            hidden_with=draft.hidden_with,
            views=draft.views,
            redaction=draft.redaction,
        )
        return uow.save(entry, draft.events, draft.world, draft.uncovers)


def handle(principal: Principal, work: Callable[[CommandHandler], T]) -> T:
    """`work` may be run again from the start, as in `Principal.update`."""
    return principal.update(lambda uow: work(CommandHandler(uow)))


@contextmanager
def command_handler(principal: Principal) -> Iterator[CommandHandler]:
    """For work that cannot be run twice. On SQLite, other campaigns wait until it ends."""
    with principal.writing() as uow:
        yield CommandHandler(uow)


def _with_proof(views: RedactedViews, fair_dice: FairDice) -> RedactedViews:
    """The secret would give away any die that the table cannot see."""
    proof = {"proof": {"secret": fair_dice.secret.hex(), "nonce": fair_dice.nonce}}

    def proven(view: Json) -> Json:
        return view | proof if fair_dice.drawn.keys() <= view["dice"].keys() else view

    return RedactedViews(proven(views.shown), views.uncovered and proven(views.uncovered))
