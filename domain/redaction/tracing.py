"""Works out which texts a redaction blanks, and in which entries.

A text belongs to the entry that it was sent in, through every change to the past. One that lands
on a sheet is also copied: into later edits, onto the sheet of whoever is given the item, into a
template. It is traced along those copies, and goes from each such sheet for all time, so that the
blanked commands still give the blanked events. The same words elsewhere are someone else's.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import msgspec

from domain.character import CHARACTER
from domain.encounter import ENCOUNTER
from domain.engine.system import AnySystem
from domain.history.entries import Entry, RevisedOutcome
from domain.json import Json
from domain.preparation import PREPARATION
from domain.redaction.texts import TextFinder, blank, strings_in
from domain.visibility.markers import ENCOUNTER_NAME, Mark
from domain.visibility.redaction import characters_in

Holder = int | str
"""What a text belongs to: an entry by its seq, or a sheet by its stream."""
_FROM_PREPARATION = frozenset({"template", "foes", "prepared"})


class Scope(NamedTuple):
    """What was asked: a member's name and words, or the words of some entries."""

    member: str | None = None
    entries: frozenset[int] = frozenset()

    def covers(self, entry: Entry) -> bool:
        return entry.by.id == self.member or entry.seq in self.entries


class Trace:
    """`read` gives the campaign's entries in the order of seq, each time that it is called."""

    def __init__(
        self, system: AnySystem, scope: Scope, read: Callable[[], Iterable[Entry]]
    ) -> None:
        self.system, self.scope, self.finder = system, scope, TextFinder(system)
        self.texts: defaultdict[Holder, dict[str, str]] = defaultdict(dict)
        """By holder, each text that goes, with what takes its place."""
        self.notes: defaultdict[int, dict[str, str]] = defaultdict(dict)
        """The same for each entry's `note`, which is never copied and is in no sentence."""
        self.titles: dict[str, str] = {}
        """The texts of sheets that any sentence about their owner may hold, such as a formula."""
        self.encounter_names: defaultdict[int, dict[str, str]] = defaultdict(dict)
        """By the seq that opened the encounter."""
        self.on_sheets_only: set[str] = set()
        """The texts that a sentence holds only between quotation marks."""
        self.types: list[str] = [""]
        self.hidden: set[int] = set()
        self._sent: dict[str, str] = {}
        self._told: set[str] = set()

        for entry in read():
            self._collect(entry)
        self.on_sheets_only = self._sent.keys() - self._told
        if self._sent:
            self._follow_copies(read())

    def sheets_of(self, seq: int, decided: Entry | RevisedOutcome) -> set[str]:
        """The streams of the sheets that an outcome reads or writes."""
        command, marks = decided.outcome.command, self.finder.of_command(self.types[seq])
        sheets = {CHARACTER + id_ for id_ in (*decided.named, *characters_in(command, marks))}
        sheets |= {event.stream for event in decided.outcome.events if _holds_sheets(event.stream)}
        return sheets | ({PREPARATION} if command.keys() & _FROM_PREPARATION else set())

    def encounter_names_in(self, decided: Entry | RevisedOutcome) -> dict[str, str]:
        streams = {event.stream for event in decided.outcome.events}
        seqs = [int(one.removeprefix(ENCOUNTER)) for one in streams if one.startswith(ENCOUNTER)]
        named = (self.encounter_names.get(seq, {}) for seq in (*seqs, decided.encounter or 0))
        return {name: blanked for names in named for name, blanked in names.items()}

    # What was sent

    def _collect(self, entry: Entry) -> None:
        self.types.append(entry.type)
        if entry.audience != "table":
            self.hidden.add(entry.seq)
        if self.scope.covers(entry):
            self._add(entry.seq, entry.command, entry.command)
        for revision in entry.revisions:
            if not (revised := revision.revised):
                continue
            changes = entry.command.get("changes", {}) if revision.amended else {}
            if revision.seq in self.scope.entries or self.scope.covers(entry):
                # An amendment is stored as it was typed, and again as it was read.
                read = {name: revised.asked.get(name) for name in changes}
                self._add(revision.seq, changes, revised.asked)
                self._add(revision.seq, read, revised.asked)

    def _add(self, seq: int, fields: Json, whole_command: Json) -> None:
        command = self.system.commands.get(self.types[seq])
        if command is None:
            return
        marks, fixed = self.finder.of_command(self.types[seq]), command.fixed_texts(whole_command)
        for field in fields.keys() - fixed:
            for text, own in self.finder.find(fields[field], marks.fields.get(field)).items():
                blanked = blank(text, own)
                if blanked == text or ENCOUNTER_NAME in own.own:
                    continue
                if field == "note":
                    self.notes[seq][text] = blanked
                    continue
                self.texts[seq][text] = self._sent[text] = blanked
                is_title = Mark.TITLE in own.own or Mark.FORMULA in own.own
                if self.types[seq] == "encounter.start":
                    self.encounter_names[seq][text] = blanked
                elif is_title and self.finder.is_on_sheets(field):
                    self.titles[text] = blanked
                if is_title or not self.finder.is_on_sheets(field):
                    self._told.add(text)

    # Where it was copied

    def _follow_copies(self, entries: Iterable[Entry]) -> None:
        links: defaultdict[tuple[str, Holder], set[Holder]] = defaultdict(set)
        for entry in entries:
            for seq, decided in outcomes_in(entry):
                copied = self._sent.keys() & set(self._sheet_texts(seq, decided))
                for sheet in self.sheets_of(seq, decided) if copied else ():
                    for text in copied:
                        links[text, seq].add(sheet)
                        links[text, sheet].add(seq)
        reached = [(text, holder) for holder, texts in self.texts.items() for text in texts]
        for text, holder in reached:
            for other in links.pop((text, holder), ()):
                if text not in self.texts[other]:
                    self.texts[other][text] = self.texts[holder][text]
                    reached.append((text, other))

    def _sheet_texts(self, seq: int, decided: Entry | RevisedOutcome) -> Iterator[str]:
        finder, outcome = self.finder, decided.outcome
        fields = {name: one for name, one in outcome.command.items() if finder.is_on_sheets(name)}
        if fields and self.types[seq] != "encounter.start":
            yield from finder.find(fields, finder.of_command(self.types[seq]))
        for event in outcome.events:
            if _holds_sheets(event.stream):
                yield from finder.find(msgspec.json.decode(event.data), finder.of_event(event.type))
        for change in outcome.result.get("changes", ()):
            yield from strings_in([change["before"], change["after"]])


def outcomes_in(entry: Entry) -> Iterator[tuple[int, Entry | RevisedOutcome]]:
    """Each outcome of a game command that a record holds, with the seq of its entry."""
    if entry.is_play:
        yield entry.seq, entry
    for revision in entry.whole_revisions():
        if revision.revised:
            yield revision.seq, revision.revised


def _holds_sheets(stream: str) -> bool:
    return stream.startswith(CHARACTER) or stream == PREPARATION
