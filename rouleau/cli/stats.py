"""`stats`: who rolled what, who was lucky, and whether the dice look fair."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from domain.json import Json
from domain.language.text import Text
from rouleau.application.queries import statistics
from rouleau.cli.access import open_campaign
from rouleau.cli.options import AsJson, Campaign, Database, Session
from rouleau.cli.streams import print_json
from rouleau.cli.terminal import Block, Cell, grid, heading, joined, show, styled
from rouleau.formats.formatter import NOTHING, Formatter

_COLUMNS: Final = (
    Text(fr="Personnage", en="Character"),
    Text(fr="Jets", en="Rolls"),
    Text(fr="Réussite", en="Success"),
    Text(fr="Chance", en="Luck"),
    Text(fr="Infligés", en="Dealt"),
    Text(fr="Subis", en="Taken"),
    Text(fr="Soignés", en="Healed"),
    Text(fr="Dépenses", en="Spent"),
)
_WHOLE = Text(fr="Toute la campagne", en="The whole campaign")
_SESSION = Text(fr="Séance {number}[ : {title}]", en="Session {number}[: {title}]")
_BETWEEN = Text(fr="Hors séance", en="Outside any session")
_TABLE = Text(fr="La table", en="The table")
_LUCK = Text(
    fr="Chance : les réussites en plus ou en moins de celles qu'annonçaient les probabilités.",
    en="Luck: how many successes more, or fewer, than the odds foretold.",
)
_FROM_ZERO = Text(fr="{die} (de 0 à {last})", en="{die} (0 to {last})")
_NOTHING_YET = Text(fr="Rien à compter pour l'instant.", en="Nothing to count yet.")
_SOURCES: Final = {
    "server": Text(fr="{rolls} {rolls|tiré|tirés} par le serveur", en="{rolls} from the server"),
    "entered": Text(fr="{rolls} {rolls|saisi|saisis}", en="{rolls} entered"),
}
_MOST_FACES: Final = 20


def stats_command(
    campaign: Campaign, session: Session = None, json: AsJson = False, db: Database = None
) -> None:
    """Count rolls, luck, spending and damage, and test the dice."""
    with open_campaign(db, campaign) as principal:
        stats = statistics.stats(principal, session)
    if json:
        print_json(stats)
        return
    names = {id_: tally["name"] for id_, tally in stats["characters"].items()}
    show(*_blocks(Formatter(principal.language, principal.system, names.get), stats))


def _blocks(say: Formatter, stats: Json) -> Iterator[Block]:
    periods = [(_title(say, period), period) for period in stats["sessions"]]
    if len(periods) != 1:
        periods.append((say(_WHOLE), stats))
    counted = [
        (title, rows) for title, one in periods if (rows := _rows(say, one, stats["gauges"]))
    ]
    for title, rows in counted:
        header = [say(column) for column in _COLUMNS]
        yield from (heading(title), grid(rows, header, numbers=range(1, 7), indent=2), "")
    if counted:
        yield styled(say(_LUCK), "dim")
    elif not stats["dice"]:
        yield say(_NOTHING_YET)
    for die in stats["dice"]:
        name = (
            die["die"] if die["first"] else say(_FROM_ZERO, die=die["die"], last=die["sides"] - 1)
        )
        yield from ("", heading(name, say(_SOURCES[die["source"]], rolls=die["rolls"])))
        if die["sides"] <= _MOST_FACES:
            faces = [str(die["first"] + index) for index in range(die["sides"])]
            yield grid([[*map(str, die["faces"])]], faces, range(len(faces)), indent=2)
        yield grid([[die["fairness"]["text"]]], indent=2)


def _title(say: Formatter, period: Json) -> str:
    if period["session"] is None:
        return say(_BETWEEN)
    return say(_SESSION, number=period["session"], title=period["title"])


def _rows(say: Formatter, period: Json, gauges: Json) -> list[list[Cell]]:
    def spent(tally: Json) -> Cell:
        return joined((f"{gauges[name]} {n}" for name, n in tally["spent"].items() if n), ", ")

    rows: list[list[Cell]] = []
    for id_, tally in period["characters"].items():
        harm = [tally[key] for key in ("damage_dealt", "damage_taken", "healed")]
        if tally["rolls"] or any(harm) or spent(tally):
            rate, luck = tally["success_rate"], tally["luck"]
            success = NOTHING if rate is None else say.percent(rate)
            lucky = say.signed(float(luck["difference"])) if luck else NOTHING
            counts = [str(tally["rolls"]), success, lucky, *map(str, harm)]
            rows.append([say.name(id_), *counts, spent(tally)])
    if spent(period["table"]):
        rows.append([say(_TABLE), *[""] * 6, spent(period["table"])])
    return rows
