"""Builds a form's controls from the types of a Pydantic model's fields."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from domain.engine.commands import TRANSIENT
from domain.engine.fields import LARGEST, LONGEST_TEXT, Word
from domain.engine.verdicts import Success, Verdict
from domain.language.text import Text
from domain.visibility.markers import Mark
from rouleau.web.forms import controls as c


class _Type(NamedTuple):
    """One member of a union, with all that annotates it."""

    base: Any
    marks: tuple[Any, ...]

    def limit(self, name: str) -> int | None:
        found = (getattr(mark, name, None) for mark in self.marks)
        return next((value for value in found if value is not None and abs(value) < LARGEST), None)

    def is_a(self, class_: type) -> bool:
        origin = get_origin(self.base) or self.base
        return isinstance(origin, type) and issubclass(origin, class_)

    @property
    def is_character(self) -> bool:
        return Mark.CHARACTER in self.marks

    @property
    def is_long_text(self) -> bool:
        return Mark.FREE_TEXT in self.marks and self.limit("max_length") == LONGEST_TEXT


@cache
def controls_of(model: type[BaseModel]) -> c.Group:
    controls = {}
    for attribute, field in model.model_fields.items():
        name = field.alias or attribute
        if name != "type" and name not in TRANSIENT:
            required = field.is_required()
            default = None if required else field.get_default(call_default_factory=True)
            control = _control(Annotated[field.annotation, field])
            controls[name] = replace(
                control, name=name, required=required, default=to_jsonable_python(default)
            )
    for name, one in list(controls.items()):
        many = controls.get(f"{name}s")
        if isinstance(one, c.Character) and isinstance(many, c.Characters):
            controls[many.name] = replace(many, singular=name)
            del controls[name]
    return c.Group(controls=tuple(_with_known_keys(one, controls) for one in controls.values()))


def _with_known_keys(control: c.Control, others: dict[str, c.Control]) -> c.Control:
    """Gives a map of numbers one box for each name on the sheet, in a character's action."""
    acts = "character" in others and "name" not in others
    if acts and isinstance(control, c.Rows) and isinstance(control.value, c.Number):
        return c.Keyed(name=control.name, key=c.Control(), value=control.value)
    if acts and control.name == "items":
        return c.Keyed(name=control.name, key=c.Control(), value=c.Quantity(least=0))
    return control


def _members(annotation: Any, marks: tuple[Any, ...] = ()) -> list[_Type]:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        inner = (m for one in arguments[1:] if isinstance(one, FieldInfo) for m in one.metadata)
        return _members(arguments[0], (*marks, *arguments[1:], *inner))
    if origin in (Union, UnionType):
        return [member for argument in arguments for member in _members(argument, marks)]
    return [_Type(annotation, marks)]


def _control(annotation: Any) -> c.Control:
    everything = _members(annotation)
    members = [member for member in everything if member.base is not NoneType]
    controls = [_plain_control(member) for member in members]
    if len(controls) == 1:
        is_nullable_flag = isinstance(controls[0], c.Tick) and len(everything) > 1
        return c.YesNo() if is_nullable_flag else controls[0]
    if any(member.is_a(Verdict) for member in members):
        return c.Verdict(options=tuple((word.value, word.text) for word in Success))
    has_number = any(isinstance(control, c.Number) for control in controls)
    for control in controls:
        if isinstance(control, c.Keyed):
            return c.ForEach(key=control.key, value=control.value)
    for control in controls:
        if isinstance(control, c.Choice):
            return replace(control, or_number=has_number)
        if isinstance(control, c.Names):
            return replace(control, or_one=True)
    return c.Amount() if has_number else controls[0]


def _plain_control(member: _Type) -> c.Control:
    arguments = get_args(member.base)
    if member.is_character:
        return c.Character()
    if member.is_a(bool):
        return c.Tick()
    if member.is_a(int):
        return c.Number(least=member.limit("ge"), most=member.limit("le"))
    if member.is_a(Word):
        return c.Choice(options=tuple((word.value, word.text) for word in member.base))
    if get_origin(member.base) is Literal:
        return c.Choice(options=tuple((word, Text(fr=word, en=word)) for word in arguments))
    if member.is_a(BaseModel):
        return controls_of(member.base)
    if member.is_a(dict):
        key, value = map(_control, arguments)
        known = isinstance(key, c.Choice | c.Character)
        return c.Keyed(key=key, value=value) if known else c.Rows(value=value)
    if member.is_a(list):
        item, length = _control(arguments[0]), member.limit("max_length")
        if isinstance(item, c.Number):
            return c.Numbers(length=length if length == member.limit("min_length") else None)
        if isinstance(item, c.Group):
            first = item.controls[0].name
            return c.ModelRows(key_field=first, value=item.without(first))
        return c.Characters() if isinstance(item, c.Character) else c.Names()
    return c.Paragraph() if member.is_long_text else c.Control()
