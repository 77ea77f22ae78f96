"""The controls of a form. Each turns what a browser sends into a value, and back again.

A control that was left blank reads as None. What was typed is passed on even when it is wrong,
so that the command's own type refuses it, in its own words.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from starlette.datastructures import MultiDict

from domain.json import Json
from domain.language.text import Text

CHANGES = "changes"
"""The path of the fields that edit something: a sheet, the house rules or an entry."""

Data = MultiDict
Pairs = Iterator[tuple[str, str]]
_WHOLE = re.compile(r"[-+]?[0-9]{1,18}")


def number_in(text: str) -> int | str:
    typed = text.strip().replace("−", "-")
    return int(typed) if _WHOLE.fullmatch(typed) else text


def filled(data: Data, path: str) -> list[str]:
    return [text for text in data.getlist(path) if text.strip()]


@dataclass(frozen=True, kw_only=True)
class Control:
    """A line of text, and the base of all controls. `kind` picks its macro in controls.html."""

    kind: ClassVar[str] = "line"
    name: str = ""
    required: bool = False
    default: Any = None

    def read(self, data: Data, path: str) -> Any:
        texts = filled(data, path)
        return self.value_of(texts[-1]) if texts else None

    def value_of(self, text: str) -> Any:
        return text

    def write(self, value: Any, path: str) -> Pairs:
        yield from ((path, str(item)) for item in (value if isinstance(value, list) else [value]))


class Paragraph(Control):
    kind = "paragraph"

    def value_of(self, text: str) -> str:
        return text.replace("\r\n", "\n")


class Amount(Control):
    """A number, or some text such as a formula."""

    def value_of(self, text: str) -> int | str:
        return number_in(text)


@dataclass(frozen=True, kw_only=True)
class Number(Amount):
    kind = "number"
    least: int | None = None
    most: int | None = None


class Quantity(Number):
    """An item, of which only the quantity is asked."""

    def write(self, value: Any, path: str) -> Pairs:
        yield path, str(value.get("quantity", 1) if isinstance(value, dict) else value)


class Tick(Control):
    """A checkbox. A blank is sent with it, to tell one left empty from one never shown."""

    kind = "tick"

    def read(self, data: Data, path: str) -> bool | None:
        return bool(filled(data, path)) if path in data else None

    def write(self, value: Any, path: str) -> Pairs:
        yield path, "on" if value else ""


class YesNo(Control):
    """Yes, no, or blank for the default."""

    kind = "yes_no"

    def value_of(self, text: str) -> bool:
        return text == "True"


@dataclass(frozen=True, kw_only=True)
class Choice(Control):
    kind = "choice"
    options: tuple[tuple[str, Text], ...] = ()
    or_number: bool = False

    def value_of(self, text: str) -> int | str:
        return number_in(text) if self.or_number else text


class Verdict(Choice):
    """Success or failure. A verdict in several parts can only be left `AS_IT_IS`, or replaced."""

    AS_IT_IS: ClassVar = "unchanged"

    def write(self, value: Any, path: str) -> Pairs:
        yield path, self.AS_IT_IS if isinstance(value, dict) else value


class Character(Control):
    kind = "character"


@dataclass(frozen=True, kw_only=True)
class Names(Control):
    """A list. With `or_one`, a list of one is sent as its only item."""

    kind = "names"
    or_one: bool = False

    def read(self, data: Data, path: str) -> Any:
        names = filled(data, path)
        if not names:
            return [] if self.required else None
        return names[0] if self.or_one and len(names) == 1 else names


@dataclass(frozen=True, kw_only=True)
class Characters(Names):
    """`singular` is the field that takes one character alone, where the command has both."""

    kind = "characters"
    singular: str | None = None


@dataclass(frozen=True, kw_only=True)
class Numbers(Control):
    kind = "numbers"
    length: int | None = None

    def read(self, data: Data, path: str) -> list[int | str] | None:
        return [number_in(text) for text in filled(data, path)] or None


@dataclass(frozen=True, kw_only=True)
class Keyed(Control):
    """A map whose keys are known: fixed words, characters, or names from a sheet."""

    kind = "keyed"
    key: Control
    value: Control

    def read(self, data: Data, path: str) -> Json | None:
        values = {key: self.value.read(data, f"{path}:{key}") for key in self.keys(data, path)}
        return {key: value for key, value in values.items() if value is not None} or None

    def keys(self, data: Data, path: str) -> list[str]:
        return [name.removeprefix(f"{path}:") for name in data if name.startswith(f"{path}:")]

    def write(self, value: Any, path: str) -> Pairs:
        for key, item in value.items():
            if item is not None:
                yield from self.value.write(item, f"{path}:{key}")


class ForEach(Keyed):
    """One value for everyone, with exceptions by character."""

    kind = "for_each"

    @property
    def common(self) -> Control:
        return replace(self.value, default=self.default)

    def read(self, data: Data, path: str) -> Any:
        common, exceptions = self.value.read(data, path), super().read(data, path)
        if exceptions is None or common is None:
            return exceptions or common
        return dict.fromkeys(self.keys(data, path), common) | exceptions

    def write(self, value: Any, path: str) -> Pairs:
        return (super().write if isinstance(value, dict) else self.value.write)(value, path)


@dataclass(frozen=True, kw_only=True)
class Rows(Control):
    """A map whose keys are typed, one row each. A row marked `removed` stands for a null."""

    kind = "rows"
    value: Control

    def read(self, data: Data, path: str) -> Json | None:
        found: Json = {}
        for row in self.rows(data, path):
            key, value = data[f"{row}.key"], self.value.read(data, f"{row}.value")
            if value is None and key.strip() and self._may_be_bare(data, row):
                value = "" if isinstance(self.value, Paragraph) else {}
            if key.strip() or value is not None:
                # Spaces count for nothing in a name: the second of two is refused, and not lost.
                while key in found:
                    key += " "
                found[key] = value
        return found or None

    def _may_be_bare(self, data: Data, row: str) -> bool:
        return isinstance(self.value, Group | Paragraph) and f"{row}.removed" not in data

    def rows(self, data: Data, path: str) -> list[str]:
        row = re.compile(rf"({re.escape(path)}\.[0-9]{{1,6}})\.key")
        return [found[1] for name in data if (found := row.fullmatch(name))]

    def rows_and_a_blank(self, data: Data, path: str) -> list[str]:
        rows = self.rows(data, path)
        if rows and not filled(data, f"{rows[-1]}.key"):
            return rows
        last = max((int(row.rpartition(".")[2]) for row in rows), default=-1)
        return [*rows, f"{path}.{last + 1}"]

    def write(self, value: Any, path: str) -> Pairs:
        for index, (key, item) in enumerate(value.items()):
            yield f"{path}.{index}.key", key
            if item is None:
                yield f"{path}.{index}.removed", "on"
            else:
                yield from self.value.write(item, f"{path}.{index}.value")


@dataclass(frozen=True, kw_only=True)
class ModelRows(Rows):
    """A list of models, one row each. The row's key is the field `key_field`."""

    key_field: str

    def read(self, data: Data, path: str) -> Any:
        rows = super().read(data, path) or {}
        return [{self.key_field: key} | (rest or {}) for key, rest in rows.items()] or None

    def write(self, value: Any, path: str) -> Pairs:
        for index, item in enumerate(value):
            yield f"{path}.{index}.key", item[self.key_field]
            yield from self.value.write(item, f"{path}.{index}.value")


@dataclass(frozen=True, kw_only=True)
class Group(Control):
    """The fields of a model. Those left at their default are left out."""

    kind = "group"
    controls: tuple[Control, ...]

    def read(self, data: Data, path: str) -> Json | None:
        values: Json = {}
        for control in self.controls:
            value = control.read(data, within(path, control.name))
            if value is None or (value == control.default and not control.required):
                continue
            if isinstance(control, Characters) and control.singular and len(value) == 1:
                values[control.singular] = value[0]
            else:
                values[control.name] = value
        return values or None

    def write(self, value: Any, path: str) -> Pairs:
        for control in self.controls:
            item = value.get(control.name)
            if item is None and isinstance(control, Characters):
                item = value.get(control.singular)
            if item is not None:
                yield from control.write(item, within(path, control.name))

    def get(self, name: str) -> Control | None:
        return next((control for control in self.controls if control.name == name), None)

    def requiring(self, name: str) -> Group:
        controls = (
            replace(one, required=one.required or one.name == name) for one in self.controls
        )
        return Group(controls=tuple(controls))

    def only(self, *names: str) -> Group:
        return Group(controls=tuple(one for one in self.controls if one.name in names))

    def without(self, *names: str) -> Group:
        return Group(controls=tuple(one for one in self.controls if one.name not in names))


def within(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name
