"""The audit log: entries as each member reads them, and what they are found by."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import msgspec

from domain.character import CHARACTER
from domain.engine.decide import Outcome
from domain.history.entries import CurrentEntry, RedactedViews
from domain.history.records import heading, placeholder
from domain.json import Json
from domain.language.names import plain
from domain.visibility.decisions import event_view
from domain.visibility.disclosures import Author

_NOW = ("command", "dice", "result", "events", "session", "text")


def can_see(current: CurrentEntry, reader: Author) -> bool:
    if reader.role == "gm" or not current.is_hidden:
        return True
    return current.entry.audience == "author" and current.entry.by.id == reader.id


def entry_view(current: CurrentEntry, reader: Author) -> Json:
    """The one way out for an entry: a player or a spectator gets only its stored sights."""
    entry, standing = current.entry, current.standing
    seal = {"hash": current.hash, "next_commitment": entry.next_commitment}
    if not can_see(current, reader):
        return placeholder(entry) | seal
    if reader.role == "gm":
        body, now = _whole(current)
    else:
        body = table_sight(current, entry.sights)
        now = table_sight(current, standing.version.sights) if standing.version else None
        if now and _now(now) == _now(body):
            now = None
    view = heading(entry) | body | {"status": current.status, "changed_by": [*standing.changed_by]}
    if now:
        view["now"] = _now(now)
    return view | {"visibility": _visibility(current, reader)} | seal


def as_it_counts(view: Json) -> Json:
    """An entry's view with `now` laid over it."""
    return view | view.get("now", {})  # type: ignore[no-any-return]


def table_sight(current: CurrentEntry, sights: RedactedViews) -> Json:
    return (current.standing.revealed and sights.uncovered) or sights.shown


def can_be_revealed(current: CurrentEntry) -> bool:
    secret = current.entry.sights.uncovered or current.latest.sights.uncovered
    return not current.standing.revealed and (current.is_hidden or bool(secret))


def _visibility(current: CurrentEntry, reader: Author) -> str:
    if current.standing.revealed:
        return "revealed"
    if current.is_hidden:
        return "hidden"
    return "secret" if reader.role == "gm" and can_be_revealed(current) else "open"


def _whole(current: CurrentEntry) -> tuple[Json, Json | None]:
    entry, version = current.entry, current.standing.version
    first = entry.outcome
    body = _form_view(first) | {"dice": msgspec.to_builtins(entry.dice)}
    if not entry.is_play:
        body["events"] = [event_view(event) for event in entry.events]
    if entry.plan is not None:
        body["plan"] = entry.plan
    if entry.proof:
        body["proof"] = msgspec.structs.asdict(entry.proof)
    body["rules_version"] = entry.rules_version
    return body, _form_view(version.outcome) if version and version.outcome != first else None


def _form_view(outcome: Outcome) -> Json:
    return {
        "session": outcome.session,
        "command": outcome.command,
        "dice": msgspec.to_builtins(outcome.dice),
        "result": outcome.result,
        "events": [event_view(event) for event in outcome.events],
        "text": outcome.text,
    }


def _now(sight: Json) -> Json:
    own_dice = {name: faces for name, faces in sight["dice"].items() if "/" not in name}
    return {name: sight[name] for name in _NOW} | {"dice": own_dice}


def searchable(current: CurrentEntry) -> tuple[str, str]:
    """The words that `q` finds an entry by: for a GM, then for whoever else may see it."""
    note = current.outcome.command.get("note") or ""
    texts = {current.entry.text: None, current.outcome.text: None}
    sights = _table_sights(current)
    seen = {sight["text"]: None for sight in sights}
    seen_note = sights[-1]["command"].get("note") or ""
    return plain(" ".join([*texts, note])), plain(" ".join([*seen, seen_note]))


def mentions(current: CurrentEntry) -> dict[str, bool]:
    """Each stream that an entry touches or names, and whether the table's view shows that."""
    streams = {event.stream for event in (*current.entry.events, *current.outcome.events)}
    streams |= {CHARACTER + id_ for id_ in (*current.entry.named, *current.latest.named)}
    shown = {CHARACTER + id_ for sight in _table_sights(current) for id_ in _ids_in(sight)}
    return {stream: stream in shown for stream in sorted(streams)}


def _table_sights(current: CurrentEntry) -> list[Json]:
    versions = [current.entry, current.standing.version]
    return [table_sight(current, version.sights) for version in versions if version]


def _ids_in(sight: Json) -> Iterator[str]:
    yield from _words_in({k: v for k, v in sight["command"].items() if k not in ("note", "text")})
    yield from sight["result"].get("characters", ())
    plan = sight.get("plan") or sight["result"]
    for item in (*sight["events"], *plan.get("changes", ())):
        if item.get("character"):
            yield item["character"]


def _words_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from value
        yield from _words_in(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from _words_in(item)
