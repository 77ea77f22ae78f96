"""Reads a roster file into what it says of each character."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any, Final, NamedTuple

from domain.engine.fields import MOST_CHARACTERS, Malformed
from domain.engine.system import AnySystem
from domain.errors import TooLarge
from domain.json import Json
from domain.language.names import find, match, name_key, plain, printable
from domain.language.text import Language, Phrase, Text
from domain.mechanics.characters import Kind
from rouleau.formats.rosters.cells import read_cell
from rouleau.formats.rosters.headers import CURRENT, NAME, Path, headers_of
from rouleau.formats.rosters.layout import (
    SURE_SCORE,
    Column,
    Corner,
    Table,
    find_corner,
    find_tables,
)
from rouleau.formats.rosters.places import Faults, Place
from rouleau.formats.rosters.scalars import (
    NOTHING,
    flag,
    is_blank,
    is_count,
    read_number,
    read_text,
)
from rouleau.formats.rosters.shapes import Shape, maximum_of, roster_pools
from rouleau.formats.spreadsheets.delimited import read_delimited
from rouleau.formats.spreadsheets.workbooks import is_workbook, read_workbook
from rouleau.formats.spreadsheets.worksheet import (
    BadRoster,
    Line,
    Worksheet,
    column_letters,
    require_size,
)

_MOST_EMPTY_PLACES: Final = 100
_MOST_WARNINGS: Final = 20
_TOTALS: Final = frozenset({"total", "totaux", "totals", "somme", "sum", "moyenne", "average"})
_REMARK = re.compile(r"^[^\w\"«“]|:|[.!]$|(\s\S+){6}")
_OUT_OF = re.compile(r"([^/]{0,19}?[0-9])\s*(?:/|\bsur\b|\bof\b)\s*([^/]{1,20})")
_SOUNDS_PRIVATE = re.compile(
    r"\b(secret|note|remarque|remark|comments|commentaire|priv|confiden|mj\b|gm\b)"
)

_NO_HEADER = Text(
    fr="Ce fichier n'a pas d'en-tête « Nom », au-dessus ou à gauche des noms des personnages.",
    en="This file has no “Name” header, above the characters' names or to their left.",
)
_TOO_MANY = Text(
    fr="Un fichier compte au plus {most} personnages.",
    en="A roster holds at most {most} characters.",
)
_A_WORKSHEET = Text(fr="Feuille", en="Worksheet")
_UNHEADED = Text(fr="Colonne {at}", en="Column {at}")
_UNHEADED_ROW = Text(fr="Ligne {at}", en="Row {at}")
_NO_NAME = Text(fr="il manque le nom du personnage.", en="the character's name is missing.")
_NAMED_TWICE = Text(
    fr="{name} figure déjà en {column}{row}.", en="{name} is already at {column}{row}."
)
_GIVEN_TWICE = Text(
    fr="la cellule {column}{row}[ de {worksheet}] en donne déjà une autre valeur.",
    en="cell {column}{row}[ of {worksheet}] already gives another value for this.",
)
_PAST_THE_HEADER = Text(
    fr="cette ligne a plus de cellules que l'en-tête. Une cellule qui contient le séparateur se "
    "met entre guillemets.",
    en="this row has more cells than the header. A cell that holds the separator goes between "
    "quotation marks.",
)
_WORKSHEET_LEFT = Text(
    fr="La feuille {name} n'est pas lue : elle est masquée, ou n'a pas l'air de lister des "
    "personnages.",
    en="The worksheet {name} is not read: it is hidden, or does not seem to list characters.",
)
_NO_CHARACTER = Text(
    fr="« {text} » n'est pas lu comme un personnage.", en="“{text}” is not read as a character."
)
_MOSTLY_NUMBERS = Text(
    fr="« {text} » n'est pas un nombre entier : toute la colonne est lue comme du texte.",
    en="“{text}” is not a whole number, so the whole column is read as text.",
)
_PLAYERS_READ_IT = Text(
    fr="Les joueurs liront « {header} » sur la fiche d'un PJ. Pour le garder pour vous, appelez-le "
    "« Notes du MJ ».",
    en="Players will read “{header}” on a PC's sheet. To keep it to yourself, head it "
    "“GM's notes”.",
)


@dataclass
class Listed:
    """One character of a roster. `values` has the shape of `character.create`."""

    values: Json
    places: dict[Path, Place]
    default_kind: str | None = None
    """From the worksheet's name or from a subtitle, for a character who is new."""
    spellings: dict[Path, str] = field(default_factory=dict)
    """How each key was first written, by its path with no case or accents."""

    @property
    def name(self) -> str:
        name: str = self.values["name"]
        return name

    def place_of(self, field: str) -> Place:
        """The cell that a field came from, such as `weapons.Jian.damage`, or else the name's."""
        for path, place in self.places.items():
            # A map that is refused as a whole lacks one of its keys.
            if path[:-1] == (field,) and path[-1] not in self.values.get(field, ()):
                return place
        inside = (path for path in self.places if f"{field}.".startswith(f"{'.'.join(path)}."))
        return self.places[max(inside, key=len, default=NAME)]


class ReadColumn(NamedTuple):
    header: str
    path: Path
    example: str


@dataclass
class Roster:
    characters: list[Listed] = field(default_factory=list)
    columns: list[ReadColumn] = field(default_factory=list)
    warnings: list[Phrase] = field(default_factory=list)


def read_roster(
    data: bytes,
    system: AnySystem,
    language: Language,
    in_play: Collection[str] = (),
    worksheet: str | None = None,
) -> Roster:
    """`in_play` are names that help to find the table. Raises `BadRoster` or `TooLarge`."""
    require_size(len(data))
    headers, known = headers_of(system), set(map(name_key, in_play))

    def rate(sample: Worksheet) -> int:
        corner = find_corner(sample, headers, known)
        return corner.score if corner else 0

    worksheets = read_workbook(data) if is_workbook(data) else [read_delimited(data, rate)]
    worksheets = [one for one in worksheets if one.rows]
    if worksheet and is_workbook(data):
        chosen = find(_A_WORKSHEET, worksheet, (one.name for one in worksheets))
        worksheets = [one for one in worksheets if one.name == chosen]
    corners = [
        None if one.hidden and len(worksheets) > 1 else find_corner(one, headers, known)
        for one in worksheets
    ]
    if not any(corners):
        raise BadRoster(_NO_HEADER())

    reader = _Reader(system, language, names_worksheets=len(worksheets) > 1)
    enough = min(SURE_SCORE, max(corner.score for corner in corners if corner))
    for one, corner in zip(worksheets, corners, strict=True):
        if corner and corner.score >= enough:
            reader.read(one, corner)
        else:
            reader.roster.warnings.append(_WORKSHEET_LEFT(name=one.name))
    reader.faults.raise_any()
    del reader.roster.warnings[_MOST_WARNINGS:]
    return reader.roster


class _Reader:
    def __init__(self, system: AnySystem, language: Language, names_worksheets: bool) -> None:
        self._system, self._language, self._headers = system, language, headers_of(system)
        self._names_worksheets = names_worksheets
        self._by_name: dict[str, Listed] = {}
        self.roster, self.faults = Roster(), Faults(language)

    def read(self, worksheet: Worksheet, corner: Corner) -> None:
        self._kind = _kind_named(worksheet.name)
        for table in find_tables(worksheet, corner, self._headers):
            title = {} if table.is_turned else worksheet.rows.get(table.header_line - 1, {})
            for text in (*title.values(), table.columns[table.name_at].header):
                self._kind = _kind_named(text) or self._kind
            self._read_table(table)

    def _read_table(self, table: Table) -> None:
        found = list(self._character_lines(table))
        cells: dict[int, Line] = {at: {} for at in table.columns}
        for index, _ in found:
            for at, text in table.lines[index].items():
                if not is_blank(text):
                    cells.setdefault(at, {})[index] = text
        columns = {at: self._settled(table, at, cells[at]) for at in sorted(cells)}
        self.roster.columns += columns.values()

        # A refusal may point to one of these where it is empty.
        known = [at for at, one in table.columns.items() if one.path][:_MOST_EMPTY_PLACES]
        seen: dict[str, Place] = {}
        for index, kind in found:
            line, place = table.lines[index], self._place(table, index, table.name_at)
            name = read_text(line[table.name_at])
            if (first := seen.setdefault(name_key(name), place)) != place:
                self.faults.add(place, _NAMED_TWICE(name=printable(name), **first.coordinates()))
                continue
            listed = self._listed(name, place, kind)
            filled = [at for at, text in line.items() if at != table.name_at and not is_blank(text)]
            # Objects come last, since they refer to the keys of other maps.
            for at in sorted(filled, key=lambda at: self._holds_objects(columns[at].path)):
                place = self._place(table, index, at)
                with self.faults.at(place):
                    self._read_cell(listed, columns[at].path, line[at], place)
            for at in known:
                listed.places.setdefault(columns[at].path, self._place(table, index, at))

    def _character_lines(self, table: Table) -> Iterator[tuple[int, str | None]]:
        """Each line that is no subtitle, footnote or total, with the kind that it falls under."""
        lengths, count = {} if table.is_turned else table.worksheet.lengths, 0
        last_full = max((at for at, line in table.lines.items() if len(line) > 1), default=None)
        in_footer = False
        for index, line in table.lines.items():
            name, text = line.get(table.name_at, ""), next(iter(line.values()))
            is_past = last_full is not None and index > last_full
            is_apart = index - 1 not in table.lines or _REMARK.search(text[:200]) is not None
            in_footer = is_past and (in_footer or is_apart)
            place = self._place(table, index, table.name_at)
            if len(line) == 1 and (kind := _kind_named(text)):
                self._kind = kind
            elif in_footer or (index == last_full and _is_total(line, name)):
                self.roster.warnings.append(place.saying(_NO_CHARACTER(text=printable(text))))
            elif is_blank(name):
                # Formulas and tick boxes that were copied down say nothing.
                if any(not is_blank(one) and flag(one) is not False for one in line.values()):
                    self.faults.add(place, _NO_NAME())
            elif lengths and max(line) >= lengths[table.header_line]:
                self.faults.add(self._place(table, index, max(line)), _PAST_THE_HEADER())
            elif (count := count + 1) > MOST_CHARACTERS:
                raise TooLarge(_TOO_MANY(most=MOST_CHARACTERS))
            else:
                yield index, self._kind

    def _settled(self, table: Table, at: int, cells: Line) -> ReadColumn:
        """A column that names no field is a counter if it can be, and else part of the profile."""
        unheaded = _UNHEADED_ROW(at=at + 1) if table.is_turned else _UNHEADED(at=column_letters(at))
        header, path = table.columns.get(at) or Column("", None)
        header = header or unheaded.say(self._language)
        if path and len(path) == 1 and not self._is_map_of(path[0], cells.values()):
            path = None
        if path is None:
            texts = {index: text for index, text in cells.items() if not is_count(text)}
            path = ("profile" if texts or not cells else "counters", header)
            if texts and _SOUNDS_PRIVATE.search(plain(header)):
                self.roster.warnings.append(_PLAYERS_READ_IT(header=printable(header)))
            if texts and 2 * len(texts) < len(cells):
                index, text = next(iter(texts.items()))
                warning = _MOSTLY_NUMBERS(text=printable(text))
                self.roster.warnings.append(self._place(table, index, at).saying(warning))
        return ReadColumn(header, path, next(iter(cells.values()), ""))

    def _is_map_of(self, name: str, cells: Collection[str]) -> bool:
        """Under `Profile`, text with no labels in it is itself one line of the profile."""
        values = self._headers.fields[name].values
        return not (values and values.is_text and cells) or any(":" in text for text in cells)

    def _holds_objects(self, path: Path) -> bool:
        shape = self._headers.fields.get(path[0])
        return bool(shape and shape.values and shape.values.fields)

    def _listed(self, name: str, place: Place, kind: str | None) -> Listed:
        """Another table may have told of them already."""
        if name_key(name) not in self._by_name:
            if len(self._by_name) == MOST_CHARACTERS:
                raise TooLarge(_TOO_MANY(most=MOST_CHARACTERS))
            self._by_name[name_key(name)] = Listed({"name": name}, {NAME: place}, kind)
            self.roster.characters.append(self._by_name[name_key(name)])
        return self._by_name[name_key(name)]

    def _read_cell(self, listed: Listed, path: Path, text: str, place: Place) -> None:
        if path[0] == CURRENT:
            self._read_pool(listed, path[1], text, place)
            return
        shape: Shape = self._headers.fields[path[0]]
        shape = shape.values if len(path) > 1 and shape.values else shape
        if is_blank(text, shape):
            return

        def reference(name: str) -> str | None:
            for map_, holders in self._system.references.items():
                if match(name, listed.values.get(map_, ())):
                    return dict(holders).get(path[0])
            return None

        value = read_cell(text, shape, reference)
        if shape.values:
            listed.places.setdefault(path, place)
            for key, one in value.items():
                _put(listed, (*path, key), one, place)
        elif shape.item and shape.item.is_text:
            listed.values.setdefault(path[0], []).extend(value)
        else:
            _put(listed, path, value, place)

    def _read_pool(self, listed: Listed, pool: str, text: str, place: Place) -> None:
        """`9`, `9/15`, or the word for one of its steps."""
        if plain(text) in NOTHING:
            return
        steps = roster_pools(self._system)[pool].steps
        if steps and (word := type(steps[0]).named(text)):
            text = str(steps.index(word))
        out_of = _OUT_OF.fullmatch(text)
        _put(listed, (CURRENT, pool), read_number(out_of[1] if out_of else text), place)
        if out_of:
            _put(listed, (maximum_of(pool),), read_number(out_of[2]), place)

    def _place(self, table: Table, line: int, at: int) -> Place:
        header = table.columns[at].header if at in table.columns else ""
        worksheet = table.worksheet.name if self._names_worksheets else ""
        return Place(*((at, line) if table.is_turned else (line, at)), header, worksheet)


def _put(listed: Listed, path: Path, value: Any, place: Place) -> None:
    holder = listed.values.setdefault(path[0], {}) if len(path) > 1 else listed.values
    key = listed.spellings.setdefault((*path[:-1], name_key(path[-1])), path[-1])
    path = (*path[:-1], key)
    if key not in holder:
        holder[key], listed.places[path] = value, place
    elif holder[key] != value:
        raise Malformed(_GIVEN_TWICE(**listed.places[path].coordinates()))


def _kind_named(text: str) -> str | None:
    word = Kind.named(plain(text[:20]).strip(" :").removesuffix("s"))
    return word.value if word else None


def _is_total(line: Line, name: str) -> bool:
    others = (text for text in line.values() if text != name)
    return plain(name).strip(" :") in _TOTALS and not any(map(_kind_named, others))
