import pytest

from tests.domain.rules.tianmu.cast import AIM, HIT, MISS, pick

POISONS = [("mortel", "poisoned"), ("soporific", "asleep"), ("tranquillisant", "vulnerable")]


def rest(game, hours, kind="full"):
    game.play(type="time.pass", hours=hours, rest=kind)


def test_at_zero_hp_one_is_unconscious_and_dying_until_healed(game):
    assert game.hurt("yuna", 30) == 14
    assert game.of("yuna", "conditions", "dying") == ({"unconscious": 1}, True)

    game.play(type="heal", target="yuna", amount=1)

    assert game.of("yuna", "hp", "conditions", "dying") == (1, {}, False)


def test_first_aid_is_an_action_that_only_stabilises(game):
    game.fight()
    assert game.refused("first_aid", "akira", target="yuna").status == 409
    game.hurt("yuna", 14)

    game.do("first_aid", "akira", target="yuna")

    assert game.of("yuna", "hp", "conditions", "dying") == (0, {"unconscious": 1}, False)
    assert game.tokens == 1
    game.hurt("yuna", 1)
    assert game.of("yuna", "dying")


def test_a_new_maximum_keeps_the_damage_taken(game):
    game.hurt("yuna", 10)

    game.edit("yuna", hp_max=8)
    assert game.of("yuna", "hp", "dying") == (0, True)
    game.edit("yuna", hp_max=20)
    assert game.of("yuna", "hp", "dying", "conditions") == (10, False, {})


@pytest.mark.parametrize(("penalty", "healed"), [(0, 3 + 2), (1, 3 + 1), (2, 0)])
def test_medicine_against_eight_and_the_penalty_heals_three_and_the_margin(game, penalty, healed):
    game.hurt("yuna", 10)
    care = {"target": "yuna", "field": "Esprit", "wound_penalty": penalty}

    result = game.do("treat", "akira", {"roll": [3, 4]}, **care)

    assert pick(result, "total", "healed") == (10, healed)
    assert game.of("akira", "wielding") == []


def test_a_patient_is_treated_once_a_day_on_top_of_magic_and_rest(game):
    game.hurt("akira", 19)
    game.do("treat", "akira", {"roll": [3, 4]}, target="akira")

    game.do("cast", "yuna", {"roll": HIT, "heal": 2}, spell="Rosée", target="akira")
    rest(game, 12)

    assert game.of("akira", "hp") == 1 + 4 + 2 + 5
    assert game.refused("treat", "yuna", target="akira").code == "limit_reached"
    rest(game, 12, "none")
    assert game.do("treat", "yuna", {"roll": HIT}, target="akira")["healed"] == 7


def test_treating_and_coating_take_calm(game):
    game.fight()

    assert "calme" in game.refused("treat", "akira", target="yuna").detail
    assert "calme" in game.refused("coat", "akira", poison="deadly").detail


@pytest.mark.parametrize(
    ("spans", "healed"),
    [
        ([(11, "full")], 0),
        ([(12, "full")], 5),
        ([(24, "full")], 10),
        ([(20, "full"), (4, "full")], 10),
        ([(8, "full"), (1, "light"), (4, "full")], 0),
        ([(48, "none")], 0),
    ],
)
def test_each_unbroken_twelve_hours_of_full_rest_heal_five(game, spans, healed):
    game.hurt("akira", 19)

    for span in spans:
        rest(game, *span)

    assert game.of("akira", "hp") == 1 + healed


@pytest.mark.parametrize(
    "interruption",
    [
        [{"type": "damage", "target": "akira", "amount": 1}],
        [{"type": "encounter.start", "characters": ["akira"]}, {"type": "encounter.end"}],
    ],
)
def test_a_wound_or_an_encounter_breaks_a_rest(game, interruption):
    game.hurt("akira", 10)
    rest(game, 11)
    game.play_all(interruption)
    hp = game.of("akira", "hp")

    rest(game, 11)

    assert game.of("akira", "hp") == hp


@pytest.mark.parametrize("held", [["katana"], ["arc"], ["katana", "tanto"]])
@pytest.mark.parametrize("target", ["akira", "yuna"])
def test_a_potion_is_an_action_and_costs_only_a_second_weapon(game, held, target):
    game.do("wield", "akira", weapons=held)
    game.hurt(target, 10)
    game.fight()

    result = game.do("potion", "akira", {"heal": [1, 4]}, target=target, heal="2d4+1")

    assert pick(result, "healed", "duality") == (6, None)
    assert (game.of("akira", "wielding"), game.tokens) == (held[:1], 1)


@pytest.mark.parametrize(("poison", "condition"), POISONS)
def test_each_poison_gives_its_condition(game, poison, condition):
    game.do("potion", "akira", poison=poison, level=3)

    assert game.conditions("akira") == {condition: 3}


@pytest.mark.parametrize(("roll", "conditions"), [([3, 3], {}), ([3, 4], {"asleep": 3})])
def test_a_thrown_potion_must_hit_like_a_thrown_weapon(game, roll, conditions):
    flask = {"poison": "soporific", "level": 3, "thrown": True, "engaged": True}

    result = game.do("potion", "akira", {"roll": roll}, target="oni", **flask, **AIM)

    assert pick(result, "total", "damage") == (sum(roll) + 5, 0)
    assert game.conditions("oni") == conditions


def test_a_thrown_potion_may_heal(game):
    game.hurt("yuna", 5)

    assert (
        game.do("potion", "akira", {"roll": HIT}, target="yuna", heal=3, thrown=True)["healed"] == 3
    )


@pytest.mark.parametrize(
    "fields",
    [{}, {"heal": 2, "poison": "deadly"}, {"heal": "2d"}, {"heal": 2, "thrown": True}],
)
def test_a_potion_that_makes_no_sense_is_malformed(game, fields):
    assert game.refused("potion", "akira", **fields).status == 422


@pytest.mark.parametrize(("poison", "condition"), POISONS)
def test_a_coated_weapon_poisons_after_the_wound(game, poison, condition):
    game.do("coat", "akira", weapon="katana", poison=poison, level=3)
    rest(game, 23)

    game.strike()

    assert (game.conditions("oni"), game.of("akira", "coatings")) == ({condition: 3}, {})


@pytest.mark.parametrize(
    "command",
    [
        {"type": "attack", "character": "akira", "target": "oni", "dice": {"roll": MISS}},
        {"type": "time.pass", "hours": 24},
    ],
)
def test_a_coating_is_gone_after_a_miss_or_a_day(game, command):
    game.do("coat", "akira", poison="deadly")

    game.play(command)
    game.strike()

    assert game.conditions("oni") == {}


@pytest.mark.parametrize(("parry", "conditions"), [(HIT, {}), (MISS, {"poisoned": 4})])
def test_a_parry_stops_the_poison_too(game, parry, conditions):
    game.do("coat", "oni", poison="deadly", level=4)
    game.smash()

    game.do("defend", "akira", {"roll": parry})

    assert game.conditions("akira") == conditions


def test_a_thrown_healing_potion_waits_for_no_parry(game):
    game.edit("akira", shield=True)
    game.hurt("akira", 5)

    result = game.do("potion", "yuna", {"roll": [6, 6]}, target="akira", heal=3, thrown=True)

    assert (result["pending"], result["healed"]) == (False, 3)
