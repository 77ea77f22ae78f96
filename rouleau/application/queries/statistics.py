"""Rolls, luck, pools, damage and dice, by character and game session."""

from __future__ import annotations

from domain.json import Json
from projections.statistics import report
from rouleau.application.principal import Principal
from rouleau.application.queries.reviewing import game_sessions, session_among, shelf_of


def stats(principal: Principal, session: int | None = None) -> Json:
    with principal.reading(consistent=True) as uow:
        tallies, sessions = game_sessions(shelf_of(uow))
        if session is not None:
            session_among(sessions, session)
            tallies = {session: tallies[session]}
        present = uow.present
    return {"seq": present.seq, "session": session} | report(principal.view(present), tallies)
