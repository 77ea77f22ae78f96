import pytest

from tests.domain.rules.tianmu.cast import FEAR, HIT, MISS, fear_for, pick


@pytest.mark.parametrize(("roll", "hit", "damage"), [([3, 3], False, 0), ([3, 4], True, 4)])
def test_an_attack_must_beat_evasion(game, roll, hit, damage):
    result = game.strike({"roll": roll})

    assert pick(result, "total", "hit", "damage") == (sum(roll) + 5, hit, damage)
    assert game.of("oni", "hp") == 60 - damage


@pytest.mark.parametrize(("d20", "hit"), [(7, False), (8, True)])
def test_an_npc_rolls_a_d20_and_its_bonus_against_an_evasion_of_ten(game, d20, hit):
    result = game.smash(dice={"d20": d20}, defence="passive")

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
def test_damage_is_added_doubled_halved_then_less_armour(game, katana, conditions, fields, damage):
    game.edit("akira", weapons={"katana": katana})
    for condition in conditions:
        game.give("oni", condition)

    assert game.strike(**fields)["damage"] == damage


@pytest.mark.parametrize(("weapon", "total", "damage"), [("arc", 17, 3), ("kunai", 17, 2)])
def test_what_flies_gets_one_on_an_engaged_target_and_no_half_specialisation(
    game, weapon, total, damage
):
    assert game.strike(engaged=True)["total"] == 17
    game.do("wield", "akira", weapons=[weapon])

    assert game.strike({"damage": 5})["total"] == total - 1
    assert pick(game.strike({"damage": 5}, engaged=True), "total", "damage") == (total, damage)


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
def test_drawing_and_dropping_are_free_and_changing_is_an_action(game, held, wanted, tokens):
    game.do("wield", "akira", weapons=held)
    game.fight()

    game.do("wield", "akira", weapons=wanted)

    assert (game.of("akira", "wielding"), game.tokens) == (wanted, tokens)


def test_a_weapon_must_be_in_hand_and_there_are_two_hands(game):
    assert "wield" in game.refused("attack", "akira", target="oni", weapon="arc").detail
    assert "deux mains" in game.refused("wield", "akira", weapons=["arc", "tanto"]).detail
    game.do("wield", "akira", weapons=[])
    assert "wield" in game.refused("attack", "akira", target="oni").detail


def test_a_sheet_with_no_weapon_attacks_bare_handed(game):
    game.play(type="character.create", name="Loup", kind="npc", hp_max=5)

    result = game.do("attack", "loup", {"d20": 12}, target="oni", damage_bonus=5)

    assert pick(result, "total", "damage") == (12, 3)


def test_losing_the_weapon_in_hand_draws_the_first(game):
    game.edit("akira", weapons={"katana": None})

    assert game.of("akira", "wielding") == ["tanto"]


def test_a_second_weapon_of_the_same_kind_adds_half_its_damage_to_one_roll(game):
    game.edit("akira", weapons={"tanto": {"damage": "1d6"}})
    game.do("wield", "akira", weapons=["katana", "tanto"])

    result = game.strike({"second.damage": 5}, second_weapon="tanto")

    assert pick(result, "total", "damage") == (17, 5 + 1 + 2 - 2)


def test_weapons_of_two_kinds_strike_two_targets_each_less_a_d4(game):
    game.do("wield", "akira", weapons=["katana", "kunai"])
    game.fight()
    dice = {"penalty": 4, "second.roll": [4, 4], "second.penalty": 1, "duality": FEAR}

    result = game.strike(dice, second_weapon="kunai", second_target="yuna")

    assert (result["total"], result["second"]["total"], result["damage"]) == (13, 11, 8)
    assert (game.of("oni", "hp"), game.of("yuna", "hp")) == (56, 10)
    assert (game.tokens, game.fear) == (1, 1)


@pytest.mark.parametrize(
    ("held", "fields"),
    [
        (["katana"], {"second_weapon": "tanto"}),
        (["katana"], {"weapon": "katana", "second_weapon": "katana"}),
        (["katana", "tanto"], {"second_weapon": "tanto", "second_target": "yuna"}),
        (["katana", "kunai"], {"second_weapon": "kunai"}),
        (["katana", "kunai"], {"second_weapon": "kunai", "second_target": "oni"}),
        (["katana", "arc"], {"second_weapon": "arc", "second_target": "yuna"}),
    ],
)
def test_other_pairs_of_weapons_and_targets_are_refused(game, held, fields):
    game.edit("akira", weapons={"arc": {"hands": 1}})
    game.do("wield", "akira", weapons=held)

    assert game.refused("attack", "akira", target="oni", **fields).status == 409


@pytest.mark.parametrize(("roll", "hit", "hp"), [([4, 4], True, 15), ([4, 5], False, 20)])
def test_a_parry_must_beat_the_attack_and_takes_only_the_reaction(game, roll, hit, hp):
    game.fight(ambush=True)
    assert pick(game.smash(), "pending", "hit") == (True, None)

    result = game.do("defend", "akira", {"roll": roll})

    assert (result["hit"], game.tokens, game.fear) == (hit, 0, 0)
    assert game.of("akira", "hp", "reaction", "hope") == (hp, False, 0)


def test_there_is_one_reaction_a_round_and_declining_keeps_it(game):
    game.edit("oni", activations=3)
    game.fight(ambush=True)
    game.smash()
    game.do("defend", "akira", decline=True)

    assert not game.smash(dice={"defence.roll": HIT}, defence="active")["hit"]
    assert pick(game.smash(), "pending", "damage") == (False, 5)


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
    game, held, shield, against, waits
):
    game.edit("akira", shield=shield)
    game.do("wield", "akira", weapons=[held])
    game.do("wield", "oni", weapons=[against])

    assert game.smash()["pending"] is waits


def test_npcs_never_parry(game):
    game.edit("oni", asks_defence=True)

    assert not game.strike()["pending"]
    assert game.refused("attack", "akira", target="oni", defence="active").status == 409


def test_a_parry_uses_up_what_waits_and_may_take_advantage(game):
    game.set_hope("akira", 1)
    game.set_fear(1)
    game.do("help", "yuna", target="akira")
    game.play(fear_for("hinder", target="akira"))
    game.smash()

    parry = game.do("defend", "akira", {"roll": MISS, "hinder": 2, "advantage": 4}, advantage=True)

    assert (parry["total"], game.of("akira", "waiting")) == (2 + 5 + 2 - 3 + 4, {})


def test_a_parry_may_name_either_melee_weapon_in_hand_but_no_other(game):
    game.edit("akira", weapons={"tanto": {"specialisation": None}})
    game.do("wield", "akira", weapons=["katana", "kunai"])
    game.smash()
    assert "mêlée" in game.refused("defend", "akira", weapon="kunai").detail
    game.do("wield", "akira", weapons=["katana", "tanto"])

    assert game.do("defend", "akira", {"roll": MISS}, weapon="tanto")["total"] == 2 + 2


@pytest.mark.parametrize("damage", ["2d", "1d6 > 3", -1, True])
def test_a_weapons_damage_is_a_number_or_a_formula_that_compares_nothing(game, damage):
    problem = game.refused("character.update", "akira", weapons={"katana": {"damage": damage}})

    assert problem.status == 422
    assert "katana" in problem.detail
