"""Gives each event its version, and stores them all as one entry."""

from msgspec.structs import replace

from domain.history.entries import Entry
from domain.history.records import seal
from infrastructure.journal import Journal
from infrastructure.moments import Moment


class Aggregates:
    def __init__(self, journal: Journal, initial: object) -> None:
        self.journal = journal

    def append(self, present: Moment, entry: Entry, uncovers: list[str]) -> tuple[Entry, str]:
        versions, events = dict(present.versions), []
        for event in entry.events:
            last = versions.get(event.stream) or self.journal.version(event.stream)
            versions[event.stream] = last + 1
            events.append(replace(event, version=last + 1))
        entry = replace(entry, events=tuple(events))
        record = seal(entry, present.hash, uncovers)
        self.journal.store(record)
        return entry, record.hash
