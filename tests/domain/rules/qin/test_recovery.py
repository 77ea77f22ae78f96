import pytest

from tests.domain.rules.qin.cast import dice, hurt, set_chi, start_fight

MEDITATE = {"type": "meditate", "character": "mei"}


@pytest.mark.parametrize(("rest", "healed"), [("full", 14), ("light", 7), ("none", 2)])
@pytest.mark.parametrize("nights", [[14], [1] * 14, [3, 5, 6]], ids=["once", "nightly", "uneven"])
def test_rest_heals_a_box_a_night_every_two_days_or_every_week(game, rest, healed, nights):
    hurt(game, "mei", 20)

    for count in nights:
        game.play(type="time.pass", nights=count, rest=rest)

    assert game.sheet("mei")["breath"] == 1 + healed


def test_part_of_a_box_is_lost_once_healed_and_never_saved_up(game):
    hurt(game, "mei", 1)
    game.play(type="time.pass", nights=1, rest="light")
    game.play(type="heal", target="mei", amount=1)
    game.play(type="time.pass", nights=1, rest="light")
    hurt(game, "mei", 1)

    game.play(type="time.pass", nights=1, rest="light")

    assert game.sheet("mei")["breath"] == 20


def test_the_dying_do_not_heal_by_themselves(game):
    hurt(game, "mei", 21)

    game.play(type="time.pass", days=30, rest="full")

    assert game.sheet("mei")["breath"] == 0


def test_each_hour_of_sleep_gives_a_point_of_chi_up_to_the_maximum(game):
    set_chi(game, "mei", 2)
    set_chi(game, "peng", 17)

    game.play(type="time.pass", hours=9, sleep=5)

    assert (game.sheet("mei")["chi"], game.sheet("peng")["chi"]) == (7, 18)


@pytest.mark.parametrize(
    ("character", "faces", "chi"),
    [
        ("mei", (0, 8), 13),
        ("mei", (0, 1), 8),
        ("mei", (1, 1), 24),
        ("mei", (0, 0), 3),
        ("peng", (0, 8), 11),
    ],
)
def test_meditation_regains_the_margin_or_everything_on_a_balance(game, character, faces, chi):
    set_chi(game, character, 8)

    game.play(type="meditate", character=character, dice=dice(*faces))

    assert game.sheet(character)["chi"] == chi


def test_meditation_takes_an_hour(game):
    game.play(MEDITATE)
    assert game.refusal(MEDITATE).code == "limit_reached"

    game.play(type="time.pass", hours=1)

    assert game.play(MEDITATE)["type"] == "meditate"


def test_nobody_meditates_in_an_encounter(game):
    start_fight(game)

    assert game.refusal(MEDITATE | {"force": True}).status == 409
