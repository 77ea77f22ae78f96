"""Reads the marks on a type, to find or take out parts of a value of that type.

Values are plain JSON. Only declared fields bear marks: the keys and words that people type
are never compared with anything, so no name can be mistaken for a field or a character.
"""

from __future__ import annotations

from collections.abc import Container, Iterator
from functools import cache
from types import UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

from msgspec import Struct, structs
from pydantic import BaseModel

from domain.visibility.markers import Mark, Sensitive


class Marks(NamedTuple):
    """The marks of a type, and those of its parts: `fields`, a map's `keys`, and `items`."""

    own: frozenset[Mark | Sensitive] = frozenset()
    fields: dict[str, Marks] = {}
    keys: Marks | None = None
    items: Marks | None = None

    @property
    def names_character(self) -> bool:
        return Mark.CHARACTER in self.own

    def merged(self, other: Marks) -> Marks:
        parts = (self.fields | other.fields, self.keys or other.keys, self.items or other.items)
        return Marks(self.own | other.own, *parts)


_UNMARKED = Marks()


@cache
def marks_of(model: type[BaseModel | Struct]) -> Marks:
    """For a Pydantic model or a msgspec struct. Fields go by their names in JSON."""
    if issubclass(model, BaseModel):
        declared = model.model_fields.items()
        types = {field.alias or name: field.rebuild_annotation() for name, field in declared}
    else:
        types = {field.encode_name: field.type for field in structs.fields(model)}
    return Marks(fields={name: marks for name, type_ in types.items() if (marks := _read(type_))})


def _read(annotation: Any) -> Marks | None:
    origin, arguments = get_origin(annotation), get_args(annotation)
    marks = _UNMARKED
    if origin is Annotated:
        own = frozenset(one for one in arguments[1:] if isinstance(one, Mark | Sensitive))
        marks = Marks(own).merged(_read(arguments[0]) or _UNMARKED)
    elif origin in (Union, UnionType):
        for member in arguments:
            marks = marks.merged(_read(member) or _UNMARKED)
    elif origin is dict:
        marks = Marks(keys=_read(arguments[0]), items=_read(arguments[1]))
    elif origin in (list, tuple):
        marks = Marks(items=_read(arguments[0]))
    elif isinstance(annotation, type) and issubclass(annotation, BaseModel | Struct):
        marks = marks_of(annotation)
    return None if marks == _UNMARKED else marks


def redact(value: Any, marks: Marks | None, hidden: Container[str], withheld: set[Any]) -> Any:
    """The value without the `hidden` characters, nor the fields that bear a `withheld` mark."""
    if marks is None:
        return value
    if isinstance(value, list):
        kept = (item for item in value if not _names_one_of(item, marks.items, hidden))
        return [redact(item, marks.items, hidden, withheld) for item in kept]
    if isinstance(value, dict):
        shown = {}
        for key, item in value.items():
            inner = marks.fields.get(key, marks.items)
            if marks.keys and _names_one_of(key, marks.keys, hidden):
                continue
            if inner is None:
                shown[key] = item
            elif withheld.isdisjoint(inner.own):
                shown[key] = redact(item, inner, hidden, withheld)
        return shown
    return None if _names_one_of(value, marks, hidden) else value


def characters_in(value: Any, marks: Marks | None) -> Iterator[str]:
    """The id of each character that the value names."""
    if marks is None:
        return
    if isinstance(value, list):
        for item in value:
            yield from characters_in(item, marks.items)
    elif isinstance(value, dict):
        for key, item in value.items():
            if marks.keys:
                yield from characters_in(key, marks.keys)
            if inner := marks.fields.get(key, marks.items):
                yield from characters_in(item, inner)
    elif marks.names_character and isinstance(value, str):
        yield value


@cache
def fields_marked(model: type[BaseModel | Struct], mark: Mark) -> tuple[str, ...]:
    return tuple(name for name, field in marks_of(model).fields.items() if mark in field.own)


def free_text_fields(model: type[BaseModel]) -> tuple[str, ...]:
    """The fields of a command that hold a person's own words."""
    return fields_marked(model, Mark.FREE_TEXT)


def _names_one_of(value: Any, marks: Marks | None, ids: Container[str]) -> bool:
    return marks is not None and marks.names_character and isinstance(value, str) and value in ids
