"""Starting an encounter."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal

from pydantic import Field

from domain.dice.rolls import Roll
from domain.encounter import ENCOUNTER, EncounterStarted
from domain.engine.commands import Command, Result
from domain.engine.context import AnyActor, AnyContext
from domain.engine.fields import Flag, Model, Refs, Title
from domain.errors import Invalid, Refused
from domain.language.names import match
from domain.language.text import Secret, Text
from domain.mechanics import former_rules
from domain.mechanics.encounter_choice import names_of
from domain.mechanics.encounters import begin_round, keeping_durations, require_room
from domain.mechanics.initiative import initiative_rolls

_STARTED = Text(
    fr="La rencontre[ « {name} »] commence[ {ambush}][, avec {who}].",
    en="The encounter[ “{name}”] begins[ {ambush}][, with {who}].",
)
_AMBUSH = Text(fr="par une embuscade", en="with an ambush")
_SURPRISED = Text(fr="La surprise retarde {who}.", en="Surprise holds back {who}.")
_ALREADY_RUNNING = Text(
    fr="Une rencontre est déjà en cours : terminez-la d'abord, ou indiquez « parallel ».",
    en="An encounter is already running: end it first, or give “parallel”.",
)
_NAME_NEEDED = Text(
    fr="Une rencontre menée en parallèle a besoin d'un nom : indiquez « name ».",
    en="An encounter that runs beside others needs a name: give “name”.",
)
_NAME_TAKEN = Text(
    fr="Une rencontre en cours porte déjà ce nom[ : « {name} »].",
    en="A running encounter already has that name[: “{name}”].",
)
_NOT_AMONG = Text(
    fr="{who} ne prend pas part à la rencontre, et ne peut pas figurer dans « surprised ».",
    en="{who} is not in the encounter, and so cannot be among the “surprised”.",
)


class EncounterTerms(Model):
    """How an encounter opens."""

    ambush: Flag = Field(
        False, description="Where there is an order, the PCs are surprised, unless others are."
    )
    surprised: Refs | None = Field(
        None, description="Where there is an order, they come last in round 1."
    )
    together: Flag = Field(False, description="Each band rolls one initiative.")
    parallel: Flag = Field(
        False, description="Lets it run beside others, under a name that none of them has."
    )


class StartEncounter(EncounterTerms, Command):
    """Opens an encounter, and its first round."""

    caption = Text(fr="Commencer une rencontre", en="Start an encounter")
    open_fields = ("name", "ambush", "surprised", "together")

    type: Literal["encounter.start"]
    name: Title | None = None
    characters: Refs

    def rolls(self, context: AnyContext) -> Iterable[Roll[Any]]:
        return initiative_rolls(context, self.characters, self.together)

    def decide(self, context: AnyContext) -> Result:
        self._require_place(context)
        actors = [context.character(id_) for id_ in self.characters]
        require_room((), actors)
        surprised = self._surprised(context, actors)
        started = EncounterStarted(
            context.seq,
            self.name,
            tuple(self.characters),
            self.ambush,
            context.hidden,
            tuple(actor.id for actor in surprised),
            self.together,
        )
        with keeping_durations(actors):
            context.emit(f"{ENCOUNTER}{context.seq}", started)
        context.enter_encounter(started=context.seq)
        context.tell(_STARTED(name=self.name, ambush=_AMBUSH if self.ambush else None, who=actors))
        context.tell(_SURPRISED(who=surprised))
        begin_round(context)
        return Result()

    def _require_place(self, context: AnyContext) -> None:
        running = context.world.encounters.values()
        if not running:
            return
        if not self.parallel:
            raise Refused(_ALREADY_RUNNING())
        if self.name is None:
            raise Invalid(_NAME_NEEDED(), field="name")
        if taken := match(self.name, (name for other in running for name in names_of(other))):
            raise Refused(_NAME_TAKEN(name=Secret(taken)))

    def _surprised(self, context: AnyContext, actors: list[AnyActor]) -> list[AnyActor]:
        named = [context.character(id_) for id_ in self.surprised or ()]
        fighters = {actor.id for actor in actors}
        if stranger := next((actor for actor in named if actor.id not in fighters), None):
            raise Invalid(_NOT_AMONG(who=stranger), field="surprised")
        if not context.system.has_order:
            return []
        if named or not self.ambush or former_rules.ambush_surprises_nobody(context):
            return named
        return [actor for actor in actors if actor.is_pc]
