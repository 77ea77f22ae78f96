"""A roster becomes ordinary entries, and shows the table nothing that it should not."""

import json

from tests.rouleau.rosters.kit import ASPECTS, RosterGame, sample

SPY = "Nom;Type;Caché;PV;Notes du MJ\nZorglub;PNJ;oui;9/12;Zorglub ment"


def test_a_preview_gives_the_same_answer_and_records_nothing(store):
    game = RosterGame("qin", store=store)
    before = game.state()

    previewed = game.bring(sample("qin"), preview=True)
    assert game.state() == before
    answer = game.bring(sample("qin"))

    assert answer == previewed | {"entries": [2, 3, 4, 5, 6]}
    assert answer["created"] == ["mei", "peng", "lao-dit-l-ancien", "xiu-ying", "hu"]
    assert {entry["type"] for entry in game.entries()[1:]} == {"character.create"}
    game.check_the_law()


def test_a_name_in_play_gets_only_what_differs():
    game = RosterGame("qin")
    game.bring(sample("qin"))
    before = game.sheets()

    answer = game.bring("Nom;Eau;Talents;Souffle;xp\nMEI;3;forge 1, jianshu 2;10;13\nPeng;2;;8;9")

    assert (answer["updated"], answer["unchanged"]) == (["mei"], ["peng"])
    assert [game.entry(seq)["command"] for seq in answer["entries"]] == [
        {
            "type": "character.update",
            "character": "mei",
            "counters": {"xp": 13},
            "talents": {"forge": 1},
        },
        {"type": "adjust", "character": "mei", "field": "breath", "to": 10},
    ]
    game.play(type="undo", entries=answer["entries"])
    assert game.sheets() == before


def test_a_pool_past_its_ceiling_is_refused_on_an_update_too(store):
    game = RosterGame("tianmu", "en", store=store)
    game.bring("Nom;PV\nBao;9/12")

    refusal = game.refuses("Nom;PV;Or\nAkane;5;1\nBao;13;2")

    assert refusal.detail == "Row 3, column B (PV): Bao cannot have 13 HP: the limit is 12."


def test_a_hidden_npc_stays_hidden_through_an_update():
    game = RosterGame("tianmu")
    game.bring(SPY)

    answer = game.bring("Nom;PV;Esquive;Caché\nZorglub;4;13;non")

    assert answer["updated"] == ["zorglub"]
    assert "ne cache ni ne révèle" in answer["warnings"][0]
    player = game.player()
    assert "zorglub" not in json.dumps([player.state(), player.entries()]).lower()


def test_the_gm_is_told_which_npcs_the_table_will_see():
    answer = RosterGame("tianmu", "en").bring("Nom;Type;PV\nOni;PNJ;9", preview=True)

    assert answer["warnings"] == [
        "The file gives no Maximum HP: Oni comes in at the maximum.",
        "The table will see the name of Oni. To keep an NPC secret, put yes in a Hidden column.",
    ]


def test_a_name_that_dangles_is_pointed_out():
    file = f"Nom;{ASPECTS};Talents;Armes\nMei;2;3;2;3;3;Jianshu 2;Jian 3 (Jianchu)"

    [warning] = RosterGame("qin").bring(file, preview=True)["warnings"]

    assert "Jianchu" in warning
    assert "Jianshu" in warning


def test_the_table_knows_an_npc_only_by_their_other_name():
    game = RosterGame("tianmu")

    game.bring("Nom;Type;PV;known_as\nZorglub;PNJ;9;Le colporteur")
    game.bring("Nom;PV;Esquive\nZorglub;4;13")

    player = game.player()
    assert player.sheet("le-colporteur")["name"] == "Le colporteur"
    assert "zorglub" not in json.dumps([player.state(), player.entries()]).lower()
