"""What an encounter starts with, and keeping that ready for later."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from domain.engine.commands import Result
from domain.engine.context import AnyContext
from domain.engine.fields import (
    MOST_CHARACTERS,
    MOST_IN_ENCOUNTER,
    Flag,
    KeyTitle,
    Model,
    Ref,
    Title,
    distinct,
    whole,
)
from domain.errors import Invalid, MissingField
from domain.language.text import Text
from domain.mechanics.encounters import require_size
from domain.mechanics.templates import Preparing, TemplateName, find_prepared, require_few_prepared
from domain.preparation import PREPARATION, EncounterPrepared, PreparedEncounterRemoved
from domain.visibility.markers import ENCOUNTER_NAME, PREPARED

_PREPARED = Text(fr="La rencontre « {name} » est prête.", en="The encounter “{name}” is ready.")
_DISCARDED = Text(
    fr="La rencontre préparée « {name} » est abandonnée.",
    en="The prepared encounter “{name}” is discarded.",
)
_NOBODY = Text(
    fr="Indiquez qui prend part à la rencontre : « characters » ou « foes ».",
    en="Say who is in the encounter: give “characters” or “foes”.",
)
_NOT_AMONG = Text(
    fr="{who} ne prend pas part à la rencontre, et ne peut pas figurer dans « surprised ».",
    en="{who} is not in the encounter, and so cannot be among the “surprised”.",
)

_Fighters = Annotated[list[Ref], Field(max_length=MOST_CHARACTERS), AfterValidator(distinct)]
PreparedName = Annotated[KeyTitle, Field(json_schema_extra={"x-refers-to": "prepared"})]


class Foe(Model):
    """NPCs who are made from a template as the encounter starts."""

    template: TemplateName
    count: Annotated[int, whole(1, MOST_IN_ENCOUNTER)] | None = None
    surprised: Flag = False


class EncounterTerms(Model):
    """Who is in an encounter, and how it opens."""

    name: Title | None = None
    characters: _Fighters = []
    foes: Annotated[list[Foe], Field(max_length=MOST_IN_ENCOUNTER), PREPARED] = []
    ambush: Flag = Field(
        False, description="Where there is an order, the PCs are surprised, unless others are."
    )
    surprised: _Fighters = Field(
        [], description="Where there is an order, they come last in round 1."
    )
    together: Flag = Field(False, description="Each band rolls one initiative.")
    parallel: Annotated[Flag, ENCOUNTER_NAME] = Field(
        False, description="Lets it run beside others, under a name that none of them has."
    )

    def require_fighters(self, context: AnyContext) -> None:
        if not (self.characters or self.foes):
            raise MissingField(_NOBODY(), field="characters")
        require_size(len(self.characters) + sum(foe.count or 1 for foe in self.foes))
        for id_ in self.characters:
            context.character(id_)
        for id_ in self.surprised:
            if id_ not in self.characters:
                raise Invalid(_NOT_AMONG(who=context.character(id_)), field="surprised")


class PrepareEncounter(EncounterTerms, Preparing):
    """Keeps an encounter ready to start, in place of any that has its name."""

    caption = Text(fr="Préparer une rencontre", en="Prepare an encounter")

    type: Literal["encounter.prepare"]
    name: KeyTitle

    def decide(self, context: AnyContext) -> Result:
        prepared = context.world.prepared
        self.require_fighters(context)
        require_few_prepared(context, self.name, prepared.encounters)
        terms = self.model_dump(mode="json", include={*EncounterTerms.model_fields} - {"name"})
        terms["foes"] = [
            foe.model_dump(exclude_defaults=True)
            | {"template": find_prepared("template", foe.template, prepared.templates)}
            for foe in self.foes
        ]
        context.emit(PREPARATION, EncounterPrepared(self.name, terms))
        context.tell(_PREPARED(name=self.name))
        return Result()


class DiscardEncounter(Preparing):
    """Takes a prepared encounter off the list."""

    caption = Text(fr="Abandonner une rencontre préparée", en="Discard a prepared encounter")

    type: Literal["encounter.discard"]
    name: PreparedName

    def decide(self, context: AnyContext) -> Result:
        name = find_prepared("prepared", self.name, context.world.prepared.encounters)
        context.emit(PREPARATION, PreparedEncounterRemoved(name))
        context.tell(_DISCARDED(name=name))
        return Result()
