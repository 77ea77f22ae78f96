"""A world stripped of all that the table cannot see, for a player's previews and odds.

Whatever a rule answers on it, a refusal included, can give no secret away.
"""

from __future__ import annotations

from msgspec.structs import replace

from domain.campaign import Campaign
from domain.character import AnyCharacter, Blow, CalledCheck, Character, Condition
from domain.encounter import AnyEncounter, Encounter
from domain.world import AnyWorld, World
from projections.sheets.views import WorldView


def table_world(view: WorldView) -> AnyWorld:
    """NPCs keep their name and conditions, and get the system's `stand_in` for a sheet."""
    whole = view.world.campaign
    campaign = Campaign(
        whole.language,
        whole.house_rules,
        whole.rules,
        whole.sessions,
        whole.in_session,
        whole.hours,
    )
    characters = {one.id: _character(view, one) for one in view.characters}
    encounters = {one.opened: _encounter(view, one) for one in view.encounters}
    return World(view.world.initial, campaign, characters, encounters)


def _character(view: WorldView, whole: AnyCharacter) -> AnyCharacter:
    shown = view.sheet(whole)
    if whole.kind == "pc":
        known = replace(whole, sheet=view.system.known_sheet(whole, view), gm_notes=None)
    else:
        known = Character(whole.id, whole.name, "npc", False, whole.created, view.system.stand_in)
    return replace(
        known,
        hidden=False,
        retired=shown.get("retired", False),
        conditions={name: Condition(level) for name, level in shown["conditions"].items()},
        call=_call(view, whole),
        blow=whole.blow and _blow(view, whole.blow),
    )


def _call(view: WorldView, character: AnyCharacter) -> CalledCheck | None:
    terms = view.terms_called(character)
    return None if terms is None or not character.call else replace(character.call, terms=terms)


def _blow(view: WorldView, blow: Blow) -> Blow:
    if view.sees_attack(blow):
        return replace(blow, damage=0)
    # It waits, so it can be defended against, whatever its traits.
    return Blow(blow.entry, "", traits=view.system.plain_blow, hidden=True)


def _encounter(view: WorldView, whole: AnyEncounter) -> AnyEncounter:
    shown = view.encounter(whole)
    order = tuple(shown["order"])
    return Encounter(
        whole.opened,
        shown["name"],
        tuple(shown["characters"]),
        whole.rules,
        hidden=whole.hidden,
        round=whole.round,
        initiative={id_: (shown["initiative"].get(id_, 0), 0) for id_ in order},
        order=order,
        # The table sees whose turn it is, but not why the others are passed over.
        turns_ended=tuple(id_ for id_ in order if id_ != shown["turn"]),
    )
