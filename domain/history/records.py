"""The stored record: an entry as two texts, and the hash that chains it to the one before."""

from __future__ import annotations

import hashlib
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from domain.engine.events import StoredEvent
from domain.history.entries import Entry, RedactedViews
from domain.json import Json

NO_HASH = "0" * 64
HIDDEN = "hidden"
VIEW_FIELDS = ("session", "command", "dice", "result", "events", "text", "plan", "proof")
"""The fields of an entry that the table sees a redacted copy of."""
_BLANKED = '{"first_digest":"'
"""How a blanked part starts. The triggers that guard the event table look for it too."""


class Effects(msgspec.Struct):
    """All that loading the aggregates needs of an entry. It is far quicker to decode."""

    events: tuple[StoredEvent, ...]
    before: int | None = None
    revisions: tuple[msgspec.Raw, ...] = ()


_entries = msgspec.json.Decoder(Entry)
_effects = msgspec.json.Decoder(Effects)


class Record(NamedTuple):
    """`table` is what players may hold. `sealed` is the whole entry, salted."""

    seq: int
    table: str
    sealed: str
    hash: str

    @property
    def size(self) -> int:
        """In bytes."""
        return len(self.table.encode()) + len(self.sealed.encode())

    def effects(self) -> Effects:
        return _effects.decode(self.sealed)

    def entry(self, table: Json | None = None) -> Entry:
        """`table` is its table part, for a caller that has already decoded it."""
        entry = _entries.decode(self.sealed)
        if entry.audience != "table":
            return entry
        table = table or msgspec.json.decode(self.table)
        shown = {name: table[name] for name in VIEW_FIELDS if name in table}
        return replace(entry, views=RedactedViews(shown, entry.views.uncovered))


class OpenRecord(NamedTuple):
    """A record as a player holds it: the sealed part stays behind, but for its digest."""

    seq: int
    table: str
    sealed_digest: str
    hash: str

    @classmethod
    def of(cls, record: Record) -> OpenRecord:
        return cls(record.seq, record.table, chained_digest(record.sealed), record.hash)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def first_digest(part: str) -> str | None:
    """The digest that a blanked part had when it was recorded. None for any other part."""
    return part[len(_BLANKED) : len(_BLANKED) + 64] if part.startswith(_BLANKED) else None


def chained_digest(part: str) -> str:
    """The one that its record's hash was made from."""
    return first_digest(part) or digest(part)


def blanked_part(part: str, fields: Json) -> str:
    """The text of those fields, to stand in for that part."""
    return msgspec.json.encode({"first_digest": chained_digest(part)} | fields).decode()


def open_redaction(entry: Entry) -> Json | None:
    """The table holds no sealed part, and must not learn which of them had words to blank."""
    if entry.redaction is None:
        return None
    shown: Json = msgspec.json.decode(msgspec.json.encode(replace(entry.redaction, sealed={})))
    return shown


def chain(previous: str, table_digest: str, sealed_digest: str) -> str:
    return digest(previous + table_digest + sealed_digest)


def heading(entry: Entry) -> Json:
    """What is the same in every view of an entry that can be seen at all."""
    by = msgspec.structs.asdict(entry.by)
    place = {"before": entry.before} if entry.before else {}
    return {"seq": entry.seq, "at": entry.at, "by": by, "type": entry.type} | place


def placeholder(entry: Entry) -> Json:
    return {"seq": entry.seq, "at": entry.at, "type": HIDDEN}


def uncovering(entry: Entry) -> str:
    """What a `reveal` will show of an entry. Salted, so that its digest gives nothing away."""
    view = entry.views.uncovered or entry.views.shown
    salt = digest("uncovers" + entry.salt)
    return msgspec.json.encode(heading(entry) | view | {"salt": salt}).decode()


def seal(entry: Entry, previous: str, uncovers: list[str]) -> Record:
    """`uncovers` are the entries that a `reveal` shows, so that a player's archive has them."""
    if entry.audience == "table":
        table = heading(entry) | entry.views.shown
        entry = replace(entry, views=RedactedViews(uncovered=entry.views.uncovered))
    else:
        # An open entry gets no pledge, which would betray that it holds a secret.
        table = placeholder(entry) | {"pledge": digest(uncovering(entry))}
    table = {"format": entry.format} | table | {"next_commitment": entry.next_commitment}
    if uncovers:
        table["uncovers"] = uncovers
    if entry.redaction:
        table["redaction"] = open_redaction(entry)
    table_text, sealed_text = (msgspec.json.encode(part).decode() for part in (table, entry))
    hash_ = chain(previous, digest(table_text), digest(sealed_text))
    return Record(entry.seq, table_text, sealed_text, hash_)
