"""`verdict`, `waive` and `without`, as a GM sends them."""

import json

import pytest

from domain.character import CheckRolled
from domain.errors import Gone
from domain.rules.tianmu.duality import HopeSpent
from domain.rules.tianmu.waiting import WaitingAdded, WaitingUsed
from tests.domain.mechanics.commands import damage, give, update
from tests.domain.rules.tianmu.cast import (
    FEAR,
    HIT,
    MISS,
    akira,
    check,
    do,
    fear_at,
    fear_for,
    hope_at,
    hope_for,
    new_scenario,
    pick,
    smash,
    strike,
)

BOTH = {"second_weapon": "kunai", "second_target": "yuna"}
BLADE_AND_KUNAI = do("wield", "akira", weapons=["katana", "kunai"])
UNARMED = do("wield", "akira", weapons=[])


# verdict


@pytest.mark.parametrize(
    ("ties_succeed", "verdict", "difficulty", "margin"),
    [
        (False, "success", 12, 1),
        (True, "success", 12, 0),
        (False, "failure", 3, 0),
        (True, "failure", 3, -1),
        (False, "success", 3, 4),
    ],
)
def test_a_margin_against_the_verdict_moves_to_the_nearest_and_the_difficulty_stays(
    ties_succeed, verdict, difficulty, margin
):
    scenario = new_scenario(house_rules={"ties_succeed": ties_succeed})

    decision = scenario.when(check(difficulty=difficulty, verdict=verdict))

    decision.then(akira(CheckRolled(7, verdict, verdict == "success", margin, None)))
    assert f"7 contre {difficulty}," in decision.text


@pytest.mark.parametrize(
    ("command", "effect", "amount"),
    [
        (do("attack", "akira", target="oni"), "damage", 4),
        (do("bugi", "akira", bugi="Estoc", target="oni"), "damage", 2),
        (do("cast", "yuna", {"heal": 3}, spell="Rosée"), "healed", 3),
        (do("potion", "akira", target="yuna", heal=2, thrown=True), "healed", 2),
        (do("treat", "akira", target="yuna", wound_penalty=2), "healed", 4),
        (
            do("tag_team", "akira", {"partner.roll": MISS}, partner="yuna", target="oni"),
            "damage",
            6,
        ),
    ],
    ids=lambda value: value["type"] if isinstance(value, dict) else "",
)
@pytest.mark.parametrize(("roll", "verdict"), [(MISS, "success"), (HIT, "failure")])
def test_what_a_roll_does_follows_its_verdict(scenario, command, effect, amount, roll, verdict):
    scenario.given(damage("yuna", 8), hope_at("akira", 3))
    dice = command["dice"] | {"roll": roll}

    result = scenario.when(command, dice=dice, verdict=verdict).result

    assert pick(result, "outcome", effect) == (verdict, amount if verdict == "success" else 0)


def test_a_hold_is_taken_and_kept_as_told_at_the_strength_of_its_real_total(scenario):
    scenario.given(do("grapple", "akira", {"roll": MISS}, target="oni", verdict="success"))

    escape = scenario.when(do("escape", "oni", {"roll": HIT}, verdict="failure"))

    assert "12 contre 2, échec" in escape.text
    assert scenario.conditions("oni") == {"grappled": 1}


def test_even_an_automatic_success_fails_as_told(scenario):
    decision = scenario.given(give("oni", "paralysed")).when(strike(verdict="failure"))

    assert pick(decision.result, "hit", "damage") == (False, 0)
    assert "17 contre 11, échec" in decision.text


@pytest.mark.parametrize(
    ("verdict", "hits"),
    [
        ("success", (True, False)),
        ({"second": {"outcome": "success"}}, (False, True)),
        ({"hit": True, "second": {"hit": True}}, (True, True)),
        ({"hit": True, "second": {"outcome": "success", "hit": False}}, (True, False)),
    ],
)
def test_each_of_two_strikes_has_its_own_verdict(scenario, verdict, hits):
    attack = strike({"roll": MISS, "second.roll": MISS}, **BOTH, verdict=verdict)

    result = scenario.given(BLADE_AND_KUNAI).when(attack).result

    assert (result["hit"], result["second"]["hit"]) == hits


@pytest.mark.parametrize(("roll", "hit"), [(MISS, False), (HIT, True)])
def test_hit_decides_a_parry_within_the_attack_or_after_it(scenario, roll, hit):
    told = {"verdict": {"hit": hit}}

    within = scenario.when(smash(dice={"defence.roll": roll}, defence="active"), **told)
    after = scenario.given(smash()).when(do("defend", "akira", {"roll": roll}), **told)

    assert (within.result["hit"], after.result["hit"]) == (hit, hit)


def test_a_tag_team_takes_a_verdict_on_its_hit(scenario):
    command = do("tag_team", "akira", {"roll": HIT}, partner="yuna", target="oni")

    result = scenario.given(hope_at("akira", 3)).when(command, verdict={"hit": False}).result

    assert pick(result, "success", "hit", "damage") == (True, False, 0)


# waive


def test_hope_is_paid_as_far_as_it_goes(scenario):
    command = do("tag_team", "akira", partner="yuna", difficulty=9, advantage=True)
    scenario.given(hope_at("akira", 2)).when(command).then_refused("refused", "Il faut 4 points")

    decision = scenario.when(command, waive=True, dice={"duality": FEAR})

    assert "Akira dépense 2 points d'Espoir. " in decision.text
    assert ("advantage" in decision.dice, scenario.of("akira", "hope")) == (True, 0)


@pytest.mark.parametrize("who", ["akira", "oni"])
def test_no_hope_pays_nothing(scenario, who):
    helps = hope_for("help", who, target="yuna", waive=True)

    assert "dépense" not in scenario.when(helps).text
    assert (scenario.of(who, "hope"), scenario.of("yuna", "waiting")) == (0, {"help": 1})


def test_fear_is_paid_as_far_as_it_goes(scenario):
    scenario.given(fear_at(1), fear_for("boost", target="oni", amount=3, waive=True))

    assert (scenario.fear, scenario.of("oni", "waiting")) == (0, {"boost": 3})


@pytest.mark.parametrize(
    ("before", "command", "reason", "dealt"),
    [
        (give("akira", "asleep"), strike(), "ne peut pas agir", 4),
        (damage("akira", 20), strike(), "ne peut pas agir", 4),
        (give("oni", "invisible"), strike(), "empêche de cibler", 4),
        (give("oni", "petrified"), strike(), "Rien ne peut atteindre", 0),
        (UNARMED, strike(), "pas d'arme en main", 4),
        (UNARMED, strike(weapon="tanto"), "pas cette arme en main", 2),
        (
            do("wield", "akira", weapons=["arc"]),
            strike(second_weapon="tanto"),
            "pas cette arme en main",
            5,
        ),
        (
            update("akira", magic=["Vent"]),
            do("bugi", "akira", {"roll": HIT}, bugi="Estoc", target="oni"),
            "possède une magie",
            2,
        ),
        (
            UNARMED,
            do("bugi", "akira", {"roll": HIT}, bugi="Estoc", target="oni", reaction=True),
            "en réaction",
            2,
        ),
    ],
)
def test_waive_sets_aside_a_state_or_what_the_sheet_must_hold(
    scenario, before, command, reason, dealt
):
    hands = scenario.given(before).of("akira", "wielding")
    scenario.when(command).then_refused("refused", reason)

    assert pick(scenario.when(command, waive=True).result, "success", "damage") == (True, dealt)
    assert scenario.of("akira", "wielding") == hands


@pytest.mark.parametrize(
    ("before", "weapon", "told"),
    [
        (UNARMED, "zzsecret massue", "parer (katana) : 17"),
        (give("akira", "asleep"), "zzsecret massue", "parer (katana) : 17"),
        (update("akira", weapons={"katana": None, "tanto": None}), "zzsecret massue", "parer : 12"),
        (do("wield", "oni", weapons=["zzsecret roc"]), "zzsecret roc", "parer (katana) : 17"),
    ],
)
def test_a_waived_blow_waits_for_a_waived_parry(scenario, before, weapon, told):
    parry = do("defend", "akira", {"roll": HIT})
    assert scenario.given(before).when(smash(weapon=weapon, waive=True)).result["pending"]
    scenario.when(parry).then_refused("refused", "Akira")

    assert told in scenario.when(parry, waive=True).text


def test_waived_help_replaces_the_help_that_it_does_not_stack_with(scenario):
    scenario.given(do("help", "yuna", target="akira"))

    scenario.when(hope_for("help", "yuna", target="akira", waive=True)).then(
        akira(WaitingUsed(("help_action",)), WaitingAdded("help", 1))
    )


def test_waived_fear_dice_stay_within_three(scenario):
    hinder = fear_for("hinder", target="akira", amount=2)

    scenario.given(fear_at(6), hinder).given(hinder, waive=True)

    assert (scenario.fear, scenario.of("akira", "waiting")) == (2, {"hinder": 3})


@pytest.mark.parametrize(
    ("command", "is_gone"),
    [
        (do("escape", "akira"), True),
        (do("escape", "akira", rest=True), True),
        (do("wake", "akira", target="yuna"), True),
        (do("first_aid", "akira", target="yuna"), True),
        (do("familiar", "akira", action="run"), True),
        (hope_for("relief", "akira", condition="asleep"), True),
        (fear_for("relieve", target="oni", condition="asleep"), True),
        (fear_for("boost", target="akira"), False),
        (do("wield", "akira", weapons=["arc", "katana"]), False),
        (do("tag_team", "akira", partner="oni", difficulty=9), False),
    ],
)
def test_waive_neither_brings_back_what_is_gone_nor_allows_the_impossible(
    scenario, command, is_gone
):
    refusal = scenario.when(command, waive=True).then_refused("refused")

    assert isinstance(refusal, Gone) == is_gone


# without


def test_dice_left_out_are_still_paid_for_and_used_up(scenario):
    scenario.given(akira(WaitingAdded("help", 1), WaitingAdded("hinder", 2)), hope_at("akira", 1))

    decision = scenario.when(check(advantage=True, without=["advantage", "help", "hinder"]))

    decision.then(
        akira(HopeSpent(1), WaitingUsed(("help", "hinder")), CheckRolled(7, None, None, None, None))
    )


@pytest.mark.parametrize(
    ("before", "command", "die"),
    [
        (fear_for("boost", target="oni", waive=True), smash(), "boost"),
        (give("oni", "fearsome"), strike(near=["oni"]), "fearsome"),
        (give("oni", "grappled"), strike(), "grappled"),
        (give("oni", "vulnerable"), strike(), "vulnerable"),
        (give("oni", "vulnerable"), strike(vulnerable="damage"), "vulnerable"),
        (do("familiar", "oni", action="help"), smash(), "familiar"),
        (do("familiar", "oni", action="help", to="evasion"), strike(), "familiar"),
        (BLADE_AND_KUNAI, strike(**BOTH), "second.penalty"),
        (
            akira(WaitingAdded("help", 1)),
            smash(defence="active"),
            "defence.help",
        ),
        (
            akira(WaitingAdded("hinder", 1)),
            do("tag_team", "yuna", partner="akira", difficulty=9, waive=True),
            "partner.hinder",
        ),
    ],
)
def test_every_bonus_or_malus_die_can_be_left_out(before, command, die):
    usual = new_scenario().given(before).when(command)

    without = new_scenario().given(before).when(command, without=[die])

    assert usual.dice.keys() - without.dice.keys() == {die}
    assert "Sans le dé" in without.text


def test_only_a_bonus_or_malus_die_can_be_left_out(scenario):
    scenario.when(check(without=["duality"])).then_refused("bad_dice", "duality")


@pytest.mark.parametrize("condition", ["fearsome", "grappled", "vulnerable"])
@pytest.mark.parametrize("hidden", [False, True])
def test_the_table_is_not_told_of_the_die_of_a_hidden_condition(scenario, condition, hidden):
    scenario.given(give("oni", condition, hidden=hidden))

    seen = scenario.when(strike(near=["oni"], without=[condition])).redacted

    assert (condition not in json.dumps(seen), "Sans le dé" not in seen["text"]) == (hidden, hidden)
