"""The audit log: entries as each member reads them, and what they are found by."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import msgspec

from domain.deciding import Form
from domain.history.entries import Logged, Sights
from domain.history.minutes import Author
from domain.history.records import heading, placeholder
from domain.names import plain
from domain.state import CHARACTER, Json
from projections.table_view import flat

_NOW = ("command", "dice", "result", "events", "session", "text")


def can_see(logged: Logged, reader: Author) -> bool:
    if reader.role == "gm" or not logged.is_hidden:
        return True
    return logged.entry.audience == "author" and logged.entry.by.id == reader.id


def entry_view(logged: Logged, reader: Author) -> Json:
    """The one way out for an entry: a player or a spectator gets only its stored sights."""
    entry, standing = logged.entry, logged.standing
    seal = {"hash": logged.hash, "next_commitment": entry.next_commitment}
    if not can_see(logged, reader):
        return placeholder(entry) | seal
    if reader.role == "gm":
        body, now = _whole(logged)
    else:
        body = table_sight(logged, entry.sights)
        now = table_sight(logged, standing.version.sights) if standing.version else None
        if now and _now(now) == _now(body):
            now = None
    view = heading(entry) | body | {"status": logged.status, "changed_by": [*standing.changed_by]}
    if now:
        view["now"] = _now(now)
    return view | {"visibility": _visibility(logged, reader)} | seal


def as_it_counts(view: Json) -> Json:
    """An entry's view with `now` laid over it."""
    return view | view.get("now", {})  # type: ignore[no-any-return]


def table_sight(logged: Logged, sights: Sights) -> Json:
    return (logged.standing.revealed and sights.uncovered) or sights.shown


def can_be_revealed(logged: Logged) -> bool:
    secret = logged.entry.sights.uncovered or logged.latest.sights.uncovered
    return not logged.standing.revealed and (logged.is_hidden or bool(secret))


def _visibility(logged: Logged, reader: Author) -> str:
    if logged.standing.revealed:
        return "revealed"
    if logged.is_hidden:
        return "hidden"
    return "secret" if reader.role == "gm" and can_be_revealed(logged) else "open"


def _whole(logged: Logged) -> tuple[Json, Json | None]:
    entry, version = logged.entry, logged.standing.version
    first = entry.form
    body = _form_view(first) | {"dice": msgspec.to_builtins(entry.dice)}
    if not entry.is_play:
        body["events"] = [flat(event) for event in entry.events]
    if entry.plan is not None:
        body["plan"] = entry.plan
    if entry.proof:
        body["proof"] = msgspec.structs.asdict(entry.proof)
    body["rules_version"] = entry.rules_version
    return body, _form_view(version.form) if version and version.form != first else None


def _form_view(form: Form) -> Json:
    return {
        "session": form.session,
        "command": form.command,
        "dice": msgspec.to_builtins(form.dice),
        "result": form.result,
        "events": [flat(event) for event in form.events],
        "text": form.text,
    }


def _now(sight: Json) -> Json:
    own_dice = {name: faces for name, faces in sight["dice"].items() if "/" not in name}
    return {name: sight[name] for name in _NOW} | {"dice": own_dice}


def searchable(logged: Logged) -> tuple[str, str]:
    """The words that `q` finds an entry by: for a GM, then for whoever else may see it."""
    note = logged.form.command.get("note") or ""
    texts = {logged.entry.text: None, logged.form.text: None}
    sights = _table_sights(logged)
    seen = {sight["text"]: None for sight in sights}
    seen_note = sights[-1]["command"].get("note") or ""
    return plain(" ".join([*texts, note])), plain(" ".join([*seen, seen_note]))


def mentions(logged: Logged) -> dict[str, bool]:
    """Each stream that an entry touches or names, and whether the table's view shows that."""
    streams = {event.stream for event in (*logged.entry.events, *logged.form.events)}
    streams |= {CHARACTER + id_ for id_ in (*logged.entry.named, *logged.latest.named)}
    shown = {CHARACTER + id_ for sight in _table_sights(logged) for id_ in _ids_in(sight)}
    return {stream: stream in shown for stream in sorted(streams)}


def _table_sights(logged: Logged) -> list[Json]:
    versions = [logged.entry, logged.standing.version]
    return [table_sight(logged, version.sights) for version in versions if version]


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
