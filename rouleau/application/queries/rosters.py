"""The characters in play as a roster: a spreadsheet that reads back to the same sheets."""

from __future__ import annotations

from typing import Final, Literal, NamedTuple

from domain.character import AnyCharacter
from domain.engine.system import AnySystem
from domain.json import Json
from domain.language.labels import LABELS
from domain.language.names import slug
from domain.language.text import Text
from domain.mechanics.characters import written
from rouleau.application.principal import Principal
from rouleau.formats.rosters.headers import CURRENT
from rouleau.formats.rosters.shapes import roster_pools
from rouleau.formats.rosters.writing import roster_rows
from rouleau.formats.spreadsheets.delimited import write_delimited
from rouleau.formats.spreadsheets.workbooks import write_workbook

RosterFormat = Literal["csv", "xlsx"]
MEDIA_TYPES: Final = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
# It holds the GM's notes and every NPC: its name must not pass for the players' copy.
_FILLED = Text(fr="{name} personnages MJ", en="{name} roster GM")
_BLANK = Text(fr="{name} personnages vierge", en="{name} roster blank")


class RosterFile(NamedTuple):
    content: bytes
    media_type: str
    filename: str


def export_roster(principal: Principal, format: RosterFormat, *, blank: bool = False) -> RosterFile:
    """For a GM. `blank` gives the headers alone."""
    principal.require_gm()
    system, language = principal.system, principal.language
    with principal.reading() as uow:
        world, disclosures = uow.present.world, uow.present.disclosures
        sheets = [
            _for_export(system, one, is_hidden=disclosures.hides_character(one))
            for one in world.characters.values()
            if not (blank or one.retired)
        ]
    rows = roster_rows(system, language, sheets)
    if format == "xlsx":
        content = write_workbook(rows, LABELS["characters"].say(language))
    else:
        content = write_delimited(rows, language)
    name = _BLANK(name=system.name) if blank else _FILLED(name=slug(principal.campaign.name)[:50])
    return RosterFile(content, MEDIA_TYPES[format], f"{slug(name.say(language))}.{format}")


def _for_export(system: AnySystem, character: AnyCharacter, is_hidden: bool) -> Json:
    """As `character.create` would write it, less what a new character gets unasked."""
    sheet = written(system, character)
    has_own_id = character.id != slug(character.name) or sheet.get("known_as")
    return sheet | {
        CURRENT: {name: pool.value(character.sheet) for name, pool in roster_pools(system).items()},
        "id": character.id if has_own_id else None,
        "absent": character.absent or None,
        "hidden": is_hidden if character.kind == "npc" else None,
    }
