"""What people call the fields, dice and house rules of les Règles Indécises."""

from domain.language.text import Text
from domain.rules.indecises.words import Characteristic

_FRENCH_AND_ENGLISH = {
    "action_points": ("Points d'action", "Action points"),
    "aptitude": ("Aptitude", "Aptitude"),
    "aptitudes": ("Aptitudes (coût en Destin)", "Aptitudes (cost in Destiny)"),
    "attackers": ("Adversaires en mêlée", "Attackers in melee"),
    "characteristic": ("Caractéristique", "Characteristic"),
    "characteristics": ("Caractéristiques", "Characteristics"),
    "coma": ("Coma direct", "Direct coma"),
    "coma_zones": ("Zones atteintes (coma)", "Zones hit (coma)"),
    "d100": ("Dé 100", "d100"),
    "destiny": ("Destin", "Destiny"),
    "died": ("Succombe", "Dies"),
    "difficulty": ("Difficulté (seuils maison)", "Difficulty (house thresholds)"),
    "engaged_by": ("En mêlée avec", "In melee with"),
    "for": ("Pour", "For"),
    "grade": ("Degré de réussite (seuils maison)", "Grade (house thresholds)"),
    "health": ("Santé", "Health"),
    "heroic": ("Action héroïque pour sauver", "Heroic action to save"),
    "initiative": ("Initiative", "Initiative"),
    "keep": ("Garder ses points", "Keep the points"),
    "location": ("Localisation", "Location"),
    "malus": ("Malus au réveil", "Penalty to wake"),
    "next_action_malus": ("Malus à la prochaine action", "Penalty on the next action"),
    "points": ("Points d'action", "Action points"),
    "points_kept": ("Points gardés sous le coude", "Points kept"),
    "points_per_characteristic": (
        "Bonus par niveau de caractéristique (valeur maison)",
        "Bonus for each level of characteristic (house default)",
    ),
    "points_per_skill": (
        "Bonus par niveau de compétence (valeur maison)",
        "Bonus for each level of skill (house default)",
    ),
    "skill": ("Compétence", "Skill"),
    "skills": ("Compétences", "Skills"),
    "spent": ("Destin dépensé", "Destiny spent"),
    "state": ("État physique", "Physical state"),
    "tens": ("Dizaines", "Tens"),
    "thresholds": (
        "Seuils des quatre degrés de réussite (valeurs maison)",
        "Thresholds of the four grades (house defaults)",
    ),
    "units": ("Unités", "Units"),
    "wake_malus": ("Malus au réveil", "Penalty to wake"),
    "wounds": ("Crans de blessure", "Wounds"),
    "zone": ("Zone", "Zone"),
}
LABELS = {name: Text(fr=fr, en=en) for name, (fr, en) in _FRENCH_AND_ENGLISH.items()} | {
    word.value: word.text for word in Characteristic
}
