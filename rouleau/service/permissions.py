"""Who may send what, and which characters they can name."""

from __future__ import annotations

from collections.abc import Container

from domain.commands.base import Command, HouseRules
from domain.deciding import set_table
from domain.dice.cup import Cup, Draw, no_draw
from domain.errors import Forbidden
from domain.parsing import Parsed, Roster, command_class, parse
from domain.table import AnyTable
from domain.text import Text
from infrastructure.moments import Moment
from rouleau.service.seats import Seat

_SPECTATOR = Text(fr="Le public regarde, et ne joue pas.", en="A spectator only reads.")
_GM_COMMAND = Text(fr="Seul le MJ peut envoyer « {name} ».", en="Only the GM may send “{name}”.")
_SERVER_DICE = Text(
    fr="À cette table, le serveur lance les dés des joueurs : retirez « dice ».",
    en="At this table the server rolls the players' dice: leave “dice” out.",
)


def read_request(seat: Seat, present: Moment, raw: object, ids: Container[str] = ()) -> Parsed:
    """Parses what this seat may send. `ids` are taken as they are, never as names."""
    if seat.member.role == "spectator":
        raise Forbidden(_SPECTATOR())
    if not seat.is_gm and not command_class(seat.system, raw).for_players:
        assert isinstance(raw, dict)
        raise Forbidden(_GM_COMMAND(name=raw["type"]))

    def id_of(name: str) -> str:
        return name if name in ids else visible.identify(name).id

    visible = Roster(seat.view(present).characters)
    parsed = parse(seat.system, raw, id_of)
    if not seat.is_gm:
        for field in ("force", "before"):
            if getattr(parsed.request, field):
                raise Forbidden(_GM_COMMAND(name=field))
        rules: HouseRules = seat.system.house_rules.of(present.world.campaign)
        if parsed.request.dice and not rules.players_enter_dice:
            raise Forbidden(_SERVER_DICE())
    return parsed


def table_for(seat: Seat, present: Moment, command: Command, draw: Draw = no_draw) -> AnyTable:
    """The table on which this seat's command is decided, if it is theirs to send."""
    cup = Cup(command.entered, draw=draw)
    table = set_table(seat.system, present.world, present.seq + 1, command, cup)
    if not seat.is_gm:
        table.sender_misses = present.minutes.hides
        command.authorise(table, seat.own_characters(present.world))
    return table
