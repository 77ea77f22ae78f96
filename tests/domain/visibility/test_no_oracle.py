"""In two campaigns that differ only in secrets, a player's previews and odds get one answer."""

from contextlib import suppress
from random import Random

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from domain.engine.parsing import parse
from domain.errors import Problem, Unknowable
from rouleau.application.commands import archives
from rouleau.application.queries import previews
from tests.domain.mechanics.commands import damage, update
from tests.domain.rules.qin.cast import FIGHT, aspects
from tests.domain.visibility.test_npc_numbers import opposed
from tests.support.dice import seed_dice
from tests.support.game import Game, Participant
from tests.support.moves import SYSTEMS, moves_of, rules_of

# What a hidden entry can do to a PC unseen. Anything else shows on their sheet.
_UNSEEN_ON_A_PC = ("condition.apply", "check.call", "afflict")


def ids(game, kind):
    return [id_ for id_, sheet in game.state()["characters"].items() if sheet["kind"] == kind]


def twin_of(game):
    forked = archives.fork(game.principal, {})
    twin = Participant(game.store, forked["id"], forked["gm_token"])
    return twin, Game.player(twin, *ids(game, "pc"))


def answers(player, command):
    """The preview, the odds and the dice that a form offers, or the refusal of each."""
    asking = (previews.preview, previews.odds, lambda *sent: previews.dice_needed(*sent, {}))
    found = []
    for ask in asking:
        try:
            found.append(ask(player.principal, command) | {"seq": None})
        except Problem as refusal:
            found.append((refusal.code, refusal.detail, refusal.extra))
    return found


def random_secret(rng, system, gm):
    npcs, moves = ids(gm, "npc"), moves_of(system)
    other = rng.choice(rules_of(system).CAST)
    fields = {name: other[name] for name in other.keys() - {"type", "id", "name", "kind"}}
    if rng.random() < 0.4:
        return rng.choice(
            [
                update(rng.choice(npcs), **fields),
                update(rng.choice(npcs), name=rng.choice(["Wu", "Li"])),
                damage(rng.choice(npcs), rng.choice([1, 3, 99])),
                {"type": "character.create", "name": "Wu", "kind": "npc", **fields},
            ]
        )
    type_ = rng.choice([*moves, *(one for one in _UNSEEN_ON_A_PC * 6 if one in moves)])
    command = moves[type_](rng, gm.state())
    named = parse(gm.principal.system, command).named
    return command if type_ in _UNSEEN_ON_A_PC or (named and {*named} <= {*npcs}) else None


def plant_secrets(rng, system, gm, player):
    """Hidden commands that leave the table's state as it was. Gives how many there are."""
    seen, planted = player.state() | {"seq": 0}, 0
    for _ in range(25):
        with suppress(Problem):
            if secret := random_secret(rng, system, gm):
                gm.play(secret, hidden=True)
                if player.state() | {"seq": 0} == seen:
                    planted += 1
                else:
                    gm.play(type="undo")
    return planted


@pytest.mark.parametrize("system", SYSTEMS)
@settings(max_examples=settings().max_examples // 64, phases=[Phase.generate])
@given(seed=st.integers(0, 2**32))
def test_secrets_change_no_answer(system, seed):
    seed_dice(seed)
    rng, game, moves = Random(seed), Game(system), moves_of(system)
    game.play_all(rules_of(system).CAST)
    game.play(type="house_rules.set", rules={"players_edit_sheets": True})
    own = [
        move for type_, move in moves.items() if game.principal.system.commands[type_].for_players
    ]
    planted = accepted = 0
    for _ in range(3):
        (one, first), (other, second) = twin_of(game), twin_of(game)
        planted += plant_secrets(rng, system, one, first) + plant_secrets(
            rng, system, other, second
        )
        # From either GM's state, so that some commands guess a secret right.
        for state in (one.state(), other.state()):
            for move in own * 2:
                command = move(rng, state)
                answer = answers(first, command)
                assert answer == answers(second, command), command
                accepted += isinstance(answer[0], dict)
        for _ in range(25):
            command = rng.choice(list(moves.values()))(rng, game.state())
            with suppress(Problem):
                game.play(command)
    assert planted > 10
    assert accepted > 10


def test_an_opposed_check_tells_nothing_of_the_opponent(game):
    (_, first), (other, second) = twin_of(game), twin_of(game)
    other.play(update("bandit", aspects=aspects(6, 1, 1, 1, 1), talents={"Forge": 3}), hidden=True)
    other.play(damage("bandit", 99), hidden=True)
    for difficulty in range(1, 9):
        command = opposed(auto=True, difficulty=difficulty, talent="Forge")
        assert answers(first, command) == answers(second, command)
        assert answers(second, command)[1]["success"] == answers(game, command)[1]["success"]


def test_a_preview_still_refuses_for_what_the_table_sees(game):
    game.play(FIGHT)
    mei = game.player("mei")
    game.play(type="damage", target="bandit", amount=99)
    assert mei.preview(type="turn.end")["result"] is None
    game.play(type="turn.end")
    assert answers(mei, {"type": "turn.end", "character": "mei"})[0][0] == "out_of_turn"


def test_what_hangs_on_an_npcs_sheet_is_let_through_with_no_odds(game):
    mei = game.player("mei", "bandit")
    diagnosis = {"type": "diagnose", "character": "mei", "target": "bandit", "affliction": "Toux"}
    assert mei.preview(diagnosis)["result"] is None
    assert list(answers(mei, diagnosis)[2]) == ["yin", "yang", "seq"]
    with pytest.raises(Unknowable):
        mei.odds(diagnosis)
    assert mei.preview(type="chi.spend", character="bandit", amount=99)["result"] is None


def test_a_preview_says_whom_it_would_reveal(game):
    ghost = {"name": "Ombre", "kind": "npc", "aspects": aspects(2, 2, 2, 2, 2), "hidden": True}
    created = game.play(ghost, type="character.create")["seq"]
    blow = game.play(damage("mei", 1))["seq"]
    game.play(type="encounter.prepare", name="Guet", characters=["ombre", "mei"])
    showing = [
        {"type": "encounter.start", "prepared": "Guet"},
        damage("ombre", 1),
        damage("ombre", 1) | {"before": blow},
        {"type": "attack", "character": "ombre", "target": "mei"},
        {"type": "amend", "entry": blow, "changes": {"target": "ombre"}},
        {"type": "reveal", "entry": created},
    ]
    assert [game.preview(command)["reveals"] for command in showing] == [["ombre"]] * 6
    assert game.preview(damage("ombre", 1), hidden=True)["reveals"] == []
    assert game.preview(type="note", text="Va.", to=["ombre"])["reveals"] == []
    game.play(damage("ombre", 1))
    assert game.preview(damage("ombre", 1))["reveals"] == []
