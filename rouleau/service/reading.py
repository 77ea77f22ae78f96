"""The state, sheets and the log, as a seat may see them."""

from __future__ import annotations

from typing import NamedTuple

from domain.errors import NotFound, UnknownName
from domain.history.wording import no_entry
from domain.labels import LABELS
from domain.names import match, unknown
from domain.parsing import Roster
from domain.state import AnyCharacter, Json
from infrastructure.journal import Filter
from infrastructure.moments import Moment, moment_at
from projections.audit_log import as_it_counts, entry_view
from projections.sheets import View
from rouleau.service.seats import Seat, Visit


class Page(NamedTuple):
    """`next` is the filter for the following page."""

    entries: list[Json]
    next: Filter | None


def moment(visit: Visit, at: int | None) -> Moment:
    last = visit.campaign.last_seq
    if at is None or at == last:
        return visit.present
    if not 1 <= at <= last:
        raise UnknownName(no_entry(at, last), field="at")
    return moment_at(visit.journal, visit.system, at)


def character_in(view: View, name: str) -> AnyCharacter:
    """By id or by name, among those that this view shows."""
    try:
        return Roster(view.characters).identify(name)
    except UnknownName as unknown:
        raise NotFound(unknown.phrase) from None


def state(seat: Seat, at: int | None = None) -> Json:
    with seat.reading() as visit:
        then = moment(visit, at)
        return seat.view(then).state(then.seq, then.minutes, seat.member.id)


def sheet(seat: Seat, character: str, at: int | None = None) -> Json:
    with seat.reading() as visit:
        view = seat.view(moment(visit, at))
        return view.sheet(character_in(view, character))


def entry(seat: Seat, seq: int) -> Json:
    with seat.reading() as visit:
        if not 1 <= seq <= visit.campaign.last_seq:
            raise NotFound(no_entry(seq, visit.campaign.last_seq))
        return entry_view(visit.journal.get([seq])[0], seat.member.author)


def entries(seat: Seat, wanted: Filter) -> Page:
    """`wanted.character` may be a name here."""
    with seat.reading() as visit:
        query = wanted._replace(limit=wanted.limit + 1)
        if wanted.character is not None:
            query = query._replace(character=_id_of(visit, wanted.character))
        found = visit.journal.search(query, seat.member.author)
    shown = [entry_view(logged, seat.member.author) for logged in found[: wanted.limit]]
    if len(found) <= wanted.limit:
        return Page(shown, None)
    last = shown[-1]["seq"]
    return Page(
        shown, wanted._replace(before=last) if wanted.descending else wanted._replace(after=last)
    )


def encounter_called(seat: Seat, name: str) -> int:
    """The seq that opened the latest encounter of that name, among those that this seat saw."""
    names: list[str] = []
    wanted: Filter | None = Filter(type="encounter.start", descending=True)
    while wanted:
        openings, wanted = entries(seat, wanted)
        for opening in map(as_it_counts, openings):
            called = opening["command"].get("name")
            if called and opening["status"] != "undone":
                if match(name, [called]):
                    return int(opening["seq"])
                names.append(called)
    raise seat.addressed(UnknownName(unknown(LABELS["encounter"], name, names), field="encounter"))


def _id_of(visit: Visit, name: str) -> str:
    try:
        return Roster(visit.seat.view(visit.present).characters).identify(name).id
    except UnknownName:
        # A character whose creation was undone has no sheet, but still has entries.
        if visit.journal.search(Filter(character=name, limit=1), visit.seat.member.author):
            return name
        raise
