"""Deciding a command: one pure function for play, for changes to the past and for odds."""

from __future__ import annotations

from itertools import starmap

import msgspec

from domain.dice.source import DiceSource, Faces
from domain.engine.commands import Command, Result
from domain.engine.context import AnyContext, DecisionContext
from domain.engine.events import StoredEvent
from domain.engine.system import AnySystem
from domain.json import Json
from domain.language.text import Conceals, Language, Phrase
from domain.world import AnyWorld


class Outcome(msgspec.Struct, frozen=True, gc=False):
    """One way that an entry came out: as first recorded, or as it counts since a change."""

    command: Json
    dice: Faces
    result: Json
    session: int | None
    text: str
    events: tuple[StoredEvent, ...] = ()


class Decided(msgspec.Struct, frozen=True):
    outcome: Outcome
    context: AnyContext
    result: Result
    lines: list[Phrase]


def new_context(
    system: AnySystem, world: AnyWorld, seq: int, command: Command, dice_source: DiceSource
) -> AnyContext:
    context = DecisionContext(system, world, seq, dice_source)
    context.hidden, context.choose_encounter = command.hidden, command.choose_encounter
    command.apply_waivers(context)
    return context


def decide(context: AnyContext, command: Command) -> Decided:
    session, dice_source = context.campaign.session, context.dice_source
    context.enter_encounter()
    if dice_source.entered:
        if not context.is_replay:
            dice_source.check_count()
        dice_source.entered = context.system.read_dice(dice_source.entered)
        dice_source.check_entered(command.possible_rolls(context))
    result = command.decide(context)
    for consequence in context.postponed:
        consequence()
    context.system.command_decided(context)
    command.tell_waivers(context)
    # Both refer back to the context, which would then wait for the garbage collector.
    lines, context.lines, context.postponed = context.lines, [], []
    outcome = Outcome(
        command.recorded() | context.stored | context.restated,
        dice_source.used,
        msgspec.json.decode(msgspec.json.encode(result)),
        context.campaign.session or session,
        say(lines, context.campaign.language),
        tuple(starmap(StoredEvent.of, context.events)),
    )
    return Decided(outcome, context, result, lines)


def say(lines: list[Phrase], language: Language, conceals: Conceals | None = None) -> str:
    return " ".join([said for line in lines if (said := line.say(language, conceals))])
