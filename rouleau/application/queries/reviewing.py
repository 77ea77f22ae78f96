"""What every review of the history shares: the list of game sessions, and bounds on its query."""

from __future__ import annotations

from domain.errors import Invalid, NotFound
from domain.json import Json
from domain.language.text import Text
from projections.recaps.projection import RecapsProjection, session_list
from projections.statistics.projection import StatisticsProjection
from projections.statistics.report import merged
from projections.statistics.tallies import Tallies
from rouleau.application.unit_of_work import UnitOfWork

_NO_SESSION = Text(
    fr="Il n'y a pas de séance {number}[ : la dernière est la {last}].",
    en="There is no session {number}[: the last one is {last}].",
)
_OUT_OF_RANGE = Text(
    fr="« {field} » doit être un nombre entier, de {least} à {most}.",
    en="“{field}” must be a whole number, from {least} to {most}.",
)


def game_sessions(uow: UnitOfWork) -> list[Json]:
    return session_list(uow.rollups(RecapsProjection), uow.log.last)


def tallies_by_session(uow: UnitOfWork) -> Tallies:
    return merged(uow.rollups(StatisticsProjection).read(Tallies))


def session_among(sessions: list[Json], number: int) -> Json:
    for session in sessions:
        if session["session"] == number:
            return session
    raise NotFound(_NO_SESSION(number=number, last=sessions[-1]["session"] if sessions else None))


def require_between(field: str, value: int | None, least: int, most: int) -> None:
    if value is not None and not least <= value <= most:
        raise Invalid(_OUT_OF_RANGE(field=field, least=least, most=most), field=field)
