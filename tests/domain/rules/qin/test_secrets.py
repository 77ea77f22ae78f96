import json

import pytest

from tests.domain.mechanics.commands import damage
from tests.domain.rules.qin.cast import dice

VENOM = {"target": "peng", "affliction": "zzsecret venin"}
SPELL = {"character": "bandit", "spell": "zzsecret sort"}
SABRE = {"aspect": "metal", "talent": "zzsecret sabre"}


def leaks(seen):
    return "zzsecret" in json.dumps(seen)


@pytest.mark.parametrize(
    "command",
    [
        {"type": "check", "difficulty": 7, **SPELL, **SABRE},
        {"type": "check.call", "character": "bandit", **SABRE},
        {"type": "check.opposed", "character": "mei", "aspect": "wood", "opponent": SPELL | SABRE},
        {"type": "chi.spend", "amount": 9, "overdraw": True, **SPELL},
        {"type": "attack", "target": "mei", "weapon": "zzsecret lame", **SPELL},
        {"type": "wield", "character": "bandit", "weapon": "zzsecret lame"},
        {"type": "afflict", "virulence": 9, **VENOM, "target": "bandit"},
        {"type": "task.start", "character": "bandit", "task": "zzsecret piège", **SABRE}
        | {"difficulty": 7, "goal": 9, "hours": 1},
    ],
    ids=lambda command: command["type"],
)
def test_the_table_is_told_what_an_npc_does_but_nothing_of_their_sheet(scenario, command):
    decision = scenario.when(command)
    seen = decision.redacted

    assert "Bandit" in seen["text"]
    assert not leaks(seen)
    assert leaks([decision.command, decision.text])


def test_an_attack_shows_neither_an_npcs_defence_nor_their_wounds(scenario):
    attack = {"type": "attack", "character": "peng", "target": "bandit", "dice": dice(1, 5)}

    seen = scenario.when(attack).redacted

    assert seen["text"] == "Peng porte un coup à Bandit (dao) : 9. Bandit subit 9 points de dégâts."
    assert seen["result"].get("margin") is None


def test_an_npcs_chi_stays_unknown(scenario):
    seen = scenario.when({"type": "chi.spend", "character": "bandit", "amount": 8}).redacted

    assert seen["text"] == "Bandit fait appel à son Chi."
    assert (seen["result"].get("spent"), seen["events"]) == (None, [])


def test_first_aid_does_not_tell_how_badly_an_npc_is_hurt(scenario):
    scenario.given(damage("bandit", 13))
    aid = {"type": "first_aid", "character": "mei", "target": "bandit", "dice": dice(0, 5)}

    seen = scenario.when(aid).redacted

    assert "contre" not in seen["text"]
    assert (seen["result"].get("margin"), seen["result"]["healed"]) == (None, 1)


@pytest.mark.parametrize(
    "command",
    [
        {"type": "diagnose", "character": "mei", "dice": dice(0, 9), **VENOM},
        {"type": "remedy", "bonus": 2, **VENOM},
        {"type": "resist", "character": "peng", "affliction": "zzsecret venin", "dice": dice(0, 9)},
    ],
    ids=lambda command: command["type"],
)
def test_a_hidden_affliction_stays_hidden_when_the_gm_plays_it_openly(scenario, command):
    scenario.given(type="afflict", virulence=9, hidden=True, **VENOM)

    seen = scenario.when(command).redacted

    assert "Peng" in seen["text"]
    assert not leaks(seen)
    assert seen["result"].get("margin") is None


def test_a_player_finds_a_hidden_affliction_only_once_it_is_revealed(game):
    entry = game.play(type="afflict", virulence=9, hidden=True, **VENOM)
    peng, resist = game.player("peng"), {"type": "resist", "character": "peng"}
    assert peng.sheet("peng")["afflictions"] == {}
    assert peng.refusal(resist | {"affliction": "zzsecret venin"}).code == "unknown_name"
    assert not leaks(peng.refusal(resist | {"affliction": "venin"}).detail)

    game.play(type="reveal", entry=entry["seq"])

    assert peng.play(resist | {"affliction": "zzsecret venin"})["result"]["outcome"]


def test_the_table_sees_which_npc_opposes_a_pc_and_no_more(scenario):
    opponent = {"character": "Bandit", "aspect": "metal", "inner_force": 1}
    command = {"type": "check.opposed", "character": "mei", "aspect": "wood", "opponent": opponent}

    assert scenario.when(command).redacted["command"]["opponent"] == {"character": "bandit"}
