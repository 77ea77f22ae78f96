"""A whisper from three seats: the GM's, its listener's, and that of someone who is left out."""

import pytest

from domain.errors import Forbidden, Refused
from rouleau.application.commands import archives
from rouleau.application.queries import feed, recaps
from tests.infrastructure.archives.kit import exported, imported
from tests.support.game import Game, Participant

SAID = "Tu reconnais ce sceau."


@pytest.fixture
def game(store):
    game = Game("indecises", store=store)
    game.play_all({"type": "character.create", "name": name} for name in ("Ana", "Bo"))
    game.ana, game.bo = game.player("ana"), game.player("bo")
    return game


def whisper(sender, **fields):
    return sender.play({"type": "note", "text": SAID, "to": ["Ana"]} | fields)["seq"]


def routes_that_tell(member, word="sceau"):
    principal = member.principal
    streamed = feed.entries_after(principal, 0, member.state()["seq"])
    read = {
        "log": member.entries(),
        "search": member.entries(q=word),
        "type": member.entries(type="note"),
        "stream": [feed.entry_view(one, principal.member) for one in streamed],
        "recap": b"".join(recaps.recap(principal)).decode(),
    }
    assert bool(read["search"]) == (word in str(read["search"]))
    return {route for route, answer in read.items() if word in str(answer)}


EVERYWHERE = {"log", "search", "type", "stream", "recap"}


def test_only_its_listener_and_the_gm_read_it_until_it_is_revealed(game):
    seq, spectator = whisper(game), game.player(role="spectator")

    assert game.ana.entry(seq)["text"] == f"En aparté à Ana : {SAID}"
    assert game.ana.entry(seq)["command"]["to"] == ["ana"]
    assert routes_that_tell(game) == routes_that_tell(game.ana) == EVERYWHERE
    assert routes_that_tell(game.bo) == routes_that_tell(spectator) == set()
    assert [one["seq"] for one in game.bo.entries(type="hidden")] == [seq]
    assert game.ana.entries(type="hidden") == []
    assert seq not in [one["seq"] for one in game.bo.entries(character="ana")]

    game.play(type="reveal", entry=seq)
    assert routes_that_tell(game.bo) == routes_that_tell(spectator) == EVERYWHERE


def test_a_player_whispers_to_another(game):
    whisper(game.bo)
    assert routes_that_tell(game.bo) == routes_that_tell(game.ana) == EVERYWHERE
    assert routes_that_tell(game.player()) == set()


def test_a_listener_contests_it_unseen(game):
    seq = whisper(game)
    assert isinstance(game.bo.refusal(type="contest", entry=seq), Forbidden)
    contest = game.ana.play(type="contest", entry=seq, reason="Quel sceau ?")
    assert game.bo.entry(contest["seq"])["type"] == "hidden"
    assert [len(one.state()["contests"]) for one in (game, game.ana, game.bo)] == [1, 1, 0]


def test_amended_it_goes_to_other_ears_without_its_first_words(game):
    seq = whisper(game)
    game.play(type="amend", entry=seq, changes={"to": ["Bo"], "text": "Une ombre passe."})

    assert routes_that_tell(game.ana) == routes_that_tell(game.ana, "ombre") == set()
    assert routes_that_tell(game.bo) == set()
    assert routes_that_tell(game.bo, "ombre") == EVERYWHERE
    game.check_the_law()


def test_an_open_note_cannot_be_made_a_whisper(game):
    seq = game.play(type="note", text=SAID)["seq"]
    refusal = game.refusal(type="amend", entry=seq, changes={"to": ["Ana"]})
    assert isinstance(refusal, Refused)
    assert "Toute la table a lu" in refusal.detail


def test_undoing_it_tells_nobody_else(game):
    seq = whisper(game)
    undo = game.play(type="undo")
    assert game.ana.entry(seq)["status"] == "undone"
    assert game.bo.entry(seq)["type"] == game.bo.entry(undo["seq"])["type"] == "hidden"


def test_a_fork_and_the_gms_archive_keep_it_and_a_players_archive_does_not(game):
    whisper(game)
    forked = archives.fork(game.principal, {})
    copies = (
        Participant(game.store, forked["id"], forked["gm_token"]),
        imported(game.store, exported(game)),
    )
    for copy in copies:
        assert routes_that_tell(Game.player(copy, "ana")) == EVERYWHERE
        assert routes_that_tell(Game.player(copy, "bo")) == set()
    assert b"sceau" not in exported(game.ana)


def test_it_does_not_pass_to_a_namesake(game):
    game.play(type="undo", entries=[2])
    game.play(type="character.create", name="Ana")
    whisper(game)
    assert routes_that_tell(game.ana) == set()
    assert routes_that_tell(game.player("ana")) == EVERYWHERE


@pytest.mark.parametrize("place", [{}, {"before": 5}])
def test_it_shows_no_hidden_npc_that_it_is_for(game, place):
    game.play(type="character.create", name="Ombre", kind="npc", hidden=True)
    game.play(type="note", text="Il pleut.")
    seq = whisper(game, to=["Ana", "Ombre"], **place)
    assert game.ana.entry(seq)["command"]["to"] == ["ana"]
    assert "ombre" not in str([game.ana.state(), game.ana.entries()]).lower()
