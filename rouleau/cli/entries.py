"""Entries and plans, laid out for a person."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Final

from domain.history import wording as history
from domain.history.entries import HISTORY_TYPES
from domain.history.filters import EntryFilter
from domain.json import Json
from domain.language.text import Text
from projections.audit_log.views import as_it_counts
from rouleau.application.principal import Principal
from rouleau.application.queries import reading
from rouleau.cli.terminal import Block, Styled, grid, joined, styled
from rouleau.formats.formatter import Formatter

_UNDONE_BY = Text(fr="annulée par l'entrée {seq}", en="undone by entry {seq}")
_CHANGED_BY = Text(fr="modifiée par {entries}", en="changed by {entries}")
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


def formatter_for(principal: Principal) -> Formatter:
    with principal.reading() as uow:
        names = {one.id: one.name for one in principal.view(uow.present).characters}
    return Formatter(principal.language, principal.system, names.get)


def pages(principal: Principal, wanted: EntryFilter) -> Iterator[list[Json]]:
    """All that the filter finds, whatever its limit, without holding it all at once."""
    following: EntryFilter | None = wanted._replace(limit=_PAGE)
    while following:
        page, following = reading.entries(principal, following)
        yield page


def entries_block(say: Formatter, entries: Iterable[Json], width: int = 0) -> Block:
    rows = [[styled(str(one["seq"]).rjust(width), "cyan"), _told(say, one)] for one in entries]
    return grid(rows, numbers=[0])


def _told(say: Formatter, entry: Json) -> Styled:
    now = as_it_counts(entry)
    style = "bold" if entry["type"].startswith("session.") else ""
    style = "magenta" if entry["type"] in HISTORY_TYPES else style
    lines = [styled(now["text"], "dim strikethrough" if entry["status"] == "undone" else style)]
    if marks := ", ".join(_marks(say, entry)):
        lines[0] = joined([styled(f"[{marks}]", "yellow"), lines[0]], " ")
    asides = [say(_AT_FIRST, text=entry["text"])] if now["text"] != entry["text"] else []
    thrown = (
        f"{say.name(name)} {' '.join(str(die['face']) for die in dice)}"
        for name, dice in now["dice"].items()
    )
    asides += [say(_DICE, dice=", ".join(thrown)), say(_NOTE, text=now["command"].get("note"))]
    return joined([*lines, *(styled(aside, "dim") for aside in asides)], "\n")


def _marks(say: Formatter, entry: Json) -> Iterator[str]:
    if entry["status"] == "undone":
        yield say(_UNDONE_BY, seq=entry["changed_by"][-1])
    elif "now" in entry:
        yield say(_CHANGED_BY, entries=history.entries(entry["changed_by"]))
    if entry.get("before"):
        yield say(_SLIPPED, seq=entry["before"])
    if as_it_counts(entry)["command"].get("force"):
        yield say(_FORCED)
    if entry["visibility"] in _VISIBILITY:
        yield say(_VISIBILITY[entry["visibility"]])
