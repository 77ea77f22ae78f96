"""Import validation: whether a game could have recorded these entries.

Anyone can give nonsense valid hashes. No rule runs here: it checks the shapes and the references
that the rest of the code takes on trust.
"""

from __future__ import annotations

import re
import sys
from array import array
from collections.abc import Iterable
from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct

from domain.campaign import CAMPAIGN, CampaignCreated
from domain.character import CHARACTER, CharacterCreated, CheckRolled
from domain.encounter import ENCOUNTER, EncounterStarted
from domain.engine.commands import WAIVERS
from domain.engine.events import EVENT_TYPES, StoredEvent
from domain.engine.fields import LARGEST, LONGEST_NAME
from domain.engine.parsing import parse
from domain.engine.system import AnySystem
from domain.errors import Problem
from domain.history.commands import FURTHEST_REACH
from domain.history.entries import CREATION, REDACTION, Entry, Revised, RevisedOutcome, Revision
from domain.history.faults import Cause, Fault
from domain.history.records import Record
from domain.json import Json
from domain.language.names import printable
from domain.preparation import PREPARATION
from domain.visibility.disclosures import (
    DISCLOSURE_EVENTS,
    ContestClosed,
    ContestOpened,
    EntriesRevealed,
)
from infrastructure.archives.agreement import TableView, views_in

_DEEPEST = 100
_AT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z")
_STREAM = re.compile(
    rf"{CAMPAIGN}|{PREPARATION}|{CHARACTER}[^/.]{{1,200}}|{ENCOUNTER}[1-9][0-9]{{0,9}}"
)
_RATIO = re.compile(r"([0-9]{1,4300})(?:/([1-9][0-9]{0,4299}))?")
_NUL = re.compile(r"(?<!\\)(?:\\\\)*\\u0000")
_CHANGING = frozenset({"undo", "redo", "amend", "ruling"})


class _Result(Struct):
    """The fields that mean the same in every system."""

    outcome: str | None = None
    success: bool | None = None
    total: int | None = None
    margin: int | None = None
    characters: list[str] = []


class _Conflict(Struct):
    seq: int
    reason: str
    detail: str


class _Change(Struct):
    character: str | None
    field: str
    before: Any
    after: Any


class _Plan(Struct):
    undone: list[int]
    restored: list[int]
    adjusted: list[int]
    conflicts: list[_Conflict]
    changes: list[_Change]


class _ShownEvent(Struct):
    """A format-1 view can lack `type`: see `table_view`."""

    type: str | None = None
    character: str | None = None


class EntryValidator:
    """Takes verified entries in order, and raises `Fault` at the first impossible one."""

    def __init__(self, system: AnySystem) -> None:
        self.system = system
        self._versions: dict[str, int] = {}
        self._types = [""]
        self._anchors = array("q", [0])
        """By seq: its place in the order of play, or 0 if it cannot be undone."""

    def check(self, record: Record, entry: Entry) -> None:
        try:
            for text in (record.table, record.sealed):
                _check_text(text)
            self._anchors.append(entry.anchor if entry.is_play else 0)
            self._types.append(sys.intern(entry.type))
            views = views_in(entry.views)
            self._check_heading(entry, views)
            self._check_versions(entry)
            self._check_own_events(entry)
            self._check_outcome(entry, entry, views)
            self._check_revisions(entry)
        except (msgspec.DecodeError, RecursionError) as error:
            raise Fault(Cause.SENSELESS, printable(error)) from None

    def _check_heading(self, entry: Entry, views: list[TableView]) -> None:
        _require((entry.seq == 1) == (entry.type == CREATION), "type")
        _require(_is_time(entry.at), "at")
        _require(all(0 < len(word) <= LONGEST_NAME for word in (entry.by.id, entry.by.name)), "by")
        _require(entry.hidden_with is None or 1 < entry.hidden_with < entry.seq, "hidden_with")
        if (before := entry.before) is not None:
            _require(entry.is_play and 1 < before < entry.seq, "before")
            _require(self._anchors[before] in (0, before), "before")
            _require(entry.seq - before <= FURTHEST_REACH, "before")
        for name in entry.dice:
            seq, slash, _ = name.partition("/")
            _require(not slash or re.fullmatch("[1-9][0-9]{0,9}", seq), "dice")
        seen = [(view.plan, view.result) for view in views]
        for plan, result in [(entry.plan, entry.result), *seen]:
            _require((plan is None) == (before is None), "plan")
            if before or entry.type in _CHANGING:
                msgspec.convert(plan if before else result, _Plan)

    def _check_versions(self, entry: Entry) -> None:
        for event in entry.events:
            _require(event.version == self._versions.get(event.stream, 0) + 1, "events.version")
            self._versions[event.stream] = event.version

    def _check_own_events(self, entry: Entry) -> None:
        """Those that are about the log, not the game."""
        for event in entry.events:
            if event.type in DISCLOSURE_EVENTS:
                payload = event.decode()
                about: Iterable[int] = (
                    payload.entries if isinstance(payload, EntriesRevealed) else ()
                )
                if isinstance(payload, ContestOpened | ContestClosed):
                    about = [payload.entry]
                _require(event.stream == CAMPAIGN, "events.stream")
                _require(all(1 <= seq < entry.seq for seq in about), event.type)
        if entry.seq == 1:
            first = [(event.stream, event.type) for event in entry.events]
            _require(first == [(CAMPAIGN, CampaignCreated.topic)], "events")
            _require(entry.audience == "table", "audience")
        elif not entry.is_play:
            _require(not entry.outcome.events, "events")

    def _check_outcome(
        self,
        by: Entry,
        decided: Entry | RevisedOutcome,
        views: list[TableView],
        seq: int | None = None,
    ) -> None:
        """An entry as first decided, or entry `seq` as `by` decided it again."""
        outcome, seq = decided.outcome, seq or by.seq
        if decided.rules_version > self.system.rules_version:
            raise Fault(Cause.NEWER, printable(f"rules_version {decided.rules_version}"))
        _require(decided.rules_version > 0, "rules_version")
        for name in ("answers", "encounter"):
            _require(getattr(decided, name) is None or 1 < getattr(decided, name) <= by.seq, name)
        _require(outcome.session is None or 0 < outcome.session <= LARGEST + by.seq, "session")
        _require(all(_STREAM.fullmatch(CHARACTER + id_) for id_ in decided.named), "named")
        self._check_command(outcome.command, self._types[seq])
        if isinstance(decided, RevisedOutcome):
            self._check_command(decided.asked, self._types[seq])
            _require(not any("/" in name for name in outcome.dice), "dice")
        msgspec.convert(outcome.result, _Result)
        for view in views:
            msgspec.convert(view.events, list[_ShownEvent])
            msgspec.convert(view.result, _Result)
            _require(view.command.get("type") in (None, outcome.command["type"]), "command")
        for event in outcome.events:
            self._check_game_event(event, seq)

    def _check_command(self, command: Json, type_: str) -> None:
        _require(command.get("type") == type_, "command")
        if type_ in (CREATION, REDACTION):
            return
        if type_ not in self.system.commands:
            raise Fault(Cause.UNKNOWN, printable(type_))
        try:
            named = parse(self.system, command).named
        except Problem as problem:
            raise Fault(Cause.SENSELESS, f"command.{problem.extra.get('field')}") from None
        _require(all(CHARACTER + id_ in self._versions for id_ in named), "command")

    def _check_game_event(self, event: StoredEvent, seq: int) -> None:
        game = event.type.rpartition(".")[0]
        if event.type not in EVENT_TYPES or game not in ("", self.system.name):
            raise Fault(Cause.UNKNOWN, printable(event.type))
        _require(_STREAM.fullmatch(event.stream), "events.stream")
        _require(event.type not in DISCLOSURE_EVENTS and event.type != Revised.topic, event.type)
        payload = event.decode()
        if isinstance(payload, CampaignCreated):
            _require(seq == 1, event.type)
        elif isinstance(payload, CharacterCreated):
            _require(payload.entry == seq and event.stream.startswith(CHARACTER), event.type)
        elif isinstance(payload, EncounterStarted):
            _require(payload.entry == seq and event.stream == f"{ENCOUNTER}{seq}", event.type)
        elif isinstance(payload, CheckRolled):
            _require(payload.chance is None or _is_chance(payload.chance), event.type)

    def _check_revisions(self, entry: Entry) -> None:
        anchors = {revision.seq: revision.anchor for revision in entry.revisions}
        _require(len(anchors) == len(entry.revisions), "revisions")
        _require(not anchors or entry.before or entry.type in _CHANGING, "revisions")
        for event in entry.events:
            if event.type == Revised.topic and isinstance(payload := event.decode(), Revised):
                _require(_STREAM.fullmatch(event.stream), "events.stream")
                _require(
                    all(anchors.get(one.seq) == one.anchor for one in payload.entries), event.type
                )
        for revision in entry.whole_revisions() if anchors else ():
            self._check_revision(entry, revision)

    def _check_revision(self, entry: Entry, revision: Revision) -> None:
        _require(0 < revision.anchor == self._anchors[revision.seq], "revisions")
        _require(entry.seq - revision.anchor <= FURTHEST_REACH, "revisions")
        _require(revision.revised or revision.seq < entry.seq, "revisions")
        _require(revision.dropped_waivers.keys() <= {*WAIVERS}, "revisions")
        if revised := revision.revised:
            self._check_outcome(entry, revised, views_in(revised.views), revision.seq)


def _require(holds: object, field: str) -> None:
    if not holds:
        raise Fault(Cause.SENSELESS, field)


def _is_time(text: str) -> bool:
    try:
        return bool(_AT.fullmatch(text) and datetime.fromisoformat(text))
    except ValueError:
        return False


def _is_chance(text: str) -> bool:
    ratio = _RATIO.fullmatch(text)
    return ratio is not None and int(ratio[1]) <= int(ratio[2] or 1)


def _check_text(text: str) -> None:
    _require("\\u0000" not in text or not _NUL.search(text), "NUL")
    if text.count("[") + text.count("{") > _DEEPEST:
        level = [msgspec.json.decode(text)]
        for _ in range(_DEEPEST):
            held = (one.values() if isinstance(one, dict) else one for one in level)
            level = [item for items in held for item in items if isinstance(item, dict | list)]
        _require(not level, "depth")
