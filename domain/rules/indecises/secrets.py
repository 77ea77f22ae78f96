"""What the table knows of a sheet."""

from __future__ import annotations

from msgspec.structs import replace

from domain.character import Character
from domain.rules.indecises.state import Melee, Sheet
from domain.rules.indecises.words import Condition
from domain.rules.indecises.wounds import WAKE_MALUS
from domain.visibility.viewer import Viewer


def known_sheet(character: Character[Sheet], viewer: Viewer) -> Sheet:
    sheet, hides = character.sheet, viewer.hides
    coma, knock_out = sheet.coma, character.conditions.get(Condition.KNOCKED_OUT)
    attackers = () if hides(sheet.melee.secret) else sheet.melee.attackers
    return replace(
        sheet,
        coma=replace(coma, malus=WAKE_MALUS, zones=()) if coma and hides(coma.secret) else coma,
        knock_out_malus=0 if knock_out and hides(knock_out.secret) else sheet.knock_out_malus,
        next_action=tuple(one for one in sheet.next_action if not hides(one.secret)),
        melee=Melee(tuple(filter(viewer.sees, attackers))),
    )
