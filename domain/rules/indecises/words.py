"""The fixed words of les Règles Indécises."""

from __future__ import annotations

from domain.engine.fields import Word


class Characteristic(Word):
    MIND = "mind", "Esprit", "Mind"
    FINESSE = "finesse", "Finesse", "Finesse"
    POWER = "power", "Puissance", "Power"
    VITALITY = "vitality", "Vitalité", "Vitality"


class Health(Word):
    """In order: each wound is one step down."""

    FIT = "fit", "En forme", "Fit"
    BRUISED = "bruised", "Contusion", "Bruised"
    WOUNDED = "wounded", "Blessure", "Wounded"
    SERIOUS = "serious", "Blessure grave", "Seriously wounded"
    BROKEN = "broken", "Tout cassé", "Broken"
    NEAR_DEATH = "near_death", "Ça sent l'sapin", "Near death"
    COMA = "coma", "Coma", "Coma"

    @property
    def wounds(self) -> int:
        return STEPS.index(self)


STEPS = tuple(Health)


class Condition(Word):
    KNOCKED_OUT = "knocked_out", "K.O.", "knocked out", "KO", "K.O", "assommé", "assommée"
    STUNNED = "stunned", "sonné", "stunned", "sonnée"
    HANDICAPPED = "handicapped", "handicapé", "handicapped", "handicapée"


class Zone(Word):
    VITAL = "vital", "organe vital", "vital organ", "vitale", "organes vitaux"
    JOINT = "joint", "articulation", "joint", "articulations"
    OTHER = "other", "autre", "other"


class CheckOutcome(Word):
    SUCCESS = "success", "réussite"
    FAILURE = "failure", "échec"


class Difficulty(Word):
    EASY = "easy", "facile"
    NORMAL = "normal", "normale"
    HARD = "hard", "difficile"
    EXTREME = "extreme", "extrême"
