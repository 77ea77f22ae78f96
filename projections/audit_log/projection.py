"""The audit log projection: how each entry stands today, and what a search finds it by."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Iterator

from eventsourcing.persistence import Tracking, TrackingRecorder
from eventsourcing.projection import Projection
from msgspec import Struct
from msgspec.structs import replace

from domain.character import CHARACTER
from domain.engine.system import AnySystem
from domain.history.entries import CurrentEntry, Entry
from domain.json import Json
from domain.language.names import plain
from domain.visibility.redaction import characters_in, free_text_fields, marks_of
from domain.visibility.stored_views import table_view
from projections.audit_log.views import listeners

_AT_ONCE = 20
"""Earlier entries, each of which may be large and is held several times over meanwhile."""


class IndexedEntry(Struct, frozen=True):
    """`streams` are those that it touches or names, each with whether the table can tell."""

    current: CurrentEntry
    words: str
    table_words: str
    streams: dict[str, bool]
    listeners: dict[str, int]


class AuditLogView(TrackingRecorder):
    characters_read = 0
    """The stored length of all the entries that it has given."""

    @abstractmethod
    def insert(self, indexed: IndexedEntry) -> None: ...

    @abstractmethod
    def update(self, changes: list[tuple[IndexedEntry, IndexedEntry]]) -> None:
        """Takes each entry as it was, and as it is now."""

    @abstractmethod
    def get(self, seqs: list[int]) -> list[CurrentEntry]: ...

    @abstractmethod
    def in_order_of_play(
        self, after: int = 0, upto: int | None = None, *, play_only: bool = False
    ) -> Iterator[CurrentEntry]:
        """Every entry, undone or not, whose position is after one seq and up to another."""

    @abstractmethod
    def clear(self) -> None: ...


class AuditLogProjection(Projection[AuditLogView]):
    name = "audit_log"

    def __init__(self, view: AuditLogView, system: AnySystem) -> None:
        super().__init__(view)
        self.system = system
        self.altered: set[int] = set()
        """The positions of the entries that it has added, or whose standing it has changed."""

    def process_event(self, current: CurrentEntry, tracking: Tracking) -> None:
        self.view.insert(self._index(current))
        self.altered.add(current.entry.anchor)
        if current.entry.revisions or current.entry.revealed:
            self._update_earlier(current.entry)
        self._mark_upheld(current)
        self.view.insert_tracking(tracking)

    def _update_earlier(self, entry: Entry) -> None:
        revisions = {one.seq: one for one in entry.whole_revisions() if one.seq != entry.seq}
        seqs = sorted([*revisions, *entry.revealed])
        for start in range(0, len(seqs), _AT_ONCE):
            changes, rulings = [], []
            for was in self.view.get(seqs[start : start + _AT_ONCE]):
                if revision := revisions.get(was.seq):
                    standing = was.standing.after(revision, entry.seq)
                else:
                    standing = replace(was.standing, revealed=True)
                    rulings.append(replace(was, standing=standing))
                changes.append((self._index(was), self._index(replace(was, standing=standing))))
                self.altered.add(was.entry.anchor)
            self.view.update(changes)
            for ruling in rulings:
                self._mark_upheld(ruling)

    def _mark_upheld(self, ruling: CurrentEntry) -> None:
        """Notes a ruling that an entry stands on that entry: when it is made, and once revealed."""
        if seq := ruling.entry.upholds:
            [was] = self.view.get([seq])
            upheld_by = was.standing.upheld_by | {ruling.seq: not ruling.is_hidden}
            now = replace(was, standing=replace(was.standing, upheld_by=upheld_by))
            self.view.update([(self._index(was), self._index(now))])

    def _index(self, current: CurrentEntry) -> IndexedEntry:
        entry, revised = current.entry, current.standing.revised
        latest = revised or entry
        outcome, views = latest.outcome, [table_view(current, entry)]
        heard_by = listeners(outcome)
        if revised:
            if current.is_hidden and heard_by != listeners(entry.outcome):
                # A new listener must not find it by words that were meant for someone else.
                views = []
            views.append(table_view(current, revised))
        command = self.system.commands.get(entry.type)
        free_text = free_text_fields(command) if command else ()
        whole = _words(entry, entry.text, outcome.text, outcome.command, free_text)
        open_ = _words(entry, views[0]["text"], views[-1]["text"], views[-1]["command"], free_text)
        whole_plain = plain(whole)

        shown: set[str] = set()
        for view in views:
            shown.update(_characters_shown(view))
            shown.update(characters_in(view["command"], marks_of(command)) if command else ())
        streams = {event.stream: False for event in (*entry.events, *outcome.events)}
        for id_ in (*entry.named, *latest.named):
            streams[CHARACTER + id_] = False
        for id_ in shown:
            if CHARACTER + id_ in streams:
                streams[CHARACTER + id_] = True
        table_plain = whole_plain if open_ == whole else plain(open_)
        return IndexedEntry(current, whole_plain, table_plain, streams, heard_by)


def _words(entry: Entry, first: str, latest: str, command: Json, free_text: Iterable[str]) -> str:
    """Its sentence as first told and as it counts, any text that they leave out, and its author."""
    words = told = first if first == latest else f"{first} {latest}"
    for name in free_text:
        if (text := command.get(name)) and text not in told:
            words += f" {text}"
    return f"{words} {entry.by.name}"


def _characters_shown(view: Json) -> Iterator[str]:
    yield from view["result"].get("characters", ())
    plan = view.get("plan") or view["result"]
    for item in (*view["events"], *plan.get("changes", ())):
        if item.get("character"):
            yield item["character"]
