import pytest

from domain.errors import Problem, Unauthorized
from domain.rules import rule_system
from rouleau.application.commands import members, playing
from rouleau.application.principal import authenticate
from tests.domain.rules.qin.cast import MEI, dice, start_fight
from tests.support.game import Participant

CHECK = {"type": "check", "character": "mei", "aspect": "wood"}


@pytest.mark.parametrize(
    "command",
    [
        CHECK | {"character": "peng"},
        CHECK | {"force": True},
        CHECK | {"before": 2},
        {"type": "roll", "formula": "d6", "character": "bandit"},
        {"type": "attack", "character": "mei", "target": "bandit", "defence": "passive"},
        {"type": "character.update", "character": "mei", "armour": 9},
        {"type": "turn.end"},
    ],
)
def test_a_player_acts_only_for_their_own_and_with_no_gms_field(game, command):
    start_fight(game)

    assert game.player("mei").refusal(command).code == "forbidden"


def test_the_gms_commands_are_closed_to_players_and_all_to_spectators(game):
    player, spectator = game.player("mei"), game.player(role="spectator")
    commands = rule_system("qin").commands

    closed = {name for name in commands if player.refusal(type=name, x=1).code == "forbidden"}

    assert closed >= {"character.create", "damage", "heal", "adjust", "undo", "ruling", "reveal"}
    assert closed.isdisjoint({"check", "attack", "defend", "roll", "note", "turn.end", "contest"})
    assert {spectator.refusal(type=name).code for name in commands} == {"forbidden"}


def test_house_rules_close_real_dice_and_open_sheets(game):
    player, update = game.player("mei"), {"type": "character.update", "character": "mei"}
    rules = {"players_enter_dice": False, "players_edit_sheets": True}

    game.play(type="house_rules.set", rules=rules)

    assert player.refusal(CHECK, dice=dice(9, 9)).code == "forbidden"
    assert player.refusal(update, kind="npc").code == "forbidden"
    assert player.refusal(update, character="peng", armour=2).code == "forbidden"
    player.play(update, armour=2)
    assert game.sheet("mei")["armour"] == 2


def test_a_right_lapses_with_its_character_and_does_not_pass_to_a_namesake(game):
    player = game.player("mei")
    undo = game.play(type="undo", entries=[2])
    game.play(type="character.create", **MEI)

    assert player.refusal(CHECK).code == "forbidden"
    game.play(type="undo")
    game.play(type="redo", entries=[undo["seq"]])
    assert player.play(CHECK)["by"]["role"] == "player"


def test_a_gm_acts_on_behalf_of_a_member_with_that_members_rights(game):
    player = game.player("mei")
    principal = authenticate(
        game.store, game.id, game.token, on_behalf_of=player.principal.member.id
    )

    assert playing.play(principal, CHECK)["by"]["id"] == player.principal.member.id
    with pytest.raises(Problem, match="MJ"):
        playing.play(principal, {"type": "undo"})
    with pytest.raises(Problem, match="MJ"):
        authenticate(game.store, game.id, player.token, on_behalf_of=game.principal.member.id)


def test_a_token_ends_when_renewed_or_revoked_but_the_last_gm_stays(game):
    player = game.player("mei")
    renewed = members.change(game.principal, player.principal.member.id, {"new_token": True})
    assert Participant(game.store, game.id, renewed["token"]).sheet("mei")["chi"] == 24
    members.revoke(game.principal, player.principal.member.id)

    for token in (player.token, renewed["token"]):
        with pytest.raises(Unauthorized):
            Participant(game.store, game.id, token)
    with pytest.raises(Problem, match="dernier MJ"):
        members.revoke(game.principal, game.principal.member.id)


def test_a_key_binds_once_accepted_and_answers_the_same_after_an_undo(game):
    command = CHECK | {"if_seq": 4}
    with pytest.raises(Problem):
        playing.play(game.principal, CHECK | {"aspect": "glass"}, key="k")

    first = playing.play(game.principal, command, key="k")
    game.play(type="undo")

    assert playing.play(game.principal, command, key="k") == first
    assert playing.play(game.player("mei").principal, CHECK, key="k")["seq"] == 7
    with pytest.raises(Problem) as reused:
        playing.play(game.principal, command | {"modifier": 1}, key="k")
    assert reused.value.code == "idempotency_key_reused"
