"""What the web tests need to know of each system."""

from typing import NamedTuple

CASTS = {
    "qin": {
        "aspects": {"metal": 2, "water": 3, "fire": 2, "wood": 3, "earth": 3},
        "talents": {"Jianshu": 2},
        "weapons": {"sword": {"damage": 3, "talent": "Jianshu"}},
    },
    "tianmu": {"hp_max": 20, "fields": {"Body": 2}, "weapons": {"sword": {"damage": "1d6"}}},
    "indecises": {"characteristics": {"power": 1}, "destiny": 3, "weapons": {"sword": {}}},
    "knuckles": {"nerve": 2},
}


class Blow(NamedTuple):
    """Real dice with which Bandit hits Mei, by label, and her health before and after."""

    dice: dict[str, int]
    gauge: str
    before: int
    after: int


BLOWS = {
    "qin": Blow({"Yin": 1, "Yang": 8}, "breath", 21, 9),
    "tianmu": Blow({"d20": 17, "Damage": 4}, "hp", 20, 16),
    "indecises": Blow({"Tens": 5, "Units": 5}, "health", 6, 5),
}
CHECKS = {
    "qin": {"aspect": "wood", "difficulty": 7},
    "tianmu": {"field": "Body", "difficulty": 8},
    "indecises": {"characteristic": "power", "difficulty": "normal"},
}
CALLED_DICE = {"qin": [3, 8], "tianmu": [4, 5], "indecises": [2, 7]}
"""Real dice for such a check, in the order of their boxes."""
ON_THE_SHEET = {"qin": "Wood", "tianmu": "Body", "indecises": "Power"}
"""What to click for such a check."""
