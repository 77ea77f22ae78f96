"""Five characters of les Règles Indécises, and short ways to write their commands.

Garance attacks at +35 and the ogre at +40. The three rats have no bonus and no weapon.
"""

from tests.domain.mechanics.commands import create
from tests.support.game import Game
from tests.support.scenario import Scenario, character

CAST = [
    {
        "name": "Garance",
        "characteristics": {"mind": 1, "finesse": 2, "power": 0, "vitality": 2},
        "skills": {"Escrime": 3},
        "initiative": 2,
        "destiny": 6,
        "aptitudes": {"Panache": 2},
        "weapons": {
            "rapière": {"wounds": 1, "characteristic": "finesse", "skill": "escrime"},
            "masse": {"wounds": 3, "skill": "Assommoir"},
        },
    },
    {
        "name": "Ogre",
        "kind": "npc",
        "characteristics": {"finesse": 1, "power": 3},
        "skills": {"Broyage": 2},
        "destiny": 5,
        "aptitudes": {"Flair": 3},
        "weapons": {"tronc": {"wounds": 2, "skill": "Broyage"}},
    },
    {"name": "Rat", "kind": "npc", "count": 3},
]


garance, ogre, rat_3 = character("garance"), character("ogre"), character("rat-3")


def new_scenario(**settings):
    return Scenario("indecises", **settings).given(*map(create, CAST))


def new_game(**settings):
    game = Game("indecises", **settings)
    game.play_all(map(create, CAST))
    return game


def fight(*order):
    """Starts an encounter in which they play in that order."""
    return {"type": "encounter.start", "characters": list(order), "dice": _ranked(order)}


def next_round(scenario):
    """Starts a round in which they play in the order that they joined."""
    return {"type": "round.start", "dice": _ranked(scenario.world.encounter.characters)}


def roll(type_, character, d100, **fields):
    return {"type": type_, "character": character, "dice": {"d100": d100}, **fields}


def power(character, d100=50, **fields):
    return roll("check", character, d100, characteristic="power", **fields)


def hit(target, wounds=1, **fields):
    """A rat lands a blow of that many wounds, whoever's turn it is."""
    blow = {"defence": "passive", "damage_bonus": wounds - 1, "force": True}
    return roll("attack", "rat-3", 70, target=target, **blow, **fields)


def spending(purpose, character="garance", **fields):
    return {"type": "destiny.spend", "character": character, "for": purpose, **fields}


def _ranked(order):
    return {f"{id_}.initiative": max(1, 10 - 3 * rank) for rank, id_ in enumerate(order)}
