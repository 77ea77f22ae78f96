"""Converts what people type to the type of its field: `47` may be a name, and `Mei` a list."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from types import UnionType
from typing import Annotated, Any, Final, Literal, Union, get_args, get_origin

from pydantic import BaseModel

from domain.engine.system import AnySystem
from domain.history.commands import Amending
from domain.language.names import match
from domain.visibility.markers import Mark
from rouleau.formats.parsing import Unquoted

_NULLS: Final = {"~", "null", "Null", "NULL"}
_BOOLEANS: Final = {
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_YES_OR_NO: Final = {
    **dict.fromkeys(("true", "yes", "on", "oui", "vrai"), True),
    **dict.fromkeys(("false", "no", "off", "non", "faux"), False),
}
_NUMBER = re.compile(r"[-+]?[0-9]{1,100}(\.[0-9]+)?")


class Expected:
    """The types that a value may have, read from annotations. With none, any value will do.

    `changes` is for an amendment: what its field of that name expects.
    """

    def __init__(
        self,
        annotations: Iterable[Any] = (),
        changes: Expected | None = None,
        null_removes: bool = False,
    ) -> None:
        self._options = [option for one in annotations for option in union_members(one)]
        self._changes, self.null_removes = changes, null_removes

    def at(self, key: str) -> Expected:
        """What one of the value's fields expects."""
        if key == "changes" and self._changes:
            return self._changes
        annotations = (inner for option in self._options for inner in _annotations_at(option, key))
        return Expected(annotations, null_removes=self.null_removes)

    @property
    def item(self) -> Expected:
        """What the value's items expect, if it may be a list."""
        lists = (one for one in self._options if get_origin(one) in (list, tuple))
        return Expected(get_args(one)[0] for one in lists)

    def takes(self, *kinds: type) -> bool:
        classes = (get_origin(option) or option for option in self._options)
        # To Python, a bool is an int.
        return any(
            isinstance(one, type) and issubclass(one, kinds) and (one is not bool or bool in kinds)
            for one in classes
        )

    @property
    def takes_only_text(self) -> bool:
        return self.takes(str) and not self.takes(int, bool, list, tuple, dict, BaseModel)

    @property
    def is_verbatim(self) -> bool:
        """Whether it is free text, in which quotes and `null` are words like any other."""
        return Mark.FREE_TEXT in self._options and Mark.KEYWORD not in self._options


ANYTHING: Final = Expected()


def command_type(system: AnySystem, written: Any) -> Any:
    """The system's own spelling of a command's type, whatever its case."""
    if not isinstance(written, str) or written in system.commands:
        return written
    return match(written, system.commands) or written


def expected_by(system: AnySystem, type_: object) -> Expected:
    """What the system's command of that type expects."""
    model = system.commands.get(type_) if isinstance(type_, str) else None
    if model is None:
        return ANYTHING
    if issubclass(model, Amending):
        # An amendment may be of any command.
        return Expected([model], changes=Expected(system.commands.values(), null_removes=True))
    return Expected([model])


def coerce(written: Any, expected: Expected = ANYTHING) -> Any:
    """Plain data, with each value as its field expects. What does not fit is left to validation."""
    if isinstance(written, dict):
        return {key: coerce(value, expected.at(key)) for key, value in written.items()}
    if isinstance(written, list):
        return [coerce(item, expected.item) for item in written]
    is_unquoted = isinstance(written, Unquoted)
    value = _scalar(str(written), expected) if is_unquoted else written
    if value is None:
        return None
    if is_unquoted and expected.takes(bool) and not expected.takes(str):
        value = _YES_OR_NO.get(written.strip().lower(), value)
    if expected.takes(type(value)):
        return value
    if expected.takes(str) and (is_unquoted or type(value) is int):
        return str(written).strip()
    if expected.takes(int) and is_unquoted and "," not in written:
        return value
    if expected.takes(list, tuple):
        items = map(Unquoted, written.split(",")) if is_unquoted else [written]
        return [coerce(item, expected.item) for item in items]
    return value


def _scalar(written: str, expected: Expected) -> str | int | float | bool | None:
    """Close to YAML 1.2: `08` is eight, and `no`, `1:30` and dates are text."""
    word = written.strip()
    if not word or (word in _NULLS and (expected.null_removes or not expected.is_verbatim)):
        return None
    if expected.is_verbatim:
        return written
    if number := _NUMBER.fullmatch(word.replace("−", "-")):
        return float(number[0]) if number[1] else int(number[0])
    return _BOOLEANS.get(word, word)


def union_members(annotation: Any) -> Iterator[Any]:
    """Each member of a union, and the marks on them."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        yield from union_members(arguments[0])
        yield from (one for one in arguments[1:] if isinstance(one, Mark))
    elif origin in (Union, UnionType):
        for argument in arguments:
            yield from union_members(argument)
    elif origin is Literal:
        yield from map(type, arguments)
    else:
        yield annotation


def _annotations_at(option: Any, key: str) -> Iterator[Any]:
    if get_origin(option) is dict:
        yield get_args(option)[1]
    elif isinstance(option, type) and issubclass(option, BaseModel):
        for name, field in option.model_fields.items():
            if (field.alias or name) == key:
                yield field.annotation
                yield from (one for one in field.metadata if isinstance(one, Mark))
