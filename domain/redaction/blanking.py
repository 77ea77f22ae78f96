"""Rewrites records without the texts that a trace found. Nothing else in them changes."""

from __future__ import annotations

from collections.abc import Container, Iterator
from typing import NamedTuple

import msgspec

from domain.character import CHARACTER
from domain.history.entries import Entry, Revised, RevisedOutcome
from domain.history.records import Record, blanked_part, uncovering
from domain.json import Json
from domain.language.text import BLANK
from domain.preparation import PREPARATION
from domain.redaction.texts import (
    Replacements,
    replace_quotations,
    replace_strings,
    replace_words,
)
from domain.redaction.tracing import Trace, outcomes_in
from domain.visibility.disclosures import ContestOpened

_NAMES = ("name", "known_as", "band")
"""Commands find a character by these, so they stay even if a blanked text reads the same."""


class _Loss(NamedTuple):
    """What one outcome of an entry loses. `mentioned` are others' titles, which it may say."""

    seq: int
    texts: Replacements
    mentioned: Replacements = {}
    encounter_names: Replacements = {}


class Blanker:
    """Takes every record in order. `revealed` are the entries that the table has been shown."""

    def __init__(self, trace: Trace, revealed: Container[int]) -> None:
        self._trace, self._finder, self._revealed = trace, trace.finder, revealed
        self.changed: set[int] = set()
        """The entries that read otherwise for a GM, in their `now` if not as first recorded."""
        self.seen_changed: set[int] = set()
        """Those that do for the table."""
        self.names: set[str] = set()
        self.nonces = 0
        self._uncoverings: dict[int, str] = {}
        self._in_preparation_or_encounters = dict(trace.texts.get(PREPARATION, {}))
        self._in_any_refusal = dict(trace.titles)
        for names in trace.encounter_names.values():
            self._in_preparation_or_encounters |= names
            self._in_any_refusal |= names

    def blank(self, record: Record) -> Record:
        entry = record.entry()
        table, sealed = msgspec.json.decode(record.table), msgspec.json.decode(record.sealed)
        losses = {seq: self._loss(seq, one) for seq, one in outcomes_in(entry) if one is not entry}
        own = self._loss(entry.seq, entry)

        new_sealed = self._entry(entry, own, sealed) | self._revisions(entry, losses, sealed)
        if "sights" in sealed:
            new_sealed["sights"] = {
                side: self._entry(entry, own, view) for side, view in sealed["sights"].items()
            }
            self._note_views(entry.seq, sealed["sights"], new_sealed["sights"])
        new_table = self._entry(entry, own, table) if entry.audience == "table" else dict(table)
        if "uncovers" in table:
            new_table["uncovers"] = list(map(self._uncovered, table["uncovers"]))

        if new_table != table:
            record = record._replace(table=blanked_part(record.table, new_table))
            self.changed.add(entry.seq)
            self.seen_changed.add(entry.seq)
        if new_sealed != sealed:
            record = record._replace(sealed=blanked_part(record.sealed, new_sealed))
            self.changed.add(entry.seq)
            self.nonces += new_sealed.get("proof") != sealed.get("proof")
            if entry.seq in self._revealed:
                self._uncoverings[entry.seq] = uncovering(record.entry())
                if new_sealed["by"] != sealed["by"]:
                    self.seen_changed.add(entry.seq)
        return record

    def _loss(self, seq: int, decided: Entry | RevisedOutcome) -> _Loss:
        trace = self._trace
        names = trace.encounter_names_in(decided) if trace.encounter_names else {}
        sheets = trace.sheets_of(seq, decided) if trace.titles else ()
        titles = {
            text: blanked
            for sheet in sheets
            for text, blanked in trace.texts.get(sheet, {}).items()
            if text in trace.titles
        }
        return _Loss(seq, trace.texts.get(seq, {}), titles | names, names)

    def _uncovered(self, text: str) -> str:
        return self._uncoverings.get(msgspec.json.decode(text)["seq"], text)

    def _note_views(self, seq: int, was: Json, now: Json) -> None:
        is_revealed = seq in self._revealed
        side = "uncovered" if is_revealed and "uncovered" in was else "shown"
        if was.get(side) != now.get(side) and (is_revealed or seq not in self._trace.hidden):
            self.seen_changed.add(seq)

    # An entry as it was recorded

    def _entry(self, entry: Entry, loss: _Loss, part: Json) -> Json:
        """`part` is the sealed part, the table's, or a view."""
        scope, part = self._trace.scope, dict(part)
        if entry.by.id == scope.member and entry.by.name != BLANK:
            self.names.add(entry.by.name)
            if "by" in part:
                part["by"] = part["by"] | {"name": BLANK}
            if entry.type == "contest" and part["text"].startswith(f"{entry.by.name} "):
                part["text"] = BLANK + part["text"].removeprefix(entry.by.name)
        part = self._outcome(loss, part)
        if entry.type == "contest" and entry.by.id == scope.member:
            part["events"] = list(map(_without_author, part["events"]))
        if scope.covers(entry) and part.get("proof", {}).get("nonce"):
            part["proof"] = part["proof"] | {"nonce": BLANK}
        if "plan" in part:
            part["plan"] = self._plan(part["plan"])
        if not entry.is_play and "conflicts" in part["result"]:
            part["result"] = self._plan(part["result"])
        if not entry.is_play and "changes" in part["command"]:
            amended, changes = entry.command["entry"], part["command"]["changes"]
            blanked = self._command(_Loss(amended, self._trace.texts.get(amended, {})), changes)
            blanked = {name: blanked[name] for name in changes}
            if "encounter" in changes:
                blanked["encounter"] = replace_strings(changes["encounter"], self._in_any_refusal)
            part["command"] = part["command"] | {"changes": blanked}
        return part

    def _plan(self, plan: Json) -> Json:
        conflicts = [
            conflict | {"detail": self._detail(conflict["seq"], conflict["detail"])}
            for conflict in plan["conflicts"]
        ]
        return plan | {"conflicts": conflicts, "changes": list(self._plan_changes(plan["changes"]))}

    def _detail(self, seq: int, detail: str) -> str:
        """It may quote a sentence or a refusal that no entry holds."""
        texts = self._trace.texts.get(seq, {})
        return self._sentence(_Loss(seq, texts, self._in_any_refusal), detail)

    def _plan_changes(self, changes: list[Json]) -> Iterator[Json]:
        for change in changes:
            texts: Replacements = self._in_preparation_or_encounters
            if change["character"]:
                texts = self._trace.texts.get(CHARACTER + change["character"], {})
            yield from _changed([change], texts)

    # Entries that it decided again

    def _revisions(self, entry: Entry, losses: dict[int, _Loss], sealed: Json) -> Json:
        """The fields of the sealed part that hold them."""
        if not entry.revisions:
            return {}
        revisions = [self._revision(losses.get(one["seq"]), one) for one in sealed["revisions"]]
        own = self._loss(entry.seq, entry)
        events = [
            self._revised(losses, event)
            if event["type"] == Revised.topic
            else self._event(own, event)
            for event in sealed["events"]
        ]
        return {"revisions": revisions, "events": events}

    def _revision(self, loss: _Loss | None, revision: Json) -> Json:
        if loss is None:
            return revision
        was = revision["version"]
        now = was | {
            "asked": self._command(loss, was["asked"]),
            "form": self._outcome(loss, was["form"]),
            "sights": {side: self._outcome(loss, view) for side, view in was["sights"].items()},
        }
        self._note_views(loss.seq, was["sights"], now["sights"])
        if now != was:
            self.changed.add(loss.seq)
        return revision | {"version": now}

    def _revised(self, losses: dict[int, _Loss], event: Json) -> Json:
        entries = []
        for one in event["data"]["entries"]:
            facts = [self._event(losses[one["seq"]], fact) for fact in one["facts"]]
            entries.append(one | {"facts": facts})
            if facts != one["facts"]:
                self.changed.add(one["seq"])
        return event | {"data": event["data"] | {"entries": entries}}

    # One outcome

    def _outcome(self, loss: _Loss, outcome: Json) -> Json:
        blanked = outcome | {
            "command": self._command(loss, outcome["command"]),
            "text": self._sentence(loss, outcome["text"]),
        }
        if "events" in outcome:
            blanked["events"] = [self._event(loss, event) for event in outcome["events"]]
        result = outcome["result"]
        if "changes" in result and "conflicts" not in result:
            blanked["result"] = result | {"changes": list(_changed(result["changes"], loss.texts))}
        return blanked

    def _command(self, loss: _Loss, sent: Json) -> Json:
        type_ = self._trace.types[loss.seq]
        command: Json = self._finder.replace(sent, self._finder.of_command(type_), loss.texts)
        if command != sent:
            command = command | self._trace.system.commands[type_].decided_by_texts(sent)
        apart = {"note": self._trace.notes.get(loss.seq, {}), "encounter": loss.encounter_names}
        return command | {
            field: replace_strings(sent[field], texts)
            for field, texts in apart.items()
            if field in sent
        }

    def _event(self, loss: _Loss, event: Json) -> Json:
        """A stored event has its fields under `data`, and one in a view beside its type."""
        if not loss.texts:
            return event
        marks = self._finder.of_event(event.get("type"))
        if "data" in event:
            return event | {"data": self._finder.replace(event["data"], marks, loss.texts)}
        blanked: Json = self._finder.replace(event, marks, loss.texts)
        return blanked

    def _sentence(self, loss: _Loss, sentence: str) -> str:
        quoted = self._trace.on_sheets_only
        told = {text: blanked for text, blanked in loss.texts.items() if text not in quoted}
        return replace_words(replace_quotations(sentence, loss.texts), {**loss.mentioned, **told})


def _changed(changes: list[Json], texts: Replacements) -> Iterator[Json]:
    """One text that became another is no longer a change, as the rules would find too."""
    for change in changes:
        sides = {side: change[side] for side in ("before", "after") if side in change}
        blanked = sides if change.get("field") in _NAMES else replace_strings(sides, texts)
        if blanked == sides or blanked.get("before") != blanked.get("after"):
            yield change | blanked


def _without_author(event: Json) -> Json:
    fields = event.get("data", event)
    if event.get("type") != ContestOpened.topic:
        return event
    blanked = fields | {"by": fields["by"] | {"name": BLANK}}
    return event | {"data": blanked} if "data" in event else blanked
