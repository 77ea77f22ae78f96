"""The fields that a roster can hold, and the shape of each, read from the sheet's types."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, get_args, get_origin

from pydantic import BaseModel

from domain.engine.commands import Command
from domain.engine.fields import Word
from domain.engine.system import AnySystem, Gauge
from domain.language.labels import label_of
from domain.language.text import Text
from rouleau.formats.coercion import union_members


@dataclass(frozen=True)
class Shape:
    """What a field takes. A list has an `item`, a map has `values`, and an object has `fields`."""

    name: str
    label: Text
    default: Any = None
    required: bool = False
    takes_number: bool = False
    takes_text: bool = False
    is_flag: bool = False
    words: type[Word] | None = None
    item: Shape | None = None
    keys: type[Word] | None = None
    values: Shape | None = None
    fields: Mapping[str, Shape] = field(default_factory=dict)

    @property
    def spellings(self) -> tuple[str, ...]:
        return self.name, self.label.fr, self.label.en

    @property
    def is_text(self) -> bool:
        return self.takes_text and not (self.takes_number or self.fields)

    @property
    def main_number(self) -> Shape | None:
        """The field of an object that a number beside its name stands for."""
        return next((one for one in self.fields.values() if one.takes_number), None)


@cache
def roster_fields(system: AnySystem) -> Mapping[str, Shape]:
    """What both creating and updating a character take, then `hidden` and `id`."""
    create, update = (system.commands[f"character.{verb}"] for verb in ("create", "update"))
    shared = update.model_fields.keys() - Command.model_fields.keys()
    declared = create.model_fields | system.sheet_fields.model_fields
    names = [*(name for name in declared if name in shared), "hidden", "id"]
    return {name: _field_shape(system, name, declared[name]) for name in names}


@cache
def roster_pools(system: AnySystem) -> Mapping[str, Gauge[Any]]:
    """The pools that outlast a round, and that are no field of the sheet."""
    fields = roster_fields(system)
    return {one.name: one for one in system.gauges if not (one.is_budget or one.name in fields)}


def maximum_of(pool: str) -> str:
    """The key under which a sheet shows a pool's ceiling, if it does."""
    return f"{pool}_max"


def _field_shape(system: AnySystem, name: str, declared: Any) -> Shape:
    required = declared.is_required()
    default = None if required else declared.get_default(call_default_factory=True)
    return _shape(system, name, declared.annotation, default=default, required=required)


def _shape(system: AnySystem, name: str, annotation: Any, **traits: Any) -> Shape:
    for member in union_members(annotation):
        origin, arguments = get_origin(member), get_args(member)
        if origin is dict:
            traits["keys"] = _shape(system, name, arguments[0]).words
            traits["values"] = _shape(system, name, arguments[1])
        elif origin is list:
            traits["item"] = _shape(system, name, arguments[0])
        elif not isinstance(member, type):
            continue
        elif issubclass(member, BaseModel):
            inner = member.model_fields.items()
            traits["fields"] = {key: _field_shape(system, key, one) for key, one in inner}
        elif issubclass(member, Word):
            traits["words"] = member
        elif trait := {int: "takes_number", str: "takes_text", bool: "is_flag"}.get(member):
            traits[trait] = True
    label = label_of(system, name) or Text(fr=name, en=name)
    # A label may end in a gloss, between brackets.
    french, english = (text.partition(" (")[0] for text in (label.fr, label.en))
    return Shape(name, Text(fr=french, en=english), **traits)
