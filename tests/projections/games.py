"""Games to review."""

from contextlib import suppress

from domain.errors import Problem
from rouleau.application.queries import recaps
from tests.support.game import Game
from tests.support.moves import PastMoves, moves_of, rules_of

HIT, MISS = {"yin": 1, "yang": 9}, {"yin": 4, "yang": 5}
NOTE = {"type": "note", "text": "Il pleut."}
_PAST = ["undo", "undo", "redo", "amend", "amend", "before", "before", "reveal", "reveal"]


def qin(store=None, **settings):
    """Mei and Peng, PCs, then Bandit and Sorcier, NPCs: entries 2 to 5."""
    game = Game("qin", store=store, **settings)
    game.play_all(rules_of("qin").CAST)
    return game


def check(character, dice, difficulty=7, **fields):
    terms = {"aspect": "wood", "difficulty": difficulty, "dice": dice}
    return {"type": "check", "character": character} | terms | fields


def attack(character, target, **fields):
    return {"type": "attack", "character": character, "target": target, "dice": HIT} | fields


def told(member, format="md", session=None, style="full"):
    return b"".join(recaps.recap(member.principal, format, session, style)).decode()


def play_at_random(game, rng, until):
    """Every kind of command, a fifth of them hidden, among changes to the past."""
    system = game.settings["system"]
    moves = moves_of(system)
    usual = [moves[name] for name in ("attack", "attack", "check", "heal", "defend")]
    while (state := game.state())["seq"] < until:
        with suppress(Problem):
            if rng.random() < 0.2:
                game.play(getattr(PastMoves(rng, game, moves), rng.choice(_PAST))())
                continue
            move = rng.choice(usual if rng.random() < 0.4 else [*moves.values()])
            game.play(move(rng, state) | {"hidden": rng.random() < 0.2, "force": True})
