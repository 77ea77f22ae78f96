"""What the table knows of a sheet."""

from __future__ import annotations

from msgspec.structs import replace

from domain.character import Character
from domain.rules.tianmu.state import Profile, Sheet
from domain.rules.tianmu.waiting import waiting_seen
from domain.rules.tianmu.words import Condition
from domain.visibility.viewer import Viewer

STAND_IN = Sheet(Profile(hp_max=10))


def known_sheet(character: Character[Sheet], viewer: Viewer) -> Sheet:
    sheet, grappled = character.sheet, character.conditions.get(Condition.GRAPPLED)
    unseen = grappled and not grappled.open_level and viewer.hides(grappled.secret)
    holds = {} if unseen else sheet.holds
    return replace(
        sheet,
        coatings={
            name: one for name, one in sheet.coatings.items() if not viewer.hides(one.secret)
        },
        waiting=waiting_seen(sheet, viewer.hides),
        hidden_waiting=tuple(one for one in sheet.hidden_waiting if not viewer.hides(one[1])),
        holds={id_: total for id_, total in holds.items() if viewer.sees(id_)},
    )
