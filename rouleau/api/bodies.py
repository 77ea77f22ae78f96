"""A request's body: strict JSON, or an upload kept on disk until it is whole."""

from __future__ import annotations

import json
import math
import re
from typing import Any, NoReturn

from domain.errors import Invalid
from domain.language.names import printable
from domain.language.text import Phrase, Text
from rouleau.formats.values import MAX_DEPTH, REPEATED_KEY, TOO_DEEP

_UNREADABLE = Text(
    fr="Le corps de la demande est illisible : {why}.", en="The body cannot be read: {why}."
)
_EMPTY = Text(fr="il est vide, et il faut un objet JSON", en="it is empty, not a JSON object")
_NOT_UTF8 = Text(fr="il n'est pas en UTF-8 (octet {at})", en="it is not UTF-8 (byte {at})")
_SYNTAX = Text(
    fr="JSON invalide ligne {line}, colonne {column} ({problem})",
    en="invalid JSON at line {line}, column {column} ({problem})",
)
_LONG_NUMBER = Text(fr="un nombre a trop de chiffres", en="a number has too many digits")
_BAD_NUMBER = Text(
    fr="[« {field} » : ]ce nombre est trop grand, ou n'en est pas un",
    en="[“{field}”: ]this number is too large, or is no number",
)
_BAD_TEXT = Text(
    fr="[« {field} » : ]ce texte contient un caractère nul ou mal codé",
    en="[“{field}”: ]this text holds a NUL or a badly encoded character",
)
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def parse_json(body: bytes) -> Any:
    """Whatever its declared type, and with or without a BOM. What comes out can be stored."""
    try:
        text = body.decode("utf-8-sig")
        value = _decoder.decode(text) if text.strip() else _refuse(_EMPTY())
    except UnicodeDecodeError as error:
        _refuse(_NOT_UTF8(at=error.start + 1))
    except json.JSONDecodeError as error:
        problem = error.msg.removesuffix(" at")
        _refuse(_SYNTAX(line=error.lineno, column=error.colno, problem=problem))
    except ValueError:
        _refuse(_LONG_NUMBER())
    except RecursionError:
        _refuse(TOO_DEEP)
    _inspect(value, ())
    return value


def _fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = {}
    for key, value in pairs:
        if key in fields:
            _refuse(REPEATED_KEY(key=printable(key)), printable(key))
        fields[key] = value
    return fields


def _inspect(value: Any, path: tuple[str | int, ...]) -> None:
    fault = None
    if isinstance(value, str):
        fault = _BAD_TEXT if _UNSTORABLE.search(value) else None
    elif isinstance(value, int | float):
        fault = _BAD_NUMBER if abs(value) >= 2**63 or math.isnan(value) else None
    elif value is not None:
        if len(path) == MAX_DEPTH:
            _refuse(TOO_DEEP)
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            _inspect(key, (*path, key))
            _inspect(item, (*path, key))
    if fault:
        field = ".".join(map(printable, path))
        _refuse(fault(field=field), field)


def _refuse(why: Phrase, field: str | None = None) -> NoReturn:
    raise Invalid(_UNREADABLE(why=why), field=field) from None


_decoder = json.JSONDecoder(object_pairs_hook=_fields)
