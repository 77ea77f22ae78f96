from fractions import Fraction

import pytest

from domain.errors import NotFound
from projections.statistics.fairness import chi_square_tail, fairness
from rouleau.application.queries.charts import series
from rouleau.application.queries.explaining import explain
from rouleau.application.queries.statistics import stats
from tests.projections.games import HIT, MISS, attack, check, qin, told
from tests.support.game import Game, demo_game
from tests.support.moves import SYSTEMS, rules_of


def figures(member, who, session=None):
    return stats(member.principal, session)["characters"][who]


def test_luck_is_successes_against_the_exact_chances():
    game = qin()
    checks = [check("mei", HIT), check("mei", HIT, 9), check("mei", MISS, 11)]
    chances = [Fraction(game.odds({**one, "dice": {}})["success"]) for one in checks]
    game.play_all([*checks, {"type": "check", "character": "mei", "aspect": "wood", "dice": MISS}])

    mei = figures(game, "mei")

    assert (mei["rolls"], mei["successes"], mei["failures"]) == (4, 2, 1)
    assert mei["success_rate"] == pytest.approx(2 / 3)
    luck, deviation = mei["luck"], sum(p * (1 - p) for p in chances) ** 0.5
    assert (luck["rolls"], Fraction(luck["expected_exact"])) == (3, sum(chances))
    assert luck["difference"] == pytest.approx(2 - sum(chances))
    assert luck["z"] == pytest.approx(luck["difference"] / deviation)


def test_a_formula_is_a_roll_without_luck_and_an_automatic_success_is_no_roll():
    game = qin()
    game.play(type="roll", character="mei", formula="d6 >= 4", dice={"roll": 5})
    game.play(type="roll", character="mei", formula="d6", dice={"roll": 5})
    game.play(type="check", character="mei", aspect="wood", difficulty=3, auto=True)

    mei = figures(game, "mei")

    assert (mei["rolls"], mei["successes"], mei["failures"], mei["luck"]) == (2, 1, 0, None)


def test_what_is_spent_and_regained_in_one_entry_counts_both_ways():
    game = qin()
    game.play(check("mei", {"yin": 1, "yang": 1}, inner_force=2))

    for member in (game, game.player("mei")):
        mei = figures(member, "mei")
        assert (mei["spent"], mei["gained"]) == ({"chi": 4}, {"chi": 1})


def test_editing_a_sheet_hurts_nobody():
    game = qin()
    game.play(type="character.update", character="mei", boxes=[2, 2, 2, 2, 2], chi_max=3)

    mei = figures(game, "mei")

    assert (mei["damage_taken"], mei["healed"], mei["spent"]) == (0, 0, {"chi": 0})


def test_a_blow_is_its_attackers_however_it_lands():
    game = qin()
    waiting = attack("bandit", "mei", damage_bonus=-3)
    game.play_all([waiting, {"type": "defend", "character": "mei", "decline": True}])
    declined = figures(game, "mei")["damage_taken"]
    game.play(waiting)

    forced = game.play(attack("peng", "mei", force=True, defence="passive", damage_bonus=-5))

    own = forced["result"]["damage"]
    assert 0 < own != declined > 0
    assert figures(game, "bandit")["damage_dealt"] == 2 * declined
    assert figures(game, "peng")["damage_dealt"] == own
    mei = figures(game, "mei")
    assert (mei["damage_dealt"], mei["damage_taken"]) == (0, 2 * declined + own)


def test_each_game_session_is_counted_apart():
    game, start = qin(), {"type": "session.start"}
    roll = check("mei", HIT)
    game.play_all([roll, start | {"title": "Le gué"}, roll, roll, start, check("peng", MISS)])

    whole, first = stats(game.principal), stats(game.principal, 1)

    assert [
        (one["session"], one["title"], {who: n["rolls"] for who, n in one["characters"].items()})
        for one in whole["sessions"]
    ] == [(None, None, {"mei": 1}), (1, "Le gué", {"mei": 2}), (2, None, {"peng": 1})]
    assert [found["characters"]["mei"]["rolls"] for found in (whole, first)] == [3, 2]
    assert [found["dice"][0]["rolls"] for found in (whole, first)] == [8, 4]
    for missing in (0, 3, 2**70):
        with pytest.raises(NotFound, match="la dernière est la 2"):
            stats(game.principal, missing)


def test_the_tables_own_pool_is_counted_and_charted():
    game = Game("tianmu")
    game.play_all(rules_of("tianmu").CAST)
    up, down = game.play_all([{"type": "adjust", "field": "fear", "by": by} for by in (3, -1)])

    assert stats(game.principal)["table"] == {"spent": {"fear": 1}, "gained": {"fear": 3}}
    fear = series(game.player().principal)["series"][-1]
    assert (fear["character"], fear["label"]) == (None, "Peur")
    assert [(one["at"], one["value"]) for one in fear["points"]] == [(1, 0), (up, 3), (down, 2)]


def test_a_loaded_real_die_is_told_apart_from_the_servers():
    game = qin()
    game.play(type="roll", formula="40d6", dice={"roll": [6] * 30 + [1, 2, 3, 4, 5] * 2})
    game.play(type="roll", formula="12d6 + d1 + d1000000")

    server, entered = stats(game.principal)["dice"]

    assert (server["source"], server["rolls"]) == ("server", 12)
    assert (server["fairness"]["verdict"], server["fairness"]["p_value"]) == ("too_few", None)
    assert server["fairness"]["text"].endswith("il en faut au moins 30.")
    assert (entered["faces"], entered["fairness"]["verdict"]) == ([2, 2, 2, 2, 2, 30], "suspect")


def test_the_statistic_is_pearsons():
    # Each face is expected 10 times: (25 + 4 + 1 + 4 + 0 + 100) / 10.
    found = fairness([5, 8, 9, 8, 10, 20], "en")

    assert (found["chi_square"], found["degrees_of_freedom"]) == (pytest.approx(13.4), 5)
    assert (found["p_value"], found["verdict"]) == (pytest.approx(0.0199, abs=1e-4), "fair")
    assert fairness([5] * 6, "en")["p_value"] == 1
    assert fairness([29, 0, 0, 0, 0, 0], "en")["verdict"] == "too_few"


@pytest.mark.parametrize(
    ("degrees", "critical", "tail"),
    [
        (1, 3.841, 0.05),
        (2, 5.991, 0.05),
        (3, 11.345, 0.01),
        (5, 11.070, 0.05),
        (9, 21.666, 0.01),
        (9, 3.325, 0.95),
        (10, 18.307, 0.05),
        (19, 43.820, 0.001),
        (99, 123.225, 0.05),
    ],
)
def test_p_values_match_the_tables_of_critical_values(degrees, critical, tail):
    assert chi_square_tail(critical, degrees) == pytest.approx(tail, rel=1e-3)


def test_an_absurd_statistic_does_not_overflow():
    assert chi_square_tail(1e9, 99) == 0


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_new_campaign_has_empty_reviews(system):
    game = Game(system)

    found = stats(game.principal)

    assert (found["characters"], found["sessions"], found["dice"]) == ({}, [], [])
    assert [one for one in series(game.principal)["series"] if one["character"]] == []
    assert all("encore rien à raconter" in told(game, format) for format in ("md", "html"))


@pytest.mark.parametrize("system", SYSTEMS)
def test_in_the_demos_every_blow_that_a_result_states_has_an_attacker(system):
    game = demo_game(system)
    entries = [e | e.get("now", {}) for e in game.entries() if e["status"] != "undone"]
    stated = sum(entry["result"]["damage"] for entry in entries if entry["result"].get("hit"))

    found = stats(game.principal)["characters"].values()

    assert 0 < stated <= sum(one["damage_dealt"] for one in found)
    assert sum(one["damage_dealt"] for one in found) <= sum(one["damage_taken"] for one in found)


def test_a_fourth_system_is_reviewed_with_no_code_of_its_own(knuckles):
    game = Game("knuckles")
    game.play_all([{"type": "character.create", "name": name, "nerve": 1} for name in "AB"])
    game.play(type="attack", character="a", target="b", modifier=9)

    assert (figures(game, "a")["damage_dealt"], figures(game, "b")["damage_taken"]) == (2, 2)
    assert [step["value"] for step in explain(game.principal, "b", "cran")["steps"]] == [10, 8]
    assert [one["points"][-1]["value"] for one in series(game.principal)["series"]] == [10, 8]
