"""What people call Tianmu's fields, dice and house rules."""

from __future__ import annotations

from domain.language.labels import LABELS as SHARED
from domain.language.text import Text
from domain.rules.tianmu.words import Waiting

_SHEET = {
    "actions_taken": ("Actions faites ce tour", "Actions this round"),
    "activations": ("Activations par tour", "Activations a round"),
    "armour": ("Armure", "Armour"),
    "attack": ("Attaque", "Attack"),
    "attack_bonus": ("Bonus d'attaque", "Attack bonus"),
    "bugi": ("Bugi", "Bugi"),
    "coatings": ("Armes enduites", "Coated weapons"),
    "demonic": ("Démoniaque", "Demonic"),
    "dying": ("À l'agonie", "Dying"),
    "evasion": ("Esquive", "Evasion"),
    "familiar": ("Familier", "Familiar"),
    "fear": ("Peur", "Fear"),
    "fields": ("Champs", "Fields"),
    "hands": ("Mains", "Hands"),
    "heal": ("Soins", "Healing"),
    "hope": ("Espoir", "Hope"),
    "hp": ("PV", "HP"),
    "hp_max": ("PV maximum", "Maximum HP"),
    "magic": ("Magies", "Magic"),
    "magical": ("Magique", "Magical"),
    "phase": ("Phase", "Phase"),
    "piercing": ("Perforation", "Piercing"),
    "purification": ("Purification", "Purification"),
    "rank": ("Rang", "Rank"),
    "reaction": ("Réaction", "Reaction"),
    "school": ("École", "School"),
    "shield": ("Bouclier", "Shield"),
    "specialisations": ("Spécialisations", "Specialisations"),
    "spells": ("Sorts", "Spells"),
    "surcharge": ("Majoration", "Surcharge"),
    "tag_team_used": ("Tag team faite", "Tag team used"),
    "tokens": ("Jetons d'action", "Action tokens"),
    "waiting": ("Pour le prochain jet", "For the next roll"),
    "wielding": ("En main", "Wielding"),
}
_COMMANDS = {
    "action": ("Action", "Action"),
    "advantage": ("Avantage", "Advantage"),
    "against": ("Pour résister à", "To resist"),
    "area": ("Effet de zone", "Area effect"),
    "engaged": ("Cible au contact d'un allié", "Target engaged with an ally"),
    "escape.rest": ("Y passer le tour, sans jet", "Give up the round, with no roll"),
    "familiar.roll": ("Faire un jet", "Roll for it"),
    "familiar.to": ("Aider à", "Help with"),
    "field": ("Champ", "Field"),
    "flanking": ("En tenaille", "Flanking"),
    "for": ("Pour", "For"),
    "group": ("Jet de groupe", "Group roll"),
    "important": ("Jet important", "Important roll"),
    "magic_sight": ("Vision magique", "Magic sight"),
    "near": ("À proximité de", "Near"),
    "others": ("Autres cibles", "Other targets"),
    "partner": ("Partenaire", "Partner"),
    "physical": ("Action physique", "Physical action"),
    "poison": ("Poison", "Poison"),
    "second": ("Seconde frappe", "Second strike"),
    "second_target": ("Seconde cible", "Second target"),
    "second_weapon": ("Seconde arme", "Second weapon"),
    "specialisation": ("Spécialisation", "Specialisation"),
    "spell": ("Sort", "Spell"),
    "stealth": ("Discrétion", "Stealth"),
    "surprise": ("Par surprise", "By surprise"),
    "tense": ("Scène tendue", "Tense scene"),
    "thrown": ("Lancer la potion", "Throw it"),
    "vulnerable": ("Dé de vulnérabilité", "Vulnerability die"),
    "wound_penalty": ("Malus de blessure", "Wound penalty"),
}
_DICE = {
    "d20": ("d20", "d20"),
    "duality": ("Dualité", "Duality"),
    "fearsome": ("Dé d'effroi", "Fright die"),
    "grappled": ("Dé de prise", "Grapple die"),
    "penalty": ("Malus à deux armes", "Two-weapon penalty"),
}
_HOUSE_RULES = {
    "fear_only_when_tense": ("Peur seulement sous tension", "Fear only when tense"),
    "fear_passes_turn": ("Un jet avec Peur rend la main", "A roll with Fear passes the turn"),
    "fear_per_leftover_token": ("Peur par jeton restant", "Fear for each token left"),
    "physical_skills": (
        "Champs et spécialisations physiques",
        "Physical fields and specialisations",
    ),
    "ties_succeed": ("Une égalité réussit", "Ties succeed"),
}
_WHOSE = {
    "partner": Text(fr="{what} (partenaire)", en="{what} (partner)"),
    "second": Text(fr="{what} (seconde arme)", en="{what} (second weapon)"),
    "defence": Text(fr="{what} (parade)", en="{what} (parry)"),
    "second.defence": Text(fr="{what} (seconde parade)", en="{what} (second parry)"),
}
_PARTNER_FIELDS = ("weapon", "spell", "bugi", "field", "specialisation", "advantage")
_PREFIXED_DICE = (
    "roll",
    "damage",
    "advantage",
    "familiar",
    "vulnerable",
    "help",
    "hinder",
    "boost",
)

_PLAIN = {
    name: Text(fr=fr, en=en)
    for name, (fr, en) in (_SHEET | _COMMANDS | _DICE | _HOUSE_RULES).items()
} | {kind.value: kind.text for kind in Waiting}


def _of(whose: str, name: str) -> Text:
    phrase = _WHOSE[whose](what=_PLAIN.get(name) or SHARED[name])
    return Text(fr=phrase.say("fr"), en=phrase.say("en"))


LABELS = (
    _PLAIN
    | {"adjust.field": SHARED["field"]}
    | {f"partner_{name}": _of("partner", name) for name in _PARTNER_FIELDS}
    | {f"{whose}.{die}": _of(whose, die) for whose in _WHOSE for die in (*_PREFIXED_DICE, *_DICE)}
)
