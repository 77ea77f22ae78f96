"""Lines of story, for the whole table or whispered to a few."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from domain.campaign import NoteWritten
from domain.engine.commands import Command, Result
from domain.engine.context import AnyContext
from domain.engine.fields import FreeText
from domain.language.text import Text

_AS_WRITTEN = Text(fr="{text}", en="{text}")


class Note(Command):
    """Writes a line of story in the log."""

    caption = Text(fr="Noter", en="Write a note")
    for_players = True

    type: Literal["note"]
    text: Annotated[FreeText, Field(min_length=1)]

    def decide(self, context: AnyContext) -> Result:
        context.emit_on_campaign(NoteWritten(self.text))
        context.tell(_AS_WRITTEN(text=self.text))
        return Result()
