"""The two parts of a record tell one story: the table's may leave things out, and no more."""

from __future__ import annotations

from typing import Any

import msgspec
from msgspec import Struct

from domain.dice.source import Faces
from domain.engine.decide import Outcome
from domain.history.entries import Entry, Proof, RedactedViews, Revised
from domain.history.faults import Cause, require
from domain.history.records import digest, heading, placeholder, uncovering
from domain.json import Json
from domain.visibility.decisions import event_view


class Sight(Struct):
    """What the table sees of one form of an entry."""

    session: int | None
    command: Json
    dice: Faces
    result: Json
    events: list[Json]
    text: str
    plan: Json | None = None
    proof: Proof | None = None


def check_agreement(table: Json, entry: Entry) -> None:
    """`entry` is the sealed part, with the sights that `Record.entry` gives it."""
    if entry.audience == "table":
        expected = {"before": None} | heading(entry)
    else:
        expected = placeholder(entry) | {"pledge": digest(uncovering(entry))}
    expected |= {"format": entry.format, "next_commitment": entry.next_commitment}
    for name, value in expected.items():
        require(table.get(name) == value, Cause.TWO_FACED, name)

    # What a change to the past did is worked out anew for the table, in words of its own.
    events = tuple(event for event in entry.events if event.type != Revised.topic)
    outcome = Outcome(entry.command, entry.dice, entry.result, entry.session, entry.text, events)
    for sight in sights_in(entry.sights):
        _check_sight(sight, outcome, has_result=entry.is_play, has_command=not entry.before)
        require(sight.proof in (None, entry.proof), Cause.TWO_FACED, "proof")
    for revision in entry.whole_revisions() if entry.revisions else ():
        if version := revision.version:
            for sight in sights_in(version.sights):
                _check_sight(sight, version.outcome, has_result=True, has_command=True)


def sights_in(sights: RedactedViews) -> list[Sight]:
    held = [sights.shown] if sights.uncovered is None else [sights.shown, sights.uncovered]
    return msgspec.convert(held, list[Sight])


def _check_sight(sight: Sight, outcome: Outcome, *, has_result: bool, has_command: bool) -> None:
    require(sight.session == outcome.session, Cause.TWO_FACED, "session")
    require(dice_are_among(sight.dice, outcome.dice), Cause.TWO_FACED, "dice")
    require(not has_result or is_part(sight.result, outcome.result), Cause.TWO_FACED, "result")
    require(not has_command or is_part(sight.command, outcome.command), Cause.TWO_FACED, "command")
    for event in outcome.events:
        require(bytes(event.data).startswith(b"{"), Cause.SENSELESS, "events.data")
    require(is_part(sight.events, [*map(event_view, outcome.events)]), Cause.TWO_FACED, "events")


def dice_are_among(some: Faces, whole: Faces) -> bool:
    return all(whole.get(name) == faces for name, faces in some.items())


def is_part(part: Any, whole: Any) -> bool:
    """Whether dropping keys and items, or blanking words, makes the one of the other."""
    if part == whole:
        return True
    if isinstance(part, dict) and isinstance(whole, dict):
        return all(key in whole and is_part(value, whole[key]) for key, value in part.items())
    if isinstance(part, list) and isinstance(whole, list):
        left = iter(whole)
        return all(any(is_part(item, other) for other in left) for item in part)
    return part is None and isinstance(whole, str)
