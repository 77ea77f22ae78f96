"""A command's fields, typed on the command line as `field=value`."""

from __future__ import annotations

import re
from functools import reduce
from typing import Any

from domain.errors import Invalid
from domain.language.text import Text
from rouleau.formats.shapes import ANYTHING, Shape, fit
from rouleau.formats.values import (
    MAX_DEPTH,
    REPEATED_KEY,
    TOO_DEEP,
    Bare,
    Keys,
    ParseError,
    is_free_text,
)
from rouleau.formats.yaml_reader import read_yaml_value

_QUOTED = re.compile(r"""".*"|'.*'""", re.DOTALL)

_IN_WORD = Text(fr="Dans « [{word}] » : {cause}.", en='In "[{word}]": {cause}.')
_NOT_AN_ASSIGNMENT = Text(
    fr="il faut champ=valeur, entre guillemets si la valeur contient des espaces",
    en="it needs field=value, in quotes if the value holds spaces",
)


def parse_assignments(words: list[str], shape: Shape = ANYTHING) -> dict[str, Any]:
    """Dots nest, and values read as in a YAML script. Raises `Invalid`, naming the word."""
    fields: dict[str, Any] = {}
    for word in words:
        try:
            keys, written = _split(word)
            _assign(fields, keys, _value(written, keys, reduce(Shape.at, keys, shape)))
        except ParseError as fault:
            raise Invalid(_IN_WORD(word=word, cause=fault.cause)) from None
    fitted: dict[str, Any] = fit(fields, shape)
    return fitted


def _split(word: str) -> tuple[Keys, str]:
    field, equals, written = word.partition("=")
    # A die's name has dots of its own, as in `defence.yin`.
    is_die = field.lstrip().startswith("dice.")
    keys = tuple(key.strip() for key in field.split(".", 1 if is_die else -1))
    if not equals or not all(keys):
        raise ParseError(1, _NOT_AN_ASSIGNMENT)
    if len(keys) > MAX_DEPTH:
        raise ParseError(1, TOO_DEEP)
    return keys, written


def _value(written: str, keys: Keys, shape: Shape) -> Any:
    word = written.strip()
    is_collection = word.startswith(("[", "{")) and not shape.takes_only_text
    if not is_free_text(keys) and (is_collection or _QUOTED.fullmatch(word)):
        return read_yaml_value(word)
    if keys[0] == "dice" and "," in written:
        return [Bare(face) for face in written.split(",")]
    return Bare(written)


def _assign(fields: dict[str, Any], keys: Keys, value: Any) -> None:
    *parents, last = keys
    for key in parents:
        fields = fields.setdefault(key, {})
        if not isinstance(fields, dict):
            raise ParseError(1, REPEATED_KEY(key=key))
    if last in fields:
        raise ParseError(1, REPEATED_KEY(key=".".join(keys)))
    fields[last] = value
