"""The encounters and the sheets, arranged for a page."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from domain.caching import cached_property
from domain.json import Json
from rouleau.application.queries import reading
from rouleau.application.queries.pools import Pool, Pools, pools_at
from rouleau.web.bands import Band, in_bands, in_runs
from rouleau.web.secrets import Secrets
from rouleau.web.visitors import MemberVisitor

_MOST_CARDS = 30
_MOST_IN_ORDER = 16
AS_SEEN = "seen"
"""The `view` of a past moment as the table saw it then. Any other is the corrected one."""


class Order(NamedTuple):
    """An order of turns. Of a crowd, it shows those around whoever acts, and counts the others."""

    earlier: int
    shown: list[Band]
    later: int


@dataclass
class Board:
    """The state of a campaign, sorted into what one visitor's page shows of it."""

    visitor: MemberVisitor
    state: Json
    pools: Pools
    secrets: Secrets
    at: int | None
    """The seq of the past entry that it follows, or None for the present."""
    corrected: bool
    """Whether that past is as history stands today."""

    @property
    def query(self) -> Json:
        """What a dialog's address needs to show the same moment."""
        return {"at": self.at, "view": AS_SEEN if self.at and not self.corrected else None}

    # Encounters

    @cached_property
    def encounters(self) -> list[Json]:
        """Those of the state, the visitor's own first, each with what a page adds.

        `fields` send a command to it, `suffix` tells its elements' ids from the others', and
        `hidden`, `unseen` and `totals` are what the table misses of it.
        """
        running, own = self.state["encounters"], set(self.visitor.own_characters)
        found = [
            one
            | self.secrets.of_encounter(place)
            | {
                "fields": {"encounter": encounter_key(self.visitor, one)} if running[1:] else {},
                "suffix": f"-{place + 1}" if place else "",
            }
            for place, one in enumerate(running)
        ]
        return sorted(found, key=lambda one: own.isdisjoint(one["characters"]))

    @cached_property
    def fighters(self) -> dict[str, Json]:
        """The encounter of each character who is in one."""
        return {id_: one for one in self.encounters for id_ in one["characters"]}

    @cached_property
    def acting(self) -> set[str]:
        return {one["turn"] for one in self.encounters if one["turn"]}

    def order(self, encounter: Json) -> Order:
        runs = in_runs(self._sheets(encounter["order"] or encounter["characters"]))
        acting = next((at for at, run in enumerate(runs) if encounter["turn"] in run.ids), 0)
        start = max(0, min(acting - 2, len(runs) - _MOST_IN_ORDER))
        end = start + _MOST_IN_ORDER
        return Order(_head_count(runs[:start]), runs[start:end], _head_count(runs[end:]))

    def blows(self, encounter: Json | None) -> list[Json]:
        """Those that wait in one of several encounters or, for None, anywhere else."""

        def home(blow: Json) -> Json | None:
            found = (self.fighters.get(blow.get(role, "")) for role in ("character", "attacker"))
            return next(filter(None, found), None) if self.encounters[1:] else None

        return [blow for blow in self.state["pending"] if home(blow) is encounter]

    def rescuers(self, blow: Json) -> list[str]:
        """The visitor's PCs who are there to step in front of a blow that waits for another."""
        there = self.fighters.get(blow["character"])
        return [
            sheet["id"]
            for sheet in self._in_play
            if sheet["kind"] == "pc"
            and self.visitor.plays(sheet["id"])
            and sheet["id"] not in (blow["character"], blow.get("attacker"))
            and self.fighters.get(sheet["id"], there) is there
            and not (sheet["absent"] or self.is_down(sheet))
        ]

    # Sheets

    @cached_property
    def card_groups(self) -> list[tuple[Json | None, list[Band]]]:
        """The cards of the scene: under each of several encounters, and then under none."""
        parts: list[Json | None] = [*self.encounters, None] if self.encounters[1:] else [None]
        in_scene = [card for card in self._cards if not self._is_off_stage(card.members[0])]
        homes = [self.fighters.get(card.ids[0]) if parts[1:] else None for card in in_scene]
        groups = [
            (part, cards)
            for part in parts
            if (cards := [card for card, home in zip(in_scene, homes, strict=True) if home is part])
        ]
        own = self.visitor.own_characters
        return sorted(groups, key=lambda group: group[1][0].ids[0] not in own)

    @property
    def off_stage(self) -> list[Band]:
        """The cards of the NPCs who are in no encounter."""
        return [card for card in self._cards if self._is_off_stage(card.members[0])]

    @property
    def overflow(self) -> list[Json]:
        """Only named, when there are too many cards."""
        carded = {id_ for card in self._cards for id_ in card.ids}
        return [sheet for sheet in self._in_play if sheet["id"] not in carded]

    @property
    def npcs_met(self) -> list[Json]:
        """NPCs whose sheet the visitor may not see."""
        return [sheet for sheet in self._everyone if sheet["id"] not in self.pools]

    @property
    def retired(self) -> list[Json]:
        return [one for one in self._everyone if one["id"] in self.pools and one["retired"]]

    def health(self, sheet: Json) -> Pool | None:
        pools = self.pools.get(sheet["id"], {}).values()
        return next((pool for pool in pools if pool.is_health), None)

    def is_down(self, sheet: Json) -> bool:
        health = self.health(sheet)
        return bool(sheet.get("dead") or (health and health.value <= 0))

    def standing(self, band: Band) -> list[Json]:
        return [member for member in band.members if not self.is_down(member)]

    def lead(self, band: Band) -> Json:
        """The member whom a band's card acts for: whoever has the turn, or the first standing."""
        acting = [member for member in band.members if member["id"] in self.acting]
        return (acting or self.standing(band) or band.members)[0]

    @cached_property
    def _everyone(self) -> list[Json]:
        own = set(self.visitor.own_characters)
        return sorted(
            self.state["characters"].values(),
            key=lambda one: (
                one["id"] not in own,
                one["kind"] != "pc",
                one["id"] not in self.fighters,
            ),
        )

    @cached_property
    def _in_play(self) -> list[Json]:
        return [one for one in self._everyone if one["id"] in self.pools and not one["retired"]]

    @cached_property
    def _cards(self) -> list[Band]:
        """A band that is split between encounters, or partly hidden, has a card for each part."""
        parts: dict[tuple[str | None, bool], list[Json]] = {}
        for sheet in self._in_play:
            where = self.fighters.get(sheet["id"], {}).get("suffix")
            is_hidden = bool(self.secrets.of(sheet["id"]).get("hidden"))
            parts.setdefault((where, is_hidden), []).append(sheet)
        places = {sheet["id"]: place for place, sheet in enumerate(self._in_play)}
        cards = [card for part in parts.values() for card in in_bands(part)]
        cards.sort(key=lambda card: places[card.ids[0]])
        return [
            card
            for place, card in enumerate(cards)
            if place < _MOST_CARDS or not self.acting.isdisjoint(card.ids)
        ]

    def _is_off_stage(self, sheet: Json) -> bool:
        return sheet["kind"] == "npc" and sheet["id"] not in self.fighters

    def _sheets(self, ids: list[str]) -> list[Json]:
        return [self.state["characters"][id_] for id_ in ids]


def _head_count(bands: list[Band]) -> int:
    return sum(len(band.members) for band in bands)


def encounter_key(visitor: MemberVisitor, encounter: Json) -> str:
    """What a command calls it. A player may not know its name, but knows one of its fighters."""
    fighters = [] if visitor.principal.is_gm else encounter["characters"]
    return str(encounter["name"] or next(iter(fighters), visitor.formatter.label("encounter")))


def wants_corrected(visitor: MemberVisitor) -> bool:
    return visitor.text("view") != AS_SEEN


def board_of(visitor: MemberVisitor, at: int | None = None) -> Board:
    corrected = at is not None and wants_corrected(visitor)
    state = visitor.state if at is None else reading.state(visitor.principal, at, corrected)
    pools = pools_at(visitor.principal, state["seq"], corrected)
    secrets = visitor.secrets if at is None else visitor.secrets_in(state, corrected)
    return Board(visitor, state, pools, secrets, at, corrected)
