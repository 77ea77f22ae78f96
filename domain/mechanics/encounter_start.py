"""Starting an encounter."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import Field

from domain.dice.rolls import Roll
from domain.dice.source import DiceSource
from domain.encounter import ENCOUNTER, EncounterStarted
from domain.engine.commands import Command, Result
from domain.engine.context import AnyContext, DecisionContext
from domain.engine.fields import MOST_IN_ENCOUNTER, Model, Positive
from domain.engine.validation import validate
from domain.errors import Invalid, Refused
from domain.json import Json
from domain.language.names import match
from domain.language.text import Text
from domain.mechanics import former_rules
from domain.mechanics.character_creation import enter_play
from domain.mechanics.characters import split_fields
from domain.mechanics.disguises import tell_disguises
from domain.mechanics.encounter_choice import names_of
from domain.mechanics.encounters import begin_round, keeping_durations, require_room, require_size
from domain.mechanics.initiative import initiative_rolls
from domain.mechanics.newcomers import Id, is_taken, name_newcomers
from domain.mechanics.prepared_encounters import EncounterTerms, PreparedName
from domain.mechanics.templates import TemplateName, find_prepared, template_sheet
from domain.preparation import PREPARATION, PreparedEncounterRemoved
from domain.visibility.markers import ENCOUNTER_NAME, PREPARED, CharacterId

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
    fr="Une rencontre en cours s'appelle déjà « {name} ».",
    en="A running encounter is already called “{name}”.",
)


class Numbering(Model):
    """The `id` and the `first` number that one line of `foes` was given."""

    template: TemplateName
    id: Id
    first: Positive | None = None


class Started(Result, frozen=True, omit_defaults=True):
    foes: list[CharacterId] = []


class StartEncounter(EncounterTerms, Command):
    """Opens an encounter, and its first round."""

    caption = Text(fr="Commencer une rencontre", en="Start an encounter")
    open_fields = ("name", "ambush", "surprised", "together")

    type: Literal["encounter.start"]
    prepared: Annotated[PreparedName | None, PREPARED] = Field(
        None, description="Starts that one, and takes it off the list. Fields sent replace its own."
    )
    numbering: Annotated[list[Numbering], Field(max_length=MOST_IN_ENCOUNTER), PREPARED] = Field(
        [], description="Filled in when foes are made, so that a change to the past renames none."
    )

    @classmethod
    def fixed_texts(cls, sent: Json) -> set[str]:
        # Only its name tells it from those that run beside it.
        return {"name"} if sent.get("parallel") or sent.get("prepared") else set()

    def rolls(self, context: AnyContext) -> Iterable[Roll[Any]]:
        # The foes' dice go by their ids, which only making them tells.
        trial: AnyContext = DecisionContext(
            context.system, context.world, context.seq, DiceSource()
        )
        terms = self._terms(trial)
        foes = [id_ for ids in self._make_foes(trial, terms) for id_ in ids]
        return initiative_rolls(trial, [*terms.characters, *foes], terms.together)

    def decide(self, context: AnyContext) -> Started:
        context.withhold(PREPARED)
        terms = self._terms(context)
        _require_may_run(context, terms)
        terms.require_fighters(context)
        made = self._make_foes(context, terms)
        foes = [id_ for ids in made for id_ in ids]
        actors = [context.character(id_) for id_ in (*terms.characters, *foes)]
        require_room((), actors)

        surprised = _surprised(context, terms, made)
        started = EncounterStarted(
            context.seq,
            terms.name,
            (*terms.characters, *foes),
            terms.ambush,
            context.hidden,
            tuple(surprised),
            terms.together,
        )
        with keeping_durations(actors):
            context.emit(f"{ENCOUNTER}{context.seq}", started)
        context.enter_encounter(started=context.seq)
        context.also_named += terms.characters
        ambush = _AMBUSH if terms.ambush else None
        context.tell(_STARTED(name=terms.name, ambush=ambush, who=actors))
        tell_disguises([context.character(id_) for id_ in foes])
        context.tell(_SURPRISED(who=[context.character(id_) for id_ in surprised]))
        begin_round(context)
        return Started(foes)

    def _terms(self, context: AnyContext) -> EncounterTerms:
        """Its own, or those of the prepared encounter, which it takes off the list."""
        if self.prepared is None:
            return self
        ready = context.world.prepared.encounters
        name = find_prepared("prepared", self.prepared, ready)
        context.emit(PREPARATION, PreparedEncounterRemoved(name))
        context.store(name=self.name or name)
        sent = self.model_dump(include={*EncounterTerms.model_fields}, exclude_unset=True)
        # Whoever has left play since it was prepared must not hold up the evening.
        in_play = {actor.id for actor in context.in_play()}
        still_there = [id_ for id_ in ready[name]["characters"] if id_ in in_play]
        characters = sent.get("characters", still_there)
        surprised = [id_ for id_ in ready[name]["surprised"] if id_ in characters]
        terms = ready[name] | {"characters": characters, "surprised": surprised} | sent
        return validate(EncounterTerms, terms | {"name": self.name or name})

    def _make_foes(self, context: AnyContext, terms: EncounterTerms) -> list[list[str]]:
        """The ids for each line of `foes`."""
        require_size(sum(foe.count or 1 for foe in terms.foes))
        made, numbering, unused = [], [], list(self.numbering)
        for foe in terms.foes:
            sheet = {"kind": "npc"} | template_sheet(context, foe.template)
            who, fields = split_fields(context.system, sheet)
            was = next((one for one in unused if match(foe.template, [one.template])), None)
            if was:
                unused.remove(was)
            stem, first = (was.id, was.first) if was else (None, None)
            # A lone foe is numbered only where their name is taken.
            is_numbered = first if was else is_taken(context, who)
            count = foe.count or (1 if is_numbered else None)
            newcomers = name_newcomers(context, who, count, stem, first)
            for id_, one in newcomers.by_id.items():
                enter_play(context, id_, one, fields, newcomers.band)
            made.append(list(newcomers.by_id))
            numbering.append({"template": foe.template} | newcomers.recorded)
        if numbering or self.numbering:
            context.store(numbering=numbering)
        return made


def _require_may_run(context: AnyContext, terms: EncounterTerms) -> None:
    """Beside other encounters, it must be `parallel` and have a name of its own."""
    running = context.world.encounters.values()
    if not running:
        return
    if not terms.parallel:
        raise Refused(_ALREADY_RUNNING())
    if terms.name is None:
        raise Invalid(_NAME_NEEDED(), field="name")
    if taken := match(terms.name, (name for other in running for name in names_of(other))):
        raise Refused(_NAME_TAKEN(name=taken))
    if all(other.hidden for other in running):
        context.withhold(ENCOUNTER_NAME)


def _surprised(context: AnyContext, terms: EncounterTerms, made: list[list[str]]) -> list[str]:
    if not context.system.has_order:
        return []
    foes = (id_ for foe, ids in zip(terms.foes, made, strict=True) if foe.surprised for id_ in ids)
    named = [*terms.surprised, *foes]
    if named or not terms.ambush or former_rules.ambush_surprises_nobody(context):
        return named
    return [id_ for id_ in terms.characters if context.character(id_).is_pc]
