"""Figures of the rules themselves: how often an undo meets a conflict, and the cost of odds."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from random import Random

from benchmarks.measuring import Figure, at_least, at_most, ms, side_by_side, timed
from benchmarks.workload import EVENING, Workload
from domain.dice.chances import chances
from rouleau.application.store import Store
from tests.domain.rules.tianmu import heaviest
from tests.support.game import Game
from tests.support.moves import rules_of
from tests.support.undos import keeps_the_story

_WITHOUT_CONFLICT = {"qin": 90, "indecises": 90, "tianmu": 75}
_ROUNDS = 3


def measure(new_database: Callable[[], str], scale: float) -> Iterator[Figure]:
    with Store(new_database()) as store:
        for system, target in _WITHOUT_CONFLICT.items():
            fights = [
                _fight(store, system, Random(seed)) for seed in range(max(2, int(40 * scale)))
            ]
            clean = [one for game in fights for one in _undoes_cleanly(game)]
            measure = f"undoing an attack meets no conflict: {system}"
            share = 100 * sum(clean) / len(clean)
            yield at_least(measure, share, target, "%", f"of {len(clean):,} attacks")
            kept = [one for game in fights for one in keeps_the_story(game)]
            measure = f"undoing a roll with keep loses only the moot: {system}"
            yield at_least(measure, 100 * sum(kept) / len(kept), 98, "%", f"of {len(kept):,} rolls")
        yield _heaviest_odds(store)


def _fight(store: Store, system: str, rng: Random) -> Game:
    game, rules = Game(system, store=store), rules_of(system)
    game.play_all(rules.CAST)
    game.play(type="encounter.start", characters=list(game.state()["characters"]))
    while (state := game.state())["encounter"]["round"] <= _ROUNDS:
        if not (command := rules.fight(rng, state)):
            break
        game.play(command)
    return game


def _undoes_cleanly(game: Game) -> list[bool]:
    """For each attack of the fight, as the GM would be told once it is over."""
    attacks = [entry["seq"] for entry in game.entries(type="attack")]
    return [not game.preview(type="undo", entries=[seq])["result"]["conflicts"] for seq in attacks]


def _heaviest_odds(store: Store) -> Figure:
    game, workload = Game("tianmu", store=store), Workload(store)
    game.play_all(heaviest.SETUP)

    def odds() -> float:
        chances.cache_clear()
        return timed(lambda: game.odds(heaviest.ATTACK))

    seconds = side_by_side(9, {"odds": odds, "evening": lambda: timed(workload.play)})
    cost = seconds["odds"] / seconds["evening"] * len(EVENING)
    return at_most(
        "odds of the heaviest Tianmu attack", cost, 100, " commands", ms(seconds["odds"])
    )
