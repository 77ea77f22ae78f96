"""A small cast, and short ways of playing it."""

from tests.support.game import Game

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


class Scene(Game):
    """Garance attacks at +35 and the ogre at +40. The three rats have no bonus and no weapon."""

    def __init__(self, **options):
        super().__init__("indecises", **options)
        for character in CAST:
            self.play(type="character.create", **character)

    def fight(self, *order):
        """Starts an encounter in which they play in that order."""
        return self.play(type="encounter.start", characters=list(order), dice=_ranked(order))

    def next_round(self):
        return self.play(type="round.start", dice=_ranked(self.state()["encounter"]["characters"]))

    def roll(self, type_, character, d100, **fields):
        """The result of a command that rolls the d100."""
        return self.play(type=type_, character=character, dice={"d100": d100}, **fields)["result"]

    def power(self, character, d100=50, **fields):
        return self.roll("check", character, d100, characteristic="power", **fields)

    def hit(self, target, wounds=1, **fields):
        """A rat lands a blow of that many wounds, whoever's turn it is."""
        blow = {"defence": "passive", "damage_bonus": wounds - 1, "force": True}
        return self.roll("attack", "rat-3", 70, target=target, **blow, **fields)

    def spend(self, purpose, character="garance", **fields):
        return self.play(spending(purpose, character, **fields))["result"]


def spending(purpose, character="garance", **fields):
    return {"type": "destiny.spend", "character": character, "for": purpose, **fields}


def _ranked(order):
    return {f"{id_}.initiative": max(1, 10 - 3 * rank) for rank, id_ in enumerate(order)}
