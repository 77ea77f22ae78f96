"""Taking characters out of play."""

from __future__ import annotations

from typing import Literal

from domain.character import CharacterRetired
from domain.engine.commands import Result
from domain.engine.context import AnyContext
from domain.engine.fields import Flag
from domain.language.text import Text
from domain.mechanics.characters import OnCharacters
from domain.mechanics.encounters import leave

_RETIRED = Text(fr="{who} {count|quitte|quittent} le jeu.", en="{who} {count|leaves|leave} play.")
_DIED = Text(fr="{who} {count|meurt|meurent}.", en="{who} {count|dies|die}.")


class RetireCharacter(OnCharacters):
    """Takes characters out of play. They stay in history."""

    caption = Text(fr="Retirer du jeu", en="Retire")
    open_fields = ("dead",)

    type: Literal["character.retire"]
    dead: Flag = False

    def decide(self, context: AnyContext) -> Result:
        actors = self.actors(context)
        for actor in actors:
            leave(actor)
            actor.emit(CharacterRetired(self.dead, context.secret))
        context.tell((_DIED if self.dead else _RETIRED)(who=actors, count=len(actors)))
        context.system.characters_changed(context)
        return Result()
