"""Bad input names its cause, records nothing, and never crashes."""

from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from domain.errors import Problem
from domain.rules import rule_system
from tests.domain.rules.qin.cast import new_game
from tests.support.dice import seed_dice
from tests.support.game import Game
from tests.support.moves import PAST_MOVES, SYSTEMS, PastMoves, moves_of, rules_of

CHECK = {"type": "check", "character": "mei", "aspect": "wood"}


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ({"type": "chek"}, ["chek", "check"]),
        ({"type": "check", "character": "mei"}, ["aspect"]),
        (CHECK | {"character": "Meii"}, ["Meii", "Nearest: Mei"]),
        (CHECK | {"talent": "Medicin"}, ["Medicin", "Médecine"]),
        (CHECK | {"aspect": "woood"}, ["aspect", "woood", "Nearest: wood"]),
        (CHECK | {"dificulty": 7}, ["dificulty", "difficulty"]),
        (CHECK | {"modifier": True}, ["modifier", "whole number"]),
        (CHECK | {"modifier": 1.5}, ["modifier", "whole number"]),
        (CHECK | {"modifier": 1_000_001}, ["modifier", "1000000"]),
        (CHECK | {"dice": {"yin": 12}}, ["yin", "12"]),
        (CHECK | {"dice": {"ying": 1}}, ["ying", "yin"]),
        (CHECK | {"dice": {"yin": []}}, ["yin", "missing"]),
        (CHECK | {"note": "x" * 10_001}, ["note", "10000"]),
        ({"type": "roll", "formula": "3d6", "dice": {"roll": [1, 2]}}, ["roll", "2 faces"]),
        ({"type": "session.start", "title": "\u0958" * 60}, ["title", "100"]),
        ({"type": "time.pass", "days": 1, "sleep": {"Mei": 1, "mei": 2}}, ["sleep", "twice"]),
        ({"type": "time.pass", "days": 1, "rest": {"Mei": "full", "mei": "none"}}, ["twice"]),
        ({"type": "character.update", "character": "mei", "taos": {"A": 1, "A ": 2}}, ["twice"]),
        ({"type": "damage", "amount": 1}, ["target", "targets"]),
        ({"type": "damage", "targets": ["Mei", "mei"], "amount": 1}, ["targets", "twice"]),
        ({"type": "house_rules.set", "rules": {"wound_penalty": 1}}, ["wound_penalties"]),
    ],
)
def test_a_refusal_names_the_field_and_the_nearest_names(command, words):
    refusal = new_game(language="en").refusal(command)

    assert refusal.status == 422
    assert [word for word in words if word not in refusal.detail] == []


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
