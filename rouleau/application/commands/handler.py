"""A sitting is one transaction in which entries are appended: all of them, or none."""

from __future__ import annotations

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from domain.dice.fair import FairDice, commitment
from domain.dice.source import no_draw
from domain.engine.commands import Command
from domain.engine.decide import decide
from domain.engine.parsing import Parsed
from domain.errors import Stale
from domain.history.commands import Contest, Reveal
from domain.history.entries import FORMAT, CurrentEntry, Entry, Proof, RedactedViews, with_events
from domain.history.intents import require_plain
from domain.json import Json
from domain.language.text import Text
from infrastructure.projector import Projector
from infrastructure.recorder import Aggregates
from rouleau.application.authorisation import context_for, read_request
from rouleau.application.commands import history
from rouleau.application.commands.drafts import Draft, draft_of, npc_disclosures
from rouleau.application.commands.revising import Reviser, changes_the_past
from rouleau.application.principal import Principal, UnitOfWork
from rouleau.application.store import now

_STALE = Text(
    fr="La partie a avancé : la dernière entrée est la {last}, et non la {expected}.",
    en="The game has moved on: the last entry is {last}, not {expected}.",
)


def accept(uow: UnitOfWork, raw: object) -> Parsed:
    """Everything that can be checked before deciding."""
    parsed = read_request(uow.principal, uow.present, raw)
    request, last = parsed.request, uow.present.seq
    if request.if_seq not in (None, last):
        raise Stale(_STALE(last=last, expected=request.if_seq), seq=last)
    if not isinstance(request, Command):
        require_plain(request)
    return parsed


def draft(uow: UnitOfWork, parsed: Parsed, fair_dice: FairDice | None) -> Draft:
    request, present = parsed.request, uow.present
    if changes_the_past(request):
        return Reviser(uow, parsed, fair_dice).draft()
    if isinstance(request, Command):
        context = context_for(
            uow.principal, present, request, fair_dice.draw if fair_dice else no_draw
        )
        decided = decide(context, request)
        disclosed = npc_disclosures(
            present.minutes, context.world, () if context.hidden else parsed.named
        )
        return draft_of(parsed, decided, present.minutes, disclosed)
    if isinstance(request, Contest):
        return history.draft_contest(uow, request)
    if isinstance(request, Reveal):
        return history.draft_reveal(uow, request)
    return history.draft_rekey(uow, request.recorded())


class CommandHandler:
    def __init__(self, uow: UnitOfWork) -> None:
        self.uow = uow
        self._secret = bytes.fromhex(uow.campaign.dice_secret)
        self._aggregates = Aggregates(uow.journal, uow.system.initial_state)
        self._projector = Projector(uow.journal, uow.system, uow.present)

    def play(self, raw: object) -> CurrentEntry:
        parsed = accept(self.uow, raw)
        fair_dice = FairDice(self._secret, parsed.request.nonce)
        return self.append(draft(self.uow, parsed, fair_dice), fair_dice)

    def append(self, draft: Draft, fair_dice: FairDice | None = None) -> CurrentEntry:
        uow, outcome = self.uow, draft.outcome
        self._secret = secrets.token_bytes(32)
        proof = (
            Proof(fair_dice.secret.hex(), fair_dice.nonce)
            if fair_dice and fair_dice.drawn
            else None
        )
        entry = Entry(
            format=FORMAT,
            rules_version=uow.system.rules_version,
            seq=uow.present.seq + 1,
            at=now(),
            by=uow.principal.member.author,
            type=outcome.command["type"],
            command=outcome.command,
            dice=outcome.dice | draft.given_dice,
            result=outcome.result,
            session=outcome.session,
            text=outcome.text,
            events=(*outcome.events, *draft.more_events),
            next_commitment=commitment(self._secret),
            salt=secrets.token_hex(16),
            proof=proof,
            before=draft.before,
            plan=draft.plan,
            revisions=tuple(with_events(revision, ()) for revision in draft.revisions),
            named=draft.named,
            answers=draft.answers,
            encounter=draft.encounter,
            audience=draft.audience,
            hidden_with=draft.hidden_with,
            sights=_with_proof(draft.sights, fair_dice) if fair_dice and proof else draft.sights,
        )
        current = self._projector.project(
            *self._aggregates.append(uow.present, entry, draft.uncovers)
        )
        uow.present = self._projector.present
        return current

    def finish(self) -> None:
        uow = self.uow
        if uow.present.seq != uow.campaign.last_seq:
            uow.journal.advance(uow.present.hash, self._secret.hex())


@contextmanager
def command_handler(principal: Principal) -> Iterator[CommandHandler]:
    with principal.writing() as uow:
        handler = CommandHandler(uow)
        yield handler
        handler.finish()
    principal.store.committed(principal.campaign.id, uow.present)


def _with_proof(sights: RedactedViews, fair_dice: FairDice) -> RedactedViews:
    """The secret would give away any die that the table cannot see."""
    proof = {"proof": {"secret": fair_dice.secret.hex(), "nonce": fair_dice.nonce}}

    def proven(sight: Json) -> Json:
        return sight | proof if fair_dice.drawn.keys() <= sight["dice"].keys() else sight

    return RedactedViews(proven(sights.shown), sights.uncovered and proven(sights.uncovered))
