"""Verifies a campaign's records: the hash chain, then every die."""

from __future__ import annotations

from typing import Protocol

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from domain.dice.source import Faces, RolledDice, by_slot, own_dice
from domain.history.entries import FORMAT, REDACTION, Entry, Redaction
from domain.history.faults import Cause, Fault, require
from domain.history.records import (
    HIDDEN,
    NO_HASH,
    OpenRecord,
    Record,
    chain,
    chained_digest,
    digest,
    first_digest,
    uncovering,
)
from domain.json import Json
from domain.language.names import printable
from domain.redaction.ledger import Ledger
from domain.visibility.disclosures import Author
from infrastructure.archives.agreement import TableView, check_agreement, dice_are_among
from infrastructure.archives.dice_audit import DiceCount, check_drawn, check_reused


class SeqStore(Protocol):
    """Bytes by seq, set in order the first time. It grows with the log, so it may be a file."""

    def __getitem__(self, seq: int) -> bytes: ...

    def __setitem__(self, seq: int, value: bytes) -> None: ...


class _Heading(Struct):
    """What every table part holds, a placeholder's too."""

    format: int
    seq: int
    type: str
    next_commitment: str
    pledge: str | None = None
    uncovers: list[str] = []
    redaction: Redaction | None = None


class RedactionSeen(Struct):
    """An entry that vouches for blanked parts, and the seqs of those that this archive holds."""

    seq: int
    at: str
    by: Author
    entries: list[int]


class _Memo(Struct, array_like=True):
    """What a later entry may need of this one, to reveal it or to revise it."""

    commitment: str
    pledge: str | None
    shown: Faces | None
    """None while it is hidden."""
    count: DiceCount
    dice: RolledDice


_memo_decoder = msgspec.msgpack.Decoder(_Memo)
_json_decoder = msgspec.json.Decoder(Json)


class Auditor:
    """Takes records in order, all sealed or all open, and raises `Fault` at the first bad one."""

    def __init__(self, memos: SeqStore) -> None:
        self.seq, self.hash = 0, NO_HASH
        self.dice = DiceCount()
        self.hidden = 0
        """Entries known only by their placeholder."""
        self.redactions: list[RedactionSeen] = []
        self.ledger = Ledger()
        self._commitment = ""
        self._has_hidden = False
        self._memos = memos

    def check(self, record: Record | OpenRecord) -> Entry | None:
        """Gives the whole entry, if the record has it."""
        require(record.seq == self.seq + 1, Cause.ORDER, record.seq)
        seen = OpenRecord.of(record) if isinstance(record, Record) else record
        hash_ = chain(self.hash, chained_digest(seen.table), seen.sealed_digest)
        require(hash_ == record.hash, Cause.HASH)
        try:
            entry = self._check_content(record)
        except (msgspec.DecodeError, RecursionError) as error:
            raise Fault(Cause.SENSELESS, printable(error)) from None
        self.seq, self.hash = record.seq, record.hash
        return entry

    def _check_content(self, record: Record | OpenRecord) -> Entry | None:
        table = _json_decoder.decode(record.table)
        if isinstance(format_ := table.get("format"), int) and format_ > FORMAT:
            raise Fault(Cause.NEWER, printable(f"format {format_}"))
        heading = msgspec.convert(table, _Heading, str_keys=True)
        require(heading.seq == record.seq and heading.format > 0, Cause.SENSELESS, "seq, format")

        entry = record.entry(table) if isinstance(record, Record) else None
        self.ledger.note(record)
        is_blanked = bool(
            first_digest(record.sealed if isinstance(record, Record) else record.table)
        )
        if entry is None:
            memo = self._of_table(table, heading, is_blanked)
        else:
            memo = self._of_sealed(table, entry, is_blanked)
        self._remember(record.seq, memo)
        if entry:
            self._check_revisions(entry)
        for text in heading.uncovers:
            self._check_uncovered(text, bool(first_digest(record.table)), counts=entry is None)
        if heading.redaction:
            # The table's copy has no say on sealed parts.
            self._vouch(table, (entry and entry.redaction) or replace(heading.redaction, sealed={}))
        self.dice = self.dice.plus(memo.count)
        self.hidden += entry is None and memo.shown is None
        self._commitment = heading.next_commitment
        return entry

    def _of_table(self, table: Json, heading: _Heading, is_blanked: bool) -> _Memo:
        if heading.type == HIDDEN:
            self._has_hidden = True
            return _Memo(self._commitment, heading.pledge, None, DiceCount(), {})
        view = msgspec.convert(table, TableView)
        count = check_drawn(view.dice, view.proof, self._commitment, redacted=is_blanked)
        # A secret is withheld only to keep a hidden die hidden.
        require(self._has_hidden or view.proof or not count.unchecked, Cause.PROOF)
        return _Memo(self._commitment, None, view.dice, count, {})

    def _of_sealed(self, table: Json, entry: Entry, is_blanked: bool) -> _Memo:
        count = check_drawn(entry.dice, entry.proof, self._commitment, redacted=is_blanked)
        require(entry.proof or not count.unchecked, Cause.PROOF)
        check_agreement(table, entry, is_blanked=is_blanked)
        if is_blanked:
            self.ledger.note_pledge(entry)
        shown = None
        if entry.audience == "table":
            shown = msgspec.convert(table["dice"], Faces)
            require(shown != entry.dice or ("proof" in table) == bool(entry.proof), Cause.PROOF)
        pledge = digest(uncovering(entry)) if entry.views.uncovered or shown is None else None
        return _Memo(self._commitment, pledge, shown, count, by_slot(own_dice(entry.dice)))

    def _vouch(self, table: Json, redaction: Redaction) -> None:
        seqs = sorted({*redaction.table, *redaction.sealed})
        require(table["type"] in (REDACTION, "rekey"), Cause.SENSELESS, "redaction")
        require(all(1 <= seq <= self.seq for seq in seqs), Cause.SENSELESS, "redaction")
        self.ledger.vouch(redaction)
        self.redactions.append(msgspec.convert(table | {"entries": seqs}, RedactionSeen))

    def _check_revisions(self, entry: Entry) -> None:
        for revision in entry.revisions:
            require(1 < revision.seq <= entry.seq, Cause.SENSELESS, "revisions")
            if revision.revised:
                memo = _memo_decoder.decode(self._memos[revision.seq])
                check_reused(entry, revision, memo.dice)
                if memo.dice != revision.revised.dice:
                    self._remember(revision.seq, replace(memo, dice=revision.revised.dice))

    def _check_uncovered(self, text: str, is_blanked: bool, counts: bool) -> None:
        """`counts` is false where the dice were already counted, from the sealed part.

        `is_blanked` says it of the entry that uncovers.
        """
        uncovered = _json_decoder.decode(text)
        seq, view = uncovered.get("seq"), msgspec.convert(uncovered, TableView)
        if type(seq) is not int or not 1 <= seq <= self.seq:
            raise Fault(Cause.SENSELESS, "uncovers")
        memo = _memo_decoder.decode(self._memos[seq])
        may_be_blanked = is_blanked or bool(self.redactions)
        if (memo.pledge or memo.shown is None) and digest(text) != memo.pledge:
            # Without the sealed part, a redaction's pledge is all that there is to go by.
            require(
                counts and (is_blanked or digest(text) in self.ledger.pledges), Cause.REVEAL, seq
            )
            self.ledger.owe_pledge(digest(text), self.seq + 1)
        require(dice_are_among(memo.shown or {}, view.dice), Cause.REVEAL, seq)
        count = check_drawn(view.dice, view.proof, memo.commitment, seq, redacted=may_be_blanked)
        if counts:
            self.dice = self.dice.plus(memo.count, -1).plus(count)
            self.hidden -= memo.shown is None
            self._remember(seq, replace(memo, shown=view.dice, count=count))

    def _remember(self, seq: int, memo: _Memo) -> None:
        self._memos[seq] = msgspec.msgpack.encode(memo)
