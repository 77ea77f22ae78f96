"""Who may send what, and which characters they can name."""

from __future__ import annotations

from collections.abc import Container

from domain.dice.source import DiceSource, Draw, no_draw
from domain.engine.commands import WAIVERS, Command, HouseRules
from domain.engine.context import AnyContext
from domain.engine.decide import new_context
from domain.engine.parsing import CharacterIndex, Parsed, command_class, parse
from domain.errors import Forbidden
from domain.history.snapshot import Snapshot
from domain.json import Json
from domain.language.text import Text
from domain.mechanics.sheet_edits import SheetEdit
from rouleau.application.principal import Principal

_SPECTATOR = Text(fr="Le public regarde, et ne joue pas.", en="A spectator only reads.")
_GM_COMMAND = Text(fr="Seul le MJ peut envoyer « {name} ».", en="Only the GM may send “{name}”.")
_SERVER_DICE = Text(
    fr="À cette table, le serveur lance les dés des joueurs : retirez « dice ».",
    en="At this table the server rolls the players' dice: leave “dice” out.",
)


def read_request(
    principal: Principal, present: Snapshot, raw: object, ids: Container[str] = ()
) -> Parsed:
    """Parses what this principal may send. `ids` are taken as they are, never as names."""
    if principal.member.role == "spectator":
        raise Forbidden(_SPECTATOR())
    if not principal.is_gm and not command_class(principal.system, raw).for_players:
        assert isinstance(raw, dict)
        raise Forbidden(_GM_COMMAND(name=raw["type"]))

    view = principal.view(present)
    # It takes the whole cast to make, and an id needs none.
    index: CharacterIndex | None = None

    def id_of(name: str) -> str:
        nonlocal index
        exact = present.world.characters.get(name)
        if name in ids or (exact and not exact.retired and view.sees(name)):
            return name
        index = index or CharacterIndex(view.characters)
        return index.identify(name).id

    parsed = parse(principal.system, raw, id_of)
    if not principal.is_gm:
        for field in ("force", "before", *WAIVERS):
            if getattr(parsed.request, field, None):
                raise Forbidden(_GM_COMMAND(name=field))
        rules: HouseRules = principal.system.house_rules.of(present.world.campaign)
        if parsed.request.dice and not rules.players_enter_dice:
            raise Forbidden(_SERVER_DICE())
    return parsed


def context_for(
    principal: Principal, present: Snapshot, command: Command, draw: Draw = no_draw
) -> AnyContext:
    """The context in which this principal's command is decided, if it is theirs to send."""
    dice_source = DiceSource(command.entered, draw=draw)
    context = new_context(principal.system, present.world, present.seq + 1, command, dice_source)
    if not principal.is_gm:
        context.sender_misses = present.disclosures.hides
        context.characters_seen = lambda: principal.view(present).characters
        command.authorise(context, principal.own_characters(present.world))
    return context


def may_send(principal: Principal, command_type: str, house_rules: Json) -> bool:
    """Whether this member may send some command of that type, for an adapter to offer it."""
    command = principal.system.commands.get(command_type)
    if command is None or principal.is_gm:
        return command is not None
    if issubclass(command, SheetEdit) and not house_rules["players_edit_sheets"]:
        return False
    return principal.member.role == "player" and command.for_players
