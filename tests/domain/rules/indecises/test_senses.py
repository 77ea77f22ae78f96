import pytest

from tests.domain.rules.indecises.cast import spending

RESIST = {"type": "resist", "character": "garance"}
WAKE = {"type": "wake", "character": "garance"}


def malus(game, test):
    """Fails a test on purpose: Garance's Vitality gives +20 on a roll of 2."""
    return 22 - game.roll(test, "garance", 2)["total"]


def maluses(game, test, count, in_encounter=True):
    found = []
    for _ in range(count):
        found.append(malus(game, test))
        if in_encounter:
            game.next_round()
    return found


@pytest.mark.parametrize("coma", [False, True])
def test_the_unconscious_neither_act_nor_defend_nor_have_a_turn(game, coma):
    game.fight("garance", "ogre")

    game.play(type="knock_out", target="garance", coma=coma)

    assert game.state()["encounter"]["turn"] == "ogre"
    assert game.refusal(type="act", character="garance", force=True).status == 409
    assert game.refusal(type="act", character="garance", heroic="ogre").status == 409
    assert game.roll("attack", "ogre", 30, target="garance")["pending"] is False


def test_a_waiting_blow_lands_on_a_knock_out(game):
    game.roll("attack", "ogre", 30, target="garance")

    game.play(type="knock_out", target="garance")

    assert (game.state()["pending"], game.sheet("garance")["state"]) == ([], "wounded")


@pytest.mark.parametrize("in_encounter", [True, False])
def test_resisting_a_knock_out_eases_each_round_and_costs_destiny_each_time(game, in_encounter):
    if in_encounter:
        game.fight("ogre", "garance")
    game.play(type="knock_out", target="garance")

    assert maluses(game, "resist", 4, in_encounter) == [20, 10, 0, 0]
    assert game.sheet("garance")["destiny"] == 2


def test_a_knock_out_given_as_a_condition_is_resisted_alike(game):
    game.play(type="condition.apply", target="garance", condition="K.O.")

    assert game.roll("resist", "garance", 50)["total"] == 50
    assert game.sheet("garance")["conditions"] == {}
    assert game.refusal(RESIST).status == 409


def test_one_try_at_resisting_a_round_and_never_without_destiny(game):
    game.fight("ogre", "garance")
    game.play(type="knock_out", target="garance")
    game.play(type="knock_out", target="rat-1")
    malus(game, "resist")

    assert game.refusal(RESIST).code == "limit_reached"
    assert "Destin" in game.refusal(type="resist", character="rat-1", force=True).detail


def test_resisting_a_direct_coma_gives_back_the_state_before(game):
    game.play(type="damage", target="garance", amount=2)
    game.play(type="knock_out", target="garance", coma=True, malus=60)
    assert game.sheet("garance")["state"] == "coma"

    game.roll("resist", "garance", 50)

    assert game.sheet("garance")["state"] == "wounded"


def test_resisting_a_coma_from_a_blow_gives_near_death(game):
    game.hit("garance", 9)

    game.roll("resist", "garance", 50)

    assert game.sheet("garance")["state"] == "near_death"


@pytest.mark.parametrize("then", ["round.start", "encounter.end"])
def test_a_coma_is_resisted_only_in_its_round_and_no_destiny_ends_it(game, then):
    game.fight("ogre", "garance")
    game.hit("garance", 9)

    game.play(type=then)

    assert "trop tard" in game.refusal(RESIST).detail
    assert "coma" in game.refusal(spending("heal", force=True)).detail


def test_waking_is_free_once_a_round_from_the_next_round(game):
    game.fight("ogre", "garance")
    game.hit("garance", 9)
    assert game.refusal(WAKE).status == 409
    game.next_round()

    assert game.roll("wake", "garance", 49)["success"] is False
    assert game.refusal(WAKE).code == "limit_reached"
    game.next_round()
    game.roll("wake", "garance", 50)

    sheet = game.sheet("garance")
    assert (sheet["state"], sheet["destiny"], sheet["action_points"]) == ("near_death", 6, 3)
    assert game.refusal(WAKE).status == 409


@pytest.mark.parametrize("in_encounter", [True, False])
def test_a_larger_malus_eases_down_to_twenty(game, in_encounter):
    if in_encounter:
        game.fight("ogre", "garance")
    game.play(type="knock_out", target="garance", coma=True, malus=45)
    if in_encounter:
        game.next_round()

    assert maluses(game, "wake", 5, in_encounter) == [45, 35, 25, 20, 20]


def test_the_gm_can_deepen_a_coma_left_by_a_blow(game):
    game.hit("garance", 9)

    assert game.refusal(type="knock_out", target="garance", coma=True).status == 409
    assert game.refusal(type="knock_out", target="garance", malus=40).status == 422
    game.play(type="knock_out", target="garance", coma=True, malus=40)

    assert malus(game, "wake") == 40


def test_after_a_joint_hit_waking_is_at_minus_ten(game):
    game.hit("garance", 9, location="la main")

    assert maluses(game, "wake", 2, in_encounter=False) == [10, 10]


@pytest.mark.parametrize(("location", "dead"), [("cœur", True), ("genou", False), ("nez", False)])
def test_a_01_on_waking_kills_only_after_a_vital_hit(game, location, dead):
    game.hit("garance", 9, location=location)

    assert game.roll("wake", "garance", 1)["died"] is dead
    assert game.sheet("garance")["dead"] is dead


def test_the_dead_stay_dead(game):
    game.hit("garance", 9, location="cœur")
    game.roll("wake", "garance", 1, modifier=200)

    assert game.play(type="heal", target="garance", amount=3)["result"] == {"healed": 0}
    assert game.refusal(WAKE).status == 409
    assert game.refusal(type="adjust", character="garance", field="health", to=6).status == 409


def test_a_new_coma_forgets_the_wound_of_the_last(game):
    game.hit("garance", 9, location="cœur")
    game.roll("wake", "garance", 90)
    game.hit("garance")

    assert game.roll("wake", "garance", 1)["died"] is False


def test_waking_from_a_coma_ends_a_knock_out_too(game):
    game.play(type="knock_out", target="garance")
    game.hit("garance", 9)

    game.roll("wake", "garance", 90)

    assert game.sheet("garance")["conditions"] == {}
