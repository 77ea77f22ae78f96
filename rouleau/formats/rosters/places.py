"""Where a value stands in a spreadsheet, and refusals that say so."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final, NamedTuple

from domain.engine.fields import Malformed
from domain.language.names import printable
from domain.language.text import Language, Phrase, Text
from rouleau.formats.spreadsheets.worksheet import BadRoster, column_letters

_MOST_FAULTS: Final = 20
_AT = Text(
    fr="Ligne {row}, colonne {column}[ ({header})][, feuille {worksheet}] : {what}",
    en="Row {row}, column {column}[ ({header})][, worksheet {worksheet}]: {what}",
)


class Place(NamedTuple):
    """`row` and `column` count from 0. `worksheet` is empty where the file has only one."""

    row: int
    column: int
    header: str = ""
    worksheet: str = ""

    def coordinates(self) -> dict[str, str | int]:
        """As a spreadsheet shows them."""
        header = self.header and printable(self.header)
        row, column = self.row + 1, column_letters(self.column)
        return {"row": row, "column": column, "header": header, "worksheet": self.worksheet}

    def saying(self, what: Phrase) -> Phrase:
        return _AT(**self.coordinates(), what=what)


class Faults:
    """Gathers the bad cells of a file, so that they can be mended in one go."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._found: list[tuple[Place, Phrase]] = []

    def add(self, place: Place, what: Phrase) -> None:
        self._found.append((place, place.saying(what)))
        if len(self._found) == _MOST_FAULTS:
            self.raise_any()

    @contextmanager
    def at(self, place: Place) -> Iterator[None]:
        try:
            yield
        except Malformed as fault:
            self.add(place, fault.phrase)

    def raise_any(self) -> None:
        if self._found:
            listed = [
                place.coordinates() | {"detail": phrase.say(self._language)}
                for place, phrase in self._found
            ]
            first, phrase = self._found[0]
            raise BadRoster(phrase, **first.coordinates(), faults=listed)
