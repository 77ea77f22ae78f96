"""The state, sheets and the log, as a principal may see them."""

from __future__ import annotations

from typing import NamedTuple

from domain.character import AnyCharacter
from domain.engine.parsing import CharacterIndex
from domain.errors import NotFound, UnknownName
from domain.history.filters import EntryFilter
from domain.history.snapshot import Snapshot
from domain.history.wording import no_entry
from domain.json import Json
from domain.language.labels import LABELS
from domain.language.names import match, unknown
from projections.audit_log.views import as_it_counts, entry_view
from projections.field_history.explanations import dig
from projections.sheets.views import WorldView
from rouleau.application.principal import Principal
from rouleau.application.unit_of_work import UnitOfWork

__all__ = ["as_it_counts", "dig", "entry_view"]


class Page(NamedTuple):
    """`next` is the filter for the following page."""

    entries: list[Json]
    next: EntryFilter | None


def snapshot_at(uow: UnitOfWork, at: int | None) -> Snapshot:
    last = uow.campaign.last_seq
    if at is None or at == last:
        return uow.present
    if not 1 <= at <= last:
        raise UnknownName(no_entry(at, last), field="at")
    return uow.application.repository.get_all(at)


def character_in(view: WorldView, name: str) -> AnyCharacter:
    """By id or by name, among those that this view shows."""
    try:
        return CharacterIndex(view.characters).identify(name)
    except UnknownName as unknown:
        raise NotFound(unknown.phrase) from None


def state(principal: Principal, at: int | None = None) -> Json:
    with principal.reading() as uow:
        then = snapshot_at(uow, at)
        return principal.view(then).state(then.seq, then.disclosures.contests, principal.member.id)


def sheet(principal: Principal, character: str, at: int | None = None) -> Json:
    with principal.reading() as uow:
        view = principal.view(snapshot_at(uow, at))
        return view.sheet(character_in(view, character))


def entry(principal: Principal, seq: int) -> Json:
    with principal.reading() as uow:
        if not 1 <= seq <= uow.campaign.last_seq:
            raise NotFound(no_entry(seq, uow.campaign.last_seq))
        return entry_view(uow.log.get([seq])[0], principal.member.author)


def entries(principal: Principal, wanted: EntryFilter) -> Page:
    """`wanted.character` may be a name here."""
    with principal.reading() as uow:
        query = wanted._replace(limit=wanted.limit + 1)
        if wanted.character is not None:
            query = query._replace(character=_id_of(uow, wanted.character))
        found = uow.log.search(query, principal.member.author)
    shown = [entry_view(current, principal.member.author) for current in found[: wanted.limit]]
    if len(found) <= wanted.limit:
        return Page(shown, None)
    last = shown[-1]["seq"]
    return Page(
        shown, wanted._replace(before=last) if wanted.descending else wanted._replace(after=last)
    )


def encounter_called(principal: Principal, name: str) -> int:
    """The seq that opened the latest encounter of that name, of those that this principal saw."""
    names: list[str] = []
    wanted: EntryFilter | None = EntryFilter(type="encounter.start", descending=True)
    while wanted:
        openings, wanted = entries(principal, wanted)
        for opening in map(as_it_counts, openings):
            called = opening["command"].get("name")
            if called and opening["status"] != "undone":
                if match(name, [called]):
                    return int(opening["seq"])
                names.append(called)
    raise principal.addressed(
        UnknownName(unknown(LABELS["encounter"], name, names), field="encounter")
    )


def _id_of(uow: UnitOfWork, name: str) -> str:
    try:
        return CharacterIndex(uow.principal.view(uow.present).characters).identify(name).id
    except UnknownName:
        # A character whose creation was undone has no sheet, but still has entries.
        if uow.log.search(EntryFilter(character=name, limit=1), uow.principal.member.author):
            return name
        raise
