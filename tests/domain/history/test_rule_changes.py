"""A later fix to a rule changes no stored campaign."""

from unittest.mock import Mock

import pytest

from domain.errors import Refused
from domain.language.text import Text
from domain.mechanics.pools import Damage
from domain.rules.qin import SYSTEM
from rouleau.application.commands import rebuilding
from tests.domain.rules.qin.cast import dice, hurt, new_game


@pytest.fixture
def played(store, monkeypatch):
    """A campaign played under one rule of damage, and opened under a harsher one."""
    game = new_game(store=store)
    scratch = hurt(game, "peng", 2)
    blow = hurt(game, "mei", 3)
    game.play(type="attack", character="mei", target="bandit", dice=dice(1, 8))
    stored = game.state(), game.entries()

    old_rule = type(SYSTEM).damage
    monkeypatch.setattr(
        type(SYSTEM), "damage", lambda system, actor, amount: old_rule(system, actor, 2 * amount)
    )
    monkeypatch.setattr(type(SYSTEM), "rules_version", SYSTEM.rules_version + 1)
    store.cache.forget(game.id)
    return game, stored, scratch, blow


def test_a_rebuild_runs_no_rule(played):
    game, stored, _, _ = played

    rebuilding.rebuild(game.principal)

    assert (game.state(), game.entries()) == stored


def test_an_unrelated_undo_leaves_old_entries_as_they_were_decided(played):
    game, (state, log), scratch, _ = played

    plan = game.play(type="undo", entries=[scratch["seq"]])["result"]

    assert (plan["adjusted"], plan["conflicts"]) == ([], [])
    assert game.entries()[scratch["seq"] : -1] == log[scratch["seq"] :]
    for id_ in ("mei", "bandit"):
        assert game.sheet(id_) == state["characters"][id_]


def test_new_play_and_amendments_follow_the_new_rule(played):
    game, _, _, blow = played

    entry = hurt(game, "peng", 1)
    game.play(type="amend", entry=blow["seq"], changes={"amount": 2})

    assert (entry["result"]["damage"], entry["rules_version"]) == (2, SYSTEM.rules_version)
    assert game.sheet("mei")["breath"] == 17


def test_an_entry_that_the_rules_now_refuse_still_goes_with_its_character(store, monkeypatch):
    game = new_game(store=store)
    blow = hurt(game, "peng", 2)
    monkeypatch.setattr(Damage, "decide", Mock(side_effect=Refused(Text(fr="Non.", en="No.")())))

    plan = game.play(type="undo", entries=[3], on_conflict="cascade")["result"]

    assert plan["undone"] == [3, blow["seq"]]
