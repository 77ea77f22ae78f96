"""Trails: each value that each field of each sheet has had, and the entry that gave it."""

from __future__ import annotations

from collections import defaultdict
from typing import Any, NamedTuple

from domain.character import CHARACTER, AnyCharacter
from domain.engine.decide import Outcome
from domain.engine.system import AnySystem
from domain.history.entries import Position
from domain.json import Json
from domain.visibility.disclosures import Disclosures
from domain.visibility.markers import Visibility
from domain.visibility.viewer import Hides
from domain.world import AnyWorld
from projections.sheets import View

THE_TABLE = ""
"""Stands for a character's id, on the pools that belong to nobody."""


class Step(NamedTuple):
    anchor: int
    seq: int
    session: int | None
    value: Any

    @property
    def position(self) -> Position:
        return Position.of(self.seq, self.anchor)


Trails = dict[str, dict[str, list[Step]]]
"""By character, then by top-level field or by `gauge_key`."""


def gauge_key(name: str) -> str:
    """A gauge need not be the field of the same name."""
    return f"#{name}"


class _Watched(View):
    """Hides what the table may not see, and notes whether there was any such thing."""

    veils: Hides
    hid = False

    def hides(self, visibility: Visibility) -> bool:
        hidden = self.veils(visibility)
        self.hid |= hidden
        return hidden


class _Sheets(NamedTuple):
    gm: Json
    table: Json


class Tracker:
    """The table's trails may still hold a hidden NPC's id: that is scrubbed on reading."""

    def __init__(self, system: AnySystem, veil: Disclosures, hides: Hides) -> None:
        self.system, self.veil, self.hides = system, veil, hides
        self.gm: Trails = defaultdict(lambda: defaultdict(list))
        self.table: Trails = defaultdict(lambda: defaultdict(list))
        self._latest: dict[str, _Sheets] = {}

    def follow(
        self, position: Position, outcome: Outcome, before: AnyWorld, after: AnyWorld
    ) -> None:
        place = (position.anchor, position.seq, outcome.session)
        for id_ in _touched(outcome, before, after):
            was = self._latest.get(id_) or self._sheets(before, id_)
            now = self._latest[id_] = self._sheets(after, id_)
            changed = _changed(was.gm, now.gm)
            alike = was.table is was.gm and now.table is now.gm
            for field in changed:
                self.gm[id_][field].append(Step(*place, now.gm.get(field)))
            for field in changed if alike else _changed(was.table, now.table):
                self.table[id_][field].append(Step(*place, now.table.get(field)))

    def _sheets(self, world: AnyWorld, id_: str) -> _Sheets:
        if id_ == THE_TABLE:
            rules, gauges = world.campaign.rules, self.system.campaign_gauges
            pools = {gauge_key(gauge.name): gauge.value(rules) for gauge in gauges}
            return _Sheets(pools, pools)
        character = world.characters.get(id_)
        if character is None:
            return _Sheets({}, {})
        pools, whole = self._pools(character), View(self.system, world)
        if character.kind == "npc":
            return _Sheets(whole.sheet(character) | pools, self._npc_as_seen(world, character))
        watched = _Watched(self.system, world)
        watched.veils = self.hides
        seen = watched.sheet(character) | pools
        return _Sheets(whole.sheet(character) | pools if watched.hid else seen, seen)

    def _npc_as_seen(self, world: AnyWorld, npc: AnyCharacter) -> Json:
        seen = View(self.system, world, self.veil).sheet(npc)
        # The answers are not needed, but the chapter must know which reveals change this.
        for held in npc.conditions.values():
            self.hides(held.secret)
        if npc.hidden and self.hides(npc.created):
            # Meeting an NPC tells neither when they were made, nor what they used to be called.
            return {"conditions": seen["conditions"] or None}
        return seen

    def _pools(self, character: AnyCharacter) -> Json:
        gauges = (gauge for gauge in self.system.gauges if not gauge.is_budget)
        return {gauge_key(gauge.name): gauge.value(character.sheet) for gauge in gauges}


def _changed(old: Json, new: Json) -> list[str]:
    gone = [field for field in old if field not in new] if old.keys() != new.keys() else []
    return [field for field, value in new.items() if value != old.get(field)] + gone


def _touched(outcome: Outcome, before: AnyWorld, after: AnyWorld) -> list[str]:
    was, now = before.campaign, after.campaign
    pools = [THE_TABLE] if was.rules is not now.rules else []
    # A sheet may show what follows from the house rules or the hour.
    if was.house_rules is not now.house_rules or was.hours != now.hours:
        return [*pools, *after.characters]
    streams = dict.fromkeys(event.stream for event in outcome.events)
    ids = (stream.removeprefix(CHARACTER) for stream in streams if stream.startswith(CHARACTER))
    return pools + [i for i in ids if before.characters.get(i) is not after.characters.get(i)]
