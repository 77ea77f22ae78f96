"""Which of the running encounters a command is for."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from domain.encounter import AnyEncounter
from domain.engine.commands import Command
from domain.engine.context import AnyContext
from domain.engine.fields import Title
from domain.engine.parsing import CharacterIndex
from domain.errors import UnknownName
from domain.language.labels import LABELS
from domain.language.names import match, unknown
from domain.language.text import Secret
from domain.mechanics import former_rules
from domain.visibility.markers import ENCOUNTER_NAME, GM_ONLY, Visibility

_UNNAMED = LABELS["encounter"]


class EncounterCommand(Command):
    """A command on a whole encounter: that of the fighter whom it names, or else `encounter`."""

    always_open = (*Command.always_open, "encounter")

    encounter: Annotated[Title | None, ENCOUNTER_NAME] = Field(
        None,
        description="Its name, or one of its fighters. Needed while several are running.",
        json_schema_extra={"x-refers-to": "encounter"},
    )

    def choose_encounter(self, context: AnyContext) -> AnyEncounter | None:
        if self.encounter is None and self.follows_characters():
            return super().choose_encounter(context)
        chosen = self._meant(context)
        if chosen and (self.encounter or len(context.world.encounters) > 1):
            # A fighter may be elsewhere after a change to the past, so the name is recorded.
            name = {"encounter": chosen.name or _UNNAMED.say(context.campaign.language)}
            (context.restated if context.played_in else context.stored).update(name)
            context.withhold(ENCOUNTER_NAME, _name_visibility(context, chosen))
        return chosen

    def follows_characters(self) -> bool:
        """Whether the characters that it names are enough to say where it happens."""
        return bool(self.characters_named())

    def _meant(self, context: AnyContext) -> AnyEncounter | None:
        if context.played_in:
            same = context.world.encounters.get(context.played_in)
            if same or not former_rules.any_encounter_will_do(context):
                return same
        running = context.encounters_seen()
        if self.encounter and running:
            return _called(context, self.encounter, running)
        return running[0] if len(running) == 1 else None


def names_of(encounter: AnyEncounter) -> tuple[str, ...]:
    """One that was given no name answers to the word “encounter”."""
    return (encounter.name,) if encounter.name else (_UNNAMED.fr, _UNNAMED.en)


def say_which(context: AnyContext) -> Secret | None:
    """The name of the command's encounter for a sentence, where it tells several apart."""
    encounter = context.require_encounter()
    if len(context.world.encounters) == 1:
        return None
    return Secret(encounter.name, _name_visibility(context, encounter))


def _name_visibility(context: AnyContext, encounter: AnyEncounter) -> Visibility:
    """Naming an encounter tells the table that there is another, which may be a hidden one."""
    running = context.world.encounters.values()
    if all(other.hidden for other in running if other.opened != encounter.opened):
        return GM_ONLY
    return encounter.visibility


def _called(context: AnyContext, name: str, running: list[AnyEncounter]) -> AnyEncounter:
    by_name = {
        own: encounter
        for encounter in running
        if not context.sender_misses(encounter.visibility)
        for own in names_of(encounter)
    }
    if found := match(name, by_name):
        return by_name[found]
    by_fighter = {id_: encounter for encounter in running for id_ in encounter.characters}
    fighters = CharacterIndex(one for one in context.characters_seen() if one.id in by_fighter)
    try:
        return by_fighter[fighters.identify(name).id]
    except UnknownName:
        raise UnknownName(unknown(_UNNAMED, name, by_name), field="encounter") from None
