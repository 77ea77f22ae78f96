import pytest

from tests.domain.rules.tianmu.cast import BLADE, FEAR, HIT, MISS, fear_for, pick


def held_by_the_oni(game):
    """Its total is 12."""
    game.do("grapple", "oni", {"d20": 9}, target="akira")


@pytest.mark.parametrize(("roll", "conditions"), [([4, 5], {}), ([5, 5], {"grappled": 1})])
def test_beating_evasion_grapples_both(game, roll, conditions):
    game.do("grapple", "akira", {"roll": roll}, target="oni", field="Corps")

    assert game.conditions("akira") == game.conditions("oni") == conditions


def test_attacks_on_either_of_them_get_a_d4(game):
    held_by_the_oni(game)

    assert game.strike({"grappled": 2})["total"] == 17 + 2
    assert game.smash(dice={"grappled": 4})["total"] == 13 + 4


@pytest.mark.parametrize(("roll", "conditions"), [([3, 4], {"grappled": 1}), ([4, 4], {})])
def test_beating_the_grapplers_total_frees_both(game, roll, conditions):
    held_by_the_oni(game)

    game.do("escape", "akira", {"roll": roll}, **BLADE)

    assert game.conditions("akira") == game.conditions("oni") == conditions


@pytest.mark.parametrize("condition", ["grappled", "paralysed"])
def test_a_pc_who_breaks_free_carries_on_for_no_token_even_with_fear(game, condition):
    game.play(type="house_rules.set", rules={"fear_passes_turn": True})
    game.give("akira", condition)
    game.fight()

    game.do("escape", "akira", {"roll": HIT, "duality": FEAR}, difficulty=8)

    assert game.refused("turn.take").code == "out_of_turn"
    game.strike()
    assert game.tokens == 1
    game.strike()
    assert game.tokens == 2


def test_an_npc_spends_an_activation_and_two_d6_to_break_free(game):
    game.fight()
    game.do("grapple", "akira", {"roll": HIT}, target="oni")
    game.end_phase()

    result = game.do("escape", "oni", {"roll": [4, 5]}, field="zzsecret force")

    assert pick(result, "total", "success") == (13, True)
    assert (game.tokens, game.of("oni", "actions_taken")) == (0, 1)


def test_an_escape_needs_a_hold_and_a_number_to_beat(game):
    assert game.refused("escape", "akira").status == 409

    game.give("akira", "grappled")

    assert "difficulty" in game.refused("escape", "akira").detail


@pytest.mark.parametrize(
    "command",
    [
        {"type": "damage", "target": "oni", "amount": 60},
        {"type": "character.retire", "character": "oni"},
        {"type": "condition.remove", "target": "oni", "condition": "grappled"},
    ],
)
def test_a_hold_ends_when_one_side_is_out_of_it(game, command):
    held_by_the_oni(game)

    game.play(command)

    assert game.conditions("akira") == {}


def test_attacks_on_the_paralysed_always_hit_and_cannot_be_parried(game):
    game.give("akira", "paralysed")

    assert pick(game.smash(dice={"d20": 1}), "hit", "pending", "damage") == (True, False, 5)
    assert game.refused("attack", "oni", target="akira", defence="active").status == 409


@pytest.mark.parametrize(("roll", "conditions"), [(MISS, {"paralysed": 2}), ([1, 2], {})])
def test_escaping_paralysis_must_beat_its_level(game, roll, conditions):
    game.give("akira", "paralysed", 2)

    game.do("escape", "akira", {"roll": roll})

    assert game.conditions("akira") == conditions


def test_a_token_ends_paralysis_with_no_roll_and_the_round_with_it(game):
    game.edit("oni", activations=2)
    game.fight()
    game.give("akira", "paralysed", 30)
    game.give("oni", "paralysed", 30)

    game.do("escape", "akira", rest=True)
    assert (game.conditions("akira"), game.tokens) == ({}, 1)
    assert "n'agit plus" in game.refused("act", "akira").detail
    game.end_phase()
    game.do("escape", "oni", rest=True)
    assert (game.conditions("oni"), game.tokens) == ({}, 0)
    assert "n'agit plus" in game.refused("act", "oni").detail
    game.end_phase()
    game.do("act", "akira")


def test_two_fear_end_paralysis_whatever_its_level_and_the_round_with_it(game):
    game.set_fear(3)
    game.give("oni", "paralysed", 9)
    game.fight(ambush=True)

    game.play(fear_for("relieve", target="oni", condition="paralysed"))

    assert (game.conditions("oni"), game.fear) == ({}, 1)
    assert "n'agit plus" in game.refused("act", "oni").detail


def test_nobody_grapples_themselves(game):
    assert game.refused("grapple", "akira", target="akira").status == 409


def test_an_escape_may_name_one_hold_of_several(game):
    held_by_the_oni(game)
    game.do("grapple", "yuna", {"roll": HIT}, target="akira", modifier=9)

    assert game.do("escape", "akira", {"roll": [4, 4]}, **BLADE)["success"] is False
    assert game.do("escape", "akira", {"roll": [4, 4]}, target="oni", **BLADE)["success"] is True

    assert game.conditions("oni") == {}
    assert game.conditions("akira") == game.conditions("yuna") == {"grappled": 1}
    assert game.refusal(type="escape", character="akira", target="oni").status == 409
    game.do("escape", "akira", {"roll": HIT}, target="yuna", modifier=20)
    assert game.conditions("akira") == game.conditions("yuna") == {}
