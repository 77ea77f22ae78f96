"""Rolls, luck, pools, damage and dice, by character and game session."""

from __future__ import annotations

from domain.state import Json
from projections.statistics import report
from rouleau.service.reviewing import game_sessions, session_among, shelf_of
from rouleau.service.seats import Seat


def stats(seat: Seat, session: int | None = None) -> Json:
    with seat.reading(consistent=True) as visit:
        tallies, sessions = game_sessions(shelf_of(visit))
        if session is not None:
            session_among(sessions, session)
            tallies = {session: tallies[session]}
        present = visit.present
    return {"seq": present.seq, "session": session} | report(seat.view(present), tallies)
