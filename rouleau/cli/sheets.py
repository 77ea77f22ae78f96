"""`sheet`: one character, or the whole state."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import Annotated, Final, Literal

import typer

from domain.errors import Invalid
from domain.json import Json
from domain.language.text import Text
from domain.mechanics.characters import Identity
from rouleau.application.principal import Principal
from rouleau.application.queries import reading
from rouleau.application.queries.pools import Pool, Pools, pools_at
from rouleau.cli.access import open_campaign
from rouleau.cli.options import AsJson, Campaign, Database
from rouleau.cli.streams import escaped, print_json
from rouleau.cli.terminal import DOT, Block, Cell, bar, grid, heading, joined, show, styled
from rouleau.formats.formatter import Formatter, is_blank
from rouleau.formats.sheet_texts import descriptions_of

_AT_ENTRY = Text(fr="à l'entrée {seq}", en="at entry {seq}")
_CORRECTED = Text(fr="à l'entrée {seq}, après corrections", en="at entry {seq}, as corrected since")
_TIME = Text(
    fr="[Séance {session} · ]Jour {day}, {hour} h après l'aube",
    en="[Session {session} · ]Day {day}, {hour} h after dawn",
)
_NOBODY = Text(
    fr="Aucun personnage pour l'instant : créez-en un avec « character.create ».",
    en="No character yet: make one with “character.create”.",
)
_WHOSE_PAGE = Text(
    fr="Une page à imprimer est celle d'un personnage : donnez son nom.",
    en="A page to print is one character's: give their name.",
)
_TIMED = Text(
    fr="{condition} (encore {left} {left|tour|tours})",
    en="{condition} ({left} more {left|round|rounds})",
)
_ENDING = Text(fr="{condition} (dernier tour)", en="{condition} (last round)")
_TEXTS: Final = {"profile", "descriptions", "gm_notes"}
_WAITING: Final = {
    "calls": Text(fr="Test demandé", en="Check called"),
    "pending": Text(fr="Coup en suspens", en="Waiting blow"),
    "contests": Text(fr="Contestation", en="Contest"),
}
_SHOWN_APART: Final = {
    "seq",
    "session",
    "clock",
    "house_rules",
    "encounter",
    "encounters",
    "templates",
    "prepared",
    "characters",
    *_WAITING,
}
_IDENTITY: Final = {"id", "name", "kind"}


def sheet_command(
    campaign: Campaign,
    character: Annotated[
        str | None, typer.Argument(metavar="[CHARACTER]", help="Without one, the whole state.")
    ] = None,
    at: Annotated[
        int | None, typer.Option(metavar="SEQ", help="As the table saw it after this entry.")
    ] = None,
    corrected: Annotated[
        bool,
        typer.Option(
            "--corrected", help="With --at: as history stands today, corrections and all."
        ),
    ] = False,
    format_: Annotated[
        Literal["text", "json", "html"],
        typer.Option("--format", help="With a character, html is a page to print."),
    ] = "text",
    json: AsJson = False,
    db: Database = None,
) -> None:
    """Show a character's sheet, or the whole state."""
    corrected = corrected and at is not None
    with open_campaign(db, campaign) as principal:
        if format_ == "html":
            _write_page(principal, character, at, corrected)
            return
        state = reading.state(principal, at, corrected)
        seq = state["seq"]
        data = state if character is None else reading.sheet(principal, character, seq, corrected)
        if json or format_ == "json":
            print_json(data)
            return
        pools, system = pools_at(principal, seq, corrected), principal.system
    names = {id_: sheet["name"] for id_, sheet in state["characters"].items()}
    say = Formatter(principal.language, system, names.get, models=(Identity, system.sheet_fields))
    if character is None:
        when = say(_CORRECTED if corrected else _AT_ENTRY, seq=seq)
        show(heading(principal.campaign.name, say(system.title), when), *_state(say, pools, state))
    else:
        show(*_sheet(say, pools, state, data), *_texts(say, data))


def _write_page(
    principal: Principal, character: str | None, at: int | None, corrected: bool
) -> None:
    if character is None:
        raise Invalid(_WHOSE_PAGE())
    # Jinja is slow to import.
    from rouleau.printing import printed_sheet

    page = printed_sheet(principal, character, at, corrected)
    sys.stdout.buffer.write(escaped(page.html).encode())


def _state(say: Formatter, pools: Pools, state: Json) -> Iterator[Block]:
    yield say(_TIME, session=state["session"] or None, **state["clock"])
    rows: list[list[Cell]] = [
        [styled(pool.label, "dim"), _level(pool, "magenta")] for pool in pools[None].values()
    ]
    shown = _SHOWN_APART | pools[None].keys()
    rows += _details(say, {field: value for field, value in state.items() if field not in shown})
    for encounter in state["encounters"]:
        rows += _encounter(say, encounter)
    for key, title in _WAITING.items():
        rows += ([styled(say(title), "yellow"), _waiting(say, item)] for item in state[key])
    if rows:
        yield grid(rows)

    in_play = [sheet for sheet in state["characters"].values() if not sheet["retired"]]
    for sheet in sorted(in_play, key=lambda sheet: sheet["kind"] != "pc"):
        yield ""
        yield from _sheet(say, pools, state, sheet)
    if retired := [sheet["name"] for sheet in state["characters"].values() if sheet["retired"]]:
        yield ""
        yield grid([[styled(say.label("retired"), "dim"), ", ".join(retired)]])
    if not state["characters"]:
        yield say(_NOBODY)
    for field, label in (("templates", "templates"), ("prepared", "state.prepared")):
        if named := state.get(field):
            rows = [[styled(name, "bold"), _summary(say, one)] for name, one in named.items()]
            yield from ("", heading(say.label(label)), grid(rows, indent=2))
    yield from ("", heading(say.label("house_rules")), house_rules_block(say, state["house_rules"]))


def _encounter(say: Formatter, encounter: Json) -> list[list[Cell]]:
    fields: Json = {"encounter": encounter["name"] or True} | encounter | {"name": None}
    if totals := fields.pop("initiative"):
        ranks = (f"{say.name(id_)} ({say.value(total)})" for id_, total in totals.items())
        fields |= {"characters": None, "order": ", ".join(ranks)}
    return _details(say, fields)


def _summary(say: Formatter, fields: Json) -> str:
    """A template or a prepared encounter, a field a line."""
    foes = (f"{foe['template']} ×{foe.get('count', 1)}" for foe in fields.get("foes", ()))
    return "\n".join(
        _waiting(say, {field: ", ".join(foes) if field == "foes" else value})
        for field, value in fields.items()
        if not is_blank(value)
    )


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


def _sheet(say: Formatter, pools: Pools, state: Json, sheet: Json) -> Iterator[Block]:
    yield heading(sheet["name"], say.word(sheet["kind"]), sheet["id"])
    in_encounter = any(sheet["id"] in one["characters"] for one in state["encounters"])
    shown = {*_IDENTITY, *_TEXTS, "durations"}
    rows: list[list[Cell]] = []
    for pool in pools[sheet["id"]].values():
        shown |= {pool.name, f"{pool.name}_max"}
        if in_encounter if pool.is_budget else pool.ceiling != 0:
            level = _level(pool, "red" if pool.is_health else "cyan")
            rows.append([styled(pool.label, "dim"), level])

    rest = {field: value for field, value in sheet.items() if field not in shown}
    rest = {field: _without_notes(value) for field, value in rest.items()}
    rest["items"] = ", ".join(_item(name, item) for name, item in sheet["items"].items())
    rest["conditions"] = ", ".join(_condition(say, sheet, name) for name in sheet["conditions"])
    # Shown only when it differs from the default for the character's kind.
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


def _texts(say: Formatter, sheet: Json) -> Iterator[Block]:
    """What is too long for the whole state, and is shown with one character."""
    notes = [(name, item["note"]) for name, item in sheet["items"].items() if item["note"]]
    for field, pairs in (
        ("profile", sheet["profile"].items()),
        ("descriptions", [*notes, *descriptions_of(sheet)]),
    ):
        if pairs:
            rows = ([styled(name, "dim"), text] for name, text in pairs)
            yield from ("", heading(say.label(field)), grid(rows, indent=2))
    if sheet["gm_notes"]:
        yield from ("", heading(say.label("gm_notes")), grid([[sheet["gm_notes"]]], indent=2))


def _without_notes(value: object) -> object:
    if not isinstance(value, dict):
        return value
    return {
        name: one | {"note": None} if isinstance(one, dict) else one for name, one in value.items()
    }


def _item(name: str, item: Json) -> str:
    return name if item["quantity"] == 1 else f"{name} ×{item['quantity']}"


def _condition(say: Formatter, sheet: Json, name: str) -> str:
    said, left = (
        say.value({name: sheet["conditions"][name]}, "conditions"),
        sheet["durations"].get(name),
    )
    return said if left is None else say(_TIMED if left else _ENDING, condition=said, left=left)


def _level(pool: Pool, colour: str) -> Cell:
    if pool.is_budget or not pool.ceiling:
        return str(pool.value)
    figure = styled(f"{pool.value}/{pool.ceiling}", "bold")
    return joined([bar(pool.value / pool.ceiling, colour), figure], " ")


def _details(say: Formatter, fields: Json) -> list[list[Cell]]:
    return [
        [
            styled(say.label(field), "dim"),
            styled(say.value(value, field, "\n"), "yellow" if field == "conditions" else ""),
        ]
        for field, value in fields.items()
        if not is_blank(value)
    ]
