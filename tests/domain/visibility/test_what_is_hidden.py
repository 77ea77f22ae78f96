"""What the GM is told is hidden, and that acting on it in secret shows the table nothing."""

import pytest

from domain.errors import Forbidden
from rouleau.application.queries import reading, recaps, statistics
from tests.domain.mechanics.commands import damage, update
from tests.domain.rules.qin.cast import aspects, dice
from tests.support.game import Game
from tests.support.moves import SYSTEMS, rules_of

NPC = {"type": "character.create", "kind": "npc", "aspects": aspects(2, 2, 2, 2, 2)}


def marks(game):
    """By character, only what is hidden."""
    characters = reading.secrets(game.principal)["characters"]
    return {id_: {k: v for k, v in found.items() if v} for id_, found in characters.items()}


def test_each_secret_is_listed_with_its_entry_until_it_is_revealed(game):
    assert marks(game) == {}
    hidden = [
        NPC | {"name": "Ombre"},
        update("bandit", name="Wu"),
        {"type": "condition.apply", "target": "mei", "condition": "Maudite"},
        {"type": "afflict", "target": "peng", "affliction": "Venin", "virulence": 7},
        {"type": "check.call", "character": "peng", "aspect": "wood"},
        {"type": "attack", "character": "bandit", "target": "mei", "dice": dice(0, 9)},
    ]
    seqs = game.play_all(command | {"hidden": True} for command in hidden)
    game.play(NPC, name="Prince Zheng", known_as="Mendiant")

    assert marks(game) == {
        "mei": {"conditions": {"Maudite": 7}, "blow": 10},
        "peng": {
            "fields": [
                f"afflictions.Venin.{x}" for x in ("virulence", "damage", "diagnosis", "remedy")
            ],
            "call": {"entry": 9, "hidden": True, "secret": False, "blind": False},
        },
        "bandit": {"table_name": "Bandit", "pending": [6]},
        "ombre": {"hidden": 5},
        "mendiant": {"table_name": "Mendiant"},
    }
    game.play_all({"type": "reveal", "entry": seq} for seq in seqs)
    assert marks(game) == {"mendiant": {"table_name": "Mendiant"}}
    with pytest.raises(Forbidden):
        reading.secrets(game.player("mei").principal)


def test_encounters_are_listed_as_in_the_gms_state(game):
    game.play(type="encounter.start", name="Gué", characters=["mei"])
    for name, id_ in (("Rêve", "peng"), ("Guet", "bandit")):
        game.play(type="encounter.start", name=name, characters=[id_], parallel=True, hidden=True)
    assert reading.secrets(game.principal)["encounters"] == [
        {"hidden": None, "unseen": False, "totals": {}},
        {"hidden": 6, "unseen": False, "totals": {"peng": 6}},
        {"hidden": 7, "unseen": True, "totals": {"bandit": 7}},
    ]


def what_is_read(player):
    return (
        player.state() | {"seq": 0},
        [entry for entry in player.entries() if entry["type"] != "hidden"],
        statistics.stats(player.principal) | {"seq": 0},
        b"".join(recaps.recap(player.principal)),
    )


@pytest.mark.parametrize("system", SYSTEMS)
def test_hidden_commands_on_what_is_hidden_show_the_table_nothing(system):
    game, cast = Game(system), rules_of(system).CAST
    game.play_all(cast)
    hero = next(iter(game.state()["characters"]))
    player = game.player(hero)
    before = what_is_read(player)
    terms = {"qin": {"aspect": "wood"}, "indecises": {"characteristic": "mind"}}.get(system, {})
    for command in (
        cast[-1] | {"name": "Ombre", "id": "ombre", "kind": "npc"},
        update("ombre", name="Spectre", counters={"taels": 3}),
        {"type": "encounter.start", "characters": ["ombre"]},
        {"type": "turn.end"},
        {"type": "check.call", "characters": ["ombre", hero], **terms},
        {"type": "check.cancel", "characters": ["ombre", hero]},
        damage("ombre", 99),
        {"type": "character.retire", "character": "ombre", "dead": True},
    ):
        assert game.preview(command, hidden=True)["reveals"] == []
        game.play(command, hidden=True)
        assert what_is_read(player) == before, command
