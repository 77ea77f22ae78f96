"""The game sessions, and the story of each."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from domain.history.entries import Position
from domain.json import Json
from domain.language.names import find, plain
from domain.language.text import Text
from projections.recaps.highlights import Highlights
from projections.recaps.story import passages, tidy
from projections.rollups import play_through
from projections.statistics.report import report
from rouleau.application.principal import Principal
from rouleau.application.queries import recap_formats
from rouleau.application.queries.reading import corrected_world
from rouleau.application.queries.recap_formats import CONTENT_SECURITY_POLICY, Part, Story
from rouleau.application.queries.reviewing import game_sessions, session_among, tallies_by_session
from rouleau.application.unit_of_work import UnitOfWork
from rouleau.formats.buffers import Buffer
from rouleau.formats.time_zones import zone_named

__all__ = ["CONTENT_SECURITY_POLICY", "MEDIA_TYPES", "filename", "recap", "sessions"]

MEDIA_TYPES = {
    "md": "text/markdown; charset=utf-8",
    "html": "text/html; charset=utf-8",
    "csv": "text/csv; charset=utf-8",
}
_WRITERS = {"md": recap_formats.markdown, "html": recap_formats.html, "csv": recap_formats.csv}

_A_FORMAT = Text(fr="Format", en="Format")
_A_STYLE = Text(fr="Style", en="Style")
_STYLES = ("full", "story")
_STORY_FILENAME = Text(
    fr="resume[ {name}][ seance {session}]", en="story[ {name}][ session {session}]"
)
_FILENAME = Text(fr="recit[ {name}][ seance {session}]", en="recap[ {name}][ session {session}]")


def sessions(principal: Principal) -> list[Json]:
    with principal.reading(consistent=True) as uow:
        return game_sessions(uow)


def recap(
    principal: Principal, format: str = "md", session: int | None = None, style: str = "full"
) -> Iterator[bytes]:
    """Written out first: the log is read at once, and a slow reader holds no connection."""
    with principal.reading(consistent=True) as uow:
        write = _WRITERS[find(_A_FORMAT, format, _WRITERS)]
        story = _story(uow, session, find(_A_STYLE, style, _STYLES) == "story")
        return iter(Buffer(piece.encode() for piece in write(story)))


def filename(
    principal: Principal, format: str, session: int | None = None, style: str = "full"
) -> str:
    """Each style has a name of its own, and so has the table's copy, which holds no secret."""
    title = _STORY_FILENAME if plain(style) == "story" else _FILENAME
    words = title.say(principal.language, name=plain(principal.campaign.name), session=session)
    words += "" if principal.is_gm else " table"
    return f"{'-'.join(re.findall('[a-z0-9]+', words))}.{find(_A_FORMAT, format, _WRITERS)}"


def _story(uow: UnitOfWork, session: int | None, in_brief: bool) -> Story:
    principal, view = uow.principal, uow.principal.view(uow.present)
    tallies, listed = tallies_by_session(uow), game_sessions(uow)
    span = {"first": 1, "last": uow.log.last}
    if session is not None:
        span = session_among(listed, session)
    entries = uow.log.in_order_of_play(span["first"] - 1, span["last"])
    if in_brief:
        # Up to the first command that was slipped in before the span's first entry.
        world = corrected_world(uow, Position(span["first"], False, 0))
        told = Highlights(view, principal.member).of(play_through(world, entries))
    else:
        told = passages(view, entries, principal.member)
    by_number = {one["session"]: one for one in listed}

    def parts() -> Iterator[Part]:
        for number, group in groupby(told, key=lambda passage: passage.session):
            if session not in (None, number):
                continue
            run = (passage for passage in group if passage.kind != "heading")
            if number not in by_number:
                yield Part(None, "", None, run, [])
                continue
            about, figures = by_number[number], report(view, {number: tallies[number]}, listed)
            cast = [
                one | {"name": tidy(one["name"])}
                for id_, one in figures["characters"].items()
                if one["kind"] == "pc" and id_ in tallies[number].counts and not in_brief
            ]
            yield Part(number, tidy(about["title"] or ""), about["started_at"], run, cast)

    name, zone = tidy(uow.campaign.name), zone_named(uow.campaign.timezone)
    return Story(name, uow.system, principal.language, zone, principal.is_gm, parts())
