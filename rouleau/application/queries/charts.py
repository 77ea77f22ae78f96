"""Each gauge over time, in few enough points to draw."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain

from domain.dice.source import DiceSource
from domain.engine.context import Actor, DecisionContext
from domain.json import Json
from projections.field_history.curves import thinned
from projections.field_history.projection import (
    FieldHistoryProjection,
    FieldValue,
    gauge_key,
    values_of,
)
from projections.sheets.views import NO_CHARACTER
from rouleau.application.principal import Principal
from rouleau.application.queries.reading import character_in
from rouleau.application.queries.reviewing import (
    game_sessions,
    require_between,
    session_among,
)

FEWEST_POINTS, MOST_POINTS = 10, 1_000


def series(
    principal: Principal,
    character: str | None = None,
    session: int | None = None,
    points: int = 200,
) -> Json:
    """Of one character, or else of every PC in play and of the table's own pools."""
    with principal.reading(consistent=True) as uow:
        require_between("points", points, FEWEST_POINTS, MOST_POINTS)
        system, present, history = uow.system, uow.present, uow.rollups(FieldHistoryProjection)
        view, sessions = principal.view(present), game_sessions(uow)
        span: Json = {"first": 1, "last": present.seq}
        if session is not None:
            span = session_among(sessions, session)
            sessions = [span]
        if character is None:
            characters = [one for one in view.characters if one.kind == "pc" and not one.retired]
        else:
            named = character_in(view, character)
            characters = [named] if principal.is_gm or named.kind == "pc" else []

        def curve(values: Iterable[FieldValue]) -> list[Json]:
            # The table has no value for the time that a PC spent as an NPC.
            values = (one for one in values if one.value is not None)
            values = values if session is None else _during(values, session, span["first"])
            return thinned(values, span["first"], span["last"], points)

        context = DecisionContext(system, present.world, present.seq, DiceSource())
        found = [
            {
                "character": one.id,
                "name": one.name,
                "gauge": gauge.name,
                "label": gauge.label.say(principal.language),
                "is_health": gauge.is_health,
                "ceiling": gauge.ceiling(Actor(context, one.id)),
                "points": curve(values_of(history, one.id, gauge_key(gauge.name))),
            }
            for one in characters
            for gauge in system.gauges
            if not gauge.is_budget
        ]
        for shared in system.campaign_gauges if character is None else ():
            opening = FieldValue(1, 1, None, shared.value(system.initial_state.campaign))
            values = chain([opening], values_of(history, NO_CHARACTER, gauge_key(shared.name)))
            found.append(
                {
                    "character": None,
                    "name": None,
                    "gauge": shared.name,
                    "label": shared.label.say(principal.language),
                    "is_health": False,
                    "ceiling": shared.ceiling(context),
                    "points": curve(values),
                }
            )
    return {
        "seq": present.seq,
        "session": session,
        "first": span["first"],
        "last": span["last"],
        "sessions": [
            {key: one[key] for key in ("session", "title", "first", "last")} for one in sessions
        ],
        "series": found,
    }


def _during(values: Iterable[FieldValue], session: int, first: int) -> Iterator[FieldValue]:
    """The value at a session's start, then those that it gave."""
    opening: list[FieldValue] = []
    for one in values:
        if one.session == session:
            yield from opening
            opening = []
            yield one
        elif one.anchor <= first and (one.session or 0) < session:
            opening = [one._replace(anchor=first)]
        else:
            break
    yield from opening
