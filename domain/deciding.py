"""Deciding a command: one pure function for play, for changes to the past and for odds."""

from __future__ import annotations

from typing import NamedTuple

import msgspec

from domain.commands.base import Command
from domain.commands.blows import land_unstoppable_blows
from domain.dice.cup import Cup, Faces
from domain.facts import Event
from domain.state import AnyWorld, Json
from domain.system import AnySystem
from domain.table import AnyTable, Table
from domain.text import Blindness, Language, Phrase, Text

_FORCED = Text(fr="(Forcé par le MJ.)", en="(Forced by the GM.)")


class Form(msgspec.Struct, frozen=True):
    """One way that an entry came out: as first recorded, or as it counts since a change."""

    command: Json
    dice: Faces
    result: Json
    session: int | None
    text: str
    events: tuple[Event, ...] = ()


class Decided(NamedTuple):
    form: Form
    table: AnyTable


def set_table(system: AnySystem, world: AnyWorld, seq: int, command: Command, cup: Cup) -> AnyTable:
    table = Table(system, world, seq, cup)
    table.hidden = command.hidden
    table.waives_bookkeeping = table.waives_limits = command.force
    return table


def decide(table: AnyTable, command: Command) -> Decided:
    session, cup = table.campaign.session, table.cup
    if cup.entered:
        cup.entered = table.system.read_dice(cup.entered)
        cup.check_entered(command.rolls(table))
    result = command.decide(table)
    for consequence in table.postponed:
        consequence()
    land_unstoppable_blows(table)
    if command.force:
        table.tell(_FORCED())
    form = Form(
        command.recorded() | table.stored,
        cup.used,
        msgspec.json.decode(msgspec.json.encode(result)),
        table.campaign.session or session,
        say(table.lines, table.campaign.language),
        tuple(Event.of(stream, fact) for stream, fact in table.facts),
    )
    return Decided(form, table)


def say(lines: list[Phrase], language: Language, blind_to: Blindness | None = None) -> str:
    return " ".join(filter(None, (line.say(language, blind_to) for line in lines)))
