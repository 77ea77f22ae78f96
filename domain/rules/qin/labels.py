"""What people call Qin's fields, dice and house rules."""

from __future__ import annotations

from domain.language.text import Text
from domain.rules.qin.words import Basis

_FRENCH_AND_ENGLISH = {
    "actions": ("Actions", "Actions"),
    "acupuncture": ("Acupuncture", "Acupuncture"),
    "affliction": ("Maladie ou poison", "Disease or poison"),
    "afflictions": ("Maladies et poisons", "Diseases and poisons"),
    "armour": ("Armure", "Armour"),
    "aspect": ("Aspect", "Aspect"),
    "aspects": ("Aspects", "Aspects"),
    "auto": ("Réussite automatique", "Automatic success"),
    "balance_wins_opposition": ("L'Équilibre gagne une opposition", "A Balance wins an opposition"),
    "bonus": ("Bonus", "Bonus"),
    "boxes": ("Cases de Souffle", "Boxes of breath"),
    "breath": ("Souffle", "Breath"),
    "breath_max": ("Souffle maximal", "Maximum breath"),
    "chi": ("Chi", "Chi"),
    "chi.spend.amount": ("Autre coût en Chi", "Other cost in Chi"),
    "chi_max": ("Chi maximal", "Maximum Chi"),
    "dawns": ("Aubes restantes", "Dawns left"),
    "defence.yang": ("Yang de la défense", "Defender's Yang"),
    "defence.yin": ("Yin de la défense", "Defender's Yin"),
    "diagnosis": ("Diagnostic", "Diagnosis"),
    "done": ("Achevé", "Done"),
    "dying": ("À l'agonie", "Dying"),
    "goal": ("Marge à cumuler", "Goal"),
    "hours_spent": ("Heures passées", "Hours spent"),
    "inner_force": ("Force intérieure", "Inner force"),
    "mortal": ("Simple mortel", "Mere mortal"),
    "mortal_is_permanent": ("Épuiser son Chi est définitif", "Running out of Chi is for good"),
    "winner": ("Vainqueur", "Winner"),
    "opponent": ("Adversaire", "Opponent"),
    "opponent.yang": ("Yang de l'adversaire", "Opponent's Yang"),
    "opponent.yin": ("Yin de l'adversaire", "Opponent's Yin"),
    "overdraw": ("Puiser dans son Souffle", "Overdraw"),
    "penalty": ("Malus", "Penalty"),
    "progress": ("Avancement", "Progress"),
    "remedy": ("Remède", "Remedy"),
    "spell": ("Sort", "Spell"),
    "spells": ("Sorts", "Spells"),
    "talent": ("Talent", "Talent"),
    "talents": ("Talents", "Talents"),
    "taos": ("Taos", "Taos"),
    "task": ("Ouvrage", "Task"),
    "task.start.hours": ("Heures par essai", "Hours a try"),
    "tasks": ("Ouvrages", "Tasks"),
    "technique": ("Technique", "Technique"),
    "techniques": ("Techniques", "Techniques"),
    "virulence": ("Virulence", "Virulence"),
    "wielding": ("Arme en main", "Wielding"),
    "wound": ("Blessure", "Wound"),
    "wound_penalties": ("Malus de blessure", "Wound penalties"),
    "yang": ("Yang", "Yang"),
    "yin": ("Yin", "Yin"),
}
LABELS = {name: Text(fr=fr, en=en) for name, (fr, en) in _FRENCH_AND_ENGLISH.items()} | {
    basis.value: basis.text for basis in Basis
}
