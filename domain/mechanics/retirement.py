"""Taking characters out of play."""

from __future__ import annotations

from typing import Literal

from domain.character import CharacterRetired
from domain.engine.commands import Command, Result
from domain.engine.context import AnyContext
from domain.engine.fields import Flag, Ref
from domain.language.text import Text
from domain.mechanics.encounters import leave

_RETIRED = Text(fr="{who} quitte le jeu.", en="{who} leaves play.")
_DIED = Text(fr="{who} meurt.", en="{who} dies.")


class RetireCharacter(Command):
    """Takes a character out of play. They stay in history."""

    caption = Text(fr="Retirer du jeu", en="Retire")
    open_fields = ("dead",)

    type: Literal["character.retire"]
    character: Ref
    dead: Flag = False

    def decide(self, context: AnyContext) -> Result:
        actor = context.character(self.character)
        leave(actor)
        actor.emit(CharacterRetired(self.dead, context.secret))
        context.tell((_DIED if self.dead else _RETIRED)(who=actor))
        context.system.characters_changed(context)
        return Result()
