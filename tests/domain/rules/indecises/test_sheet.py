import pytest

STATES = ["fit", "bruised", "wounded", "serious", "broken", "near_death", "coma"]


def test_characteristics_may_be_named_in_french_and_default_to_zero(game):
    game.play(type="character.create", name="Lili", characteristics={"Esprit": 3, "vitalité": 1})

    sheet = game.sheet("lili")
    assert sheet["characteristics"] == {"mind": 3, "finesse": 0, "power": 0, "vitality": 1}
    assert (sheet["state"], sheet["dead"], sheet["action_points"]) == ("fit", False, 0)


@pytest.mark.parametrize(
    "fields",
    [
        {"initiative": 4},
        {"destiny": -1},
        {"characteristics": {"power": 4}},
        {"characteristics": {"charm": 1}},
        {"characteristics": {"mind": 1, "esprit": 2}},
        {"weapons": {"arc": {"range": 3}}},
    ],
)
def test_a_sheet_outside_the_rules_is_refused(game, fields):
    assert game.refusal(type="character.create", name="Lili", **fields).status == 422
    assert game.refusal(type="character.update", character="garance", **fields).status == 422


def test_an_update_merges_and_leaves_wounds_and_spent_destiny(game):
    game.play(type="damage", target="garance", amount=2)
    game.spend("aptitude", aptitude="panache")

    game.play(
        type="character.update",
        character="garance",
        characteristics={"puissance": 2},
        weapons={"RAPIERE": {"wounds": 2}, "masse": None},
    )

    sheet = game.sheet("garance")
    assert sheet["characteristics"] == {"mind": 1, "finesse": 2, "power": 2, "vitality": 2}
    assert sheet["weapons"] == {
        "rapière": {"wounds": 2, "characteristic": "finesse", "skill": "escrime"}
    }
    assert (sheet["state"], sheet["destiny"]) == ("wounded", 4)


def test_the_gm_sets_destiny_by_update_or_adjustment(game):
    game.play(type="character.update", character="garance", destiny=2)
    game.play(type="adjust", character="garance", field="Destin", by=9)

    assert game.sheet("garance")["destiny"] == 11


def test_each_wound_is_one_state(game):
    seen = [game.sheet("garance")["state"]]
    for _ in range(6):
        game.play(type="damage", target="garance", amount=1)
        seen.append(game.sheet("garance")["state"])

    assert seen == STATES


def test_damage_stops_at_the_coma_and_healing_at_fit(game):
    assert game.play(type="damage", target="garance", amount=99)["result"] == {"damage": 6}
    assert game.play(type="damage", target="garance", amount=1)["result"] == {"damage": 0}
    assert game.sheet("garance")["dead"] is False

    assert game.play(type="heal", target="garance", amount=99)["result"] == {"healed": 6}
    assert game.sheet("garance")["wake_malus"] is None


def test_adjusting_health_to_nothing_is_a_coma(game):
    game.play(type="adjust", character="garance", field="health", to=-3)

    assert game.sheet("garance")["wake_malus"] == 20


def test_time_heals_nothing(game):
    game.play(type="damage", target="garance", amount=3)
    game.spend("aptitude", aptitude="Panache")
    before = game.sheet("garance")

    game.play(type="time.pass", days=90, rest="full")

    assert game.sheet("garance") == before
