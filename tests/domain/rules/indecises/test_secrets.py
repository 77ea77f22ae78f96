import json

from tests.domain.rules.indecises.cast import spending


def seen(game, entry):
    return game.player("garance").entry(entry["seq"])


def test_the_table_sees_an_npcs_total_and_damage_but_not_its_sheet(game):
    game.play(type="character.update", character="garance", asks_defence=False)
    played = [
        game.play(type="attack", character="ogre", target="garance", weapon="tronc", modifier=99),
        game.play(type="check", character="ogre", characteristic="power", skill="Broyage"),
        game.play(spending("aptitude", "ogre", aptitude="Flair")),
    ]

    attack, check, aptitude = (seen(game, entry) for entry in played)

    everything = json.dumps([attack, check, aptitude], ensure_ascii=False)
    assert [name for name in ("tronc", "Broyage", "Flair") if name in everything] == []
    assert attack["result"]["damage"] == 3
    assert check["result"]["total"] == played[1]["result"]["total"]
    assert aptitude["text"] == "Ogre fait appel à une aptitude."
    assert aptitude["result"].get("spent") is None


def test_the_table_learns_the_wounds_dealt_to_an_npc_but_not_its_state(game):
    entry = game.play(type="damage", target="ogre", amount=4)

    assert entry["text"] == "Ogre encaisse 4 crans de blessure : « Tout cassé »."
    assert seen(game, entry)["text"] == "Ogre encaisse 4 crans de blessure."


def test_a_secret_difficulty_cannot_be_worked_out_from_the_total(game):
    call = {"character": "garance", "characteristic": "mind", "difficulty": "hard", "secret": True}
    game.play(type="check.call", **call)
    answer = game.play(type="check", character="garance", answer=True, dice={"d100": 80})

    shown = seen(game, answer)

    assert shown["text"] == "Garance réussit son test d'Esprit."
    assert [shown["result"].get(key) for key in ("total", "grade", "margin")] == [None] * 3
    assert answer["result"]["total"] == 80


def test_a_hidden_hit_shows_its_wounds_but_not_what_it_leaves_behind(game):
    game.hit("garance", location="foie", hidden=True)
    game.hit("garance", 2, location="foie", hidden=True)
    player = game.player("garance")

    sheet = player.sheet("garance")
    check = player.play(type="check", character="garance", characteristic="mind")

    assert (sheet["state"], sheet["conditions"], sheet["next_action_malus"]) == ("serious", {}, 0)
    assert "Malus" not in check["text"]
    assert "−5 (coup localisé) et −10 (sonné)" in game.entry(check["seq"])["text"]


def test_only_the_gm_engages_and_knocks_out(game):
    player = game.player("garance")

    assert player.refusal(type="knock_out", target="ogre").status == 403
    assert player.refusal(type="engage", target="ogre", attackers=["garance"]).status == 403
    assert player.refusal(spending("heal", "ogre")).status == 403
