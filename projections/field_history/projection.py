"""The field history projection: each value that each field has had, and the entry that gave it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import compress
from operator import ne
from typing import Any, NamedTuple

import msgspec

from domain.character import AnyCharacter, Character
from domain.encounter import RoundStarted
from domain.history.entries import Position
from domain.json import Json
from domain.world import AnyWorld
from projections.rollups import Block, PlayedEntry, Rollup, RollupProjection, RollupReader
from projections.sheets.views import NO_CHARACTER, WorldView


class FieldValue(NamedTuple):
    anchor: int
    seq: int
    session: int | None
    value: Any

    @property
    def position(self) -> Position:
        return Position.of(self.seq, self.anchor)


def gauge_key(name: str) -> str:
    """A gauge need not be the field of the same name."""
    return f"#{name}"


def table_fields(view: WorldView) -> Json:
    """The rule system's own part of the state, at the same paths."""
    system, encounters = view.system, view.encounters
    encounter = system.encounter_view(encounters[0]) if encounters else {}
    return system.campaign_view(view.world) | ({"encounter": encounter} if encounter else {})


class _Sheets(msgspec.Struct, frozen=True):
    gm: Json
    table: Json


class FieldHistoryProjection(RollupProjection):
    """Keyed by character, and by `NO_CHARACTER` for what belongs to the whole table.

    A rollup maps each top-level field, and each `gauge_key`, to the values that it took,
    each with the fields of a `FieldValue`.
    """

    name = "field_history"

    def summarise(self, block: Block) -> dict[str, Rollup]:
        rollups: dict[str, Rollup] = defaultdict(
            lambda: Rollup(defaultdict(list), defaultdict(list))
        )
        latest: dict[str, _Sheets] = {}
        for played in block.entries:
            entry = played.current.entry
            place = (entry.anchor, entry.seq, played.current.outcome.session)
            for id_ in _touched(played):
                was = latest.get(id_) or _sheets(block, played.before, id_)
                now = latest[id_] = _sheets(block, played.after, id_)
                changed = _changed(was.gm, now.gm)
                for field in changed:
                    rollups[id_].for_gm[field].append((*place, now.gm.get(field)))
                if not (was.table is was.gm and now.table is now.gm):
                    changed = _changed(was.table, now.table)
                for field in changed:
                    rollups[id_].for_table[field].append((*place, now.table.get(field)))
        return rollups


def values_of(reader: RollupReader, character: str, field: str) -> Iterator[FieldValue]:
    """Oldest first."""
    for fields in reader.read(dict[str, msgspec.Raw], character):
        if field in fields:
            yield from msgspec.json.decode(fields[field], type=list[FieldValue])


def _sheets(block: Block, world: AnyWorld, id_: str) -> _Sheets:
    system = block.system
    if id_ == NO_CHARACTER:
        rules = world.campaign.rules
        pools = {gauge_key(gauge.name): gauge.value(rules) for gauge in system.campaign_gauges}
        views = (WorldView(system, world), block.table_view(world))
        return _Sheets(*(table_fields(view) | pools for view in views))
    character = world.characters.get(id_)
    if character is None:
        return _Sheets({}, {})
    sheet = character.sheet
    pools = {gauge_key(one.name): one.value(sheet) for one in system.gauges if not one.is_budget}
    withheld: set[int] = set()
    table = WorldView(system, world, block.disclosures, withheld)
    if table.as_known(character).kind == "npc":
        seen = _npc_as_seen(table, character)
    else:
        seen = table.sheet(character) | pools
        if not withheld:
            # Most sheets hide nothing from the table, and are then worked out once.
            return _Sheets(seen, seen)
    block.withheld.update(withheld)
    return _Sheets(WorldView(system, world).sheet(character) | pools, seen)


def _npc_as_seen(view: WorldView, npc: AnyCharacter) -> Json:
    seen = view.sheet(npc)
    if npc.hidden and view.hides(npc.created):
        # Meeting an NPC tells neither when they were made, nor what they used to be called.
        return {"conditions": seen["conditions"] or None}
    return seen


def _changed(old: Json, new: Json) -> list[str]:
    if list(old) == list(new):
        return list(compress(new, map(ne, old.values(), new.values())))
    gone = [field for field in old if field not in new]
    return [field for field, value in new.items() if value != old.get(field)] + gone


def _touched(played: PlayedEntry) -> list[str]:
    was, now = played.before.campaign, played.after.campaign
    same_table = was is now and played.before.encounters == played.after.encounters
    table = [] if same_table else [NO_CHARACTER]
    # A sheet may show what follows from the house rules.
    if was.house_rules is not now.house_rules:
        return [*table, *played.after.characters]
    ids, is_new_round = dict.fromkeys(table), False
    for one in played.transitions:
        is_new_round |= isinstance(one.event, RoundStarted)
        if one.now is not one.was and isinstance(one.now, Character):
            ids[one.now.id] = None
    if is_new_round:
        # Their conditions may have a round less to run.
        ids |= {id_: None for id_, one in played.after.characters.items() if one.conditions}
    return list(ids)
