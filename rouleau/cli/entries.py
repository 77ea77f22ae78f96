"""Entries of the log, laid out for a terminal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Final

from domain.history import wording as history
from domain.history.entries import HISTORY_TYPES
from domain.history.filters import EntryFilter
from domain.json import Json
from domain.language.text import Text
from rouleau.application.principal import Principal
from rouleau.application.queries import reading
from rouleau.application.queries.reading import as_it_counts
from rouleau.cli.terminal import Block, Cell, grid, joined, styled
from rouleau.formats.formatter import Formatter

_UNDONE_BY = Text(fr="annulée par l'entrée {seq}", en="undone by entry {seq}")
_CHANGED_BY = Text(fr="modifiée par {entries}", en="changed by {entries}")
_UPHELD = Text(fr="maintenue par le MJ", en="ruled to stand")
_SLIPPED = Text(fr="glissée avant l'entrée {seq}", en="slipped in before entry {seq}")
_FORCED = Text(fr="forcée", en="forced")
_AT_FIRST = Text(fr="À l'origine : {text}", en="At first: {text}")
_NOTE = Text(fr="Note : {text}", en="Note: {text}")
_DICE = Text(fr="Dés : {dice}", en="Dice: {dice}")
_VISIBILITY: Final = {
    "hidden": Text(fr="cachée", en="hidden"),
    "secret": Text(fr="en partie secrète", en="partly secret"),
    "revealed": Text(fr="révélée", en="revealed"),
}
_PAGE: Final = 200


def character_names(principal: Principal) -> dict[str, str]:
    return {id_: sheet["name"] for id_, sheet in reading.state(principal)["characters"].items()}


def formatter_for(principal: Principal) -> Formatter:
    return Formatter(principal.language, principal.system, character_names(principal).get)


def pages(principal: Principal, wanted: EntryFilter) -> Iterator[list[Json]]:
    """Every entry that the filter finds, whatever its limit, a page at a time."""
    following: EntryFilter | None = wanted._replace(limit=_PAGE)
    while following:
        page, following = reading.entries(principal, following)
        yield page


def entries_block(say: Formatter, entries: Iterable[Json], width: int = 0) -> Block:
    rows = [
        [styled(str(one["seq"]).rjust(width), "cyan"), _entry_cell(say, one)] for one in entries
    ]
    return grid(rows, numbers=[0])


def _entry_cell(say: Formatter, entry: Json) -> Cell:
    now = as_it_counts(entry)
    style = "bold" if entry["type"].startswith("session.") else ""
    style = "magenta" if entry["type"] in HISTORY_TYPES else style
    lines = [styled(now["text"], "dim strikethrough" if entry["status"] == "undone" else style)]
    if marks := ", ".join(_marks(say, entry)):
        lines[0] = joined([styled(f"[{marks}]", "yellow"), lines[0]], " ")
    asides = [say(_AT_FIRST, text=entry["text"])] if now["text"] != entry["text"] else []
    rolled = (
        f"{say.name(name)} {' '.join(str(die['face']) for die in dice)}"
        for name, dice in now["dice"].items()
    )
    asides += [say(_DICE, dice=", ".join(rolled)), say(_NOTE, text=now["command"].get("note"))]
    lines += (styled(warning, "yellow") for warning in now["result"].get("warnings", ()))
    return joined([*lines, *(styled(aside, "dim") for aside in asides)], "\n")


def _marks(say: Formatter, entry: Json) -> Iterator[str]:
    if entry["status"] == "undone":
        yield say(_UNDONE_BY, seq=entry["changed_by"][-1])
    elif "now" in entry:
        yield say(_CHANGED_BY, entries=history.entries(entry["changed_by"]))
    if entry.get("upheld_by") and entry["status"] != "undone":
        yield say(_UPHELD)
    if entry.get("before"):
        yield say(_SLIPPED, seq=entry["before"])
    if as_it_counts(entry)["command"].get("force"):
        yield say(_FORCED)
    if entry["visibility"] in _VISIBILITY:
        yield say(_VISIBILITY[entry["visibility"]])
