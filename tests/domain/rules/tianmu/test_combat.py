import pytest

from domain.character import BlowSettled, CharacterCreated
from domain.rules.tianmu.budgets import ActionTaken, ReactionUsed
from domain.rules.tianmu.duality import HopeGained
from domain.rules.tianmu.sheet import SheetWritten
from domain.rules.tianmu.state import Profile
from domain.rules.tianmu.weapons import WeaponsWielded
from domain.rules.tianmu.wounds import Wounded
from tests.domain.mechanics.commands import give, update
from tests.domain.rules.tianmu.cast import (
    FEAR,
    HIT,
    MISS,
    akira,
    do,
    fear_at,
    fear_for,
    fight,
    hope_at,
    oni,
    pick,
    smash,
    strike,
)
from tests.support.scenario import character, passed


@pytest.mark.parametrize(("roll", "hit", "damage"), [([3, 3], False, 0), ([3, 4], True, 4)])
def test_an_attack_must_beat_evasion(scenario, roll, hit, damage):
    result = scenario.when(strike({"roll": roll})).result

    assert pick(result, "total", "hit", "damage") == (sum(roll) + 5, hit, damage)
    assert scenario.of("oni", "hp") == 60 - damage


@pytest.mark.parametrize(("d20", "hit"), [(7, False), (8, True)])
def test_an_npc_rolls_a_d20_and_its_bonus_against_an_evasion_of_ten(scenario, d20, hit):
    result = scenario.when(smash(dice={"d20": d20}, defence="passive")).result

    assert pick(result, "total", "hit", "duality") == (d20 + 3, hit, None)


@pytest.mark.parametrize(
    ("katana", "conditions", "fields", "damage"),
    [
        ({}, [], {}, 5 + 1 - 2),
        ({}, [], {"damage_bonus": 3}, 5 + 1 + 3 - 2),
        ({}, [], {"damage_bonus": -9}, 0),
        ({}, [], {"surprise": True}, 12 - 2),
        ({}, [], {"flanking": True}, 6 - 1),
        ({"piercing": 5}, [], {"flanking": True}, 6),
        ({"damage": 6}, ["spectral"], {}, 7 // 2 - 2),
        ({"damage": 6}, ["spectral"], {"surprise": True}, 7 - 2),
        ({"magical": True}, ["spectral"], {}, 6 - 2),
        ({"purification": 1}, ["spectral"], {}, 6),
    ],
)
def test_damage_is_added_doubled_halved_then_less_armour(
    scenario, katana, conditions, fields, damage
):
    scenario.given(update("akira", weapons={"katana": katana}))
    for condition in conditions:
        scenario.given(give("oni", condition))

    assert scenario.when(strike(**fields)).result["damage"] == damage


@pytest.mark.parametrize(("weapon", "total", "damage"), [("arc", 17, 3), ("kunai", 17, 2)])
def test_what_flies_gets_one_on_an_engaged_target_and_no_half_specialisation(
    scenario, weapon, total, damage
):
    assert scenario.when(strike(engaged=True)).result["total"] == 17
    scenario.given(do("wield", "akira", weapons=[weapon]))

    assert scenario.when(strike({"damage": 5})).result["total"] == total - 1
    assert pick(scenario.when(strike({"damage": 5}, engaged=True)).result, "total", "damage") == (
        total,
        damage,
    )


@pytest.mark.parametrize(
    ("held", "wanted", "tokens"),
    [
        ([], ["arc"], 0),
        (["katana"], ["katana", "tanto"], 0),
        (["katana", "tanto"], ["tanto"], 0),
        (["katana"], [], 0),
        (["katana"], ["arc"], 1),
        (["katana", "tanto"], ["katana", "kunai"], 1),
    ],
)
def test_drawing_and_dropping_are_free_and_changing_is_an_action(scenario, held, wanted, tokens):
    scenario.given(do("wield", "akira", weapons=held), fight())

    scenario.when(do("wield", "akira", weapons=wanted)).accepted()

    assert (scenario.of("akira", "wielding"), scenario.tokens) == (wanted, tokens)


def test_a_weapon_must_be_in_hand_and_there_are_two_hands(scenario):
    scenario.when(do("attack", "akira", target="oni", weapon="arc")).then_refused(
        "refused", "wield"
    )
    scenario.when(do("wield", "akira", weapons=["arc", "tanto"])).then_refused(
        "refused", "deux mains"
    )
    scenario.when(do("wield", "akira", weapons=[])).then(akira(WeaponsWielded(())))
    scenario.when(do("attack", "akira", target="oni")).then_refused("refused", "wield")


def test_a_sheet_with_no_weapon_attacks_bare_handed(scenario):
    scenario.when(type="character.create", name="Loup", kind="npc", hp_max=5).then(
        character("loup")(CharacterCreated(5, "Loup", "npc", False, {}, hidden=False)),
        character("loup")(SheetWritten(Profile(hp_max=5))),
    )

    result = scenario.when(do("attack", "loup", {"d20": 12}, target="oni", damage_bonus=5)).result

    assert pick(result, "total", "damage") == (12, 3)


def test_losing_the_weapon_in_hand_draws_the_first(scenario):
    scenario.when(update("akira", weapons={"katana": None})).accepted()

    assert scenario.of("akira", "wielding") == ["tanto"]


def test_a_second_weapon_of_the_same_kind_adds_half_its_damage_to_one_roll(scenario):
    scenario.given(update("akira", weapons={"tanto": {"damage": "1d6"}}))
    scenario.given(do("wield", "akira", weapons=["katana", "tanto"]))

    decision = scenario.when(strike({"second.damage": 5}, second_weapon="tanto")).then(
        akira(passed(12 + 5, margin=6, chance="7/12")), oni(Wounded(6)), akira(HopeGained(1))
    )

    assert pick(decision.result, "total", "damage") == (17, 5 + 1 + 2 - 2)


def test_weapons_of_two_kinds_strike_two_targets_each_less_a_d4(scenario):
    scenario.given(do("wield", "akira", weapons=["katana", "kunai"]), fight())
    dice = {"penalty": 4, "second.roll": [4, 4], "second.penalty": 1, "duality": FEAR}

    result = scenario.when(strike(dice, second_weapon="kunai", second_target="yuna")).result

    assert (result["total"], result["second"]["total"], result["damage"]) == (13, 11, 8)
    assert (scenario.of("oni", "hp"), scenario.of("yuna", "hp")) == (56, 10)
    assert (scenario.tokens, scenario.fear) == (1, 1)


@pytest.mark.parametrize(
    ("held", "fields", "reason"),
    [
        (["katana"], {"second_weapon": "tanto"}, "pas cette arme en main"),
        (["katana"], {"weapon": "katana", "second_weapon": "katana"}, "deux armes distinctes"),
        (["katana", "tanto"], {"second_weapon": "tanto", "second_target": "yuna"}, "seule cible"),
        (["katana", "kunai"], {"second_weapon": "kunai"}, "deux cibles"),
        (["katana", "kunai"], {"second_weapon": "kunai", "second_target": "oni"}, "deux cibles"),
        (["katana", "arc"], {"second_weapon": "arc", "second_target": "yuna"}, "mêlée ou de jet"),
    ],
)
def test_other_pairs_of_weapons_and_targets_are_refused(scenario, held, fields, reason):
    scenario.given(update("akira", weapons={"arc": {"hands": 1}}))
    scenario.given(do("wield", "akira", weapons=held))

    scenario.when(do("attack", "akira", target="oni", **fields)).then_refused("refused", reason)


@pytest.mark.parametrize(("roll", "hit", "hp"), [([4, 4], True, 15), ([4, 5], False, 20)])
def test_a_parry_must_beat_the_attack_and_takes_only_the_reaction(scenario, roll, hit, hp):
    scenario.given(fight(ambush=True))
    assert pick(scenario.when(smash()).result, "pending", "hit") == (True, None)

    result = scenario.when(do("defend", "akira", {"roll": roll})).result

    assert (result["hit"], scenario.tokens, scenario.fear) == (hit, 0, 0)
    assert scenario.of("akira", "hp", "reaction", "hope") == (hp, False, 0)


def test_there_is_one_reaction_a_round_and_declining_keeps_it(scenario):
    scenario.given(update("oni", activations=3), fight(ambush=True), smash())
    scenario.when(do("defend", "akira", decline=True)).then(
        akira(BlowSettled(7, hit=True), Wounded(6 - 1))
    )

    parried = scenario.when(smash(dice={"defence.roll": HIT}, defence="active")).then(
        oni(ActionTaken(), passed(10 + 3, margin=3, chance="13/20")),
        akira(ReactionUsed(), passed(12 + 5, margin=4, chance="5/18")),
    )
    assert not parried.result["hit"]
    assert pick(scenario.when(smash()).result, "pending", "damage") == (False, 5)


def test_a_parry_that_holds_spends_the_reaction_and_settles_the_blow(scenario):
    scenario.given(fight(ambush=True), smash())

    scenario.when(do("defend", "akira", {"roll": [4, 5]})).then(
        akira(ReactionUsed(), passed(9 + 5, margin=1, chance="5/18"), BlowSettled(6, hit=False))
    )


@pytest.mark.parametrize(
    ("held", "shield", "against", "waits"),
    [
        ("katana", False, "zzsecret massue", True),
        ("katana", False, "zzsecret roc", False),
        ("katana", True, "zzsecret roc", True),
        ("arc", True, "zzsecret massue", False),
    ],
)
def test_a_parry_takes_a_melee_weapon_and_a_shield_for_what_flies(
    scenario, held, shield, against, waits
):
    scenario.given(update("akira", shield=shield), do("wield", "akira", weapons=[held]))
    scenario.given(do("wield", "oni", weapons=[against]))

    assert scenario.when(smash()).result["pending"] is waits


def test_npcs_never_parry(scenario):
    scenario.given(update("oni", asks_defence=True))

    assert not scenario.when(strike()).result["pending"]
    scenario.when(do("attack", "akira", target="oni", defence="active")).then_refused(
        "refused", "Seuls les PJ parent"
    )


def test_a_parry_uses_up_what_waits_and_may_take_advantage(scenario):
    scenario.given(hope_at("akira", 1), fear_at(1), do("help", "yuna", target="akira"))
    scenario.given(fear_for("hinder", target="akira"), smash())

    parry = scenario.when(
        do("defend", "akira", {"roll": MISS, "hinder": 2, "advantage": 4}, advantage=True)
    ).result

    assert (parry["total"], scenario.of("akira", "waiting")) == (2 + 5 + 2 - 3 + 4, {})


def test_a_parry_may_name_either_melee_weapon_in_hand_but_no_other(scenario):
    scenario.given(update("akira", weapons={"tanto": {"specialisation": None}}))
    scenario.given(do("wield", "akira", weapons=["katana", "kunai"]), smash())
    scenario.when(do("defend", "akira", weapon="kunai")).then_refused("refused", "mêlée")
    scenario.given(do("wield", "akira", weapons=["katana", "tanto"]))

    assert (
        scenario.when(do("defend", "akira", {"roll": MISS}, weapon="tanto")).result["total"]
        == 2 + 2
    )


@pytest.mark.parametrize("damage", ["2d", "1d6 > 3", -1, True])
def test_a_weapons_damage_is_a_number_or_a_formula_that_compares_nothing(scenario, damage):
    scenario.when(update("akira", weapons={"katana": {"damage": damage}})).then_refused(
        "invalid", "katana"
    )
