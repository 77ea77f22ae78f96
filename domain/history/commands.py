"""The commands that act on the log itself. They cannot be undone."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import Field

from domain.engine.commands import Request
from domain.engine.fields import Flag, FreeText, Named, Seq, Word
from domain.language.text import Text

FURTHEST_REACH = 20_000
Seqs = Annotated[list[Seq], Field(min_length=1, max_length=FURTHEST_REACH)]


class Decision(Word):
    STANDS = "stands", "maintenir", "stands", "maintenu"
    UNDO = "undo", "annuler"
    AMEND = "amend", "corriger", "amend", "amender"
    REROLL = "reroll", "relancer"


class Undo(Request):
    """Takes entries out of the effective history: by default the latest."""

    caption = Text(fr="Annuler", en="Undo")

    type: Literal["undo"]
    entries: Seqs | None = None
    since: Seq | None = None
    following: Seq | None = Field(None, description="All after that entry, in the order of play.")


class Redo(Request):
    """Puts undone entries back in their places, with their dice."""

    caption = Text(fr="Rétablir", en="Redo")

    type: Literal["redo"]
    entries: Seqs | None = None
    dependents: Flag = Field(False, description="Also those that were undone because these were.")


class Amending(Request):
    entry: Seq
    changes: Named[Any] = {}
    reroll: Flag = False


class Amend(Amending):
    """Decides an entry again in its place, with other fields or other dice."""

    caption = Text(fr="Corriger", en="Amend")

    type: Literal["amend"]


class Contest(Request):
    """Flags an entry for the GM to rule on."""

    caption = Text(fr="Contester", en="Contest")
    for_players = True

    type: Literal["contest"]
    entry: Seq
    reason: FreeText | None = None


class Ruling(Amending):
    """Closes a contest and carries out the decision."""

    caption = Text(fr="Trancher", en="Rule")

    type: Literal["ruling"]
    decision: Decision
    reason: FreeText | None = None


class Reveal(Request):
    """Shows a hidden or secret entry to the table."""

    caption = Text(fr="Révéler", en="Reveal")

    type: Literal["reveal"]
    entry: Seq


class Rekey(Request):
    """Replaces the waiting dice secret."""

    caption = Text(fr="Renouveler le secret des dés", en="Replace the dice secret")

    type: Literal["rekey"]


HISTORY_COMMANDS = (Undo, Redo, Amend, Contest, Ruling, Reveal, Rekey)
