import json

import pytest

from domain.errors import Forbidden
from tests.domain.mechanics.commands import damage, give, update
from tests.domain.rules.tianmu.cast import (
    HIT,
    MISS,
    check,
    do,
    fear_at,
    fear_for,
    hope_at,
    hope_for,
    smash,
    strike,
)
from tests.infrastructure.archives.kit import exported, verified


def leaks(seen, word="zzsecret"):
    return word in json.dumps(seen, ensure_ascii=False)


@pytest.mark.parametrize(
    "command",
    [
        {"type": "check", "field": "zzsecret force", "difficulty": 7},
        {"type": "check.call", "field": "zzsecret force"},
        {"type": "attack", "target": "yuna", "weapon": "zzsecret massue"},
        {"type": "cast", "target": "yuna", "spell": "zzsecret sort"},
        {"type": "bugi", "target": "yuna", "bugi": "zzsecret botte"},
        {"type": "grapple", "target": "yuna", "field": "zzsecret force"},
        {"type": "wield", "weapons": ["zzsecret roc"]},
        {"type": "coat", "weapon": "zzsecret roc", "poison": "deadly"},
        {"type": "familiar", "action": "help"},
        {"type": "treat", "target": "yuna", "field": "zzsecret force"},
    ],
    ids=lambda command: command["type"],
)
def test_the_table_is_told_what_an_npc_does_but_nothing_of_their_sheet(scenario, command):
    decision = scenario.when(command, character="oni")
    seen = decision.redacted

    assert "Oni" in seen["text"]
    assert not leaks(seen)
    assert leaks([decision.command, decision.text])


@pytest.mark.parametrize(
    "command",
    [
        {"type": "attack"},
        {"type": "grapple"},
        {"type": "tag_team", "partner": "yuna"},
        {"type": "potion", "poison": "deadly", "thrown": True},
    ],
    ids=lambda command: command["type"],
)
def test_neither_a_roll_nor_its_odds_give_away_an_npcs_evasion(game, command):
    game.play(update("oni", evasion=7357))
    game.play(hope_at("akira", 3))
    command = command | {"character": "akira", "target": "oni"}
    with pytest.raises(Forbidden, match="chances"):
        game.player("akira").odds(command)

    seen = game.player("akira").entry(game.play(command)["seq"])

    assert not leaks([seen["text"], seen["events"]], "735")
    assert not leaks([seen["result"], seen["events"]], "margin")
    assert "contre 7357" in game.entry(seen["seq"])["text"]


def test_an_npcs_spell_keeps_its_surcharge_to_itself(scenario):
    seen = scenario.when({"type": "cast", "character": "oni", "spell": "zzsecret sort"}).redacted

    assert "contre" not in seen["text"]
    assert "margin" not in seen["result"]


def test_an_npcs_rest_does_not_tell_how_hurt_it_was(scenario):
    scenario.given(damage("oni", 7))

    seen = scenario.when({"type": "time.pass", "days": 1, "rest": "full"}).redacted

    assert not leaks(seen, "Oni")
    assert scenario.of("oni", "hp") == 60


def test_a_secret_difficulty_stays_with_the_gm(scenario):
    scenario.given(type="check.call", character="akira", difficulty=9, secret=True)

    seen = scenario.when(type="check", character="akira", answer=True, dice={"roll": HIT}).redacted

    assert seen["text"] == "Akira fait un test : 12, réussite."
    assert "margin" not in seen["result"]


def test_a_hidden_poison_counts_down_unseen_and_cannot_be_relieved_unknowingly(game):
    game.play(give("akira", "poisoned", 3, hidden=True))
    game.play(hope_at("akira", 1))
    akira = game.player("akira")

    seen = akira.play(type="act", character="akira")

    assert (seen["text"], seen["events"]) == ("Akira agit.", [])
    assert akira.sheet("akira")["conditions"] == {}
    assert game.sheet("akira")["conditions"] == {"poisoned": 2}
    assert (
        "ne touche pas" in akira.refusal(hope_for("relief", "akira", condition="poisoned")).detail
    )


def test_the_poison_of_a_hidden_attack_stays_hidden_when_the_parry_fails(scenario):
    scenario.given(do("coat", "oni", poison="deadly", level=4), smash(hidden=True))

    seen = scenario.when(type="defend", character="akira", dice={"roll": MISS}).redacted

    assert "perd 5 PV" in seen["text"]
    assert not leaks(seen, "poison")
    assert scenario.conditions("akira") == {"poisoned": 4}


def test_the_table_knows_only_the_milder_of_a_hidden_poison_and_an_open_one(game):
    game.play(give("akira", "poisoned", 2, hidden=True))
    dose = {"type": "potion", "character": "yuna", "target": "akira", "poison": "deadly"}

    seen = game.player("akira").entry(game.play(dose, level=5)["seq"])

    assert seen["text"].endswith("niveau 5.")
    assert game.player("akira").sheet("akira")["conditions"] == {"poisoned": 5}
    assert game.sheet("akira")["conditions"] == {"poisoned": 2}


def all_they_read(player):
    return [player.state(), player.entries(), exported(player).decode()]


@pytest.mark.parametrize("condition", ["vulnerable", "grappled", "fearsome"])
@pytest.mark.parametrize("real_dice", [False, True])
def test_the_die_of_a_hidden_condition_is_not_named(game, condition, real_dice):
    game.play(give("oni", condition, 2, hidden=True))
    akira = game.player("akira")

    seq = game.play(strike({condition: 3} if real_dice else {}))["seq"]

    assert condition in game.entry(seq)["dice"]
    assert "roll" in akira.entry(seq)["dice"]
    assert not leaks(all_they_read(akira), condition)
    assert verified(exported(akira))["fault"] is None


def test_a_change_to_the_past_does_not_name_the_die_that_it_gives(game):
    seq, akira = game.play(strike())["seq"], game.player("akira")

    game.play(give("oni", "vulnerable", hidden=True), before=seq, on_conflict="recompute")
    game.play(type="amend", entry=seq, reroll=True, on_conflict="recompute")

    assert "vulnerable" in game.entry(seq)["now"]["dice"]
    assert not leaks(all_they_read(akira), "vulnerable")
    assert verified(exported(akira))["fault"] is None


def test_a_hidden_hindrance_is_neither_on_the_sheet_nor_in_the_roll(game):
    game.play_all([fear_at(2), fear_for("hinder", target="akira", hidden=True)])
    akira = game.player("akira")
    assert game.sheet("akira")["waiting"] == {"hinder": 1}
    assert not leaks(all_they_read(akira), "hinder")

    seen = akira.play(check())

    [die] = game.entry(seen["seq"])["dice"]["hinder"]
    assert seen["result"]["total"] == 7 - (die["face"] + 1)
    assert not leaks([seen, *all_they_read(akira)], "hinder")


def test_a_hidden_hindrance_adds_to_an_open_one_only_once_it_is_revealed(game):
    game.play_all([fear_at(3), fear_for("hinder", target="akira")])
    hidden, akira = game.play(fear_for("hinder", target="akira", hidden=True)), game.player("akira")
    assert akira.sheet("akira")["waiting"] == {"hinder": 1}

    game.play(type="reveal", entry=hidden["seq"])

    assert akira.sheet("akira")["waiting"] == {"hinder": 2}


@pytest.mark.parametrize("policy", ["cascade", "recompute", "keep"])
def test_an_open_undo_does_not_name_the_hidden_die_that_it_hands_on(game, policy):
    game.play(give("oni", "vulnerable", hidden=True))
    first, second = game.play_all([strike(), strike()])

    plan = game.play(type="undo", entries=[first], on_conflict=policy)["result"]

    assert [(one["seq"], one["reason"]) for one in plan["conflicts"]] == [(second, "dice")]
    assert not leaks(all_they_read(game.player("akira")), "vuln")


def test_an_amendment_does_not_name_the_hidden_die_whose_face_it_corrects(game):
    game.play(give("oni", "vulnerable", hidden=True))
    seq = game.play(strike({"vulnerable": 1}))["seq"]

    game.play(type="amend", entry=seq, dice={"vulnerable": 4})

    assert game.entry(seq)["now"]["result"]["total"] == 17 + 4
    assert not leaks(all_they_read(game.player("akira")), "vuln")
