"""What the audit log finds an entry by, and the rulings that it notes on one."""

import pytest

from rouleau.application.commands import members, rebuilding
from tests.support.game import Game, Participant


def note(participant, text="Il pleut.", **fields):
    return participant.play(type="note", text=text, **fields)["seq"]


def found(participant, q, **filters):
    return [entry["seq"] for entry in participant.entries(q=q, **filters)]


def invited(game, name):
    token = members.invite(game.principal, {"name": name, "role": "player"})["token"]
    return Participant(game.store, game.id, token)


def test_search_finds_an_entry_by_its_number(store):
    game = Game("qin", store=store)
    for text in ("Il pleut.", "Chambre 2", "Porte #2"):
        note(game, text)

    assert found(game, "2") == [2, 3, 4]
    assert found(game, "#2") == [2, 4]
    assert found(game, "N° 2") == found(game, "no. 2") == found(game, "pleut #2") == [2]
    assert found(game, "neige #2") == found(game, "#2", type="roll") == []
    assert found(game, "#0") == found(game, "9" * 9) == found(game, "9" * 30) == []


def test_search_finds_an_entry_by_its_author_and_never_a_hidden_one(store):
    game = Game("qin", store=store)
    zoe, other = invited(game, "Zoé"), invited(game, "Luc")
    open_, hidden = note(zoe), note(zoe, hidden=True)

    for participant in (game, zoe):
        assert found(participant, "ZOE") == [open_, hidden]
        assert found(participant, f"#{hidden}") == [hidden]
    assert found(other, "zoé") == found(other, "zoe pleut") == [open_]
    assert found(other, f"#{hidden}") == found(other, "zoe", type="hidden") == []

    game.play(type="reveal", entry=hidden)
    assert found(other, "zoe") == [open_, hidden]


def test_an_entry_names_the_rulings_that_it_stands_to_whoever_may_see_them(store):
    game = Game("qin", store=store)
    player, seq, rulings = game.player(), note(game), []
    assert "upheld_by" not in game.entry(seq)

    for fields in ({"decision": "stands", "hidden": True}, {"decision": "maintenir"}):
        assert "upheld_by" not in player.entry(seq)
        player.play(type="contest", entry=seq)
        rulings.append(game.play(type="ruling", entry=seq, **fields)["seq"])

    assert game.entry(seq)["upheld_by"] == rulings
    assert player.entry(seq)["upheld_by"] == rulings[1:]
    game.play(type="reveal", entry=rulings[0])
    assert player.entry(seq)["upheld_by"] == rulings
    assert (player.entry(seq)["status"], player.entry(seq)["changed_by"]) == ("active", [])
    assert rebuilding.check(game.principal) == []


def test_a_ruling_on_a_hidden_entry_is_revealed_with_it():
    game = Game("qin")
    seq = note(game, hidden=True)
    game.play(type="contest", entry=seq)
    ruling = game.play(type="ruling", entry=seq, decision="stands")["seq"]

    game.play(type="reveal", entry=seq)

    shown = game.player().entry(seq)
    assert (shown["visibility"], shown["upheld_by"]) == ("revealed", [ruling])


@pytest.mark.parametrize(
    "fields", [{"decision": "undo"}, {"decision": "amend", "changes": {"text": "Il neige."}}]
)
def test_no_other_ruling_upholds_an_entry(fields):
    game = Game("qin")
    seq = note(game)
    game.play(type="contest", entry=seq)
    game.play(type="ruling", entry=seq, **fields)
    assert "upheld_by" not in game.entry(seq)
