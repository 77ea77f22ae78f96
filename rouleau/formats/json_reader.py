"""The one JSON reader, for request bodies and for scripts.

The standard library parses. This adds what it lets through: repeated keys and deep nesting.
"""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from domain.errors import Invalid
from domain.language.names import printable
from domain.language.text import Phrase, Text
from rouleau.formats.parsing import MAX_DEPTH, REPEATED_KEY, TOO_DEEP, ParseError

_SPACES_AND_COMMENTS = re.compile(r"(?:\s+|(?:#|//)[^\n]*)*")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")

_BAD_BODY = Text(
    fr="Le corps de la demande est illisible : {why}.", en="The body cannot be read: {why}."
)
_EMPTY = Text(fr="il est vide, et il faut un objet JSON", en="it is empty, not a JSON object")
_NOT_UTF8 = Text(fr="il n'est pas en UTF-8 (octet {at})", en="it is not UTF-8 (byte {at})")
_SYNTAX = Text(
    fr="JSON invalide[ ligne {line}, colonne {column}] "
    "({problem}[, dans ce qui commence ligne {start}])",
    en="invalid JSON[ at line {line}, column {column}] "
    "({problem}[, in what starts on line {start}])",
)
_LIST_BROKEN = Text(
    fr="il manque une virgule ou le crochet qui ferme la liste",
    en="a comma is missing, or the bracket that closes the list",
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


def parse_json(body: bytes) -> Any:
    """A request's body as a value that both databases can store. Raises `Invalid`."""
    why: Phrase | Text
    field = None
    try:
        text = body.decode("utf-8-sig")
        if not text.strip():
            raise ParseError(1, _EMPTY)
        with _as_parse_errors(line=1):
            value = _decoder.decode(text)
            _check(value, storable=True)
        return value
    except UnicodeDecodeError as error:
        why = _NOT_UTF8(at=error.start + 1)
    except json.JSONDecodeError as error:
        why = _SYNTAX(line=error.lineno, column=error.colno, problem=_problem(error), start=None)
    except ParseError as error:
        why, field = error.cause, error.field
    raise Invalid(_BAD_BODY(why=why), field=field)


def first_character(text: str) -> str:
    """The first character that is neither a space nor in a comment."""
    return _Scanner(text).peek()


def read_json_items(text: str) -> Iterator[tuple[int, Any]]:
    """The line and value of each item of a JSON list, or of JSON Lines. Raises `ParseError`.

    Comments may stand between items.
    """
    scanner = _Scanner(text)
    while scanner.peek():
        if scanner.take("["):
            while not scanner.take("]"):
                yield scanner.item()
                if not scanner.take(",") and scanner.peek() != "]":
                    raise ParseError(scanner.line, _LIST_BROKEN)
        else:
            yield scanner.item()
            scanner.take(",")


class _Scanner:
    """Steps from item to item and counts lines, which the standard library does not report."""

    def __init__(self, text: str) -> None:
        # A text cut short is at fault on its last line, not on the blank ones after it.
        self._text, self._index, self.line = text.rstrip(), 0, 1

    def peek(self) -> str:
        if gap := _SPACES_AND_COMMENTS.match(self._text, self._index):
            self._move_to(gap.end())
        return self._text[self._index : self._index + 1]

    def take(self, character: str) -> bool:
        found = self.peek() == character
        self._index += found
        return found

    def item(self) -> tuple[int, Any]:
        line = self.line
        try:
            with _as_parse_errors(line):
                value, end = _decoder.raw_decode(self._text, self._index)
                _check(value, storable=False)
        except json.JSONDecodeError as error:
            start = line if line < error.lineno else None
            cause = _SYNTAX(line=None, column=None, problem=_problem(error), start=start)
            raise ParseError(error.lineno, cause) from None
        self._move_to(end)
        return line, value

    def _move_to(self, index: int) -> None:
        self.line += self._text.count("\n", self._index, index)
        self._index = index


@contextmanager
def _as_parse_errors(line: int) -> Iterator[None]:
    """Gives a line to each failure of the decoder that has no position of its own."""
    try:
        yield
    except json.JSONDecodeError:
        raise
    except ParseError as error:
        raise ParseError(line, error.cause, error.field) from None
    except ValueError:
        raise ParseError(line, _LONG_NUMBER) from None
    except RecursionError:
        raise ParseError(line, TOO_DEEP) from None


def _problem(error: json.JSONDecodeError) -> str:
    return error.msg.removesuffix(" at")


def _check(value: Any, storable: bool, path: tuple[str | int, ...] = ()) -> None:
    """Refuses deep nesting and, if asked, any text or number that a database would refuse."""
    if isinstance(value, dict | list):
        if len(path) == MAX_DEPTH:
            raise ParseError(1, TOO_DEEP)
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            _check(key, storable, (*path, key))
            _check(item, storable, (*path, key))
    elif storable and value is not None:
        is_text = isinstance(value, str)
        if _UNSTORABLE.search(value) if is_text else abs(value) >= 2**63 or math.isnan(value):
            field = ".".join(map(printable, path))
            raise ParseError(1, (_BAD_TEXT if is_text else _BAD_NUMBER)(field=field), field)


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = {}
    for key, value in pairs:
        if key in fields:
            raise ParseError(1, REPEATED_KEY(key=printable(key)), printable(key))
        fields[key] = value
    return fields


_decoder = json.JSONDecoder(object_pairs_hook=_without_repeated_keys)
