"""What every review of the history starts from: the reader's side of each chapter."""

from __future__ import annotations

from domain.errors import Invalid, NotFound
from domain.json import Json
from domain.language.text import Text
from infrastructure.shelf import Shelf
from projections.statistics import merged, session_list
from projections.tallies import Tallies
from rouleau.application.principal import UnitOfWork

_NO_SESSION = Text(
    fr="Il n'y a pas de séance {number}[ : la dernière est la {last}].",
    en="There is no session {number}[: the last one is {last}].",
)
_OUT_OF_RANGE = Text(
    fr="« {field} » doit être un nombre entier, de {least} à {most}.",
    en="“{field}” must be a whole number, from {least} to {most}.",
)


def shelf_of(uow: UnitOfWork) -> Shelf:
    """The visit must be a consistent one: a change to the past rewrites chapters."""
    return Shelf(uow.journal, uow.system, uow.present.minutes, uow.principal.is_gm)


def game_sessions(shelf: Shelf) -> tuple[Tallies, list[Json]]:
    tallies = merged(shelf.tallies())
    return tallies, session_list(tallies, shelf.journal.last)


def session_among(sessions: list[Json], number: int) -> Json:
    for session in sessions:
        if session["session"] == number:
            return session
    raise NotFound(_NO_SESSION(number=number, last=sessions[-1]["session"] if sessions else None))


def require_between(field: str, value: int | None, least: int, most: int) -> None:
    if value is not None and not least <= value <= most:
        raise Invalid(_OUT_OF_RANGE(field=field, least=least, most=most), field=field)
