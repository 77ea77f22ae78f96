"""Sheets and the state of the game, for the GM or for the table."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from domain.campaign import HOURS_A_DAY
from domain.character import AnyCharacter, Blow
from domain.encounter import AnyEncounter
from domain.engine.aggregate import without
from domain.engine.system import AnySystem
from domain.json import Json
from domain.visibility.disclosures import Disclosures, OpenContest
from domain.visibility.markers import Visibility
from domain.world import AnyWorld, replaced_keys

NO_CHARACTER = ""
"""Stands for a character's id, on the pools that the whole table shares."""


class WorldView(NamedTuple):
    """One world, as one reader sees it. `disclosures` is None for a GM."""

    system: AnySystem
    world: AnyWorld
    disclosures: Disclosures | None = None
    withheld: set[int] | None = None
    """If given, it collects the entries whose secrets this view has had to keep."""

    def hides(self, visibility: Visibility) -> bool:
        if visibility is None or not (self.disclosures and self.disclosures.hides(visibility)):
            return False
        if self.withheld is not None:
            self.withheld.add(visibility)
        return True

    def sees(self, character: str) -> bool:
        found = self.world.characters.get(character)
        if found and self.disclosures and self.disclosures.hides_character(found):
            return not self.hides(found.created)
        return True

    @property
    def characters(self) -> list[AnyCharacter]:
        if not self.disclosures:
            return list(self.world.characters.values())
        return [self.as_known(one) for id_, one in self.world.characters.items() if self.sees(id_)]

    def as_known(self, character: AnyCharacter) -> AnyCharacter:
        """With the name and the kind that this reader knows, and no trace of any other."""
        disclosures = self.disclosures
        if not (disclosures and (character.aliases or character.npc_until)):
            return character

        def waits(entry: Visibility) -> bool:
            return disclosures.conceals_change(character, entry) and self.hides(entry)

        name = character.phrase.as_known(lambda alias: waits(alias.visibility))
        kind = "npc" if waits(character.npc_until) else character.kind
        return replace(character, name=name, kind=kind, known_as=None, aliases=(), npc_until=None)

    @property
    def encounters(self) -> list[AnyEncounter]:
        return self.world.encounters_seen(self.hides)

    def sheet(self, character: AnyCharacter) -> Json:
        character = self.as_known(character)
        conditions, durations = self._conditions(character)
        sheet: Json = {
            "id": character.id,
            "name": character.name,
            "kind": character.kind,
            "conditions": conditions,
        }
        if self.disclosures and character.kind == "npc":
            retired = character.retired and not self.hides(character.retirement_secret)
            dead = (retired and character.dead) or self.system.is_known_dead(character, self)
            known = {"retired": retired, "dead": dead, "durations": durations}
            return sheet | {field: value for field, value in known.items() if value}
        own = self.system.sheet_view(character, self.world, self)
        shared = {
            "retired": character.retired,
            "asks_defence": character.asks_defence,
            "counters": dict(character.counters),
            "profile": dict(character.profile),
            "items": msgspec.to_builtins(character.items),
            "descriptions": dict(character.descriptions),
            "absent": character.absent,
            "band": character.band,
            "durations": durations,
        }
        if not self.disclosures:
            shared |= {"gm_notes": character.gm_notes, "known_as": character.known_as}
        return {**sheet, **shared, **own, "dead": character.dead or own.get("dead", False)}

    def _conditions(self, character: AnyCharacter) -> tuple[dict[str, int], dict[str, int]]:
        """Their levels and, for those that have an end, the rounds left after this one."""
        levels, durations = {}, {}
        for name, held in character.conditions.items():
            if level := held.open_level if self.hides(held.secret) else held.level:
                levels[name] = level
            seen = [dose for dose in (held, *held.longer_doses) if not self.hides(dose.secret)]
            # The last dose is the longest, and the condition stays until it runs out.
            if seen and (last_round := seen[-1].last_round) is not None:
                durations[name] = max(0, last_round - self.world.round_of(character.id))
        return levels, durations

    def game(self, only: Iterable[str] | None = None) -> Json:
        """The state, less the lists that hold seqs. It may keep to the sheets of `only` some."""
        cast = self.world.characters
        ids = cast if only is None else filter(cast.__contains__, only)
        campaign, encounters = self.world.campaign, list(map(self.encounter, self.encounters))
        return {
            "session": campaign.session,
            "clock": {"day": campaign.day, "hour": campaign.hours % HOURS_A_DAY},
            "house_rules": self.system.house_rules.in_force(campaign),
            **self.system.campaign_view(self.world),
            "encounter": encounters[0] if encounters else None,
            "encounters": encounters,
            "characters": {id_: self.sheet(cast[id_]) for id_ in ids if self.sees(id_)},
        } | self._preparation()

    def _preparation(self) -> Json:
        if self.disclosures:
            return {}
        prepared = self.world.prepared
        return {"templates": dict(prepared.templates), "prepared": dict(prepared.encounters)}

    def state(self, seq: int, contests: Iterable[OpenContest], member: str) -> Json:
        seen = [self._contest(one) for one in contests if self._sees(one, member)]
        waiting = {"calls": list(self._calls()), "pending": list(self._blows())}
        return {"seq": seq} | self.game() | waiting | {"contests": seen}

    def encounter(self, encounter: AnyEncounter) -> Json:
        turn = self.system.turn(self.world, encounter)
        order = list(filter(self.sees, encounter.order))
        is_hidden = self.hides(encounter.visibility)
        return {
            "name": None if is_hidden else encounter.name,
            "round": encounter.round,
            "characters": list(filter(self.sees, encounter.characters)),
            "order": order,
            "initiative": {
                id_: encounter.initiative[id_][0]
                for id_ in order
                if not self.hides(encounter.hidden_initiative.get(id_))
            },
            "surprised": [] if is_hidden else [id_ for id_ in order if id_ in encounter.surprised],
            "turn": turn if turn and self.sees(turn) else None,
        } | self.system.encounter_view(encounter)

    def _calls(self) -> Iterator[Json]:
        for character in self.characters:
            call, terms = character.call, self.terms_called(character)
            if call and terms is not None:
                flags = {"secret": call.secret, "blind": call.blind}
                yield {"entry": call.entry, "character": character.id} | terms | flags

    def terms_called(self, character: AnyCharacter) -> Json | None:
        """Those of the call that waits for them, or None if this reader knows of no call."""
        call = character.call
        if call is None or (call.hidden and self.hides(call.entry)):
            return None
        if self.disclosures and character.kind == "npc":
            return {}
        secret = call.secret and self.hides(call.entry)
        return without(call.terms, "difficulty") if secret else call.terms

    def sees_attack(self, blow: Blow) -> bool:
        known = blow.attacker in self.world.characters and self.sees(blow.attacker)
        return known and not (blow.hidden and self.hides(blow.entry))

    def _blows(self) -> Iterator[Json]:
        for character in self.characters:
            if blow := character.blow:
                item: Json = {"entry": blow.entry, "character": character.id}
                if self.sees_attack(blow):
                    item |= {"attacker": blow.attacker, "total": blow.total}
                yield item

    def _sees(self, contest: OpenContest, member: str) -> bool:
        return contest.by.id == member or not self.hides(contest.secret)

    def _contest(self, contest: OpenContest) -> Json:
        by = msgspec.structs.asdict(contest.by)
        return {"entry": contest.entry, "by": by, "reason": contest.reason}


def changes(before: WorldView, after: WorldView) -> list[Json]:
    """Field by field. `character` is null for what belongs to the whole table."""
    ids = _sheets_that_may_differ(before, after)
    was, now = before.game(ids), after.game(ids)
    for game in (was, now):
        for encounter in game["encounters"]:
            # The order tells what totals and surprise change.
            del encounter["initiative"], encounter["surprised"]
        # The first is there already, as `encounter`.
        game["encounters"] = {str(at): one for at, one in enumerate(game["encounters"]) if at}
    sheets_then, sheets_now = was.pop("characters"), now.pop("characters")
    found: list[Json] = []
    for id_ in sheets_then | sheets_now:
        old, new = sheets_then.get(id_), sheets_now.get(id_)
        if old is None or new is None:
            old, new = ({"name": sheet["name"]} if sheet else {} for sheet in (old, new))
        found += ({"character": id_} | change for change in differences(old, new))
    return found + [{"character": None} | change for change in differences(was, now)]


def _sheets_that_may_differ(before: WorldView, after: WorldView) -> list[str] | None:
    """None for all. Besides its character, a sheet shows house rules, rounds and who is seen."""
    old, new = before.world, after.world
    ids = replaced_keys(old.characters, new.characters)
    same_in_sight = all(before.sees(id_) == after.sees(id_) for id_ in ids)
    if not same_in_sight or old.campaign.house_rules != new.campaign.house_rules:
        return None
    if replaced_keys(old.encounters, new.encounters):
        replaced, everyone = set(ids), old.characters | new.characters
        return [id_ for id_, one in everyone.items() if one.conditions or id_ in replaced]
    return ids


def differences(old: Any, new: Any, path: str = "") -> Iterator[Json]:
    if old == new:
        return
    if all(side is None or isinstance(side, dict) for side in (old, new)):
        old, new = old or {}, new or {}
        for key in old | new:
            yield from differences(old.get(key), new.get(key), f"{path}.{key}" if path else key)
    else:
        yield {"field": path, "before": old, "after": new}
