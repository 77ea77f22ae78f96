"""A filter on the log as SQL conditions, which match only what their reader may see."""

from __future__ import annotations

from itertools import starmap

from sqlalchemy import ColumnElement, and_, or_

from domain.history.filters import EntryFilter
from domain.history.records import HIDDEN
from domain.visibility.viewer import Reader
from infrastructure.database.schema import log

_TERM_START = 16
"""LIKE's time is the length of the text times that of the term, so it gets this much of one."""


def listener_key(character: str, created: int) -> str:
    return f"/{character}.{created}/"


def visible_to(player: Reader) -> ColumnElement[bool]:
    own = and_(log.c.audience == "author", log.c.author == player.id)
    whispered = (
        and_(log.c.listeners.is_not(None), log.c.listeners.contains(one, autoescape=True))
        for one in starmap(listener_key, player.characters.items())
    )
    return or_(log.c.audience == "table", own, *whispered)


def words_for(reader: Reader) -> ColumnElement[str]:
    return log.c.words if reader.role == "gm" else log.c.table_words


def conditions_for(wanted: EntryFilter, reader: Reader) -> list[ColumnElement[bool]]:
    is_gm = reader.role == "gm"
    visible = visible_to(reader)
    if wanted.type == HIDDEN:
        narrowed = [log.c.audience != "table" if is_gm else ~visible]
        wanted = wanted._replace(type=None)
    else:
        narrowed = []
    conditions: list[ColumnElement[bool]] = [
        log.c[name] == value
        for name in ("type", "session", "encounter", "status")
        if (value := getattr(wanted, name)) is not None
    ]
    if wanted.by is not None:
        conditions.append(log.c.author == wanted.by)
    for term in wanted.terms:
        in_words = words_for(reader).contains(term.text[:_TERM_START], autoescape=True)
        conditions.append(or_(in_words, log.c.seq == term.seq) if term.seq else in_words)
    if not is_gm and (conditions or wanted.character is not None):
        conditions.append(visible)
    return narrowed + conditions
