"""Rolls, luck, pools, damage and dice, by character and game session."""

from __future__ import annotations

from domain.json import Json
from projections.statistics.report import report
from projections.statistics.tallies import tally_of
from rouleau.application.principal import Principal
from rouleau.application.queries.reviewing import game_sessions, session_among, tallies_by_session


def stats(principal: Principal, session: int | None = None) -> Json:
    with principal.reading(consistent=True) as uow:
        tallies, sessions = tallies_by_session(uow), game_sessions(uow)
        if session is not None:
            session_among(sessions, session)
            tallies = {session: tally_of(tallies, session)}
        present = uow.present
    return {"seq": present.seq, "session": session} | report(
        principal.view(present), tallies, sessions
    )
