"""The values that follow from aspects and talents."""

from __future__ import annotations

from bisect import bisect_left

from domain.rules.qin.state import Derived, Profile
from domain.rules.qin.words import Aspect

_IMBALANCE_UP_TO = (0, 2, 5)
_RESISTANCE_UP_TO = (2, 4, 7, 9)
_BREATH = (17, 19, 21, 23, 25)
_BOXES = {
    11: (3, 3, 2, 2, 1),
    13: (4, 3, 3, 2, 1),
    15: (5, 4, 3, 2, 1),
    17: (6, 5, 3, 2, 1),
    19: (7, 5, 4, 2, 1),
    21: (7, 5, 4, 3, 2),
    23: (8, 6, 4, 3, 2),
    25: (8, 6, 5, 4, 2),
}


def derive(profile: Profile) -> Derived:
    metal, water, fire, wood, earth = (profile.aspects[aspect] for aspect in Aspect)
    column = bisect_left(_IMBALANCE_UP_TO, abs(metal + water - fire - wood))
    best_talent = max([1, *profile.talents.values()])
    resistance = _unless_given(profile.resistance, metal + earth)
    breath = _BREATH[bisect_left(_RESISTANCE_UP_TO, resistance)] - 2 * column
    return Derived(
        chi_max=_unless_given(profile.chi_max, (4 - column) * earth * best_talent),
        boxes=profile.boxes or _BOXES[breath],
        defence=_unless_given(profile.defence, water + wood + 2),
        resistance=resistance,
    )


def _unless_given(given: int | None, derived: int) -> int:
    return derived if given is None else given
