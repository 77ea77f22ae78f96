import pytest

from tests.domain.rules.tianmu.cast import AIM, FEAR, HIT, MISS, fear_for, pick


@pytest.mark.parametrize("levels", [(2, 5), (5, 2)])
def test_applied_again_a_condition_keeps_the_higher_level_and_poison_the_lower(game, levels):
    for level in levels:
        game.give("akira", "Lumière", level)
        game.give("akira", "empoisonné", level)

    assert game.conditions("akira") == {"light": 5, "poisoned": 2}


@pytest.mark.parametrize(
    ("demonic", "corrupted", "armour"), [(False, False, 5), (True, False, 2), (False, True, 2)]
)
def test_a_purifying_weapon_ignores_armour_of_the_corrupted_and_the_demonic(
    game, demonic, corrupted, armour
):
    game.edit("akira", weapons={"katana": {"purification": 2}})
    game.edit("oni", armour=5, demonic=demonic)
    if corrupted:
        game.give("oni", "corrupted")

    assert game.strike()["damage"] == 6 - armour


def test_purification_helps_only_against_corruption(game):
    game.give("akira", "purification", 2)

    assert (game.check(against="corruption")["total"], game.check()["total"]) == (9, 7)


def test_purifying_takes_levels_off_corruption_and_burns_the_demonic(game):
    game.give("akira", "corrupted", 3)
    game.fight()

    assert game.do("purify", "yuna", target="akira", level=2)["damage"] == 0
    assert game.do("purify", "yuna", target="oni", level=2)["damage"] == 3
    assert (game.conditions("akira"), game.tokens) == ({"corrupted": 1}, 2)


@pytest.mark.parametrize(
    ("type_", "fields", "change"),
    [
        ("attack", {"target": "oni"}, 3),
        ("grapple", {"target": "oni", **AIM}, 3),
        ("escape", {"difficulty": 99}, 3),
        ("bugi", {"bugi": "Estoc"}, 3),
        ("check", {"physical": True, **AIM}, 3),
        ("check", AIM, -3),
        ("check", {"field": "Esprit"}, 0),
        ("treat", {"target": "yuna", "force": True}, -3),
    ],
)
def test_corruption_helps_the_body_and_hinders_other_specialisations(game, type_, fields, change):
    game.give("akira", "grappled")
    plain = game.do(type_, "akira", {"roll": MISS}, **fields)["total"]

    game.give("akira", "corrupted", 2)

    assert game.do(type_, "akira", {"roll": MISS}, **fields)["total"] == plain + change


def test_corruption_adds_to_damage_before_surprise_and_to_parries(game):
    game.give("akira", "corrupted", 2)

    assert game.strike(surprise=True)["damage"] == 2 * (6 + 3) - 2
    game.smash()
    assert game.do("defend", "akira", {"roll": MISS})["total"] == 2 + 5 + 3


def test_light_draws_attacks_and_spoils_stealth_around_it(game):
    game.give("oni", "light", 2)

    assert game.strike()["total"] == 17 + 3
    assert game.check("oni", stealth=True)["total"] == 7 - 3
    assert game.check(stealth=True, near=["oni"])["total"] == 7 - 3
    assert (game.check(stealth=True)["total"], game.check(near=["oni"])["total"]) == (7, 7)


def test_a_fearsome_creature_costs_a_d4_plus_one_on_top_of_any_other_penalty(game):
    game.give("oni", "fearsome", 5)
    game.set_fear(1)
    game.play(fear_for("hinder", target="akira"))

    assert game.check(dice={"fearsome": 2, "hinder": 1}, near=["oni", "yuna"])["total"] == 2
    assert game.strike({"fearsome": 4}, near=["oni"])["total"] == 17 - 5
    assert (game.check(near=["yuna"])["total"], game.check("oni", near=["oni"])["total"]) == (7, 7)


def test_vulnerability_gives_a_d4_to_the_roll_or_the_damage_and_each_attack_takes_a_level(game):
    game.give("oni", "vulnerable", 3)
    die = {"vulnerable": 3}

    assert pick(game.strike(die | {"roll": MISS}), "total", "hit") == (10, False)
    assert pick(game.strike(die, vulnerable="damage"), "total", "damage") == (17, 7)
    assert pick(game.strike(die), "total", "damage") == (20, 4)
    assert (game.conditions("oni"), game.strike(die)["total"]) == ({}, 17)


@pytest.mark.parametrize("condition", ["paralysed", "petrified", "asleep", "unconscious"])
def test_some_conditions_stop_every_action_even_when_forced(game, condition):
    game.smash()

    game.give("akira", condition, 9)

    assert game.state()["pending"] == []
    for type_, fields in [("act", {}), ("check", {}), ("attack", {"target": "oni"})]:
        assert "ne peut pas agir" in game.refused(type_, "akira", force=True, **fields).detail


def test_the_petrified_can_be_neither_attacked_nor_hurt(game):
    game.give("oni", "petrified")
    spell = {"spell": "Étincelle", "target": "oni"}

    assert game.refused("attack", "akira", target="oni").status == 409
    assert game.refused("grapple", "akira", target="oni").status == 409
    assert game.refused("cast", "yuna", **spell).status == 409
    assert game.do("cast", "yuna", {"roll": HIT, "damage": 6}, area=True, **spell)["damage"] == 0
    assert (game.hurt("oni", 9), game.of("oni", "hp")) == (0, 60)


@pytest.mark.parametrize(("level", "left"), [(2, {}), (3, {"petrified": 3})])
@pytest.mark.parametrize(
    "cure", [{"type": "potion", "heal": 1, "rank": 2}, {"type": "cast", "spell": "Rosée"}]
)
def test_a_healing_potion_or_spell_of_enough_rank_ends_petrification(game, cure, level, left):
    game.give("akira", "petrified", level)
    game.play(type="heal", target="akira", amount=9)

    game.play(cure, character="yuna", target="akira", dice={"roll": HIT})

    assert game.conditions("akira") == left


def test_the_invisible_attack_by_surprise(game):
    game.give("akira", "invisible")

    assert game.strike()["damage"] == game.strike(surprise=True)["damage"] == 10


@pytest.mark.parametrize("way", ["area", "magic_sight"])
@pytest.mark.parametrize(
    "command", [{"type": "attack"}, {"type": "cast", "spell": "Étincelle"}, {"type": "grapple"}]
)
def test_the_invisible_are_reached_only_by_an_area_or_magic_sight(game, command, way):
    game.give("oni", "invisible")
    command = command | {"character": "yuna", "target": "oni", "dice": {"roll": HIT}}

    assert way in game.refusal(command).detail
    assert game.play(command | {way: True})["result"]["success"]


def test_the_invisible_always_sneak_but_past_magic_sight(game):
    game.give("akira", "invisible")

    assert game.check(stealth=True, difficulty=30)["success"]
    assert not game.check(stealth=True, difficulty=30, magic_sight=True)["success"]
    assert not game.check(difficulty=30)["success"]


def test_poison_counts_actions_and_fells_after_the_last_whatever_the_hp(game):
    game.give("akira", "poisoned", 2)

    game.do("act", "akira")
    assert game.conditions("akira") == {"poisoned": 1}
    assert game.strike()["damage"] == 4
    assert game.of("akira", "conditions", "hp", "dying") == ({"unconscious": 1}, 20, False)


@pytest.mark.parametrize("start", [{"type": "turn.end"}, {"type": "turn.take"}, fear_for("seize")])
def test_poison_also_counts_the_gms_phase_for_a_pc_who_did_not_act(game, start):
    game.set_fear(2)
    game.fight()
    for character in ("akira", "yuna", "oni"):
        game.give(character, "poisoned", 5)
    game.strike({"roll": MISS, "duality": FEAR})

    game.play(start)

    assert [game.conditions(who)["poisoned"] for who in ("akira", "yuna", "oni")] == [4, 4, 5]


def test_sleep_wears_off_by_tokens_by_damage_or_by_an_allys_action(game):
    game.fight()
    game.give("yuna", "asleep", 9)

    game.do("wake", "yuna")
    game.hurt("yuna", 3)
    assert game.of("yuna", "conditions", "dying") == ({"asleep": 5}, False)
    game.do("wake", "akira", target="yuna")
    assert (game.conditions("yuna"), game.tokens) == ({}, 2)
    assert game.refused("wake", "yuna").status == 409
