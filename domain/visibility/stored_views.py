"""Reading the table views that are stored with an entry."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from domain.dice.source import own_dice
from domain.history.entries import CurrentEntry, Entry, RevisedOutcome
from domain.json import Json
from domain.visibility.decisions import event_view

_COUNTED = ("command", "dice", "result", "events", "session", "text")


def table_view(current: CurrentEntry, decided: Entry | RevisedOutcome) -> Json:
    """What the table sees today of that entry, as first decided or as decided again."""
    view = (current.standing.revealed and decided.views.uncovered) or decided.views.shown
    if all(part.get("type") for part in (view["command"], *view["events"])):
        return view
    # A format-1 view can lack `type`, if a hidden NPC had that id. Its hash forbids mending it.
    whole = map(event_view, decided.outcome.events)
    return view | {
        "command": _with_type(view["command"], [decided.outcome.command]),
        "events": [_with_type(event, whole) for event in view["events"]],
    }


def counted_part(view: Json) -> Json:
    """What a change to the past can alter in an entry's view, which the API calls its `now`."""
    return {name: view[name] for name in _COUNTED} | {"dice": own_dice(view["dice"])}


def shows_chance(view: Json) -> bool:
    """A check's chance of success is withheld along with its difficulty."""
    return any("chance" in event for event in view["events"])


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


def _with_type(part: Json, candidates: Iterable[Json]) -> Json:
    type_ = next((whole["type"] for whole in candidates if is_part(part, whole)), "")
    return {"type": type_} | part | {"type": type_}
