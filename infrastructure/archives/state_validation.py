"""Import validation: whether the state that the events fold into can be shown, and played on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache

import msgspec
from msgspec.structs import replace
from pydantic import ValidationError

from domain.campaign import CAMPAIGN
from domain.character import CHARACTER, AnyCharacter
from domain.engine.fields import LARGEST
from domain.engine.system import AnySystem
from domain.engine.validation import validate
from domain.errors import Problem
from domain.history.entries import Entry
from domain.history.faults import Cause, Fault, require
from domain.history.snapshot import Snapshot
from domain.language.names import printable
from domain.mechanics.prepared_encounters import EncounterTerms
from domain.preparation import Preparation
from domain.visibility.redaction import Marks, characters_in, marks_of
from domain.world import AnyWorld, replaced_keys
from projections.sheets.views import WorldView

FORGED_EVENT_ERRORS = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    TypeError,
    ValueError,
)
"""What code that trusts its events raises on forged ones."""
_WRITE_SHEETS = frozenset({"character.create", "character.update"})


class StateValidator:
    """Checks what is new in each snapshot, in turn. `last` is the last sound one."""

    def __init__(self, system: AnySystem) -> None:
        self.system = system
        self.last = Snapshot.empty(system.initial_state)

    def check(self, entry: Entry, snapshot: Snapshot) -> None:
        try:
            self._check(entry, self.last.world, snapshot.world)
        except Problem as problem:
            raise Fault(Cause.SENSELESS, problem.extra.get("field")) from None
        self.last = snapshot

    def _check(self, entry: Entry, was: AnyWorld, world: AnyWorld) -> None:
        streams = {event.stream for event in entry.outcome.events}
        touched = {one.removeprefix(CHARACTER) for one in streams if one.startswith(CHARACTER)}
        ids = touched | set(entry.named)
        # What an entry leaves as it was has been checked, unless a character has gone since.
        held = world.encounters
        opened = held if entry.changes_the_past else replaced_keys(was.encounters, held)
        encounters = [held[seq] for seq in opened if seq in held]
        for encounter in encounters:
            ids.update(_named_by(encounter), _named_by(encounter.rules))
            require(encounter.initiative.keys() >= {*encounter.order}, Cause.SENSELESS, "order")
        require(ids <= world.characters.keys(), Cause.SENSELESS, "character")
        require(0 <= world.campaign.sessions <= LARGEST + entry.seq, Cause.SENSELESS, "session")

        if entry.changes_the_past:
            touched = {*replaced_keys(was.characters, world.characters)} & world.characters.keys()
            streams.add(CAMPAIGN)
        touched = {
            id_ for id_ in touched if _differs(was.characters.get(id_), world.characters[id_])
        }
        has_lost_some = entry.changes_the_past and was.characters.keys() - world.characters.keys()
        self._check_names(world, world.characters if has_lost_some else touched)
        if world.campaign.house_rules != was.campaign.house_rules:
            validate(self.system.house_rules, world.campaign.house_rules)
        if CAMPAIGN in streams:
            self.system.campaign_view(world)
        for encounter in world.encounters.values():
            self.system.turn(world, encounter)
            self.system.encounter_view(encounter)
        if world.preparation is not was.preparation:
            self._check_preparation(was.prepared, world.prepared)
        types = {one.revised.asked["type"] for one in entry.revisions if one.revised}
        writes_sheets = not _WRITE_SHEETS.isdisjoint({entry.type, *types})
        for id_ in touched:
            self._check_character(world.characters[id_], world)
            if writes_sheets or id_ not in was.characters:
                self._check_fields(world.characters[id_], played_on=entry.changes_the_past)

    def _check_names(self, world: AnyWorld, ids: Iterable[str]) -> None:
        """Whoever the campaign and those characters name must exist."""
        named = {*_named_by(world.campaign.rules)}
        for character in map(world.characters.__getitem__, ids):
            named.update(_named_by(character.sheet))
            if character.blow:
                named.add(character.blow.attacker)
        require(named <= world.characters.keys(), Cause.SENSELESS, "character")

    def _check_preparation(self, was: Preparation, now: Preparation) -> None:
        """Only its shape: a template's sheet is validated whenever it is used."""
        for name, terms in now.encounters.items():
            if terms is not was.encounters.get(name):
                fields = {*EncounterTerms.model_fields} - {"name"}
                require(terms.keys() == fields, Cause.SENSELESS, "prepared")
                validate(EncounterTerms, terms)

    def _check_fields(self, character: AnyCharacter, played_on: bool) -> None:
        """Later play may have taken a pool past what can be written on a sheet."""
        try:
            self.system.sheet_fields.model_validate(self.system.given(character.sheet))
        except ValidationError as failure:
            for error in failure.errors():
                is_excused = played_on and error["type"].endswith("_than_equal")
                require(is_excused, Cause.SENSELESS, printable(".".join(map(str, error["loc"]))))

    def _check_character(self, character: AnyCharacter, world: AnyWorld) -> None:
        WorldView(self.system, world).sheet(character)
        if character.call:
            validate(self.system.check_terms, character.call.terms)


def _differs(was: AnyCharacter | None, now: AnyCharacter) -> bool:
    """A roll, for one, moves only the version."""
    return was is None or replace(was, version=now.version) != now


def _named_by(part: msgspec.Struct) -> Iterator[str]:
    """The ids in the fields whose type says that they name a character."""
    for name, marks in _naming_fields(type(part)):
        if value := getattr(part, name):
            yield from characters_in(msgspec.json.decode(msgspec.json.encode(value)), marks)


@cache
def _naming_fields(type_: type[msgspec.Struct]) -> list[tuple[str, Marks]]:
    def names_any(marks: Marks) -> bool:
        parts = filter(None, (marks.keys, marks.items, *marks.fields.values()))
        return marks.names_character or any(map(names_any, parts))

    return [(name, marks) for name, marks in marks_of(type_).fields.items() if names_any(marks)]
