import pytest

from domain.character import CharacterCreated
from domain.rules.qin.sheet import SheetWritten
from domain.rules.qin.state import Derived, Profile
from tests.domain.mechanics.commands import damage
from tests.domain.rules.qin.cast import aspects, chi_at, dice, pick
from tests.support.scenario import character


def created(scenario, **fields):
    return scenario.given(type="character.create", name="Li", **fields).sheet("li")


@pytest.mark.parametrize(
    ("five", "chi", "boxes"),
    [
        ((1, 1, 1, 1, 1), 4, [6, 5, 3, 2, 1]),
        ((1, 1, 2, 1, 1), 3, [5, 4, 3, 2, 1]),
        ((1, 1, 2, 2, 1), 3, [5, 4, 3, 2, 1]),
        ((1, 1, 3, 2, 1), 2, [4, 3, 3, 2, 1]),
        ((1, 6, 1, 1, 1), 2, [4, 3, 3, 2, 1]),
        ((1, 1, 4, 4, 1), 1, [3, 3, 2, 2, 1]),
        ((1, 1, 1, 1, 2), 8, [7, 5, 4, 2, 1]),
        ((2, 2, 2, 2, 2), 8, [7, 5, 4, 2, 1]),
        ((2, 2, 2, 2, 3), 12, [7, 5, 4, 3, 2]),
        ((2, 2, 2, 2, 5), 20, [7, 5, 4, 3, 2]),
        ((2, 2, 2, 2, 6), 24, [8, 6, 4, 3, 2]),
        ((3, 3, 3, 3, 6), 24, [8, 6, 4, 3, 2]),
        ((4, 4, 4, 4, 6), 24, [8, 6, 5, 4, 2]),
    ],
)
def test_chi_and_breath_follow_from_resistance_and_imbalance(scenario, five, chi, boxes):
    sheet = created(scenario, aspects=aspects(*five))

    assert pick(sheet, "chi", "chi_max", "boxes") == (chi, chi, boxes)
    assert pick(sheet, "breath", "breath_max") == (sum(boxes), sum(boxes))


def test_a_new_sheet_is_written_with_its_derived_values(scenario):
    written, li = {"aspects": aspects(3, 2, 1, 2, 4), "talents": {"Forge": 2}}, character("li")
    # An imbalance of 2 is column 1: Chi is 3 × 4 × 2, and breath 21 − 2.
    derived = Derived(chi_max=24, boxes=(7, 5, 4, 2, 1), defence=2 + 2 + 2, resistance=3 + 4)

    scenario.when(type="character.create", name="Li", **written).then(
        li(CharacterCreated(5, "Li", "pc", asks_defence=True, counters={}, hidden=False)),
        li(SheetWritten(Profile(**written), derived)),
    )


def test_a_sheet_derives_defence_and_resistance_and_wields_its_first_weapon(scenario):
    assert pick(scenario.sheet("peng"), "defence", "resistance", "wielding") == (7, 5, "dao")


def test_given_values_stand_in_for_derived_ones_until_removed(scenario):
    given = {"chi_max": 5, "boxes": [1, 1, 1, 1, 1], "defence": 12, "resistance": 1}
    sheet = created(scenario, aspects=aspects(2, 2, 2, 2, 2), **given)
    assert pick(sheet, *given) == tuple(given.values())

    scenario.when(type="character.update", character="li", **dict.fromkeys(given)).accepted()

    assert pick(scenario.sheet("li"), *given) == (8, [7, 5, 4, 2, 1], 6, 4)


def test_aspects_may_be_named_in_french(scenario):
    created(scenario, aspects={"Bois": 1, "eau": 2, "FEU": 3, "métal": 4, "terre": 5})
    scenario.when(type="character.update", character="li", aspects={"bois": 6}).accepted()

    assert scenario.sheet("li")["aspects"] == aspects(4, 2, 3, 6, 5)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"aspects": {"metal": 2, "water": 2, "fire": 2, "wood": 2}}, "Terre"),
        ({"aspects": aspects(2, 2, 2, 2, 7)}, "au plus 6"),
        ({"aspects": aspects(0, 2, 2, 2, 2)}, "au moins 1"),
        ({"aspects": aspects(2, 2, 2, 2, 2) | {"bois": 3}}, "deux fois"),
        ({"talents": {"Forge": 7}}, "talents.Forge"),
        ({"boxes": [1, 2]}, "boxes"),
        ({"boxes": [0, 0, 0, 0, 0]}, "une case"),
        ({"weapons": {"dao": {"talent": "Daoshu"}}}, "weapons.dao.damage"),
    ],
)
def test_a_faulty_sheet_is_refused_with_its_cause(scenario, fields, cause):
    sheet = {"aspects": aspects(2, 2, 2, 2, 2)} | fields

    scenario.when(type="character.create", name="Li", **sheet).then_refused("invalid", cause)


def test_an_update_keeps_damage_taken_and_chi_spent(scenario):
    scenario.given(damage("mei", 5), chi_at("mei", 20))

    scenario.when(type="character.update", character="mei", aspects={"earth": 6}).accepted()

    assert pick(scenario.sheet("mei"), "chi", "chi_max", "breath", "breath_max") == (44, 48, 18, 23)


def test_pools_that_shrank_below_their_wear_recover_from_zero(scenario):
    scenario.given(damage("mei", 10), chi_at("mei", 4))
    scenario.when(
        type="character.update", character="mei", chi_max=6, boxes=[1, 1, 1, 1, 1]
    ).accepted()
    assert pick(scenario.sheet("mei"), "chi", "mortal", "breath", "dying") == (0, True, 0, True)

    scenario.given(type="heal", target="mei", amount=2)
    scenario.when(type="time.pass", hours=1, sleep=1).accepted()

    assert pick(scenario.sheet("mei"), "chi", "breath") == (1, 2)


def test_losing_the_weapon_in_hand_draws_the_next(scenario):
    scenario.when(type="character.update", character="peng", weapons={"dao": None}).accepted()

    assert scenario.sheet("peng")["wielding"] == "marteau"


def test_an_update_leaves_bare_hands_bare(scenario):
    scenario.given(type="wield", character="peng")
    scenario.when(type="character.update", character="peng", armour=2).accepted()

    assert scenario.sheet("peng")["wielding"] is None


def test_each_wound_level_starts_at_its_first_box_and_carries_its_penalty(scenario):
    seen = []
    for _ in range(21):
        scenario.given(damage("mei", 1))
        seen.append(pick(scenario.sheet("mei"), "wound", "penalty"))

    levels = [("normal", 0), ("bruised", 0), ("light", 1), ("serious", 3), ("fatal", 5)]
    boxes = (7, 5, 4, 3, 2)
    assert seen == [level for level, n in zip(levels, boxes, strict=True) for _ in range(n)]


def test_wound_penalties_are_a_house_rule(scenario):
    scenario.given(damage("mei", 8))
    scenario.given(type="house_rules.set", rules={"wound_penalties": [0, 2, 3, 4, 6]})

    decision = scenario.when(type="check", character="mei", aspect="wood", dice=dice(0, 4))

    assert (scenario.sheet("mei")["penalty"], decision.result["total"]) == (2, 5)


@pytest.mark.parametrize(
    "command",
    [
        {"type": "check", "aspect": "wood"},
        {"type": "chi.spend", "amount": 1},
        {"type": "attack", "target": "bandit"},
        {"type": "first_aid", "target": "mei"},
        {"type": "meditate"},
        {"type": "act"},
        {"type": "wield"},
    ],
    ids=lambda command: command["type"],
)
def test_the_dying_cannot_act_even_when_forced(scenario, command):
    assert scenario.when(damage("mei", 30)).result["damage"] == 21

    scenario.when(command, character="mei", force=True).then_refused("refused", "agonie")
