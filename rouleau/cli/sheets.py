"""`sheet`: one character, or the whole state."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Final

import typer

from domain.dice.source import DiceSource
from domain.engine.context import Actor, AnyContext, DecisionContext
from domain.json import Json
from domain.language.text import Text
from rouleau.application.queries import reading
from rouleau.cli.access import seated
from rouleau.cli.options import AsJson, Campaign, Database
from rouleau.cli.streams import print_json
from rouleau.cli.terminal import DOT, Block, Cell, bar, grid, heading, joined, show, styled
from rouleau.formats.formatter import Formatter, is_blank

_AT_ENTRY = Text(fr="à l'entrée {seq}", en="at entry {seq}")
_TIME = Text(
    fr="[Séance {session} · ]Jour {day}, {hour} h après l'aube",
    en="[Session {session} · ]Day {day}, {hour} h after dawn",
)
_NOBODY = Text(
    fr="Aucun personnage pour l'instant : créez-en un avec « character.create ».",
    en="No character yet: make one with “character.create”.",
)
_WAITING: Final = {
    "calls": Text(fr="Test demandé", en="Check called"),
    "pending": Text(fr="Coup en suspens", en="Waiting blow"),
    "contests": Text(fr="Contestation", en="Contest"),
}
_FRAME: Final = {"seq", "session", "clock", "house_rules", "encounter", "characters", *_WAITING}
_IDENTITY: Final = {"id", "name", "kind"}


def sheet_command(
    campaign: Campaign,
    character: Annotated[
        str | None, typer.Argument(metavar="[CHARACTER]", help="Without one, the whole state.")
    ] = None,
    at: Annotated[
        int | None, typer.Option(metavar="SEQ", help="As it stood after this entry.")
    ] = None,
    json: AsJson = False,
    db: Database = None,
) -> None:
    """Show a character's sheet, or the whole state."""
    with seated(db, campaign) as principal, principal.reading() as uow:
        then = reading.snapshot_at(uow, at)
        view = principal.view(then)
        if character is None:
            data = view.state(then.seq, then.disclosures.contests, principal.member.id)
        else:
            data = view.sheet(reading.character_in(view, character))
    if json:
        print_json(data)
        return
    say = Formatter(
        principal.language, principal.system, {one.id: one.name for one in view.characters}.get
    )
    # Ceilings are worked out by the rules, which see only a table.
    context = DecisionContext(principal.system, then.world, then.seq, DiceSource({}))
    if character is None:
        title = heading(
            principal.campaign.name, say(principal.system.title), say(_AT_ENTRY, seq=then.seq)
        )
        show(title, *_state(say, context, data))
    else:
        show(*_sheet(say, context, data))


def _state(say: Formatter, context: AnyContext, state: Json) -> Iterator[Block]:
    yield say(_TIME, session=state["session"] or None, **state["clock"])
    rows: list[list[Cell]] = []
    for gauge in context.system.campaign_gauges:
        level = _level(gauge.value(context.campaign.rules), gauge.ceiling(context), "magenta")
        rows.append([styled(say(gauge.label), "dim"), level])
    told = _FRAME | {gauge.name for gauge in context.system.campaign_gauges}
    rows += _details(say, {field: value for field, value in state.items() if field not in told})
    if state["encounter"]:
        rows += _details(say, {"encounter": state["encounter"]["name"] or True})
        rest = {field: value for field, value in state["encounter"].items() if field != "name"}
        rows += _details(say, rest | ({"characters": None} if rest["order"] else {}))
    for key, title in _WAITING.items():
        rows += ([styled(say(title), "yellow"), _waiting(say, item)] for item in state[key])
    if rows:
        yield grid(rows)

    in_play = [sheet for sheet in state["characters"].values() if not sheet["retired"]]
    for sheet in sorted(in_play, key=lambda sheet: sheet["kind"] != "pc"):
        yield ""
        yield from _sheet(say, context, sheet)
    if retired := [sheet["name"] for sheet in state["characters"].values() if sheet["retired"]]:
        yield ""
        yield grid([[styled(say.label("retired"), "dim"), ", ".join(retired)]])
    if not state["characters"]:
        yield say(_NOBODY)
    yield from ("", heading(say.label("house_rules")), house_rules_block(say, state["house_rules"]))


def house_rules_block(say: Formatter, rules: Json) -> Block:
    rows = ((styled(say.label(name), "dim"), say.value(value)) for name, value in rules.items())
    return grid(rows, indent=2)


def _waiting(say: Formatter, item: Json) -> str:
    item = item | ({"by": None} if "by" in item else {})
    return DOT.join(
        f"{say.label(field)} {say.value(value, field)}" if value is not True else say.label(field)
        for field, value in item.items()
        if not is_blank(value)
    )


def _sheet(say: Formatter, context: AnyContext, sheet: Json) -> Iterator[Block]:
    yield heading(sheet["name"], say.word(sheet["kind"]), sheet["id"])
    actor, told = Actor(context, sheet["id"]), set(_IDENTITY)
    rows: list[list[Cell]] = []
    for gauge in context.system.gauges:
        told |= {gauge.name, f"{gauge.name}_max"}
        value, ceiling = gauge.value(actor.sheet), gauge.ceiling(actor)
        if not (actor.in_encounter if gauge.is_budget else ceiling != 0):
            continue
        level = _level(value, ceiling, "red" if gauge.is_health else "cyan")
        rows.append([styled(say(gauge.label), "dim"), str(value) if gauge.is_budget else level])

    rest = {field: value for field, value in sheet.items() if field not in told}
    # It is worth a word only when it is not the usual for their kind.
    asks = rest.pop("asks_defence")
    if asks != (sheet["kind"] == "pc"):
        rest["asks_defence"] = say.value(asks)
    numbers = {field: value for field, value in rest.items() if type(value) is int}
    flags = [say.label(field) for field, value in rest.items() if value is True]
    rows += _details(say, {f: v for f, v in rest.items() if not isinstance(v, int)})
    figures = [
        f"{say.label(field)} {say.value(value)}" for field, value in numbers.items() if value
    ]
    yield grid(rows, indent=2)
    yield grid([[joined(line)] for line in (figures, flags) if line], indent=2)


def _level(value: int, ceiling: int | None, colour: str) -> Cell:
    if not ceiling:
        return str(value)
    return joined([bar(value / ceiling, colour), styled(f"{value}/{ceiling}", "bold")], " ")


def _details(say: Formatter, fields: Json) -> list[list[Cell]]:
    return [
        [
            styled(say.label(field), "dim"),
            styled(say.value(value, field, "\n"), "yellow" if field == "conditions" else ""),
        ]
        for field, value in fields.items()
        if not is_blank(value)
    ]
