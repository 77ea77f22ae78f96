"""Three Qin characters, and short ways to write their commands and dice."""

from tests.domain.mechanics.commands import create, damage
from tests.support.game import Game
from tests.support.scenario import Scenario, character


def aspects(metal, water, fire, wood, earth):
    return {"metal": metal, "water": water, "fire": fire, "wood": wood, "earth": earth}


# 24 Chi, 21 breath (7 5 4 3 2), defence 8, resistance 5.
MEI = {
    "name": "Mei",
    "aspects": aspects(2, 3, 2, 3, 3),
    "talents": {"Médecine": 2, "Méditation": 1, "Jianshu": 1},
    "taos": {"Six Directions": 2, "Foulée légère": 1},
    "techniques": {"Coup précis": 3},
    "spells": {"Souffle du dragon": 8},
    "weapons": {"jian": {"damage": 3, "talent": "Jianshu"}},
}
# 18 Chi, 19 breath (7 5 4 2 1), defence 7, resistance 5.
PENG = {
    "name": "Peng",
    "aspects": aspects(3, 2, 3, 3, 2),
    "talents": {"Forge": 3, "Daoshu": 2},
    "weapons": {"dao": {"damage": 4, "talent": "Daoshu"}, "marteau": {"damage": 2}},
    "armour": 1,
}
# 8 Chi, 19 breath, defence 6, resistance 4.
BANDIT = {
    "name": "Bandit",
    "kind": "npc",
    "aspects": aspects(2, 2, 2, 2, 2),
    "talents": {"zzsecret sabre": 1},
    "spells": {"zzsecret sort": 3},
    "weapons": {"zzsecret lame": {"damage": 3, "talent": "zzsecret sabre"}},
    "armour": 2,
}


mei, peng, bandit = character("mei"), character("peng"), character("bandit")


def new_scenario(**settings):
    return Scenario("qin", **settings).given(*map(create, (MEI, PENG, BANDIT)))


def new_game(**settings):
    game = Game("qin", **settings)
    game.play_all(map(create, (MEI, PENG, BANDIT)))
    return game


def dice(yin, yang, of=""):
    prefix = f"{of}." if of else ""
    return {f"{prefix}yin": yin, f"{prefix}yang": yang}


def chi_at(character, to):
    return {"type": "adjust", "character": character, "field": "chi", "to": to}


# The order is Bandit, Mei, Peng, with 2, 2 and 3 actions.
FIGHT = {
    "type": "encounter.start",
    "characters": ["mei", "peng", "bandit"],
    "dice": dice(0, 9, "bandit") | dice(0, 4, "mei") | dice(0, 1, "peng"),
}


def pick(mapping, *keys):
    return tuple(mapping.get(key) for key in keys)


def verdict(result):
    return pick(result, "outcome", "success", "total", "margin")


# For the tests that play through the service.


def hurt(game, target, amount):
    return game.play(damage(target, amount))


def set_chi(game, character, to):
    game.play(chi_at(character, to))


def start_fight(game):
    game.play(FIGHT)
