"""Redacting: blanking a member's name and words, or the words of some entries, for good."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import partial
from typing import Annotated

import msgspec
from pydantic import Field

from domain.engine.commands import either
from domain.engine.fields import Label, Model
from domain.engine.validation import validate
from domain.errors import Refused, Unavailable, UnknownName
from domain.history import wording
from domain.history.commands import Seqs
from domain.history.entries import REDACTION, CurrentEntry
from domain.history.records import Record
from domain.json import Json
from domain.language.names import printable
from domain.language.text import BLANK, Text
from domain.redaction.blanking import Blanker
from domain.redaction.ledger import Ledger
from domain.redaction.tracing import Scope, Trace
from infrastructure.archives.spool import Spool, spool
from infrastructure.idempotency import forget_invitation, forget_requests
from infrastructure.members import Member, all_members, member_by_id, update_member
from projections.audit_log.views import entry_view
from rouleau.application.commands.handler import CommandHandler
from rouleau.application.commands.history import draft_redaction
from rouleau.application.commands.playing import once
from rouleau.application.principal import NO_MEMBER, Principal
from rouleau.application.unit_of_work import UnitOfWork

MOST_PREVIEWED = 1_000
_NOTHING_TO_BLANK = Text(
    fr="Il n'y a là aucun nom ni texte libre à effacer.",
    en="There is no name or free text to blank there.",
)
_records = msgspec.msgpack.Decoder(Record)


class NewRedaction(Model):
    """Give one of the two. It cannot be undone."""

    member: Annotated[
        Label | None,
        Field(description="A member's id, even a removed one's: their name and all they typed."),
    ] = None
    entries: Annotated[Seqs | None, Field(description="The free text of those entries.")] = None


def preview(principal: Principal, raw: object) -> Json:
    """What would go. It records nothing."""
    principal.require_gm()
    with principal.reading(consistent=True) as uow:
        plan = _Plan(uow, raw)
        texts = plan.texts()
        return {
            "seq": plan.last,
            "entries": sorted(plan.blanker.changed),
            "names": sorted({*plan.blanker.names, *_names_of(plan.member(uow))}),
            "texts": [{"seq": seq, "text": text} for seq, text in texts[:MOST_PREVIEWED]],
            "more_texts": max(0, len(texts) - MOST_PREVIEWED),
            "nonces": plan.blanker.nonces,
        }


def redact(principal: Principal, raw: object, key: str | None = None) -> Json:
    """Gives the entry. Like erasing, it is allowed in a campaign that is frozen or full.

    The lock is held only to store the blanked records: they are made before, and projected after.
    """
    principal.require_gm()
    with ExitStack() as spools:
        with principal.reading(consistent=True) as uow:
            plan = _Plan(uow, raw, spools.enter_context(spool()))
        with principal.writing() as uow:
            if uow.present.seq != plan.last:
                plan = _Plan(uow, raw, spools.enter_context(spool()))
            [current] = once(uow, key, [REDACTION, raw], lambda: [_record(uow, plan)])
    principal.store.database.purge()
    # Rebuilds the projections. If it cannot, the next request will: the redaction is made.
    with suppress(Unavailable):
        principal.update(lambda _: None)
    return entry_view(current, principal.member)


def authors(principal: Principal) -> list[Json]:
    """Whoever can be redacted: the members, then those who only have entries left."""
    principal.require_gm()
    with principal.reading() as uow:
        members = {one.id: one.author for one in all_members(uow.connection, uow.campaign.id)}
        latest = (current.entry.by for current in uow.log.latest_of_each_author())
        former = {one.id: one for one in latest if one.id not in members}
    return [
        msgspec.structs.asdict(one) | {"removed": id_ in former}
        for id_, one in (members | former).items()
    ]


class _Plan:
    """What a redaction changes in the log up to `last`. The new records go onto `spooled`."""

    def __init__(self, uow: UnitOfWork, raw: object, spooled: Spool | None = None) -> None:
        self.last, self.scope, self._spooled = uow.present.seq, _scope(uow, raw), spooled
        records = partial(uow.application.notification_log.records, 0, self.last)
        self.trace = Trace(uow.system, self.scope, lambda: (one.entry() for one in records()))
        self.blanker = Blanker(self.trace, uow.present.disclosures.revealed)
        self.ledger, self.added_bytes = Ledger(), 0
        pairs = ((record, self.blanker.blank(record)) for record in records())
        for count, (was, now) in enumerate((pair for pair in pairs if pair[0] != pair[1]), 1):
            if spooled is not None:
                spooled[count] = msgspec.msgpack.encode(now)
                self.ledger.note_change(was, now)
                self.added_bytes += now.size - was.size

    def blanked_records(self) -> Iterator[Record]:
        return map(_records.decode, self._spooled or ())

    def member(self, uow: UnitOfWork) -> Member | None:
        id_ = self.scope.member
        return member_by_id(uow.connection, uow.campaign.id, id_) if id_ else None

    def texts(self) -> list[tuple[int, str]]:
        """Each text once, with the first entry that holds it."""
        first: dict[str, int] = {}
        for seq in sorted(self.blanker.changed):
            for text in sorted([*self.trace.texts.get(seq, ()), *self.trace.notes.get(seq, ())]):
                first.setdefault(text, seq)
        return [(seq, text) for text, seq in first.items()]


def _scope(uow: UnitOfWork, raw: object) -> Scope:
    wanted = validate(NewRedaction, raw)
    if (wanted.member is None) == (wanted.entries is None):
        raise either("member", "entries")
    if (latest := max(wanted.entries or [0])) > uow.log.last:
        raise UnknownName(wording.no_entry(latest, uow.log.last), field="entries")
    id_ = wanted.member
    if id_ and not (member_by_id(uow.connection, uow.campaign.id, id_) or uow.log.has_author(id_)):
        raise UnknownName(NO_MEMBER(id=printable(id_)), field="member")
    return Scope(id_, frozenset(wanted.entries or ()))


def _record(uow: UnitOfWork, plan: _Plan) -> CurrentEntry:
    member, changed = plan.member(uow), sorted(plan.blanker.changed)
    if not (changed or _names_of(member)):
        raise Refused(_NOTHING_TO_BLANK())
    draft = draft_redaction(uow, plan.scope, changed, sorted(plan.blanker.seen_changed))
    draft.redaction = plan.ledger.owed()
    # The database lets records change only once the entry that says so is there.
    current = CommandHandler(uow).save(draft)
    uow.rewrite(plan.blanked_records(), plan.added_bytes)
    forget_requests(uow.db, changed)
    if member:
        anonymous = member._replace(name=BLANK, external_id=None)
        update_member(uow.connection, uow.campaign.id, anonymous)
    if plan.scope.member:
        forget_invitation(uow.db, plan.scope.member)
    return current


def _names_of(member: Member | None) -> list[str]:
    names = (member.name, member.external_id) if member else ()
    return [name for name in names if name and name != BLANK]
