from tests.domain.rules.indecises.cast import spending

ACT = {"type": "act", "character": "garance", "text": "bondir"}


def order(game):
    return game.state()["encounter"]["order"]


def points(game, character="garance"):
    return game.sheet(character)["action_points"]


def test_initiative_is_a_d10_plus_the_level_and_ties_go_to_level_then_arrival(game):
    dice = {"rat-2": 8, "rat-1": 8, "garance": 6, "ogre": 0}

    game.play(
        type="encounter.start",
        characters=list(dice),
        dice={f"{id_}.initiative": face for id_, face in dice.items()},
    )

    assert order(game) == ["ogre", "garance", "rat-2", "rat-1"]


def test_each_round_rolls_initiative_again_and_loses_unused_points(game):
    game.fight("garance", "ogre")
    game.spend("action")
    game.play(type="turn.end", keep=True)

    game.play(type="round.start", dice={"garance.initiative": 1, "ogre.initiative": 9})

    assert order(game) == ["ogre", "garance"]
    assert (points(game), points(game, "ogre")) == (3, 2)
    assert game.refusal(ACT).code == "out_of_turn"


def test_points_are_spent_on_a_failure_too(game):
    game.fight("garance", "ogre")

    assert game.power("garance", 2, points=2)["success"] is False

    assert points(game) == 1
    assert game.refusal(ACT | {"points": 2}).code == "no_action_left"


def test_force_waives_the_turn_and_points_stop_at_zero(game):
    game.fight("ogre", "garance")

    game.play(ACT | {"points": 9, "force": True})

    assert points(game) == 0


def test_ending_a_turn_drops_its_points(game):
    game.fight("garance", "ogre")

    game.play(type="turn.end")

    assert (points(game), game.state()["encounter"]["turn"]) == (0, "ogre")


def test_kept_points_are_spent_at_any_later_moment(game):
    game.fight("garance", "ogre")
    game.play(type="turn.end", keep=True)

    game.play(ACT)
    game.play(type="turn.end")
    game.play(ACT)

    assert points(game) == 1


def test_there_are_no_points_outside_an_encounter(game):
    game.fight("garance", "ogre")
    game.play(type="encounter.end")

    game.play(ACT | {"points": 7})

    assert points(game) == 0
    assert game.refusal(spending("action")).status == 409


def test_a_heroic_action_comes_at_any_moment_for_one_destiny(game):
    game.fight("garance", "ogre", "rat-1")
    game.play(type="turn.end")

    game.roll("attack", "garance", 30, target="ogre", heroic="rat-1", points=3)

    assert (game.sheet("garance")["destiny"], game.sheet("ogre")["state"]) == (5, "bruised")
    assert game.state()["encounter"]["turn"] == "ogre"


def test_heroic_actions_straight_after_cost_points_and_no_destiny(game):
    game.fight("ogre", "garance")
    game.play(ACT | {"heroic": "rat-1"})

    game.power("garance", heroic="rat-1", points=2)

    assert (game.sheet("garance")["destiny"], points(game)) == (5, 1)
    assert game.refusal(ACT | {"heroic": "rat-1", "points": 2}).code == "no_action_left"


def test_another_action_a_turn_or_a_round_ends_a_heroic_run(game):
    game.fight("ogre", "rat-1", "garance")
    game.play(ACT | {"heroic": "rat-1"})
    for between in (ACT | {"character": "ogre"}, {"type": "turn.end"}, {"type": "round.start"}):
        game.play(between)
        game.play(ACT | {"heroic": "rat-1"})

    assert (game.sheet("garance")["destiny"], points(game)) == (2, 3)


def test_a_heroic_action_saves_someone_else_and_is_never_free(game):
    penniless = {"character": "rat-1", "heroic": "garance", "force": True}

    assert game.refusal(ACT | {"heroic": "garance"}).status == 409
    assert "Destin" in game.refusal(ACT | penniless).detail


def test_destiny_heals_one_step_a_round_unless_the_gm_says_otherwise(game):
    game.play(type="damage", target="garance", amount=4)
    game.fight("ogre", "garance")

    assert game.refusal(spending("heal", amount=2)).code == "limit_reached"
    assert game.spend("heal") == {"spent": 1, "healed": 1}
    assert game.refusal(spending("heal")).code == "limit_reached"
    game.spend("heal", force=True)
    game.next_round()
    game.spend("soin")

    assert (game.sheet("garance")["state"], game.sheet("garance")["destiny"]) == ("bruised", 3)


def test_outside_an_encounter_destiny_heals_freely_but_only_real_wounds(game):
    game.play(type="damage", target="garance", amount=3)

    game.spend("heal")

    assert game.spend("heal", amount=5) == {"spent": 2, "healed": 2}
    assert game.refusal(spending("heal")).status == 409


def test_destiny_buys_three_action_points_a_round(game):
    game.fight("garance", "ogre")

    game.spend("action", amount=2)
    assert game.refusal(spending("action", amount=2)).code == "limit_reached"
    game.spend("action")
    assert points(game) == 6

    game.next_round()
    game.spend("action", amount=3)
    assert game.sheet("garance")["destiny"] == 0


def test_an_aptitude_costs_its_price_even_when_forced(game):
    game.spend("aptitude", "ogre", aptitude="flair")

    assert game.sheet("ogre")["destiny"] == 2
    assert game.refusal(spending("aptitude", "ogre", aptitude="flair", force=True)).status == 409


def test_fields_that_do_not_fit_the_purpose_are_refused(game):
    assert game.refusal(spending("aptitude")).status == 422
    assert game.refusal(spending("aptitude", aptitude="Panache", amount=2)).status == 422
    assert game.refusal(spending("heal", aptitude="Panache")).status == 422
    assert "Panache" in game.refusal(spending("aptitude", aptitude="Panach")).detail
