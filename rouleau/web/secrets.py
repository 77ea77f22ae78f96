"""What a GM's screen holds that the table's does not, and which of it a command touches."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from domain.caching import cached_property
from domain.engine.system import AnySystem
from domain.json import Json
from domain.language.names import match
from domain.language.text import Text
from domain.mechanics.encounter_choice import EncounterCommand
from domain.preparation import PREPARATION_TYPES
from rouleau.formats.formatter import Formatter
from rouleau.web.forms.builder import controls_of
from rouleau.web.forms.controls import Character, Characters, Control, Group, Keyed

NO_SECRETS: Json = {"characters": {}, "encounters": []}
_APPEARANCE = frozenset({"name", "known_as", "kind"})
_ENCOUNTER = Text(fr="la rencontre[ « {name} »]", en="the encounter[ “{name}”]")
_CALL = Text(fr="le test demandé à {who}", en="the check asked of {who}")
_HELD = Text(fr="« {name} » sur {who}", en="“{name}” on {who}")
_CHANGE = Text(fr="la nouvelle identité {who:de}", en="{who}'s new identity")


class Secrets:
    """`listed` is what `reading.secrets` says of that state."""

    def __init__(self, listed: Json, state: Json, system: AnySystem, formatter: Formatter) -> None:
        self._listed, self._state, self._system, self._say = listed, state, system, formatter

    def of(self, character: str) -> Json:
        found: Json = self._listed["characters"].get(character, {})
        return found

    def of_encounter(self, place: int) -> Json:
        found: Json = self._listed["encounters"][place] if self._listed["encounters"] else {}
        return found

    def on_sheet(self, character: str) -> list[str]:
        """The paths of what is hidden on a PC's sheet, each down to the name of a thing."""
        sheet, found = self._state["characters"][character], []
        for path in self.of(character).get("fields", ()):
            field, _, rest = path.partition(".")
            # A name may hold dots of its own.
            held = sheet[field] if isinstance(sheet.get(field), dict) else ()
            names = [name for name in held if f"{rest}.".startswith(f"{name}.")]
            found.append(f"{field}.{max(names, key=len)}" if names else field)
        return list(dict.fromkeys(found))

    def touched_by(self, command: Json) -> list[str]:
        """Each hidden thing that the command is done to or by, in words."""
        if command["type"] in PREPARATION_TYPES or command["type"] == "note":
            # The first are always hidden, and a note names nobody but in a whisper.
            return []
        named = self.named_by(command)
        found = [self._say.name(id_) for id_ in named if self.of(id_).get("hidden")]
        found += (secret for id_ in named for secret in self._held_by(id_, command))
        found += (
            self._say(_ENCOUNTER, name=encounter["name"])
            for encounter in self._unseen_encounters
            if self._happens_in(encounter, command, named)
        )
        return found

    def named_by(self, command: Json) -> list[str]:
        """The characters in its fields, or whose turn it ends."""
        named = list(_characters_in(controls_of(self._system.commands[command["type"]]), command))
        if not named and command["type"] == "turn.end":
            named = [one["turn"] for one in self._state["encounters"] if self._means(command, one)]
        return [id_ for id_ in dict.fromkeys(named) if id_ in self._state["characters"]]

    def _held_by(self, id_: str, command: Json) -> Iterator[str]:
        secrets, who = self.of(id_), self._say.name(id_)
        if secrets.get("hidden"):
            return
        if command["type"] == "check.cancel" and (secrets.get("call") or {}).get("hidden"):
            yield self._say(_CALL, who=who)
        if (
            command["type"] == "character.update"
            and secrets.get("pending")
            and not _APPEARANCE.isdisjoint(command)
        ):
            yield self._say(_CHANGE, who=who)
        typed = [self._say.condition(one) for one in command.values() if isinstance(one, str)]
        held = [*map(self._say.condition, secrets.get("conditions", ()))]
        held += (path.partition(".")[2] for path in self.on_sheet(id_) if "." in path)
        yield from (self._say(_HELD, name=name, who=who) for name in held if match(name, typed))

    @cached_property
    def _unseen_encounters(self) -> list[Json]:
        running = enumerate(self._state["encounters"])
        return [one for place, one in running if self.of_encounter(place).get("unseen")]

    def _happens_in(self, encounter: Json, command: Json, named: list[str]) -> bool:
        on_an_encounter = issubclass(self._system.commands[command["type"]], EncounterCommand)
        names_a_fighter = not set(named).isdisjoint(encounter["characters"])
        return names_a_fighter or (on_an_encounter and self._means(command, encounter))

    def _means(self, command: Json, encounter: Json) -> bool:
        if "encounter" not in command:
            return len(self._state["encounters"]) == 1
        own = encounter["name"] or self._say.label("encounter")
        return command["encounter"] in (own, *encounter["characters"])


def _characters_in(control: Control, value: Any) -> Iterator[str]:
    if isinstance(control, Character | Characters) and value:
        yield from [value] if isinstance(value, str) else value
    elif isinstance(control, Keyed) and isinstance(value, dict):
        yield from value if isinstance(control.key, Character) else ()
    elif isinstance(control, Group) and isinstance(value, dict):
        for inner in control.controls:
            alone = value.get(inner.singular) if isinstance(inner, Characters) else None
            yield from _characters_in(inner, value.get(inner.name) or alone)
