"""Lays characters out as the rows of a roster, which reads back to the same sheets."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Final

from domain.engine.system import AnySystem
from domain.json import Json
from domain.language.text import Language
from rouleau.formats.rosters.cell_writing import write_cell
from rouleau.formats.rosters.headers import CURRENT, headers_of
from rouleau.formats.rosters.scalars import is_count
from rouleau.formats.rosters.shapes import Shape, roster_fields, roster_pools
from rouleau.formats.spreadsheets.worksheet import Cell

_A_COLUMN_A_KEY: Final = ("counters", "profile")
_MOST_KEY_COLUMNS: Final = 50
_ALWAYS: Final = ("name", "kind", "items", "gm_notes", "hidden")
"""The shared fields that have a column even when it is empty."""

_Column = list[Cell]
"""A header, then one cell a character."""


def roster_rows(system: AnySystem, language: Language, sheets: Sequence[Json]) -> list[list[Cell]]:
    """The header, then a row for each sheet, which has the shape of `character.create`."""
    return [list(row) for row in zip(*_columns(system, language, sheets), strict=True)]


def _columns(system: AnySystem, language: Language, sheets: Sequence[Json]) -> Iterator[_Column]:
    fields, own = roster_fields(system), system.sheet_fields.model_fields
    first = ["name", "kind", *(name for name, shape in fields.items() if shape.keys)]
    for name in dict.fromkeys([*first, CURRENT, *own, "items", *_A_COLUMN_A_KEY, *fields]):
        values = [sheet.get(name) for sheet in sheets]
        if name == CURRENT:
            for pool, gauge in roster_pools(system).items():
                yield [gauge.label.say(language), *(sheet[CURRENT][pool] for sheet in sheets)]
        elif name not in fields:
            continue
        elif words := fields[name].keys:
            for word in words:
                yield [word.text.say(language), *(sheet[name][word.value] for sheet in sheets)]
        elif name in _A_COLUMN_A_KEY:
            yield from _key_columns(system, language, fields[name], [one or {} for one in values])
        elif name in own or name in _ALWAYS or any(one not in (None, {}) for one in values):
            yield _column(fields[name], language, values)


def _column(shape: Shape, language: Language, values: Sequence[object]) -> _Column:
    return [shape.label.say(language), *(write_cell(one, shape, language) for one in values)]


def _key_columns(
    system: AnySystem, language: Language, shape: Shape, maps: list[Json]
) -> Iterator[_Column]:
    """A column for each key, and one cell for any map that those columns would not give back."""
    assert shape.values
    is_text, headers = shape.values.is_text, headers_of(system)
    keys: list[str] = []
    spread, whole = [], []
    for one in maps:
        merged = _merged(keys, list(one), keep_order=is_text)
        fits = merged is not None and all(key == " ".join(key.split()) for key in one)
        keys = merged if fits and merged else keys
        spread.append(one if fits else {})
        whole.append({} if fits else one)
    for key in keys:
        cells = [write_cell(one.get(key), shape.values, language) for one in spread]
        reads_as_text = not all(is_count(str(cell)) for cell in cells if cell != "")
        is_bare = reads_as_text == is_text and not (headers.path(key) or headers.name_rank(key))
        colon = " : " if language == "fr" else ": "
        yield [key if is_bare else shape.label.say(language) + colon + key, *cells]
    if any(whole):
        yield _column(shape, language, whole)


def _merged(keys: list[str], own: list[str], keep_order: bool) -> list[str] | None:
    """Both lists in one, or None if there would be too many, or `own` would lose its order."""
    merged, after = list(keys), len(keys)
    for key in islice(reversed(own), _MOST_KEY_COLUMNS + 1):
        if key not in merged:
            merged.insert(after, key)
        elif keep_order and merged.index(key) >= after:
            return None
        after = merged.index(key)
    return merged if len(merged) <= _MOST_KEY_COLUMNS else None
