"""The words that a sheet holds about its talents, weapons and powers."""

from __future__ import annotations

from domain.json import Json


def descriptions_of(sheet: Json) -> list[tuple[str, str]]:
    """Each name with its description or its note. An item's note stays with the item."""
    maps = (one for field, one in sheet.items() if isinstance(one, dict) and field != "items")
    parts = ((name, part) for one in maps for name, part in one.items() if isinstance(part, dict))
    notes = [(name, part["note"]) for name, part in parts if part.get("note")]
    return [*notes, *((name, text) for name, text in sheet["descriptions"].items() if text)]
