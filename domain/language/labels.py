"""What people call the fields that every system shares."""

from __future__ import annotations

from typing import TYPE_CHECKING

from domain.language.text import Text

if TYPE_CHECKING:
    from domain.engine.system import AnySystem

YES, NO = Text(fr="oui", en="yes"), Text(fr="non", en="no")

_FRENCH_AND_ENGLISH = {
    "absent": ("Absent", "Absent"),
    "ambush": ("Embuscade", "Ambush"),
    "amount": ("Quantité", "Amount"),
    "answer": ("Répondre au test demandé", "Answer the called check"),
    "asks_defence": ("Demander sa défense", "Asks to defend"),
    "before": ("Avant l'entrée", "Before entry"),
    "blind": ("À l'aveugle", "Blind"),
    "by": ("Ajouter", "By"),
    "changes": ("Modifications", "Changes"),
    "character": ("Personnage", "Character"),
    "characters": ("Personnages", "Characters"),
    "choices": ("Choix par entrée", "Choice for each entry"),
    "clock": ("Horloge", "Clock"),
    "condition": ("État", "Condition"),
    "conditions": ("États", "Conditions"),
    "count": ("Nombre", "How many"),
    "counters": ("Compteurs", "Counters"),
    "current": ("Valeurs actuelles", "Current values"),
    "damage": ("Dégâts", "Damage"),
    "damage_bonus": ("Bonus aux dégâts", "Damage bonus"),
    "day": ("Jour", "Day"),
    "days": ("Jours", "Days"),
    "dead": ("Mort", "Dead"),
    "decision": ("Décision", "Decision"),
    "decline": ("Encaisser le coup", "Take the blow"),
    "defence": ("Défense", "Defence"),
    "dependents": ("Avec ce qui en dépendait", "With what depended on it"),
    "descriptions": ("Descriptions", "Descriptions"),
    "dice": ("Dés", "Dice"),
    "difficulty": ("Difficulté", "Difficulty"),
    "durations": ("Tours restants", "Rounds left"),
    "encounter": ("Rencontre", "Encounter"),
    "encounters": ("Rencontres", "Encounters"),
    "entries": ("Entrées", "Entries"),
    "entry": ("Entrée", "Entry"),
    "field": ("Réserve", "Pool"),
    "following": ("Tout ce qui suit l'entrée", "Everything that follows entry"),
    "force": ("Forcer", "Force"),
    "formula": ("Formule", "Formula"),
    "gm_notes": ("Notes du MJ", "GM's notes"),
    "hit": ("Le coup porte", "The blow lands"),
    "hidden": ("Caché", "Hidden"),
    "hour": ("Heure", "Hour"),
    "hours": ("Heures", "Hours"),
    "house_rules": ("Règles maison", "House rules"),
    "id": ("Identifiant", "Id"),
    "if_seq": ("Si la dernière entrée est", "If the last entry is"),
    "items": ("Équipement", "Items"),
    "initiative": ("Initiative", "Initiative"),
    "kind": ("Type", "Kind"),
    "known_as": ("Nom d'emprunt", "Known as"),
    "level": ("Niveau", "Level"),
    "modifier": ("Modificateur", "Modifier"),
    "name": ("Nom", "Name"),
    "new": ("Nouveau nom", "New name"),
    "nights": ("Nuits", "Nights"),
    "nonce": ("Grain de sel", "Nonce"),
    "note": ("Note", "Note"),
    "note.to": ("En aparté à", "Whisper to"),
    "number": ("Numéro", "Number"),
    "old": ("Ancien nom", "Old name"),
    "on_conflict": ("En cas de conflit", "On conflict"),
    "order": ("Ordre", "Order"),
    "outcome": ("Issue", "Outcome"),
    "parallel": ("En parallèle d'une autre", "Beside another encounter"),
    "players_edit_sheets": ("Les joueurs modifient leur fiche", "Players edit their sheets"),
    "players_enter_dice": ("Les joueurs saisissent leurs dés", "Players enter their dice"),
    "profile": ("Profil", "Profile"),
    "quantity": ("Quantité", "Quantity"),
    "reason": ("Motif", "Reason"),
    "reroll": ("Relancer les dés", "Roll again"),
    "rest": ("Repos", "Rest"),
    "retired": ("Hors jeu", "Retired"),
    "roll": ("Jet", "Roll"),
    "round": ("Tour", "Round"),
    "rounds": ("Durée en tours", "Rounds"),
    "rules": ("Règles", "Rules"),
    "secret": ("Difficulté secrète", "Secret difficulty"),
    "session": ("Séance", "Session"),
    "sheet.rename.field": ("Liste de la fiche", "List on the sheet"),
    "since": ("Tout après l'entrée", "Everything after entry"),
    "sleep": ("Heures de sommeil", "Hours of sleep"),
    "surprised": ("Pris par surprise", "Surprised"),
    "target": ("Cible", "Target"),
    "targets": ("Cibles", "Targets"),
    "text": ("Texte", "Text"),
    "title": ("Titre", "Title"),
    "to": ("Porter à", "To"),
    "together": ("Une initiative par bande", "One initiative for each band"),
    "turn": ("À qui de jouer", "Whose turn"),
    "verdict": ("Verdict imposé", "Imposed verdict"),
    "waive": ("Passer outre", "Waive"),
    "warnings": ("Avertissements", "Warnings"),
    "weapon": ("Arme", "Weapon"),
    "weapons": ("Armes", "Weapons"),
    "without": ("Sans les dés", "Without the dice"),
}
LABELS = {name: Text(fr=fr, en=en) for name, (fr, en) in _FRENCH_AND_ENGLISH.items()}


def label_of(system: AnySystem, field: str, within: str = "") -> Text | None:
    """A system's label comes first, and one for `within.field` (a command's type) before it."""
    own = system.labels
    qualified = f"{within}.{field}"
    return own.get(qualified) or LABELS.get(qualified) or own.get(field) or LABELS.get(field)
