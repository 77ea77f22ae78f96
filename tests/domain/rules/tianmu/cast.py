"""Three Tianmu characters, and short ways to write their commands."""

from tests.domain.mechanics.commands import create
from tests.support.game import Game
from tests.support.scenario import Scenario, character

BLADE = {"field": "Corps", "specialisation": "Arme martiale"}
AIM = {"field": "Corps", "specialisation": "Tir"}
MAGIC = {"field": "Esprit", "specialisation": "Magie"}

# +5 with a blade, which deals 1 more, and +4 with what flies.
AKIRA = {
    "name": "Akira",
    "hp_max": 20,
    "armour": 1,
    "fields": {"Corps": 2, "Esprit": 1},
    "specialisations": {"Arme martiale": 3, "Tir": 2, "Médecine": 2},
    "weapons": {
        "katana": {"damage": 5, **BLADE},
        "tanto": {"damage": 3, **BLADE},
        "kunai": {"damage": 4, "kind": "thrown", **AIM},
        "arc": {"damage": "1d6", "kind": "ranged", "hands": 2, **AIM},
    },
    "bugi": {
        "Iai": {"school": "Sabre", "surcharge": 2, "damage": 8, **BLADE},
        "Estoc": {"school": "sabre", "surcharge": 1, "damage": 4, **BLADE},
        "Clé": {"school": "Poing", "condition": "paralysé", "level": 7, "reaction": True},
    },
}
# +1 with her staff, +5 with a spell.
YUNA = {
    "name": "Yuna",
    "hp_max": 14,
    "fields": {"Corps": 1, "Esprit": 3},
    "specialisations": {"Magie": 2},
    "weapons": {"bâton": {"damage": 2, "field": "Corps"}},
    "magic": ["Feu"],
    "spells": {
        "Étincelle": {"surcharge": 1, "damage": "1d6", **MAGIC},
        "Brasier": {"surcharge": 2, "damage": 9, **MAGIC},
        "Rosée": {"heal": "1d4", "rank": 2, "reaction": True, **MAGIC},
    },
    "familiar": "Kitsune",
}
ONI = {
    "name": "Oni",
    "kind": "npc",
    "hp_max": 60,
    "evasion": 11,
    "armour": 2,
    "attack_bonus": 3,
    "demonic": True,
    "fields": {"zzsecret force": 4},
    "weapons": {"zzsecret massue": {"damage": 6}, "zzsecret roc": {"damage": 4, "kind": "thrown"}},
    "spells": {"zzsecret sort": {"surcharge": 3, "damage": 5}},
    "bugi": {"zzsecret botte": {"damage": 5, "school": "zzsecret école"}},
    "familiar": "zzsecret corbeau",
}

HIT, MISS = [6, 6], [1, 1]
HOPE, FEAR = 2, 1


END_PHASE = {"type": "turn.end"}

akira, yuna, oni = character("akira"), character("yuna"), character("oni")


class TianmuScenario(Scenario):
    def of(self, character, *fields):
        return pick(self.sheet(character), *fields)

    def conditions(self, character):
        return self.sheet(character)["conditions"]

    @property
    def fear(self):
        return self.system.campaign_view(self.world)["fear"]

    @property
    def tokens(self):
        return self.system.encounter_view(self.world.encounter)["tokens"]

    @property
    def round_and_phase(self):
        return self.world.encounter.round, self.system.encounter_view(self.world.encounter)["phase"]


def new_scenario(**settings):
    return TianmuScenario("tianmu", **settings).given(*map(create, (AKIRA, YUNA, ONI)))


def new_game(**settings):
    game = Game("tianmu", **settings)
    game.play_all(map(create, (AKIRA, YUNA, ONI)))
    return game


def do(type_, character, dice=None, **fields):
    """A character's command. Duality gives Hope, unless the dice say Fear."""
    faces = {"duality": HOPE} if dice and type_ != "defend" else {}
    return {"type": type_, "character": character, "dice": faces | (dice or {}), **fields}


def check(character="akira", dice=None, **fields):
    """A check whose two dice show 7."""
    return do("check", character, {"roll": [3, 4]} | (dice or {}), **fields)


def strike(dice=None, **fields):
    """Akira hits the oni."""
    return do("attack", "akira", {"roll": HIT} | (dice or {}), target="oni", **fields)


def smash(target="akira", dice=None, **fields):
    """The oni attacks, with a total of 13."""
    return do("attack", "oni", {"d20": 10} | (dice or {}), target=target, **fields)


def fight(**fields):
    return {"type": "encounter.start", "characters": ["akira", "yuna", "oni"], **fields}


def hope_at(character, to):
    return {"type": "adjust", "character": character, "field": "hope", "to": to}


def fear_at(to):
    return {"type": "adjust", "field": "fear", "to": to}


def hope_for(purpose, character, **fields):
    return {"type": "hope.spend", "character": character, "for": purpose, **fields}


def fear_for(purpose, **fields):
    return {"type": "fear.spend", "for": purpose, **fields}


def pick(mapping, *keys):
    values = tuple(mapping.get(key) for key in keys)
    return values if len(keys) > 1 else values[0]
