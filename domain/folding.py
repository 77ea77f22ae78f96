"""Folds facts into state. No rule runs here, so a fix to a rule changes no stored campaign."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from domain.facts import Event, Fact, OpeningFact
from domain.state import CAMPAIGN, CHARACTER, ENCOUNTER, AnyWorld, CampaignState, World


class Blanks(NamedTuple):
    """A rule system's three parts, before anything has happened to them."""

    sheet: Any
    campaign: Any
    encounter: Any

    def world(self) -> AnyWorld:
        return World(CampaignState("fr", {}, self.campaign), {})


def evolve(blanks: Blanks, stream: str, state: Any, fact: Fact) -> Any:
    """One aggregate's next state. None stands for not yet, or no longer, there."""
    if isinstance(fact, OpeningFact):
        if stream == CAMPAIGN:
            return fact.begin(stream, blanks.campaign)
        return fact.begin(
            stream, blanks.sheet if stream.startswith(CHARACTER) else blanks.encounter
        )
    return None if state is None else fact.fold(state)


def state_of(world: AnyWorld, stream: str) -> Any:
    if stream == CAMPAIGN:
        return world.campaign
    if stream.startswith(CHARACTER):
        return world.characters.get(stream.removeprefix(CHARACTER))
    running = world.encounter
    return running if running and stream == f"{ENCOUNTER}{running.opened}" else None


def fold(blanks: Blanks, world: AnyWorld, stream: str, fact: Fact) -> None:
    before = state_of(world, stream)
    after = evolve(blanks, stream, before, fact)
    if after is before:
        return
    if stream == CAMPAIGN:
        world.campaign = after
    elif stream.startswith(CHARACTER):
        world.characters[after.id] = after
    else:
        world.encounter = after


def fold_events(blanks: Blanks, world: AnyWorld, events: Iterable[Event]) -> None:
    for event in events:
        fold(blanks, world, event.stream, event.fact)
