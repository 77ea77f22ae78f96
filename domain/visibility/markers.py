"""Marks on a field's type, which say what the table view does with it.

winner: CharacterId | None                # blanked while that NPC is hidden
margin: Annotated[int, DIFFICULTY]        # left out once a rule withholds the difficulty
secret: Visibility                        # the event is left out until that entry is revealed
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated, Final


class Mark(Enum):
    CHARACTER = auto()
    FREE_TEXT = auto()
    """Words that a person typed, which no rule reads as a number or as a character."""
    KEYWORD = auto()
    """Free text that a script reads like a keyword: `null` is no value, and quotes are dropped."""
    TITLE = auto()
    """Free text of one short line, which sentences use as a name."""
    NAME = auto()
    """A title that commands find something by. A redaction leaves it, as it leaves a map's keys."""
    FORMULA = auto()
    """A dice formula, whose labels and comment are a person's own words."""
    SHEET = auto()
    """Holds a sheet's fields, which bear the marks that they have in a command."""
    VISIBILITY = auto()

    # Enum's own is written in Python, and marks are looked up for every field of every view.
    __hash__ = object.__hash__


@dataclass(frozen=True)
class Sensitive:
    """Marks the fields that give one thing away. `DecisionContext.withhold` hides them all."""

    reveals: str


DIFFICULTY: Final = Sensitive("the number to reach")
TOTAL: Final = Sensitive("a check's total")
CONDITION: Final = Sensitive("a condition that a hidden entry gave")
ENCOUNTER_NAME: Final = Sensitive("a hidden encounter, or that there is one")
TRUE_NAME: Final = Sensitive("the name of someone whom the table knows by another")
PREPARED: Final = Sensitive("what the GM has prepared")
NPC_SHEET: Final = Sensitive("a number on an NPC's sheet")
GM_NOTES: Final = Sensitive("what a GM wrote for GMs alone, which is always withheld")

CharacterId = Annotated[str, Mark.CHARACTER]
StoredText = Annotated[str, Mark.FREE_TEXT]
"""Free text in an event, which a redaction must be able to find."""

Visibility = Annotated[int | None, Mark.VISIBILITY]
"""Who sees a value: everyone (None), GM_ONLY, or only GMs until that entry is revealed."""
GM_ONLY: Final = 0
