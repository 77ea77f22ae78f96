"""Writes a field's value as one cell, which `cells.py` reads back as the same value."""

from __future__ import annotations

import re
from typing import Any

from domain.language.names import plain
from domain.language.text import Language
from rouleau.formats.rosters.cell_splitting import DICE, would_be_cut
from rouleau.formats.rosters.cells import NOTE, QUANTITY
from rouleau.formats.rosters.scalars import NOTHING, quoted, write_scalar, write_text
from rouleau.formats.rosters.shapes import Shape

_NEEDS_QUOTES = re.compile(
    r"""[(),;:="«»“”×\\\x00-\x1f]|\A[\W0-9]|(\A|\s)(\S*[0-9]\S*|[-–—xX*])\Z|\s\Z|\s\s|[^\S ]"""
)


def write_cell(value: Any, shape: Shape, language: Language) -> str | int:
    if value is None or value in ([], {}):
        return ""
    if shape.values and shape.values.is_text:
        colon = " : " if language == "fr" else ": "
        return "\n".join(_safe(key) + colon + _safe_prose(text) for key, text in value.items())
    if shape.values:
        return ", ".join(_entry(key, one, shape.values, language) for key, one in value.items())
    if shape.item:
        return ", ".join(_safe(one) if isinstance(one, str) else str(one) for one in value)
    written = write_scalar(value, shape, language)
    return write_text(written) if shape.is_text and isinstance(written, str) else written


def _entry(name: str, value: Any, shape: Shape, language: Language) -> str:
    if not shape.fields:
        return f"{_safe(name)} {value}"
    given = {
        key: value[key]
        for key, field in shape.fields.items()
        if value.get(key) is not None and (field.required or value[key] != field.default)
    }
    times = f" ×{given.pop(QUANTITY)}" if QUANTITY in given else ""
    details = ", ".join(_detail(one, shape.fields[key], language) for key, one in given.items())
    return _safe(name) + times + (f" ({details})" if details else "")


def _detail(value: Any, field: Shape, language: Language) -> str:
    label, written = field.label.say(language).lower(), write_scalar(value, field, language)
    if value is True:
        return label
    if isinstance(written, str) and not (field.takes_number and re.fullmatch(DICE, written)):
        written = _safe(written)
    colon = "" if field.name != NOTE else " :" if language == "fr" else ":"
    return f"{label}{colon} {written}"


def _safe(text: str) -> str:
    is_plain = text and not _NEEDS_QUOTES.search(text) and plain(text) not in NOTHING
    return text if is_plain and not would_be_cut(text) else quoted(text)


def _safe_prose(text: str) -> str:
    is_plain = text == write_text(text) and not re.search('["«“\n]', text)
    return text if is_plain else quoted(text)
