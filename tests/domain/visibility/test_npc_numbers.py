"""No command that a player can send is refused for a number on an NPC's sheet."""

import pytest

from domain.errors import Gone, UnknownName, Waivable
from domain.rules import rule_system
from tests.domain.rules.qin.cast import dice, hurt, new_game
from tests.support.game import Game

ROLLED = dice(1, 4) | dice(2, 3, "opponent")


def opposed(opponent="bandit", **side):
    other = {"character": opponent, "aspect": "metal"} | side
    return {"type": "check.opposed", "character": "mei", "aspect": "wood", "opponent": other}


def test_a_talent_that_an_npc_lacks_counts_0(game):
    mei = game.player("mei")
    for talent, total in (("Forge", 3), ("zzsecret sabre", 4), (["zzsecret sabre", "Forge"], 3)):
        assert mei.play(opposed(talent=talent), dice=ROLLED)["result"]["opponent_total"] == total
    assert isinstance(mei.refusal(opposed("peng", talent="Nage")), UnknownName)


def test_an_auto_that_falls_short_rolls(game):
    mei = game.player("mei")
    assert "opponent.yin" in mei.play(opposed(auto=True, difficulty=3))["dice"]
    assert "opponent.yin" not in mei.play(opposed(auto=True, difficulty=2))["dice"]
    assert isinstance(mei.refusal(opposed("peng", auto=True, difficulty=9)), Waivable)


def test_a_dying_npc_is_opposed_like_any_other(game):
    game.play(type="damage", target="bandit", amount=99, hidden=True)
    assert game.player("mei").play(opposed(), dice=ROLLED)["result"]["opponent_success"] is False


def test_first_aid_on_an_unhurt_npc_is_rolled_and_heals_nothing(game):
    mei, aid = game.player("mei"), {"type": "first_aid", "character": "mei", "dice": dice(1, 9)}
    assert mei.play(aid, target="bandit")["result"]["healed"] == 0
    assert isinstance(mei.refusal(aid, target="peng"), Gone)


def test_first_aid_in_tianmu_may_find_that_an_npc_is_not_dying():
    game = Game("tianmu", language="en")
    for name, kind in (("Ana", "pc"), ("Bo", "pc"), ("Oni", "npc")):
        game.play(type="character.create", name=name, kind=kind, hp_max=9)
    ana, aid = game.player("ana"), {"type": "first_aid", "character": "ana"}
    assert ana.play(aid, target="oni")["text"] == "Ana tends to Oni, whose life is not in danger."
    assert isinstance(ana.refusal(aid, target="bo"), Gone)


def test_an_entry_of_the_first_rules_still_goes_with_the_npcs_wound(monkeypatch):
    with monkeypatch.context() as formerly:
        formerly.setattr(type(rule_system("qin")), "rules_version", 1)
        game = new_game()
        wound = hurt(game, "bandit", 3)["seq"]
        aid = game.play(type="first_aid", character="mei", target="bandit", dice=dice(1, 9))
        with pytest.raises(Waivable):
            game.play(opposed(auto=True, difficulty=9))
    plan = game.play(type="undo", entries=[wound], on_conflict="keep")["result"]
    assert plan["moot"] == [aid["seq"]]
