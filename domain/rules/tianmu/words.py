"""Tianmu's fixed words."""

from __future__ import annotations

from domain.engine.fields import Word


class Condition(Word):
    PURIFICATION = "purification", "Purification", "Purification"
    CORRUPTED = "corrupted", "Corrompu", "Corrupted", "corrompue", "corruption"
    LIGHT = "light", "Lumière", "Light"
    GRAPPLED = "grappled", "Agrippé", "Grappled", "agrippée"
    PARALYSED = "paralysed", "Paralysé", "Paralysed", "paralysée", "paralyzed"
    VULNERABLE = "vulnerable", "Vulnérable", "Vulnerable"
    PETRIFIED = "petrified", "Pétrifié", "Petrified", "pétrifiée"
    INVISIBLE = "invisible", "Invisible", "Invisible"
    FEARSOME = "fearsome", "Effrayant", "Fearsome", "effrayante"
    SPECTRAL = "spectral", "Spectral", "Spectral", "spectrale"
    POISONED = "poisoned", "Empoisonné", "Poisoned", "empoisonnée"
    ASLEEP = "asleep", "Endormi", "Asleep", "endormie", "endormis"
    UNCONSCIOUS = "unconscious", "Inconscient", "Unconscious", "inconsciente"


class Poison(Word):
    DEADLY = "deadly", "mortel"
    SOPORIFIC = "soporific", "soporifique"
    TRANQUILLISER = "tranquilliser", "tranquillisant", "tranquillising", "tranquilizer"

    @property
    def condition(self) -> Condition:
        return {
            Poison.DEADLY: Condition.POISONED,
            Poison.SOPORIFIC: Condition.ASLEEP,
            Poison.TRANQUILLISER: Condition.VULNERABLE,
        }[self]


class WeaponKind(Word):
    MELEE = "melee", "mêlée"
    THROWN = "thrown", "jet", "thrown", "de jet", "lancer"
    RANGED = "ranged", "distance", "ranged", "à distance", "tir"


class CheckOutcome(Word):
    SUCCESS = "success", "réussite"
    FAILURE = "failure", "échec"


class Duality(Word):
    HOPE = "hope", "Espoir", "Hope"
    FEAR = "fear", "Peur", "Fear"


class Phase(Word):
    PLAYERS = "players", "joueurs", "players", "PJ"
    GM = "gm", "MJ", "GM"


class Waiting(Word):
    """What may wait on a sheet for a roll to come."""

    HELP = "help", "Dés d'aide", "Help dice"
    HELP_ACTION = "help_action", "Coup de main", "Helping hand"
    HINDER = "hinder", "Dés d'entrave", "Hindering dice"
    BOOST = "boost", "Dés de renfort", "Boosting dice"
    FAMILIAR_ATTACK = "familiar_attack", "Familier, à l'attaque", "Familiar, on attack"
    FAMILIAR_EVASION = "familiar_evasion", "Familier, à l'esquive", "Familiar, on evasion"
