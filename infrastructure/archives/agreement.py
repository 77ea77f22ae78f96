"""Checks that a record's two parts agree: the table's may leave things out, and no more."""

from __future__ import annotations

import msgspec
from msgspec import Struct

from domain.dice.source import Faces
from domain.engine.decide import Outcome
from domain.history.entries import Entry, Proof, RedactedViews, Revised
from domain.history.faults import Cause, require
from domain.history.records import digest, heading, open_redaction, placeholder, uncovering
from domain.json import Json
from domain.visibility.decisions import disguised_name, event_view
from domain.visibility.stored_views import is_part


class TableView(Struct):
    """What the table sees of one outcome of an entry."""

    session: int | None
    command: Json
    dice: Faces
    result: Json
    events: list[Json]
    text: str
    plan: Json | None = None
    proof: Proof | None = None


def check_agreement(table: Json, entry: Entry, *, is_blanked: bool = False) -> None:
    """`entry` is the sealed part, with the views that `Record.entry` gives it."""
    if entry.audience == "table":
        expected = {"before": None} | heading(entry)
    elif is_blanked:
        # Its redaction holds the new pledge.
        expected = placeholder(entry)
    else:
        expected = placeholder(entry) | {"pledge": digest(uncovering(entry))}
    expected["redaction"] = open_redaction(entry)
    expected |= {"format": entry.format, "next_commitment": entry.next_commitment}
    for name, value in expected.items():
        require(table.get(name) == value, Cause.TWO_FACED, name)

    # What a change to the past did is worked out anew for the table, in words of its own.
    events = tuple(event for event in entry.events if event.type != Revised.topic)
    outcome = Outcome(entry.command, entry.dice, entry.result, entry.session, entry.text, events)
    for view in views_in(entry.views):
        _check_view(view, outcome, has_result=entry.is_play, has_command=not entry.before)
        require(view.proof in (None, entry.proof), Cause.TWO_FACED, "proof")
    for revision in entry.whole_revisions() if entry.revisions else ():
        if revised := revision.revised:
            for view in views_in(revised.views):
                _check_view(view, revised.outcome, has_result=True, has_command=True)


def views_in(views: RedactedViews) -> list[TableView]:
    held = [views.shown] if views.uncovered is None else [views.shown, views.uncovered]
    return msgspec.convert(held, list[TableView])


def _check_view(view: TableView, outcome: Outcome, *, has_result: bool, has_command: bool) -> None:
    require(view.session == outcome.session, Cause.TWO_FACED, "session")
    require(dice_are_among(view.dice, outcome.dice), Cause.TWO_FACED, "dice")
    require(not has_result or is_part(view.result, outcome.result), Cause.TWO_FACED, "result")
    command = outcome.command | disguised_name(outcome.command)
    require(not has_command or is_part(view.command, command), Cause.TWO_FACED, "command")
    for event in outcome.events:
        require(bytes(event.data).startswith(b"{"), Cause.SENSELESS, "events.data")
    require(is_part(view.events, [*map(event_view, outcome.events)]), Cause.TWO_FACED, "events")


def dice_are_among(some: Faces, whole: Faces) -> bool:
    return all(whole.get(name) == faces for name, faces in some.items())
