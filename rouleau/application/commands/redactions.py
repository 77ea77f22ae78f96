"""Redacting: blanking a member's name and words, or the words of some entries, for good."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated

import msgspec
from pydantic import Field

from domain.engine.commands import either
from domain.engine.fields import Label, Model
from domain.engine.validation import validate
from domain.errors import Refused, UnknownName
from domain.history import wording
from domain.history.commands import Seqs
from domain.history.entries import REDACTION, CurrentEntry, Entry
from domain.history.records import Record
from domain.json import Json
from domain.language.names import printable
from domain.language.text import BLANK, Text
from domain.redaction.blanking import Blanker
from domain.redaction.ledger import Ledger
from domain.redaction.tracing import Scope, Trace
from infrastructure.archives.spool import Spool, spool
from infrastructure.idempotency import forget_invitation, forget_requests
from infrastructure.members import all_members, member_by_id, update_member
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
        redactor = _Redactor(uow, raw)
        for _ in redactor.blanked_records():
            pass
        return redactor.summary()


def redact(principal: Principal, raw: object, key: str | None = None) -> Json:
    """Gives the entry. Like erasing, it is allowed in a campaign that is frozen or full."""
    principal.require_gm()
    with principal.writing() as uow:
        [current] = once(uow, key, [REDACTION, raw], lambda: [_Redactor(uow, raw).record()])
    principal.store.database.purge()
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


class _Redactor:
    def __init__(self, uow: UnitOfWork, raw: object) -> None:
        wanted = validate(NewRedaction, raw)
        if (wanted.member is None) == (wanted.entries is None):
            raise either("member", "entries")
        self.uow, self.last = uow, uow.present.seq
        if (latest := max(wanted.entries or [0])) > self.last:
            raise UnknownName(wording.no_entry(latest, self.last), field="entries")
        self.member = None
        if wanted.member:
            self.member = member_by_id(uow.connection, uow.campaign.id, wanted.member)
            if not (self.member or uow.log.has_author(wanted.member)):
                raise UnknownName(NO_MEMBER(id=printable(wanted.member)), field="member")
        self.scope = Scope(wanted.member, frozenset(wanted.entries or ()))
        self.trace = Trace(uow.system, self.scope, self._entries)
        self.blanker = Blanker(self.trace, uow.present.disclosures.revealed)

    def blanked_records(self) -> Iterator[tuple[Record, Record]]:
        """Each record that changes, as it was and as it will be."""
        for record in self._records():
            if (blanked := self.blanker.blank(record)) != record:
                yield record, blanked

    def summary(self) -> Json:
        names = self.blanker.names | set(self._names_as_member())
        texts = self._texts()
        return {
            "seq": self.last,
            "entries": sorted(self.blanker.changed),
            "names": sorted(names),
            "texts": [{"seq": seq, "text": text} for seq, text in texts[:MOST_PREVIEWED]],
            "more_texts": max(0, len(texts) - MOST_PREVIEWED),
            "nonces": self.blanker.nonces,
        }

    def record(self) -> CurrentEntry:
        uow, ledger = self.uow, Ledger()
        with spool() as blanked:
            self._blank_onto(blanked, ledger)
            if not (self.blanker.changed or self._names_as_member()):
                raise Refused(_NOTHING_TO_BLANK())
            changed, seen = sorted(self.blanker.changed), sorted(self.blanker.seen_changed)
            # The database lets records change only once the entry that says so is there.
            draft = draft_redaction(uow, self.scope, changed, seen)
            draft.redaction = ledger.owed()
            current = CommandHandler(uow).save(draft)
            uow.rewrite(map(_records.decode, blanked))
        forget_requests(uow.db, changed)
        if self.member:
            anonymous = self.member._replace(name=BLANK, external_id=None)
            update_member(uow.connection, uow.campaign.id, anonymous)
        if self.scope.member:
            forget_invitation(uow.db, self.scope.member)
        return current

    def _blank_onto(self, blanked: Spool, ledger: Ledger) -> None:
        for count, (was, now) in enumerate(self.blanked_records(), 1):
            blanked[count] = msgspec.msgpack.encode(now)
            # Only a part that this redaction changes is its own to vouch for.
            table = now.table if now.table != was.table else ""
            sealed = now.sealed if now.sealed != was.sealed else ""
            ledger.note(now._replace(table=table, sealed=sealed))
            if sealed:
                ledger.note_pledge(now.entry())

    def _names_as_member(self) -> list[str]:
        names = (self.member.name, self.member.external_id) if self.member else ()
        return [name for name in names if name not in (None, BLANK)]

    def _texts(self) -> list[tuple[int, str]]:
        """Each text once, with the first entry that holds it."""
        first: dict[str, int] = {}
        for seq in sorted(self.blanker.changed):
            for text in (*self.trace.texts.get(seq, ()), *self.trace.notes.get(seq, ())):
                first.setdefault(text, seq)
        return [(seq, text) for text, seq in first.items()]

    def _records(self) -> Iterator[Record]:
        return self.uow.application.notification_log.records(0, self.last)

    def _entries(self) -> Iterator[Entry]:
        return (record.entry() for record in self._records())
