"""Whatever is played, and however the past is changed, every page can still be shown."""

from contextlib import suppress
from random import Random

import pytest

from domain.errors import Problem
from tests.support.game import Game
from tests.support.moves import SYSTEMS, PastMoves, moves_of, rules_of

PAST = ("undo", "redo", "amend", "before", "contest", "ruling", "reveal")


@pytest.mark.parametrize("system", SYSTEMS)
def test_pages_follow_random_play(system, site, reader):
    rng, moves = Random(system), moves_of(system)
    game = Game(system, rng.choice(["fr", "en"]), store=site.store)
    game.play_all(rules_of(system).CAST)
    hero = next(iter(game.state()["characters"]))
    gm, player = reader(game), reader(game.player(hero))

    for step in range(1, 181):
        with suppress(Problem):
            if step % 4:
                move = rng.choice(list(moves.values()))(rng, game.state())
                game.play(move | {"hidden": rng.random() < 0.15})
            else:
                game.play(getattr(PastMoves(rng, game, moves), rng.choice(PAST))())
        if step % 30 == 0:
            last = game.state()["seq"]
            seq = rng.randint(2, last)
            pages = [gm.page(f"/form/undo?{which}={seq}") for which in ("entries", "since")]
            pages += [gm.page("/form/amend", entry=seq), gm.page("/prepare")]
            for member in (gm, player):
                pages += [member.page(), member.page("/history", at=seq)]
                pages += [member.page("/entry", seq=last), member.page("/review")]
            assert [found for page in pages for found in page.raw_names()] == []
    assert last > 40


def test_a_crowd_shows_whoever_acts_and_not_everyone(new_game, reader):
    game = new_game("indecises")
    soldier = {"type": "character.create", "kind": "npc", "initiative": 0}
    game.play_all(soldier | {"name": f"Soldier {number}"} for number in range(1, 61))
    crowd = [f"soldier-{number}" for number in range(1, 61)]
    dice = {f"{id_}.initiative": 1 for id_ in crowd} | {"soldier-55.initiative": 10}
    game.play(type="encounter.start", characters=crowd, dice=dice)

    tags = reader(game).page().tags

    sheets = [found["aria-label"] for tag, found in tags if tag == "article"]
    assert (len(sheets), sheets[-1]) == (31, "Soldier 55")
    assert sum(found.get("href", "").startswith("#i") for _, found in tags) == 16


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_number_of_the_history_page_explains_itself(system, new_game, reader):
    gm = reader(new_game(system))
    numbers = [address for address in gm.page("/history").buttons() if "/why?" in address]
    assert len(numbers) >= 4
    assert [address for address in numbers if gm.get(address).status_code != 200] == []


def test_a_past_number_is_explained_as_it_was_shown(new_game, reader):
    game = new_game()
    game.play(type="damage", target="mei", amount=3)
    game.play(type="damage", target="bandit", amount=1, before=4)
    gm = reader(game)

    def why():
        return gm.page("/why", character="mei", field="breath", at=4, view="seen").words

    assert ["Breath: 18" in why(), "−3" in why(), "changed since" in why()] == [True, True, False]
    game.play(type="undo", entries=[4])
    assert ["Breath: 18" in why(), "−3" in why(), "changed since" in why()] == [True, False, True]


def test_a_player_can_review_a_session_that_began_out_of_sight(new_game, reader):
    game = new_game()
    game.play(type="session.start", title="The trap", hidden=True)
    words = reader(game.player("mei")).page("/review").words
    assert ["Session 1" in words, "The trap" in words] == [True, False]


def test_a_plan_speaks_of_names_and_of_real_changes(new_game, reader):
    game = new_game("tianmu")
    game.play(type="encounter.start", characters=["mei", "bandit"])
    words = " ".join(reader(game).page("/form/undo", entries=3).words.split())
    assert "“Bandit” does not exist" in words
    assert "— → —" not in words
    assert words.index("Undo them too") < words.index("“Bandit” does not exist")
