"""The state, sheets and the log, as a principal may see them."""

from __future__ import annotations

from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from domain.character import AnyCharacter
from domain.engine.parsing import CharacterIndex
from domain.errors import NotFound, UnknownName
from domain.history.entries import Position
from domain.history.filters import EntryFilter
from domain.history.snapshot import Snapshot
from domain.history.wording import no_entry
from domain.json import Json
from domain.language.labels import LABELS
from domain.language.names import match, unknown
from domain.world import AnyWorld
from projections.audit_log.views import as_it_counts, can_see, entry_view
from projections.field_history.explanations import dig
from projections.sheets.secrets import kept_from
from projections.sheets.views import WorldView
from rouleau.application.principal import Principal
from rouleau.application.unit_of_work import UnitOfWork

__all__ = ["as_it_counts", "dig", "entry_view"]

LARGEST_PAGE = 4 * 2**20
"""Bytes of JSON. The entry that passes it ends the page."""


class Page(NamedTuple):
    """`next` is the filter for the following page."""

    entries: list[Json]
    next: EntryFilter | None


def snapshot_at(uow: UnitOfWork, at: int | None, corrected: bool = False) -> Snapshot:
    """Just after that entry: as the table saw it then or, `corrected`, as history stands today."""
    last = uow.campaign.last_seq
    if at is not None and not 1 <= at <= last:
        raise UnknownName(no_entry(at, last), field="at")
    seen = uow.present if at in (None, last) else uow.application.repository.get_all(at or last)
    if not (corrected and at):
        return seen
    # The table is not told of an NPC whom it had yet to meet, but keeps what was revealed since.
    disclosures = replace(seen.disclosures, revealed=uow.present.disclosures.revealed)
    world = corrected_world(uow, position_of(uow, at), inclusive=True)
    return seen._replace(world=world, disclosures=disclosures)


def position_of(uow: UnitOfWork, seq: int) -> Position:
    """Nobody learns where an entry was slipped in unless they can see it."""
    [current] = uow.log.get([seq])
    seen = can_see(current, uow.principal.member)
    return current.entry.position if seen else Position.of(seq, seq)


def corrected_world(uow: UnitOfWork, position: Position, inclusive: bool = False) -> AnyWorld:
    """The effective history, folded up to that position."""
    start, world = uow.snapshots.corrected_before(max(position.anchor, 2), uow.present.world)
    for current in uow.log.in_order_of_play(start, position.anchor):
        at = current.entry.position
        if current.is_effective and (at < position or (inclusive and at == position)):
            world.fold(current.outcome.events)
    return world


def character_in(view: WorldView, name: str) -> AnyCharacter:
    """By id or by name, among those that this view shows."""
    try:
        return CharacterIndex(view.characters).identify(name)
    except UnknownName as unknown:
        raise NotFound(unknown.phrase) from None


def state(principal: Principal, at: int | None = None, corrected: bool = False) -> Json:
    with principal.reading(consistent=corrected) as uow:
        then = snapshot_at(uow, at, corrected)
        return principal.view(then).state(then.seq, then.disclosures.contests, principal.member.id)


def secrets(principal: Principal, at: int | None = None, corrected: bool = False) -> Json:
    """What the table cannot see of the GM's state."""
    principal.require_gm()
    with principal.reading(consistent=corrected) as uow:
        then = snapshot_at(uow, at, corrected)
        return {"seq": then.seq} | kept_from(WorldView(uow.system, then.world, then.disclosures))


def sheet(
    principal: Principal, character: str, at: int | None = None, corrected: bool = False
) -> Json:
    with principal.reading(consistent=corrected) as uow:
        view = principal.view(snapshot_at(uow, at, corrected))
        return view.sheet(character_in(view, character))


def entry(principal: Principal, seq: int) -> Json:
    with principal.reading() as uow:
        if not 1 <= seq <= uow.campaign.last_seq:
            raise NotFound(no_entry(seq, uow.campaign.last_seq))
        return entry_view(uow.log.get([seq])[0], principal.member)


def entries(principal: Principal, wanted: EntryFilter) -> Page:
    """`wanted.character` may be a name here."""
    with principal.reading() as uow:
        query = wanted._replace(limit=wanted.limit + 1)
        if wanted.character is not None:
            query = query._replace(character=_id_of(uow, wanted.character))
        found = uow.log.search(query, principal.member)
        shown, size = [], 0
        for current in uow.log.each(found[: wanted.limit]):
            shown.append(entry_view(current, principal.member))
            # Of the view, so that where a page ends tells nothing of a hidden entry.
            size += len(msgspec.json.encode(shown[-1]))
            if size >= LARGEST_PAGE:
                break
    if len(found) <= len(shown) or not shown:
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
        if uow.log.search(EntryFilter(character=name, limit=1), uow.principal.member):
            return name
        raise
