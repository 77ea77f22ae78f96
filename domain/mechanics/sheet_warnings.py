"""Names on a sheet that lead nowhere, such as a weapon's talent that the character lacks."""

from __future__ import annotations

from collections.abc import Container, Iterator
from itertools import islice
from typing import Final

from domain.engine.context import AnyActor
from domain.engine.system import AnySystem
from domain.json import Json
from domain.language.labels import label_of
from domain.language.names import name_key, nearest
from domain.language.text import Phrase, Text
from domain.mechanics.characters import written
from domain.visibility.markers import NPC_SHEET

_MOST_WARNINGS: Final = 20
_DANGLES = Text(
    fr="{holder} : « {name} » manque dans la liste « {list} ».[ Au plus proche : {nearest}.]",
    en="{holder}: “{name}” is not in the list “{list}”.[ Nearest: {nearest}.]",
)
_DESCRIBES_NOTHING = Text(
    fr="« {name} » a une description, mais manque sur la fiche.[ Au plus proche : {nearest}.]",
    en="“{name}” has a description, but is not on the sheet.[ Nearest: {nearest}.]",
)


def warnings_about(actor: AnyActor, touched: Container[str] | None = None) -> list[str]:
    """A sentence for each dangling name. `touched` limits them to what those fields may cause."""
    context = actor.context
    context.withhold(NPC_SHEET, actor.visibility)
    sheet = written(context.system, actor.state)
    found = _dangling(context.system, sheet, sheet if touched is None else touched)
    return [one.say(context.campaign.language) for one in islice(found, _MOST_WARNINGS)]


def describable(sheet: Json) -> dict[str, list[str]]:
    """By field, the names that a description may be about."""
    lists = (field for field, value in sheet.items() if isinstance(value, dict | list))
    return {
        field: [name for name in sheet[field] if isinstance(name, str)]
        for field in lists
        if field not in ("descriptions", "profile")
    }


def _dangling(system: AnySystem, sheet: Json, touched: Container[str]) -> Iterator[Phrase]:
    for field, places in system.references.items():
        known = sheet[field]
        for holder, attribute in places:
            if holder not in touched and field not in touched:
                continue
            for key, value in sheet[holder].items():
                name = value.get(attribute)
                if name and name not in known and not system.key_named(field, name, known):
                    label = label_of(system, field) or field
                    yield _DANGLES(holder=key, name=name, list=label, nearest=nearest(name, known))
    lists = describable(sheet) if sheet["descriptions"] else {}
    if "descriptions" in touched or any(field in touched for field in lists):
        names = [name for names in lists.values() for name in names]
        keys = set(map(name_key, names))
        for name in sheet["descriptions"]:
            if name_key(name) not in keys and not any(one.named(name) for one in system.words):
                yield _DESCRIBES_NOTHING(name=name, nearest=nearest(name, names))
