"""Entries as each member reads them."""

from __future__ import annotations

import msgspec

from domain.campaign import Whispered
from domain.engine.decide import Outcome
from domain.history.entries import CurrentEntry
from domain.history.records import heading, placeholder
from domain.json import Json
from domain.preparation import PREPARATION_TYPES
from domain.visibility.decisions import event_view
from domain.visibility.stored_views import counted_part, table_view
from domain.visibility.viewer import Reader


def can_see(current: CurrentEntry, reader: Reader) -> bool:
    if reader.role == "gm" or not current.is_hidden:
        return True
    return _is_author(current, reader) or _hears(current.outcome, reader)


def listeners(outcome: Outcome) -> dict[str, int]:
    """Whom it is whispered to, each with the seq that created them."""
    for stored in outcome.events:
        if stored.type == Whispered.topic and isinstance(whisper := stored.decode(), Whispered):
            return whisper.listeners
    return {}


def _is_author(current: CurrentEntry, reader: Reader) -> bool:
    return current.entry.audience == "author" and current.entry.by.id == reader.id


def _hears(outcome: Outcome, reader: Reader) -> bool:
    return any(reader.characters.get(id_) == seq for id_, seq in listeners(outcome).items())


def entry_view(current: CurrentEntry, reader: Reader) -> Json:
    """The one way out for an entry: a player or a spectator gets only its stored table view."""
    entry, standing = current.entry, current.standing
    seal = {"hash": current.hash, "next_commitment": entry.next_commitment}
    if not can_see(current, reader):
        return placeholder(entry) | seal
    if reader.role == "gm":
        body, now = _whole(current)
    else:
        # Whoever was made a listener by an amendment never heard what was said before it.
        heard = (
            not current.is_hidden or _is_author(current, reader) or _hears(entry.outcome, reader)
        )
        body = table_view(current, entry if heard else current.latest)
        now = table_view(current, standing.revised) if standing.revised else None
        if now and counted_part(now) == counted_part(body):
            now = None
    view = heading(entry) | body | {"status": current.status, "changed_by": [*standing.changed_by]}
    if now:
        view["now"] = counted_part(now)
    if rulings := [seq for seq, seen in standing.upheld_by.items() if seen or reader.role == "gm"]:
        view["upheld_by"] = rulings
    return view | {"visibility": _visibility(current, reader)} | seal


def as_it_counts(view: Json) -> Json:
    """An entry's view with `now` laid over it."""
    return view | view.get("now", {})  # type: ignore[no-any-return]


def can_be_revealed(current: CurrentEntry) -> bool:
    if current.entry.type in PREPARATION_TYPES:
        return False
    secret = current.entry.views.uncovered or current.latest.views.uncovered
    return not current.standing.revealed and (current.is_hidden or bool(secret))


def _visibility(current: CurrentEntry, reader: Reader) -> str:
    if current.standing.revealed:
        return "revealed"
    if current.is_hidden:
        return "hidden"
    return "secret" if reader.role == "gm" and can_be_revealed(current) else "open"


def _whole(current: CurrentEntry) -> tuple[Json, Json | None]:
    entry, revised = current.entry, current.standing.revised
    first = entry.outcome
    body = _outcome_view(first) | {"dice": msgspec.to_builtins(entry.dice)}
    if not entry.is_play:
        body["events"] = [event_view(event) for event in entry.events]
    if entry.plan is not None:
        body["plan"] = entry.plan
    if entry.proof:
        body["proof"] = msgspec.structs.asdict(entry.proof)
    body["rules_version"] = entry.rules_version
    return body, _outcome_view(revised.outcome) if revised and revised.outcome != first else None


def _outcome_view(outcome: Outcome) -> Json:
    return {
        "session": outcome.session,
        "command": outcome.command,
        "dice": msgspec.to_builtins(outcome.dice),
        "result": outcome.result,
        "events": [event_view(event) for event in outcome.events],
        "text": outcome.text,
    }
