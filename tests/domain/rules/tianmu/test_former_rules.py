"""Each corrected rule, beside what an entry of the first rules still gets."""

import pytest

from tests.domain.mechanics.commands import give, update
from tests.domain.rules.tianmu.cast import (
    AIM,
    FEAR,
    HIT,
    check,
    do,
    fear_at,
    fear_for,
    fight,
    hope_at,
    new_scenario,
    smash,
    strike,
)

FRIGHT = {"roll": HIT, "fearsome": 2}


def first_and_today(*steps):
    """The scenario and its last decision, under the first rules and then under today's."""
    first, today = new_scenario(), new_scenario()
    first.rules_version = 1
    for scenario in (first, today):
        if steps[:-1]:
            scenario.given(*steps[:-1])
        yield scenario, scenario.when(steps[-1])


def results(field, *steps):
    return [decision.result[field] for _, decision in first_and_today(*steps)]


def test_corruption_helps_a_physical_skill_unasked():
    assert results("total", give("akira", "corrupted", 2), check(**AIM)) == [11 - 3, 11 + 3]


@pytest.mark.parametrize(
    "command",
    [
        strike(),
        do("grapple", "akira", target="oni"),
        do("tag_team", "akira", partner="yuna", difficulty=9),
        do("bugi", "akira", bugi="Estoc", target="oni"),
        do("cast", "yuna", spell="Étincelle", target="oni"),
        do("potion", "akira", poison="deadly", thrown=True, target="oni"),
    ],
    ids=lambda command: command["type"],
)
def test_violence_is_tense_outside_an_encounter(command):
    played = first_and_today(hope_at("akira", 3), command | {"dice": {"duality": FEAR}})

    assert [scenario.fear for scenario, _ in played] == [0, 1]


@pytest.mark.parametrize(
    "steps",
    [
        [strike(FRIGHT)],
        [do("grapple", "akira", FRIGHT, target="oni")],
        [do("bugi", "akira", FRIGHT, bugi="Estoc", target="oni")],
        [do("treat", "akira", FRIGHT, target="oni")],
        [smash(), do("defend", "akira", FRIGHT)],
        [do("grapple", "oni", {"d20": 20}, target="akira"), do("escape", "akira", FRIGHT)],
    ],
    ids=lambda steps: steps[-1]["type"],
)
def test_whoever_meets_a_fearsome_creature_hand_to_hand_is_near_it(steps):
    first, today = results("total", give("oni", "fearsome"), *steps)

    assert today == first - (2 + 1)


@pytest.mark.parametrize(
    "steps",
    [
        [do("wield", "akira", weapons=["kunai"]), strike(FRIGHT)],
        [do("cast", "yuna", FRIGHT, spell="Étincelle", target="oni")],
    ],
    ids=lambda steps: steps[-1]["type"],
)
def test_whoever_attacks_it_from_afar_is_not(steps):
    played = first_and_today(give("oni", "fearsome"), *steps)

    assert ["fearsome" in decision.dice for _, decision in played] == [False, False]


def test_a_weapon_changed_in_two_steps_costs_an_action():
    drop, draw = (do("wield", "akira", weapons=weapons) for weapons in ([], ["arc"]))

    assert [scenario.tokens for scenario, _ in first_and_today(fight(), drop, draw)] == [0, 1]


@pytest.mark.parametrize(
    ("name", "duality"),
    [
        ("Thé", ["hope", "hope"]),
        ("Cérémonie du thé", [None, "hope"]),
        ("Ceremonie du the", [None, "hope"]),
        ("Haute cuisine", [None, "hope"]),
        ("Théologie", [None, None]),
        ("Way of the sword", [None, None]),
    ],
)
def test_an_art_is_known_by_any_word_of_its_name(name, duality):
    learn = update("akira", specialisations={name: 1})

    assert results("duality", learn, check(specialisation=name)) == duality


def test_sleep_ends_a_hold():
    played = first_and_today(do("grapple", "akira", FRIGHT, target="oni"), give("oni", "asleep"))

    assert [scenario.conditions("akira") for scenario, _ in played] == [{"grappled": 1}, {}]


def test_a_power_of_purification_purifies():
    learn = update("yuna", spells={"Ofuda": {"condition": "purification", "level": 2}})
    cast = do("cast", "yuna", {"roll": HIT}, spell="Ofuda", target="oni")

    played = first_and_today(learn, give("oni", "corrupted", 3), cast)

    after = [(one.of("oni", "hp"), one.conditions("oni")["corrupted"]) for one, _ in played]
    assert after == [(60, 3), (60 - 3, 1)]


def test_a_hidden_hindrance_keeps_its_die_from_the_table():
    played = first_and_today(fear_at(1), fear_for("hinder", target="akira", hidden=True), check())

    assert ["hinder" in decision.redacted["dice"] for _, decision in played] == [True, False]


def test_a_sentence_gives_the_terms():
    played = first_and_today(strike(modifier=2, important=True))

    said = "(Modalités : modificateur de +2 et jet important.)"
    assert [decision.text.endswith(said) for _, decision in played] == [False, True]
