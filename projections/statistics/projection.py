"""The statistics projection: rolls, pools, damage and faces, counted from events by session."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from domain.campaign import Campaign, FormulaRolled
from domain.character import Blow, BlowSettled, Character, CheckRolled
from domain.dice.source import Faces
from domain.encounter import RoundStarted
from domain.engine.events import Seen
from domain.visibility.decisions import visibility_of
from domain.visibility.stored_views import shows_chance, table_view
from projections.rollups import Block, PlayedEntry, Rollup, RollupProjection, Transition
from projections.sheets.views import NO_CHARACTER
from projections.statistics.tallies import Tallies, Tally, tally_of

MOST_SIDES = 100
"""Larger dice are never rolled often enough for their faces to be worth counting."""


class _Flow(Struct, frozen=True):
    """A gauge going up or down, at that index among the entry's events."""

    at: int
    who: str
    gauge: str
    by: int
    is_health: bool


_Dealt = tuple[str, int, Blow | None]
"""Who dealt how much damage, and by which blow if it had waited."""


class StatisticsProjection(RollupProjection):
    name = "statistics"

    def summarise(self, block: Block) -> dict[str, Rollup]:
        gm: Tallies = {}
        table: Tallies = {}
        for played in block.entries:
            outcome, flows = played.current.outcome, list(_flows(block, played))
            for_gm, for_table = tally_of(gm, outcome.session), tally_of(table, outcome.session)
            dealt = list(_damage_dealt(played, flows))
            if flows or dealt or outcome.dice:
                _count_for_gm(for_gm, played, flows, dealt)
                _count_for_table(for_table, played, flows, dealt, block)
        return {"": Rollup(gm, table)}


def _count_for_gm(
    tally: Tally, played: PlayedEntry, flows: list[_Flow], dealt: list[_Dealt]
) -> None:
    _count_flows(tally, _unedited(played, flows))
    if dice := played.current.outcome.dice:
        _count_faces(tally, dice)
        _count_rolls(tally, played.transitions, with_chance=True)
    for attacker, amount, _ in dealt:
        tally.add(attacker, "damage_dealt", amount)


def _count_for_table(
    tally: Tally, played: PlayedEntry, flows: list[_Flow], dealt: list[_Dealt], block: Block
) -> None:
    current, transitions, world = played.current, played.transitions, played.after
    hides = block.table_view(world).hides
    npcs = {
        state.id
        for one in transitions
        for state in (one.was, one.now)
        if isinstance(state, Character) and state.kind == "npc"
    }
    on_pcs = [flow for flow in flows if flow.who not in npcs]
    if current.is_hidden:
        _count_flows(tally, _net(on_pcs))
        return
    if counted := _unedited(played, on_pcs):
        causes = (transitions[flow.at].event for flow in counted)
        seen = all(one.seen is not Seen.BY_GM and not hides(visibility_of(one)) for one in causes)
        _count_flows(tally, counted if seen else _net(counted))

    if dice := current.outcome.dice:
        view = table_view(current, current.latest)
        _count_faces(tally, {name: dice[name] for name in dice if name in view["dice"]})
        by_pcs = (one for one in transitions if getattr(one.now, "id", None) not in npcs)
        _count_rolls(tally, by_pcs, with_chance=shows_chance(view))
    for who, amount, blow in dealt:
        attacker = world.characters.get(who)
        if attacker and attacker.kind == "pc" and not (blow and blow.hidden and hides(blow.entry)):
            tally.add(who, "damage_dealt", amount)


def _flows(block: Block, played: PlayedEntry) -> Iterator[_Flow]:
    """What a character is created with is no gain."""
    for at, transition in enumerate(played.transitions):
        was, now = transition.was, transition.now
        if isinstance(was, Character) and was.sheet is not now.sheet:
            for gauge in block.system.gauges if was.id in played.before.characters else ():
                if not gauge.is_budget and (by := gauge.value(now.sheet) - gauge.value(was.sheet)):
                    yield _Flow(at, now.id, gauge.name, by, gauge.is_health)
        elif isinstance(was, Campaign) and was.rules is not now.rules:
            for shared in block.system.campaign_gauges:
                if by := shared.value(now.rules) - shared.value(was.rules):
                    yield _Flow(at, NO_CHARACTER, shared.name, by, is_health=False)


def _unedited(played: PlayedEntry, flows: list[_Flow]) -> list[_Flow]:
    """Editing a sheet moves its pools too, but nobody is hurt or healed by it."""
    command = played.current.outcome.command
    if command["type"] != "character.update":
        return flows
    return [flow for flow in flows if flow.who != command["character"]]


def _net(flows: list[_Flow]) -> list[_Flow]:
    """All that can be read off the sheets, before and after."""
    totals: dict[tuple[str, str], _Flow] = {}
    for flow in flows:
        earlier = totals.get((flow.who, flow.gauge))
        totals[flow.who, flow.gauge] = replace(flow, by=flow.by + earlier.by) if earlier else flow
    return list(totals.values())


def _damage_dealt(played: PlayedEntry, flows: list[_Flow]) -> Iterator[_Dealt]:
    """By this entry's own attack, or by a blow that had waited."""
    outcome, transitions = played.current.outcome, played.transitions
    if "pending" in outcome.result and outcome.result["damage"]:
        yield outcome.command["character"], outcome.result["damage"], None
    for at, transition in enumerate(transitions):
        event, was = transition.event, transition.was
        if isinstance(event, BlowSettled) and event.hit and was and was.blow:
            # A blow lands as soon as it is settled, before anything else is rolled or begun.
            later = range(at + 1, len(transitions))
            ends = (CheckRolled, BlowSettled, RoundStarted)
            end = next((i for i in later if isinstance(transitions[i].event, ends)), later.stop)
            landing = (flow for flow in flows if at < flow.at < end and flow.who == was.id)
            lost = next((-flow.by for flow in landing if flow.is_health and flow.by < 0), 0)
            yield was.blow.attacker, lost, was.blow


def _count_flows(tally: Tally, flows: list[_Flow]) -> None:
    for flow in flows:
        if flow.is_health:
            key = "healed" if flow.by > 0 else "damage_taken"
        else:
            key = f"{'gained' if flow.by > 0 else 'spent'}:{flow.gauge}"
        tally.add(flow.who, key, abs(flow.by))


def _count_faces(tally: Tally, dice: Faces) -> None:
    for rolled in dice.values():
        for die in rolled:
            if 1 < die.sides <= MOST_SIDES:
                tally.add_face(f"{die.sides}/{die.first}/{die.source}", die.face)


def _count_rolls(tally: Tally, transitions: Iterable[Transition], with_chance: bool) -> None:
    for transition in transitions:
        roll, who = transition.event, transition.now
        if not (isinstance(roll, (CheckRolled, FormulaRolled)) and isinstance(who, Character)):
            continue
        tally.add(who.id, "rolls")
        if roll.outcome:
            tally.add(who.id, f"outcome:{roll.outcome}")
        if roll.success is not None:
            tally.add(who.id, "successes" if roll.success else "failures")
            if with_chance and isinstance(roll, CheckRolled) and roll.chance:
                tally.add(who.id, f"chance:{roll.chance}")
                tally.add(who.id, "weighed_successes", int(roll.success))
