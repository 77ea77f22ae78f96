import pytest

from domain.character import ConditionApplied
from domain.rules.tianmu.budgets import ActionTaken, TokensAdded
from domain.rules.tianmu.wounds import Wounded
from tests.domain.mechanics.commands import damage, give, update
from tests.domain.rules.tianmu.cast import (
    AIM,
    FEAR,
    HIT,
    MISS,
    akira,
    check,
    do,
    fear_at,
    fear_for,
    fight,
    oni,
    pick,
    smash,
    strike,
    yuna,
)
from tests.support.scenario import encounter


@pytest.mark.parametrize("levels", [(2, 5), (5, 2)])
def test_applied_again_a_condition_keeps_the_higher_level_and_poison_the_lower(scenario, levels):
    for level in levels:
        scenario.given(give("akira", "Lumière", level), give("akira", "empoisonné", level))

    assert scenario.conditions("akira") == {"light": 5, "poisoned": 2}


@pytest.mark.parametrize(
    ("demonic", "corrupted", "armour"), [(False, False, 5), (True, False, 2), (False, True, 2)]
)
def test_a_purifying_weapon_ignores_armour_of_the_corrupted_and_the_demonic(
    scenario, demonic, corrupted, armour
):
    scenario.given(update("akira", weapons={"katana": {"purification": 2}}))
    scenario.given(update("oni", armour=5, demonic=demonic))
    if corrupted:
        scenario.given(give("oni", "corrupted"))

    assert scenario.when(strike()).result["damage"] == 6 - armour


def test_purification_helps_only_against_corruption(scenario):
    scenario.given(give("akira", "purification", 2))

    assert (
        scenario.when(check(against="corruption")).result["total"],
        scenario.when(check()).result["total"],
    ) == (9, 7)


def test_purifying_takes_levels_off_corruption_and_burns_the_demonic(scenario):
    scenario.given(give("akira", "corrupted", 3), fight())

    on_akira = scenario.when(do("purify", "yuna", target="akira", level=2)).then(
        encounter(TokensAdded(1)), yuna(ActionTaken()), akira(ConditionApplied("corrupted", 1))
    )
    on_oni = scenario.when(do("purify", "yuna", target="oni", level=2)).then(
        encounter(TokensAdded(1)), yuna(ActionTaken()), oni(Wounded(1 + 2))
    )

    assert (on_akira.result["damage"], on_oni.result["damage"]) == (0, 3)
    assert (scenario.conditions("akira"), scenario.tokens) == ({"corrupted": 1}, 2)


@pytest.mark.parametrize(
    ("type_", "fields", "change"),
    [
        ("attack", {"target": "oni"}, 3),
        ("grapple", {"target": "oni", **AIM}, 3),
        ("escape", {"difficulty": 99}, 3),
        ("bugi", {"bugi": "Estoc"}, 3),
        ("check", AIM, 3),
        ("check", {"physical": False, **AIM}, -3),
        ("check", {"field": "Corps"}, 3),
        ("check", {"field": "Esprit", "specialisation": "Médecine"}, -3),
        ("check", {"field": "Esprit", "physical": True}, 3),
        ("check", {"field": "Esprit"}, 0),
        ("treat", {"target": "yuna", "force": True}, -3),
    ],
)
def test_corruption_helps_the_body_and_hinders_other_specialisations(
    scenario, type_, fields, change
):
    scenario.given(give("akira", "grappled"))
    plain = scenario.when(do(type_, "akira", {"roll": MISS}, **fields)).result["total"]

    scenario.given(give("akira", "corrupted", 2))

    assert (
        scenario.when(do(type_, "akira", {"roll": MISS}, **fields)).result["total"]
        == plain + change
    )


def test_corruption_adds_to_damage_before_surprise_and_to_parries(scenario):
    scenario.given(give("akira", "corrupted", 2))

    assert scenario.when(strike(surprise=True)).result["damage"] == 2 * (6 + 3) - 2
    scenario.given(smash())
    assert scenario.when(do("defend", "akira", {"roll": MISS})).result["total"] == 2 + 5 + 3


def test_light_draws_attacks_and_spoils_stealth_around_it(scenario):
    scenario.given(give("oni", "light", 2))

    assert scenario.when(strike()).result["total"] == 17 + 3
    assert scenario.when(check("oni", stealth=True)).result["total"] == 7 - 3
    assert scenario.when(check(stealth=True, near=["oni"])).result["total"] == 7 - 3
    assert (
        scenario.when(check(stealth=True)).result["total"],
        scenario.when(check(near=["oni"])).result["total"],
    ) == (7, 7)


def test_a_fearsome_creature_costs_a_d4_plus_one_on_top_of_any_other_penalty(scenario):
    scenario.given(give("oni", "fearsome", 5), fear_at(1), fear_for("hinder", target="akira"))

    assert (
        scenario.when(check(dice={"fearsome": 2, "hinder": 1}, near=["oni", "yuna"])).result[
            "total"
        ]
        == 2
    )
    assert scenario.when(strike({"fearsome": 4}, near=["oni"])).result["total"] == 17 - 5
    assert (
        scenario.when(check(near=["yuna"])).result["total"],
        scenario.when(check("oni", near=["oni"])).result["total"],
    ) == (7, 7)


def test_vulnerability_gives_a_d4_to_the_roll_or_the_damage_and_each_attack_takes_a_level(scenario):
    scenario.given(give("oni", "vulnerable", 3))
    die = {"vulnerable": 3}

    assert pick(scenario.when(strike(die | {"roll": MISS})).result, "total", "hit") == (10, False)
    assert pick(scenario.when(strike(die, vulnerable="damage")).result, "total", "damage") == (
        17,
        7,
    )
    assert pick(scenario.when(strike(die)).result, "total", "damage") == (20, 4)
    assert (scenario.conditions("oni"), scenario.when(strike(die)).result["total"]) == ({}, 17)


@pytest.mark.parametrize("condition", ["paralysed", "petrified", "asleep", "unconscious"])
def test_some_conditions_stop_every_action_even_when_forced(scenario, condition):
    scenario.given(smash())

    scenario.when(give("akira", condition, 9)).accepted()

    assert scenario.waiting_blows == []
    for type_, fields in [("act", {}), ("check", {}), ("attack", {"target": "oni"})]:
        scenario.when(do(type_, "akira", force=True, **fields)).then_refused(
            "refused", "ne peut pas agir"
        )


def test_the_petrified_can_be_neither_attacked_nor_hurt(scenario):
    scenario.given(give("oni", "petrified"))
    spell = {"spell": "Étincelle", "target": "oni"}

    scenario.when(do("attack", "akira", target="oni")).then_refused(
        "refused", "Rien ne peut atteindre"
    )
    scenario.when(do("grapple", "akira", target="oni")).then_refused(
        "refused", "Rien ne peut atteindre"
    )
    scenario.when(do("cast", "yuna", **spell)).then_refused("refused", "Rien ne peut atteindre")
    assert (
        scenario.when(do("cast", "yuna", {"roll": HIT, "damage": 6}, area=True, **spell)).result[
            "damage"
        ]
        == 0
    )
    assert (scenario.when(damage("oni", 9)).result["damage"], scenario.of("oni", "hp")) == (0, 60)


@pytest.mark.parametrize(("level", "left"), [(2, {}), (3, {"petrified": 3})])
@pytest.mark.parametrize(
    "cure", [{"type": "potion", "heal": 1, "rank": 2}, {"type": "cast", "spell": "Rosée"}]
)
def test_a_healing_potion_or_spell_of_enough_rank_ends_petrification(scenario, cure, level, left):
    scenario.given(give("akira", "petrified", level))
    scenario.given(type="heal", target="akira", amount=9)

    scenario.when(cure, character="yuna", target="akira", dice={"roll": HIT}).accepted()

    assert scenario.conditions("akira") == left


def test_the_invisible_attack_by_surprise(scenario):
    scenario.given(give("akira", "invisible"))

    assert (
        scenario.when(strike()).result["damage"]
        == scenario.when(strike(surprise=True)).result["damage"]
        == 10
    )


@pytest.mark.parametrize("way", ["area", "magic_sight"])
@pytest.mark.parametrize(
    "command", [{"type": "attack"}, {"type": "cast", "spell": "Étincelle"}, {"type": "grapple"}]
)
def test_the_invisible_are_reached_only_by_an_area_or_magic_sight(scenario, command, way):
    scenario.given(give("oni", "invisible"))
    command = command | {"character": "yuna", "target": "oni", "dice": {"roll": HIT}}

    scenario.when(command).then_refused("refused", way)
    assert scenario.when(command | {way: True}).result["success"]


def test_the_invisible_always_sneak_but_past_magic_sight(scenario):
    scenario.given(give("akira", "invisible"))

    assert scenario.when(check(stealth=True, difficulty=30)).result["success"]
    assert not scenario.when(check(stealth=True, difficulty=30, magic_sight=True)).result["success"]
    assert not scenario.when(check(difficulty=30)).result["success"]


def test_poison_counts_actions_and_fells_after_the_last_whatever_the_hp(scenario):
    scenario.given(give("akira", "poisoned", 2))

    scenario.when(do("act", "akira")).then(akira(ConditionApplied("poisoned", 1)))
    assert scenario.conditions("akira") == {"poisoned": 1}
    assert scenario.when(strike()).result["damage"] == 4
    assert scenario.of("akira", "conditions", "hp", "dying") == ({"unconscious": 1}, 20, False)


@pytest.mark.parametrize("start", [{"type": "turn.end"}, {"type": "turn.take"}, fear_for("seize")])
def test_poison_also_counts_the_gms_phase_for_a_pc_who_did_not_act(scenario, start):
    scenario.given(fear_at(2), fight())
    for character in ("akira", "yuna", "oni"):
        scenario.given(give(character, "poisoned", 5))
    scenario.given(strike({"roll": MISS, "duality": FEAR}))

    scenario.when(start).accepted()

    assert [scenario.conditions(who)["poisoned"] for who in ("akira", "yuna", "oni")] == [4, 4, 5]


def test_sleep_wears_off_by_tokens_by_damage_or_by_an_allys_action(scenario):
    scenario.given(fight(), give("yuna", "asleep", 9))

    scenario.when(do("wake", "yuna")).then(
        encounter(TokensAdded(1)), yuna(ActionTaken(), ConditionApplied("asleep", 8))
    )
    scenario.when(damage("yuna", 3)).then(yuna(Wounded(3), ConditionApplied("asleep", 5)))
    assert scenario.of("yuna", "conditions", "dying") == ({"asleep": 5}, False)
    scenario.when(do("wake", "akira", target="yuna")).accepted()
    assert (scenario.conditions("yuna"), scenario.tokens) == ({}, 2)
    scenario.when(do("wake", "yuna")).then_refused("refused", "ne touche pas")


@pytest.mark.parametrize(
    ("listed", "specialisation", "change"),
    [
        (["medecine"], "Médecine", 3),
        (["Arme"], "Arme (sabre)", 3),
        (["Arme"], "Armurerie", -3),
        ([], "Tir", -3),
    ],
)
def test_a_house_rule_lists_what_is_physical(scenario, listed, specialisation, change):
    scenario.given(
        {"type": "house_rules.set", "rules": {"physical_skills": listed}},
        update("akira", specialisations={specialisation: 1}),
        give("akira", "corrupted", 2),
    )

    assert scenario.when(check(specialisation=specialisation)).result["total"] == 8 + change
