"""Bad input names its cause, records nothing, and never crashes."""

from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from domain.errors import Problem
from domain.rules import rule_system
from tests.domain.mechanics.commands import update
from tests.domain.rules.qin.cast import new_scenario
from tests.support.dice import seed_dice
from tests.support.game import Game
from tests.support.moves import PAST_MOVES, SYSTEMS, PastMoves, moves_of, rules_of

CHECK = {"type": "check", "character": "mei", "aspect": "wood"}
A_DAY = {"type": "time.pass", "days": 1}


@pytest.mark.parametrize(
    ("command", "code", "words"),
    [
        ({"type": "chek"}, "unknown_name", ["chek", "check"]),
        ({"type": "check", "character": "mei"}, "invalid", ["aspect"]),
        (CHECK | {"character": "Meii"}, "unknown_name", ["Meii", "Nearest: Mei"]),
        (CHECK | {"talent": "Medicin"}, "unknown_name", ["Medicin", "Médecine"]),
        (CHECK | {"aspect": "woood"}, "invalid", ["aspect", "woood", "Nearest: wood"]),
        (CHECK | {"dificulty": 7}, "invalid", ["dificulty", "difficulty"]),
        (CHECK | {"modifier": True}, "invalid", ["modifier", "whole number"]),
        (CHECK | {"modifier": 1.5}, "invalid", ["modifier", "whole number"]),
        (CHECK | {"modifier": 1_000_001}, "invalid", ["modifier", "1000000"]),
        (CHECK | {"dice": {"yin": 12}}, "bad_dice", ["yin", "12"]),
        (CHECK | {"dice": {"ying": 1}}, "bad_dice", ["ying", "yin"]),
        (CHECK | {"dice": {"yin": []}}, "bad_dice", ["yin", "missing"]),
        (CHECK | {"note": "x" * 10_001}, "invalid", ["note", "10000"]),
        (
            {"type": "roll", "formula": "3d6", "dice": {"roll": [1, 2]}},
            "bad_dice",
            ["roll", "2 faces"],
        ),
        ({"type": "session.start", "title": "\u0958" * 60}, "invalid", ["title", "100"]),
        (A_DAY | {"sleep": {"Mei": 1, "mei": 2}}, "invalid", ["sleep", "twice"]),
        (A_DAY | {"rest": {"Mei": "full", "mei": "none"}}, "invalid", ["twice"]),
        (update("mei", taos={"A": 1, "A ": 2}), "invalid", ["twice"]),
        ({"type": "damage", "amount": 1}, "invalid", ["target", "targets"]),
        (
            {"type": "damage", "targets": ["Mei", "mei"], "amount": 1},
            "invalid",
            ["targets", "twice"],
        ),
        (
            {"type": "house_rules.set", "rules": {"wound_penalty": 1}},
            "invalid",
            ["wound_penalties"],
        ),
    ],
)
def test_a_refusal_names_the_field_and_the_nearest_names(command, code, words):
    new_scenario(language="en").when(command).then_refused(code, *words)


odd_values = st.recursive(
    st.sampled_from([None, True, 0, -1, 1, 7, 10**6, -(10**6), 2**31, 0.5, "", " ", "a.b", "1/x"])
    | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=3,
)


def spoil(rng, value, odd):
    """The value, with one of its parts at any depth replaced."""
    if isinstance(value, dict) and value and rng.random() < 0.7:
        key = rng.choice(list(value))
        return value | {key: spoil(rng, value[key], odd)}
    return odd


@pytest.mark.parametrize("system", SYSTEMS)
@settings(max_examples=settings().max_examples // 4)
@given(seed=st.integers(0, 2**32), odd=st.lists(odd_values, min_size=40, max_size=40))
def test_no_value_in_any_field_crashes_a_command(system, seed, odd):
    seed_dice(seed)
    game, rng, moves = Game(system), Random(seed), moves_of(system)
    game.play_all(rules_of(system).CAST)

    for value in odd:
        name = rng.choice([*moves, *PAST_MOVES])
        past = name in PAST_MOVES
        command = (
            getattr(PastMoves(rng, game, moves), name)() if past else moves[name](rng, game.state())
        )
        fields = rule_system(system).commands[command["type"]].model_fields
        field = rng.choice([field.alias or name for name, field in fields.items()])
        spoilt = command | {field: spoil(rng, command.get(field), value)}
        for send, sent in ((game.odds, spoilt), (game.play, spoilt), (game.play, command)):
            with suppress(Problem):
                send(sent)

    game.check_the_law()
