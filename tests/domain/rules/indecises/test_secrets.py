import json

from tests.domain.rules.indecises.cast import hit, power, roll, spending


def test_the_table_sees_an_npcs_total_and_damage_but_not_its_sheet(scenario):
    scenario.given(type="character.update", character="garance", asks_defence=False)
    played = [
        scenario.when(roll("attack", "ogre", 50, target="garance", weapon="tronc", modifier=99)),
        scenario.when(power("ogre", skill="Broyage")),
        scenario.when(spending("aptitude", "ogre", aptitude="Flair")),
    ]

    attack, check, aptitude = (decision.redacted for decision in played)

    everything = json.dumps([attack, check, aptitude], ensure_ascii=False)
    assert [name for name in ("tronc", "Broyage", "Flair") if name in everything] == []
    assert attack["result"]["damage"] == 3
    assert check["result"]["total"] == played[1].result["total"]
    assert aptitude["text"] == "Ogre fait appel à une aptitude."
    assert aptitude["result"].get("spent") is None


def test_the_table_learns_the_wounds_dealt_to_an_npc_but_not_its_state(scenario):
    decision = scenario.when(type="damage", target="ogre", amount=4)

    assert decision.text == "Ogre encaisse 4 crans de blessure : « Tout cassé »."
    assert decision.redacted["text"] == "Ogre encaisse 4 crans de blessure."


def test_a_secret_difficulty_cannot_be_worked_out_from_the_total(scenario):
    call = {"character": "garance", "characteristic": "mind", "difficulty": "hard", "secret": True}
    scenario.given(type="check.call", **call)
    answer = scenario.when(type="check", character="garance", answer=True, dice={"d100": 80})

    shown = answer.redacted

    assert shown["text"] == "Garance réussit son test d'Esprit."
    assert [shown["result"].get(key) for key in ("total", "grade", "margin")] == [None] * 3
    assert answer.result["total"] == 80


def test_a_hidden_hit_shows_its_wounds_but_not_what_it_leaves_behind(game):
    game.play(hit("garance", location="foie", hidden=True))
    game.play(hit("garance", 2, location="foie", hidden=True))
    player = game.player("garance")

    sheet = player.sheet("garance")
    check = player.play(type="check", character="garance", characteristic="mind")

    assert (sheet["state"], sheet["conditions"], sheet["next_action_malus"]) == ("serious", {}, 0)
    assert "Malus" not in check["text"]
    assert "−5 (coup localisé) et −10 (sonné)" in game.entry(check["seq"])["text"]


def test_only_the_gm_engages_and_knocks_out(game):
    player = game.player("garance")

    assert player.refusal(type="knock_out", target="ogre").code == "forbidden"
    assert player.refusal(type="engage", target="ogre", attackers=["garance"]).code == "forbidden"
    assert player.refusal(spending("heal", "ogre")).code == "forbidden"
