"""Matches the blanked parts of a log with the later entries that vouch for them."""

from __future__ import annotations

from domain.history.entries import Entry, Redaction
from domain.history.records import OpenRecord, Record, digest, first_digest, uncovering


class Ledger:
    """Takes records in order. A blanked part is owed until an entry gives its present digest."""

    def __init__(self) -> None:
        self._digests: dict[str, dict[int, str]] = {"table": {}, "sealed": {}}
        self._owed: dict[str, set[int]] = {"table": set(), "sealed": set()}
        self._owed_pledges: dict[str, int] = {}
        self.pledges: set[str] = set()
        """Those that redactions have given in place of hidden entries' own."""

    def take(self, record: Record, entry: Entry) -> None:
        self.note(record)
        if first_digest(record.sealed):
            self.note_pledge(entry)
        if entry.redaction:
            self.vouch(entry.redaction)

    def note(self, record: Record | OpenRecord) -> None:
        sealed = record.sealed if isinstance(record, Record) else ""
        for part, text in (("table", record.table), ("sealed", sealed)):
            if first_digest(text):
                self._digests[part][record.seq] = digest(text)
                self._owed[part].add(record.seq)

    def note_change(self, was: Record, now: Record) -> None:
        """Only a part that a redaction changes is its own to vouch for."""
        table = now.table if now.table != was.table else ""
        sealed = now.sealed if now.sealed != was.sealed else ""
        self.note(now._replace(table=table, sealed=sealed))
        if sealed:
            self.note_pledge(now.entry())

    def note_pledge(self, entry: Entry) -> None:
        """For a blanked entry, which can no longer be uncovered as it was pledged."""
        if entry.audience != "table":
            self.owe_pledge(digest(uncovering(entry)), entry.seq)

    def owe_pledge(self, pledge: str, seq: int) -> None:
        if pledge not in self.pledges:
            self._owed_pledges[pledge] = seq

    def vouch(self, redaction: Redaction) -> None:
        """The latest word on a part counts, so that none can be put back as it once was."""
        for part, digests in (("table", redaction.table), ("sealed", redaction.sealed)):
            for seq, vouched in digests.items():
                if self._digests[part].get(seq) == vouched:
                    self._owed[part].discard(seq)
                else:
                    self._owed[part].add(seq)
        self.pledges.update(redaction.pledges)
        for pledge in redaction.pledges:
            self._owed_pledges.pop(pledge, None)

    @property
    def first_owed(self) -> int | None:
        owed = (*self._owed["table"], *self._owed["sealed"], *self._owed_pledges.values())
        return min(owed, default=None)

    def owed(self) -> Redaction | None:
        """What the next entry must say for the log to verify."""
        table, sealed = (
            {seq: digest_ for seq, digest_ in digests.items() if seq in self._owed[part]}
            for part, digests in self._digests.items()
        )
        # Sorted, so that the table cannot tell which hidden entries they are for.
        pledges = tuple(sorted(self._owed_pledges))
        return Redaction(table, sealed, pledges) if table or sealed or pledges else None
