"""Lines of story, for the whole table or whispered to a few."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from domain.campaign import NoteWritten, Whispered
from domain.engine.commands import Command, Result
from domain.engine.context import AnyContext
from domain.engine.fields import FreeText, Refs
from domain.language.text import Text

_AS_WRITTEN = Text(fr="{text}", en="{text}")
_WHISPERED = Text(fr="En aparté[ à {who}] : {text}", en="Whispered[ to {who}]: {text}")


class Note(Command):
    """Writes a line of story in the log. With `to`, it is a whisper."""

    caption = Text(fr="Noter", en="Write a note")
    in_story = "always"
    for_players = True
    open_fields = ("to",)

    type: Literal["note"]
    text: Annotated[FreeText, Field(min_length=1)]
    to: Refs | None = Field(
        None,
        description="Only GMs, its author and whoever plays these characters read it, "
        "until it is revealed.",
    )

    @property
    def is_hidden(self) -> bool:
        return self.hidden or bool(self.to)

    def decide(self, context: AnyContext) -> Result:
        context.emit_on_campaign(NoteWritten(self.text))
        if self.to:
            listeners = [context.character(id_) for id_ in self.to]
            context.hidden = True
            context.emit_on_campaign(Whispered({one.id: one.state.created for one in listeners}))
            context.tell(_WHISPERED(who=listeners, text=self.text))
        else:
            context.tell(_AS_WRITTEN(text=self.text))
        return Result()
