"""What the table knows of a sheet."""

from __future__ import annotations

from msgspec.structs import replace

from domain.rules.qin.derived import derive
from domain.rules.qin.state import Profile, Sheet
from domain.rules.qin.words import Aspect
from domain.visibility.viewer import Viewer

_AVERAGE = Profile({aspect.value: 2 for aspect in Aspect})
STAND_IN = Sheet(_AVERAGE, derive(_AVERAGE))


def known_sheet(sheet: Sheet, viewer: Viewer) -> Sheet:
    hides, needles = viewer.hides, sheet.needles
    if not (sheet.tasks or sheet.afflictions or needles or sheet.treated_by):
        return sheet
    return replace(
        sheet,
        tasks={name: one for name, one in sheet.tasks.items() if not hides(one.secret)},
        afflictions={name: one for name, one in sheet.afflictions.items() if not hides(one.secret)},
        needles=None if needles and hides(needles.secret) else needles,
        treated_by=tuple(filter(viewer.sees, sheet.treated_by)),
    )
