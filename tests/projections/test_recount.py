"""Whatever happened to the past, a review agrees with a recount of the whole log."""

from collections import Counter, defaultdict
from fractions import Fraction
from random import Random

import pytest

from domain.history.entries import HISTORY_TYPES
from domain.world import World
from projections.rollups import Block, play_through
from projections.sheets.views import WorldView
from projections.statistics.projection import StatisticsProjection
from projections.statistics.report import merged, report
from rouleau.application.commands import rebuilding
from rouleau.application.queries.charts import series
from rouleau.application.queries.explaining import explain
from rouleau.application.queries.recaps import sessions
from rouleau.application.queries.statistics import stats
from tests.projections.games import play_at_random, told
from tests.support.game import Game, as_sent, order_of_play
from tests.support.moves import SYSTEMS, rules_of

# What the events that move a pool count as, by name, where the statistics go by gauges.
SHEET_EDITS = ("character.create", "character.update")
FLOWS = {
    "DamageTaken": "damage_taken",
    "WoundAggravated": "damage_taken",
    "Wounded": "damage_taken",
    "Healed": "healed",
    "ChiSpent": "spent",
    "ChiLost": "spent",
    "HopeSpent": "spent",
    "DestinySpent": "spent",
}


@pytest.mark.usefixtures("short_blocks")
@pytest.mark.parametrize("system", SYSTEMS)
def test_after_random_play(system, store, request):
    game, rng = Game(system, store=store), Random(request.node.name)
    game.play_all([*rules_of(system).CAST, {"type": "session.start"}])
    spectator = game.player(role="spectator")

    for until in (70, 145):
        play_at_random(game, rng, until)
        for member in (game, spectator):
            check_fields(member)
            check_rolls_and_dice(member)
            check_against_one_long_block(member)
            check_story(member)
        check_pools(game)

    assert {"undone", "amended"} <= {entry["status"] for entry in game.entries()}
    assert rebuilding.check(game.principal) == []


def effective(member):
    return [
        entry | entry.get("now", {})
        for entry in sorted(member.entries()[1:], key=order_of_play)
        if entry["type"] not in {"hidden", *HISTORY_TYPES} and entry["status"] != "undone"
    ]


def whole_log(member):
    with member.principal.reading() as uow:
        first, *entries = uow.log.in_order_of_play()
        world = World.empty(uow.system.initial_state)
        world.fold(first.outcome.events)
        return world, entries, uow.present


def check_fields(member):
    system, (world, entries, present) = member.principal.system, whole_log(member)
    disclosures = member.principal.view(present).disclosures
    steps, latest = defaultdict(list), {}
    for seq, events in [(1, ()), *((e.seq, e.outcome.events) for e in entries if e.is_effective)]:
        world.fold(events)
        game = as_sent(WorldView(system, world, disclosures).game())
        for who, sheet in [*game["characters"].items(), (None, game)]:
            for field in sheet | latest.get(who, {}):
                if sheet.get(field) != latest.get(who, {}).get(field):
                    steps[who, field].append((seq, sheet.get(field)))
            latest[who] = sheet

    for id_, sheet in member.state()["characters"].items():
        if disclosures and present.world.characters[id_].hidden and sheet["kind"] == "npc":
            continue
        for field, value in sheet.items():
            why = as_sent(explain(member.principal, id_, field, limit=1000))
            assert [(step["seq"], step["value"]) for step in why["steps"]] == steps[id_, field]
            assert why["value"] == value
    for curve in series(member.principal, points=1000)["series"]:
        points = [(point["seq"], point["value"]) for point in curve["points"]]
        expected = steps[curve["character"], curve["gauge"]]
        assert points == [(seq, value) for seq, value in expected if value is not None]


def check_rolls_and_dice(member):
    rolls, faces = defaultdict(list), Counter()
    for entry in effective(member):
        for name, dice in entry["dice"].items():
            faces.update(tuple(die.values()) for die in dice if "/" not in name)
        for event in entry["events"] if entry["dice"] else ():
            if event["type"] in ("CheckRolled", "FormulaRolled") and "character" in event:
                rolls[entry["session"], event["character"]].append(event)

    found = stats(member.principal)
    assert found["dice"]
    assert faces == Counter(
        {
            (die["sides"], die["first"], face, die["source"]): times
            for die in found["dice"]
            for face, times in enumerate(die["faces"], die["first"])
        }
    )
    by_session = {one["session"]: one["characters"] for one in found["sessions"]}
    for who, figures in found["characters"].items():
        own = {session: events for (session, id_), events in rolls.items() if id_ == who}
        check_rolls(figures, [event for events in own.values() for event in events])
        for session, events in own.items():
            check_rolls(by_session[session][who], events)


def check_rolls(figures, events):
    won = [event for event in events if event.get("success", event["outcome"] == "success")]
    weighed = [event for event in events if event.get("chance")]
    assert (figures["rolls"], figures["successes"]) == (len(events), len(won))
    luck = figures["luck"] or {"expected_exact": 0, "successes": 0}
    assert Fraction(luck["expected_exact"]) == sum(Fraction(one["chance"]) for one in weighed)
    assert luck["successes"] == sum(one["success"] for one in weighed)


def check_pools(game):
    flows = Counter()
    for entry in effective(game):
        for event in entry["events"] if entry["type"] not in SHEET_EDITS else ():
            if event["type"] in FLOWS:
                amount = event.get("amount") or event["steps"]
                flows[event["character"], FLOWS[event["type"]]] += amount
            elif event["type"] == "DestinyChanged":
                flows[event["character"], "spent"] += max(0, -event["by"])
    found = stats(game.principal)["characters"]
    for who, figures in found.items():
        counted = [figures["damage_taken"], figures["healed"], sum(figures["spent"].values())]
        assert counted == [flows[who, flow] for flow in ("damage_taken", "healed", "spent")]
    dealt, taken = (sum(one[k] for one in found.values()) for k in ("damage_dealt", "damage_taken"))
    assert dealt <= taken


def check_against_one_long_block(member):
    """No stored block is out of date."""
    world, entries, present = whole_log(member)
    played = list(play_through(world, entries))
    block = Block(present.seq, played, member.principal.system, present.disclosures, set())
    rollup = StatisticsProjection(view=None).summarise(block)[""]
    tallies = merged([rollup.for_gm if member.principal.is_gm else rollup.for_table])
    recounted = report(member.principal.view(present), tallies, sessions(member.principal))
    assert stats(member.principal) == {"seq": present.seq, "session": None} | recounted


def check_story(member):
    def seqs(session=None):
        rows = told(member, "csv", session).split("\r\n")[1:-1]
        return [int(row.partition(";")[0]) for row in rows]

    entries = effective(member)
    assert seqs() == [entry["seq"] for entry in entries]
    for about in sessions(member.principal):
        expected = [entry["seq"] for entry in entries if entry["session"] == about["session"]]
        assert seqs(about["session"]) == expected
        assert about["entries"] == len(expected)
