"""Qin's fixed words."""

from __future__ import annotations

from typing import Annotated

from domain.engine.fields import Number, Word
from domain.visibility.markers import DIFFICULTY


class Aspect(Word):
    METAL = "metal", "Métal", "Metal"
    WATER = "water", "Eau", "Water"
    FIRE = "fire", "Feu", "Fire"
    WOOD = "wood", "Bois", "Wood"
    EARTH = "earth", "Terre", "Earth"


class Basis(Word):
    """What a check rests on: an aspect, or resistance."""

    METAL = "metal", "Métal", "Metal"
    WATER = "water", "Eau", "Water"
    FIRE = "fire", "Feu", "Fire"
    WOOD = "wood", "Bois", "Wood"
    EARTH = "earth", "Terre", "Earth"
    RESISTANCE = "resistance", "Résistance", "Resistance"


class KnownTalent(Word):
    """The talents that rules depend on. Any other is only a name and a level."""

    MEDICINE = "medicine", "Médecine", "Medicine"
    MEDITATION = "meditation", "Méditation", "Meditation"


class CheckOutcome(Word):
    SUCCESS = "success", "réussite"
    FAILURE = "failure", "échec"
    BALANCE = "balance", "Équilibre Yin/Yang", "Yin/Yang Balance", "équilibre"
    FUMBLE = "fumble", "échec critique"


class Wound(Word):
    NORMAL = "normal", "normal"
    BRUISED = "bruised", "contusions"
    LIGHT = "light", "blessure légère", "light wound"
    SERIOUS = "serious", "blessure grave", "serious wound"
    FATAL = "fatal", "blessure fatale", "fatal wound"


class Grade(Word):
    """A difficulty, by its name."""

    TRIVIAL = "trivial", "immanquable", "trivial", "unmissable"
    EASY = "easy", "facile"
    AVERAGE = "average", "moyen", "average", "moyenne", "medium"
    HARD = "hard", "difficile", "hard", "difficult"
    VERY_HARD = "very_hard", "très difficile", "very hard", "very difficult"
    HEROIC = "heroic", "héroïque"
    LEGENDARY = "legendary", "légendaire"


Difficulty = Annotated[Number | Grade, DIFFICULTY]

_THRESHOLDS = dict(zip(Grade, (3, 5, 7, 9, 11, 13, 15), strict=True))


def threshold(difficulty: Difficulty) -> int:
    return _THRESHOLDS[difficulty] if isinstance(difficulty, Grade) else difficulty
