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
            pages.append(gm.page("/form/amend", entry=seq))
            for member in (gm, player):
                pages += [member.page(), member.page("/history", at=seq)]
                pages.append(member.page("/entry", seq=last))
            assert [found for page in pages for found in page.raw_names()] == []
    assert last > 40


def test_a_crowd_shows_whoever_acts_and_not_everyone(new_game, reader):
    game = new_game("indecises")
    game.play(type="character.create", name="Soldier", kind="npc", count=60, initiative=0)
    crowd = [f"soldier-{number}" for number in range(1, 61)]
    dice = {f"{id_}.initiative": 1 for id_ in crowd} | {"soldier-55.initiative": 10}
    game.play(type="encounter.start", characters=crowd, dice=dice)

    tags = reader(game).page().tags

    sheets = [found["aria-label"] for tag, found in tags if tag == "article"]
    assert (len(sheets), sheets[-1]) == (31, "Soldier 55")
    assert sum(found.get("href", "").startswith("#i") for _, found in tags) == 16
