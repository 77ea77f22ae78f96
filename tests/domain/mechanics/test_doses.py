"""How long a condition lasts, when it is given twice or time passes."""

import pytest

from domain.campaign import TimePassed
from domain.character import ConditionApplied, DoseRanOut, DoseSetAside
from tests.domain.mechanics.commands import give
from tests.domain.rules.indecises import cast as indecises
from tests.domain.rules.qin import cast as qin
from tests.domain.rules.tianmu import cast as tianmu
from tests.support.scenario import campaign

ROUND = {"type": "round.start"}
HEROES = [(qin, "mei"), (tianmu, "akira"), (indecises, "garance")]


def fight(hero):
    return {"type": "encounter.start", "characters": [hero]}


def levels(scenario, hero, rounds):
    """The level of “Béni” in this round and the next ones."""
    found = []
    for _ in range(rounds):
        found.append(scenario.sheet(hero)["conditions"].get("Béni", 0))
        scenario.given(ROUND)
    return found


@pytest.mark.parametrize(("cast", "hero"), HEROES)
@pytest.mark.parametrize(
    ("doses", "expected"),
    [
        ([(1, 3), (1, 1)], [1, 1, 1, 1, 0]),
        ([(1, None), (1, 0)], [1, 1, 1, 1, 1]),
        ([(2, 3), (1, 1)], [2, 2, 2, 2, 0]),
        ([(1, 1), (1, 3)], [1, 1, 1, 1, 0]),
        ([(1, None), (2, 2), (3, 0)], [3, 2, 2, 1, 1]),
        ([(1, 2), (2, 0), (3, 3)], [3, 3, 3, 3, 0]),
    ],
)
def test_a_shorter_dose_cuts_no_condition_short(cast, hero, doses, expected):
    scenario = cast.new_scenario().given(fight(hero))
    scenario.given(*(give(hero, "Béni", level, rounds=rounds) for level, rounds in doses))

    assert levels(scenario, hero, 5) == expected


def test_a_dose_that_adds_nothing_says_so(scenario):
    decision = scenario.given(give("mei", "Béni")).when(give("mei", "Béni", rounds=1)).then()

    assert decision.text == "Mei subit déjà l'état « Béni », et pour plus longtemps."


def test_a_worse_dose_gives_way_to_the_longer_one(scenario):
    scenario.given(give("mei", "Béni"))

    scenario.when(give("mei", "Béni", 3, rounds=1)).then(
        qin.mei(DoseSetAside("Béni", 1), ConditionApplied("Béni", 3, 1))
    )
    scenario.when(type="time.pass", hours=1).then(
        campaign(TimePassed(1)), qin.mei(DoseRanOut("Béni"))
    )


@pytest.mark.parametrize(("cast", "hero"), HEROES)
@pytest.mark.parametrize(("rounds", "left"), [(4, {"Béni": 4}), (None, {})])
def test_the_rounds_left_are_those_of_the_longest_dose(cast, hero, rounds, left):
    scenario = cast.new_scenario().given(fight(hero), give(hero, "Béni", rounds=rounds))

    scenario.given(give(hero, "Béni", 3, rounds=1))

    assert scenario.sheet(hero)["conditions"] == {"Béni": 3}
    assert scenario.sheet(hero)["durations"] == left


def test_a_dose_under_a_worse_one_is_told_at_its_own_level():
    scenario = tianmu.new_scenario().given(give("akira", "Béni", 3, rounds=1))

    decision = scenario.when(give("akira", "Béni", 2, rounds=4)).then(
        tianmu.akira(DoseSetAside("Béni", 2, 4))
    )

    assert decision.text == "Akira subit l'état « Béni », niveau 2, pour 4 tours."
    assert scenario.sheet("akira")["conditions"] == {"Béni": 3}


def test_an_open_dose_gives_away_no_hidden_one():
    seen = []
    for secrets in ([], [give("mei", "Béni", 2, hidden=True)]):
        game = qin.new_game()
        game.play_all(secrets)
        player, steps = game.player(), []
        for command in (give("mei", "Béni", rounds=1), {"type": "time.pass", "hours": 1}):
            entry = player.entry(game.play(command)["seq"])
            steps.append((entry["text"], player.sheet("mei")))
        seen.append(steps)

    assert seen[0] == seen[1]
    assert game.sheet("mei")["conditions"] == {"Béni": 2}


@pytest.mark.parametrize(("cast", "hero"), HEROES)
@pytest.mark.parametrize(("rules_version", "left"), [(2, {}), (1, {"Béni": 1})])
def test_rounds_do_not_outlast_an_hour(cast, hero, rules_version, left):
    scenario = cast.new_scenario()
    scenario.rules_version = rules_version

    scenario.given(give(hero, "Béni", rounds=2), {"type": "time.pass", "hours": 1})

    assert scenario.sheet(hero)["conditions"] == left


def test_an_old_entry_still_replaces_the_longer_dose(scenario):
    scenario.rules_version = 1
    scenario.given(give("mei", "Béni"))

    scenario.when(give("mei", "Béni", rounds=1)).then(qin.mei(ConditionApplied("Béni", 1, 1)))


@pytest.mark.parametrize(("rules_version", "left"), [(2, {}), (1, {"knocked_out": 1})])
def test_a_knock_out_ends_when_time_passes(rules_version, left):
    scenario = indecises.new_scenario()
    scenario.rules_version = rules_version

    scenario.given({"type": "knock_out", "target": "garance"}, {"type": "time.pass", "hours": 1})

    assert scenario.sheet("garance")["conditions"] == left


def test_a_short_handicap_leaves_a_maiming_to_end_with_the_wound():
    scenario = indecises.new_scenario()
    scenario.given(
        indecises.hit("garance", 6, zone="joint"), give("garance", "handicapped", rounds=1)
    )

    scenario.given(type="heal", target="garance", amount=6)

    assert scenario.sheet("garance")["conditions"] == {}
