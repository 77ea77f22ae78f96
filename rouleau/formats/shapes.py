"""What a field expects settles what people leave unsaid: `47` may be a name, and `Mei` a list."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from types import UnionType
from typing import Annotated, Any, Final, Literal, Union, get_args, get_origin

from pydantic import BaseModel

from domain.engine.system import AnySystem
from domain.history.commands import Amending
from domain.language.names import match
from rouleau.formats.values import Bare, Keys, plain_value

_FLAGS: Final = {
    **dict.fromkeys(("true", "yes", "on", "oui", "vrai"), True),
    **dict.fromkeys(("false", "no", "off", "non", "faux"), False),
}


class Shape:
    """The types that a value may have. With none, the value's looks alone decide."""

    def __init__(self, annotations: Iterable[Any] = (), changes: Shape | None = None) -> None:
        self._options = [option for one in annotations for option in _options(one)]
        self._changes = changes

    def at(self, key: str) -> Shape:
        if key == "changes" and self._changes:
            return self._changes
        return Shape(inner for option in self._options for inner in _under(option, key))

    @property
    def item(self) -> Shape:
        return Shape(get_args(one)[0] for one in self._options if get_origin(one) in (list, tuple))

    def takes(self, kind: type) -> bool:
        classes = (get_origin(option) or option for option in self._options)
        found = [one for one in classes if isinstance(one, type) and issubclass(one, kind)]
        return any(one is not bool for one in found) if kind is int else bool(found)

    @property
    def takes_list(self) -> bool:
        return self.takes(list) or self.takes(tuple)

    @property
    def takes_only_text(self) -> bool:
        others = (int, bool, list, tuple, dict, BaseModel)
        return self.takes(str) and not any(map(self.takes, others))


ANYTHING: Final = Shape()


def command_type(system: AnySystem, written: Any) -> Any:
    """The system's own spelling of a type, whatever its case."""
    if not isinstance(written, str) or written in system.commands:
        return written
    return match(written, system.commands) or written


def command_shape(system: AnySystem, type_: object) -> Shape:
    model = system.commands.get(type_) if isinstance(type_, str) else None
    if model is None:
        return ANYTHING
    # An amendment may be of any command.
    return Shape([model], Shape(system.commands.values()) if issubclass(model, Amending) else None)


def fit(written: Any, shape: Shape = ANYTHING, keys: Keys = ()) -> Any:
    """Plain data, each bare word read as its field expects. What cannot fit is left to refuse."""
    if isinstance(written, dict):
        return {key: fit(value, shape.at(key), (*keys, key)) for key, value in written.items()}
    if isinstance(written, list):
        return [fit(item, shape.item, keys) for item in written]
    value = plain_value(str(written), keys) if isinstance(written, Bare) else written
    if value is None:
        return None
    if isinstance(written, Bare) and shape.takes(bool) and not shape.takes(str):
        value = _FLAGS.get(written.strip().lower(), value)
    if shape.takes(type(value)):
        return value
    if shape.takes(str) and (isinstance(written, Bare) or type(value) is int):
        return str(written).strip()
    if shape.takes(int) and isinstance(written, Bare) and "," not in written:
        # A field that happens to bear the name of a free text.
        return plain_value(str(written), ())
    if shape.takes_list:
        items = map(Bare, written.split(",")) if isinstance(written, Bare) else [written]
        return [fit(item, shape.item, keys) for item in items]
    return value


def _options(annotation: Any) -> Iterator[Any]:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        yield from _options(arguments[0])
    elif origin in (Union, UnionType):
        for argument in arguments:
            yield from _options(argument)
    elif origin is Literal:
        yield from map(type, arguments)
    else:
        yield annotation


def _under(option: Any, key: str) -> Iterator[Any]:
    if get_origin(option) is dict:
        yield get_args(option)[1]
    elif isinstance(option, type) and issubclass(option, BaseModel):
        fields = option.model_fields.items()
        yield from (field.annotation for name, field in fields if (field.alias or name) == key)
