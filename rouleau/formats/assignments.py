"""A command's fields, typed on the command line as `field=value`."""

from __future__ import annotations

import re
from functools import reduce
from typing import Any

from domain.engine.system import AnySystem
from domain.errors import Invalid
from domain.json import Json
from domain.language.names import match
from domain.language.text import Text
from rouleau.formats.coercion import ANYTHING, Expected, coerce
from rouleau.formats.parsing import MAX_DEPTH, REPEATED_KEY, TOO_DEEP, ParseError, Unquoted
from rouleau.formats.yaml_reader import read_yaml_value

_QUOTED = re.compile(r"""".*"|'.*'""", re.DOTALL)

_IN_WORD = Text(fr="Dans « [{word}] » : {cause}.", en='In "[{word}]": {cause}.')
_NOT_AN_ASSIGNMENT = Text(
    fr="il faut champ=valeur, entre guillemets si la valeur contient des espaces",
    en="it needs field=value, in quotes if the value holds spaces",
)


def parse_assignments(words: list[str], expected: Expected = ANYTHING) -> dict[str, Any]:
    """The fields that those arguments set. Raises `Invalid`, naming the argument at fault.

    Dots nest, and values read as in a YAML script.
    """
    fields: dict[str, Any] = {}
    for word in words:
        try:
            keys, written = _split(word)
            _assign(fields, keys, _value(written, keys, reduce(Expected.at, keys, expected)))
        except ParseError as fault:
            raise Invalid(_IN_WORD(word=word, cause=fault.cause)) from None
    coerced: dict[str, Any] = coerce(fields, expected)
    return coerced


def parse_amendment(words: list[str], system: AnySystem, command: Json) -> Json:
    """The `changes` and `dice` that those arguments make to a recorded command.

    `field=value` replaces a field. `field.key=value` leaves the field's other keys as they were.
    """
    model = system.commands.get(command["type"])
    changes = parse_assignments(words, Expected(filter(None, [model]), null_removes=True))
    dice = changes.pop("dice", None)
    for field in changes.keys() & {keys[0] for keys, _ in map(_split, words) if keys[1:]}:
        changes[field] = _merged(command.get(field), changes[field], system)
    return {name: value for name, value in {"changes": changes, "dice": dice}.items() if value}


def _merged(old: Any, new: Any, system: AnySystem) -> Any:
    """A map with new values for some keys, however they are spelt. None removes one."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    merged = dict(old)
    for typed, value in new.items():
        fixed_words = (word.value for words in system.words if (word := words.named(typed)))
        spellings = (typed, match(typed, merged), *fixed_words)
        key = next((one for one in spellings if one in merged), typed)
        if value is None and key in merged:
            del merged[key]
        else:
            merged[key] = _merged(merged.get(key), value, system)
    return merged


def _split(word: str) -> tuple[list[str], str]:
    field, equals, written = word.partition("=")
    # A die's name may have dots of its own.
    is_die = field.lstrip().startswith("dice.")
    keys = [key.strip() for key in field.split(".", 1 if is_die else -1)]
    if not equals or not all(keys):
        raise ParseError(1, _NOT_AN_ASSIGNMENT)
    if len(keys) > MAX_DEPTH:
        raise ParseError(1, TOO_DEEP)
    return keys, written


def _value(written: str, keys: list[str], expected: Expected) -> Any:
    word = written.strip()
    is_collection = word.startswith(("[", "{")) and not expected.takes_only_text
    if not expected.is_verbatim and (is_collection or _QUOTED.fullmatch(word)):
        return read_yaml_value(word)
    if keys[0] == "dice" and "," in written:
        return [Unquoted(face) for face in written.split(",")]
    return Unquoted(written)


def _assign(fields: dict[str, Any], keys: list[str], value: Any) -> None:
    *parents, last = keys
    for key in parents:
        fields = fields.setdefault(key, {})
        if not isinstance(fields, dict):
            raise ParseError(1, REPEATED_KEY(key=key))
    if last in fields:
        raise ParseError(1, REPEATED_KEY(key=".".join(keys)))
    fields[last] = value
