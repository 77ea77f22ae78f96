"""A JSON list or JSON Lines, with the line of each item."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from domain.language.text import Text
from rouleau.formats.values import MAX_DEPTH, REPEATED_KEY, TOO_DEEP, Misread

_GAP = re.compile(r"(?:\s+|(?:#|//)[^\n]*)*")

_SYNTAX = Text(
    fr="JSON invalide ({problem}[, dans ce qui commence ligne {start}])",
    en="invalid JSON ({problem}[, in what starts on line {start}])",
)
_LIST_BROKEN = Text(
    fr="il manque une virgule ou le crochet qui ferme la liste",
    en="a comma is missing, or the bracket that closes the list",
)
_LONG_NUMBER = Text(fr="un nombre a trop de chiffres", en="a number has too many digits")


def first_sign(text: str) -> str:
    """The first character that is neither a space nor in a comment."""
    return _Reader(text).peek()


def read_json_items(text: str) -> Iterator[tuple[int, Any]]:
    """Each value at the top of the text, or in a list there. Comments may stand between them."""
    reader = _Reader(text)
    while reader.peek():
        if reader.take("["):
            yield from reader.rest_of_list()
        else:
            yield reader.item()
            reader.take(",")


class _Reader:
    def __init__(self, text: str) -> None:
        # A text cut short is at fault on its last line, not on the blank ones after it.
        self._text = text.rstrip()
        self._index, self._line = 0, 1
        self._decoder = json.JSONDecoder(object_pairs_hook=self._fields)

    def peek(self) -> str:
        if gap := _GAP.match(self._text, self._index):
            self._move_to(gap.end())
        return self._text[self._index : self._index + 1]

    def take(self, sign: str) -> bool:
        found = self.peek() == sign
        self._index += found
        return found

    def rest_of_list(self) -> Iterator[tuple[int, Any]]:
        while not self.take("]"):
            yield self.item()
            if not self.take(",") and self.peek() != "]":
                raise Misread(self._line, _LIST_BROKEN)

    def item(self) -> tuple[int, Any]:
        line = self._line
        try:
            value, end = self._decoder.raw_decode(self._text, self._index)
        except json.JSONDecodeError as error:
            start = line if line < error.lineno else None
            problem = error.msg.removesuffix(" at")
            raise Misread(error.lineno, _SYNTAX(problem=problem, start=start)) from None
        except ValueError:
            raise Misread(self._line, _LONG_NUMBER) from None
        except RecursionError:
            raise Misread(self._line, TOO_DEEP) from None
        if _deeper_than(MAX_DEPTH, value):
            raise Misread(self._line, TOO_DEEP)
        self._move_to(end)
        return line, value

    def _fields(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        fields = {}
        for key, value in pairs:
            if key in fields:
                raise Misread(self._line, REPEATED_KEY(key=key))
            fields[key] = value
        return fields

    def _move_to(self, index: int) -> None:
        self._line += self._text.count("\n", self._index, index)
        self._index = index


def _deeper_than(levels: int, value: Any) -> bool:
    if not isinstance(value, dict | list):
        return False
    items = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_deeper_than(levels - 1, item) for item in items)
