"""Whether the state that imported facts fold into is one that can be shown, and played on."""

from __future__ import annotations

from domain.errors import Problem
from domain.history.entries import Entry
from domain.history.faults import Cause, Fault, require
from domain.state import CAMPAIGN, CHARACTER, AnyCharacter, AnyWorld
from domain.system import AnySystem
from domain.validation import validate
from infrastructure.moments import Moment, beginning
from projections.sheets import View

NONSENSE = (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError)
"""What code that trusts its facts raises on forged ones."""


class Inspector:
    """Looks at each moment in turn, and only at what is new in it."""

    def __init__(self, system: AnySystem) -> None:
        self.system = system
        self.last = beginning(system)

    def __call__(self, entry: Entry, moment: Moment) -> None:
        try:
            self._inspect(entry, self.last.world, moment.world)
        except Problem as problem:
            raise Fault(Cause.SENSELESS, problem.extra.get("field")) from None
        self.last = moment

    def _inspect(self, entry: Entry, was: AnyWorld, world: AnyWorld) -> None:
        streams = {event.stream for event in entry.game_events}
        touched = {one.removeprefix(CHARACTER) for one in streams if one.startswith(CHARACTER)}
        cast = touched | set(entry.named if entry.is_play else ())
        if encounter := world.encounter:
            cast.update(encounter.characters, encounter.order, encounter.initiative)
        require(cast <= world.characters.keys(), Cause.SENSELESS, "character")
        require(0 <= world.campaign.sessions <= entry.seq, Cause.SENSELESS, "session")

        if world.campaign.house_rules != was.campaign.house_rules:
            validate(self.system.house_rules, world.campaign.house_rules)
        if entry.revisions or entry.before:
            touched = {
                id_ for id_, one in world.characters.items() if one != was.characters.get(id_)
            }
            streams.add(CAMPAIGN)
        if CAMPAIGN in streams:
            self.system.campaign_view(world)
        if encounter:
            self.system.turn(world)
            self.system.encounter_view(world)
        for id_ in touched:
            self._inspect_character(world.characters[id_], was.characters.get(id_), world)

    def _inspect_character(
        self, character: AnyCharacter, was: AnyCharacter | None, world: AnyWorld
    ) -> None:
        system = self.system
        View(system, world).sheet(character)
        if was is None or was.sheet is not character.sheet:
            given = system.given(character.sheet)
            if was is None or given != system.given(was.sheet):
                validate(system.sheet_fields, given)
        if character.call:
            validate(system.check_terms, character.call.terms)
        if character.blow:
            require(character.blow.attacker in world.characters, Cause.SENSELESS, "attacker")
