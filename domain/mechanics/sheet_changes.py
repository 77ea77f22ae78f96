"""What an edit changed on a sheet, as data and in words."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Any, Final, NamedTuple

from msgspec import Struct

from domain.character import AnyCharacter
from domain.engine.context import AnyContext
from domain.engine.fields import Word
from domain.engine.system import AnySystem
from domain.json import Json
from domain.language.labels import NO, YES, label_of
from domain.language.names import name_key
from domain.language.text import Phrase, Text
from domain.mechanics.characters import Kind, written
from domain.visibility.markers import Mark
from domain.visibility.viewer import GM

_LONGEST_QUOTE: Final = 60
_BECOMES = Text(fr="{what} {before} → {after}", en="{what} {before} → {after}")
_REWRITTEN = Text(fr="{what} (nouveau texte)", en="{what} (new text)")
_ADDED = Text(fr="ajout {what:de}[ ({details})]", en="{what} added[ ({details})]")
_REMOVED = Text(fr="retrait {what:de}[ ({amount})]", en="{what} removed[ ({amount})]")
_PAIR = Text(fr="{name} {value}", en="{name} {value}")
_PART = Text(fr="{name} › {part}", en="{name} › {part}")
_QUOTED = Text(fr="« {text} »", en="“{text}”")
_NOTHING: Final = "—"


class SheetChange(Struct, frozen=True):
    """`field` is a path, such as `weapons.Spear.damage`."""

    field: str
    before: Annotated[Any, Mark.FREE_TEXT]
    after: Annotated[Any, Mark.FREE_TEXT]


class Difference(NamedTuple):
    """`sent` is the part of the edit that made it."""

    path: tuple[str, ...]
    before: Any
    after: Any
    sent: Any


def as_read(context: AnyContext, character: AnyCharacter) -> Json:
    """The written fields, with the value in force for those that are left to a default."""
    fields = written(context.system, character)
    shown = context.system.sheet_view(character, context.world, GM)
    shown["asks_defence"] = character.asks_defence
    return {name: shown.get(name) if value is None else value for name, value in fields.items()}


def differences(
    before: Json, after: Json, sent: Json, above: tuple[str, ...] = ()
) -> Iterator[Difference]:
    """Among the fields `sent`. What is added to a map, or taken out of it, is one difference."""
    spellings = {name_key(key): key for key in before | after}
    for name, part in sent.items():
        key = spellings.get(name_key(name), name)
        old, new = before.get(key), after.get(key)
        if old == new:
            continue
        if isinstance(old, dict) and isinstance(new, dict):
            yield from differences(old, new, part or dict.fromkeys(old), (*above, key))
        else:
            yield Difference((*above, key), old, new, part)


def listed(found: list[Difference]) -> list[SheetChange]:
    """One change for each field sent, down to the fields of a new weapon."""
    changes = []
    for one in found:
        is_new = isinstance(one.after, dict) and one.sent
        for path, old, new, _ in (
            differences({}, one.after, one.sent, one.path) if is_new else [one]
        ):
            changes.append(SheetChange(".".join(path), old, new))
    return changes


def worded(system: AnySystem, difference: Difference) -> Phrase:
    path, before, after, sent = difference
    what = _what(system, path)
    if after is None and (len(path) == 2 or _is_prose(path)):
        amount = before.get("quantity") if isinstance(before, dict) else before
        return _REMOVED(what=what, amount=amount if isinstance(amount, int) else None)
    if isinstance(after, dict):
        parts = (part for part in sent if after.get(part) and part != "note")
        pairs = [_PAIR(name=_label(system, p), value=_value(system, after[p])) for p in parts]
        return _ADDED(what=what, details=pairs)
    if not _is_prose(path):
        return _BECOMES(what=what, before=_value(system, before), after=_value(system, after))
    if path[0] != "profile" or not all(map(_is_short, (before or "", after))):
        return _REWRITTEN(what=what)
    old, new = (_QUOTED(text=text) if text else _NOTHING for text in (before, after))
    return _BECOMES(what=what, before=old, after=new)


def _is_prose(path: tuple[str, ...]) -> bool:
    return path[0] in ("profile", "descriptions", "gm_notes") or path[2:] == ("note",)


def _is_short(text: str) -> bool:
    return len(text) <= _LONGEST_QUOTE and "\n" not in text


def _what(system: AnySystem, path: tuple[str, ...]) -> object:
    field, *rest = path
    if not rest:
        return _label(system, field)
    name = _word(system, rest[0]) if field in system.sheet_fields.model_fields else rest[0]
    if field == "descriptions":
        return _PART(name=_label(system, field), part=name)
    if rest[1:] in ([], ["quantity"]):
        return name
    return _PART(name=name, part=_label(system, rest[1]))


def _label(system: AnySystem, field: str) -> object:
    return label_of(system, field, "character.update") or field


def _word(system: AnySystem, stored: str) -> object:
    groups: list[type[Word]] = [Kind, *system.words, *filter(None, [system.conditions])]
    return next((word for group in groups for word in group if word.value == stored), stored)


def _value(system: AnySystem, value: Any) -> object:
    if isinstance(value, bool):
        return YES if value else NO
    if isinstance(value, list):
        return "/".join(map(str, value)) or _NOTHING
    if isinstance(value, str):
        return _word(system, value)
    return _NOTHING if value is None else value
