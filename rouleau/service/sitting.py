"""A sitting is one transaction in which entries are appended: all of them, or none."""

from __future__ import annotations

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from domain.commands.base import Command
from domain.deciding import decide
from domain.dice.cup import no_draw
from domain.dice.fair import Dealer, commitment
from domain.errors import Stale
from domain.history.commands import Contest, Reveal
from domain.history.entries import FORMAT, Entry, Logged, Proof, Sights, with_events
from domain.history.intents import require_plain
from domain.parsing import Parsed
from domain.state import Json
from domain.text import Text
from infrastructure.projector import Projector
from infrastructure.recorder import Aggregates
from rouleau.service import remarks
from rouleau.service.drafts import Draft, disclosures, draft_of
from rouleau.service.permissions import read_request, table_for
from rouleau.service.revising import Reviser, changes_the_past
from rouleau.service.seats import Seat, Visit
from rouleau.service.store import now

_STALE = Text(
    fr="La partie a avancé : la dernière entrée est la {last}, et non la {expected}.",
    en="The game has moved on: the last entry is {last}, not {expected}.",
)


def accept(visit: Visit, raw: object) -> Parsed:
    """Everything that can be checked before deciding."""
    parsed = read_request(visit.seat, visit.present, raw)
    request, last = parsed.request, visit.present.seq
    if request.if_seq not in (None, last):
        raise Stale(_STALE(last=last, expected=request.if_seq), seq=last)
    if not isinstance(request, Command):
        require_plain(request)
    return parsed


def draft(visit: Visit, parsed: Parsed, dealer: Dealer | None) -> Draft:
    request, present = parsed.request, visit.present
    if changes_the_past(request):
        return Reviser(visit, parsed, dealer).draft()
    if isinstance(request, Command):
        table = table_for(visit.seat, present, request, dealer.draw if dealer else no_draw)
        decided = decide(table, request)
        disclosed = disclosures(present.minutes, table.world, () if table.hidden else parsed.named)
        return draft_of(parsed, decided, present.minutes, disclosed)
    if isinstance(request, Contest):
        return remarks.draft_contest(visit, request)
    if isinstance(request, Reveal):
        return remarks.draft_reveal(visit, request)
    return remarks.draft_rekey(visit, request.recorded())


class Sitting:
    def __init__(self, visit: Visit) -> None:
        self.visit = visit
        self._secret = bytes.fromhex(visit.campaign.dice_secret)
        self._aggregates = Aggregates(visit.journal, visit.system.blanks)
        self._projector = Projector(visit.journal, visit.system, visit.present)

    def play(self, raw: object) -> Logged:
        parsed = accept(self.visit, raw)
        dealer = Dealer(self._secret, parsed.request.nonce)
        return self.append(draft(self.visit, parsed, dealer), dealer)

    def append(self, draft: Draft, dealer: Dealer | None = None) -> Logged:
        visit, form = self.visit, draft.form
        self._secret = secrets.token_bytes(32)
        proof = Proof(dealer.secret.hex(), dealer.nonce) if dealer and dealer.drawn else None
        entry = Entry(
            format=FORMAT,
            rules_version=visit.system.rules_version,
            seq=visit.present.seq + 1,
            at=now(),
            by=visit.seat.member.author,
            type=form.command["type"],
            command=form.command,
            dice=form.dice | draft.given_dice,
            result=form.result,
            session=form.session,
            text=form.text,
            events=(*form.events, *draft.more_events),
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
            sights=_with_proof(draft.sights, dealer) if dealer and proof else draft.sights,
        )
        logged = self._projector.project(
            *self._aggregates.append(visit.present, entry, draft.uncovers)
        )
        visit.present = self._projector.present
        return logged

    def finish(self) -> None:
        visit = self.visit
        if visit.present.seq != visit.campaign.last_seq:
            visit.journal.advance(visit.present.hash, self._secret.hex())


@contextmanager
def sit(seat: Seat) -> Iterator[Sitting]:
    with seat.writing() as visit:
        sitting = Sitting(visit)
        yield sitting
        sitting.finish()
    seat.store.committed(seat.campaign.id, visit.present)


def _with_proof(sights: Sights, dealer: Dealer) -> Sights:
    """The secret would give away any die that the table cannot see."""
    proof = {"proof": {"secret": dealer.secret.hex(), "nonce": dealer.nonce}}

    def proven(sight: Json) -> Json:
        return sight | proof if dealer.drawn.keys() <= sight["dice"].keys() else sight

    return Sights(proven(sights.shown), sights.uncovered and proven(sights.uncovered))
