"""Query strings, read as strictly as commands: what is unknown is refused, never dropped."""

from __future__ import annotations

import re
from typing import Annotated, Any
from urllib.parse import parse_qsl

from pydantic import BeforeValidator, Field

from domain.engine.fields import Flag, Model, whole
from domain.engine.validation import M, validate
from domain.errors import Invalid
from domain.language.names import printable
from domain.language.text import Text

_TWICE = Text(fr="« {name} » est donné deux fois.", en="“{name}” is given twice.")
_NOT_UTF8 = Text(
    fr="Les paramètres de l'adresse ne sont pas en UTF-8.", en="The query string is not UTF-8."
)
_DIGITS = re.compile("-?[0-9]{1,100}")
_SWITCHES = {"true": True, "1": True, "false": False, "0": False}


def _number(written: Any) -> Any:
    return int(written) if isinstance(written, str) and _DIGITS.fullmatch(written) else written


IN_DIGITS = BeforeValidator(_number)
Count = Annotated[int, whole(0, 2**31 - 1), IN_DIGITS]
Ordinal = Annotated[int, whole(1, 2**31 - 1), IN_DIGITS]
AnyNumber = Annotated[int, Field(strict=True), IN_DIGITS]
PageSize = Annotated[int, whole(1, 1000), IN_DIGITS]
Switch = Annotated[Flag, BeforeValidator(lambda written: _SWITCHES.get(written.lower(), written))]


class NoQuery(Model):
    pass


def given_twice(name: str) -> Invalid:
    return Invalid(_TWICE(name=printable(name)), field=printable(name))


def read_query(model: type[M], query: bytes) -> M:
    try:
        pairs = parse_qsl(query.decode(), keep_blank_values=True, errors="strict")
    except UnicodeDecodeError:
        raise Invalid(_NOT_UTF8()) from None
    values: dict[str, str] = {}
    for name, value in pairs:
        if name in values:
            raise given_twice(name)
        values[name] = value
    return validate(model, values)
