"""The d100, which is two d10, and the d10 of initiative."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec import Struct

from domain.dice.rolls import DicePool, Die, NextFace
from domain.dice.source import Entered
from domain.errors import BadDice
from domain.language.text import Text
from domain.mechanics.blows import DEFENCE_DICE

_TENS = Die(10, first=0, aliases=tuple((10 * face, face) for face in range(1, 10)))
_UNITS = Die(10, first=0)
_D10 = Die(10, aliases=((0, 10),))
_FACES = range(1, 101)

_OFF_THE_DIE = Text(
    fr="Le dé « {name} » va de 1 à 100 : il ne peut pas donner {face}.",
    en="The die “{name}” runs from 1 to 100: it cannot show {face}.",
)
_TWICE = Text(
    fr="« {name} » donne déjà les dizaines et les unités : retirez « {other} ».",
    en="“{name}” already gives the tens and the units: leave “{other}” out.",
)


class Percentile(Struct, frozen=True):
    """One die for the tens and one for the units. A double zero is 100."""

    prefix: str = ""

    @property
    def names(self) -> tuple[str, str]:
        return f"{self.prefix}tens", f"{self.prefix}units"

    def throw(self, next_face: NextFace) -> int:
        tens, units = self.names
        return 10 * next_face(tens, _TENS) + next_face(units, _UNITS) or 100

    def distribution(self) -> Mapping[int, int]:
        return dict.fromkeys(_FACES, 1)


D100 = Percentile()
DEFENCE_D100 = Percentile(DEFENCE_DICE)


def initiative_roll(character: str) -> DicePool:
    return DicePool(f"{character}.initiative", 1, _D10)


def split_d100(entered: Entered) -> Entered:
    """Turns each `d100`, whatever its prefix, into its `tens` and `units`."""
    split = {}
    for name, faces in entered.items():
        if name.rpartition(".")[2] != "d100":
            split[name] = faces
            continue
        tens, units = Percentile(name.removesuffix("d100")).names
        for other in (tens, units):
            if other in entered:
                raise BadDice(_TWICE(name=name, other=other))
        for face in faces:
            if face not in _FACES:
                raise BadDice(_OFF_THE_DIE(name=name, face=face))
        split[tens] = [face // 10 % 10 for face in faces]
        split[units] = [face % 10 for face in faces]
    return split
