"""Where a decision's faces come from: real dice, an entry's earlier dice, or the server."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, NoReturn, TypeVar

from msgspec import Struct

from domain.dice.rolls import MAX_FACES, Die, Roll
from domain.errors import BadDice
from domain.language.names import nearest
from domain.language.text import Text

_NEVER_ROLLED = Text(
    fr="Cette commande ne lance aucun dé nommé « {name} ».[ Au plus proche : {nearest}.]",
    en="This command rolls no die named “{name}”.[ Nearest: {nearest}.]",
)
_OFF_THE_DIE = Text(
    fr="Le dé « {name} » va de {first} à {last} : il ne peut pas donner {face}.",
    en="The die “{name}” runs from {first} to {last}: it cannot show {face}.",
)
_TOO_FEW = Text(
    fr="Il manque des dés pour « {name} » : {given} {given|face saisie|faces saisies} ne "
    "{given|suffit|suffisent} pas.",
    en="Dice are missing for “{name}”: {given} {given|face is|faces are} not enough.",
)
_TOO_MANY = Text(
    fr="Trop de dés pour « {name} » : un jet compte {most} faces au plus.",
    en="Too many dice for “{name}”: a roll has at most {most} faces.",
)


class Face(Struct, frozen=True, gc=False):
    """One rolled die, as an entry stores it."""

    sides: int
    first: int
    face: int
    source: Literal["entered", "server"]


T = TypeVar("T")
Faces = dict[str, list[Face]]
Entered = Mapping[str, list[int]]
RolledDice = dict[str, Face]
"""Every die ever rolled for an entry, by name, position and sides."""
Draw = Callable[[str, Die], int]


class NeedsDie(Exception):
    """The decision needs a die that nobody has rolled, and may not draw one."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name
        self.rolled: RolledDice = {}
        """The dice that the decision had by then, for a caller that tries it again."""


def no_draw(name: str, die: Die) -> NoReturn:
    raise NeedsDie(name)


def own_dice(dice: Mapping[str, T]) -> dict[str, T]:
    """Less those, named `seq/name`, that an entry gave to earlier ones."""
    return {name: faces for name, faces in dice.items() if "/" not in name}


def by_slot(faces: Faces) -> RolledDice:
    """Indexes an entry's dice, so that deciding it again reuses them."""
    return {
        _slot(name, position, face.sides): face
        for name, rolled in faces.items()
        for position, face in enumerate(rolled)
    }


def _slot(name: str, position: int, sides: int) -> str:
    return f"{name}/{position}/{sides}"


class DiceSource:
    """Gives a decision its faces: those `entered`, else those `rolled_before`, else a `draw`."""

    def __init__(
        self,
        entered: Entered | None = None,
        rolled_before: RolledDice | None = None,
        draw: Draw = no_draw,
    ) -> None:
        self.entered = entered or {}
        self._rolled = rolled_before or {}
        self._draw = draw
        self.used: Faces = {}

    def next_face(self, name: str, die: Die) -> int:
        position = len(self.used.get(name, ()))
        if name in self.entered:
            face = Face(die.sides, die.first, _read(self.entered, name, position, die), "entered")
        else:
            rolled_before = self._rolled.get(_slot(name, position, die.sides))
            face = rolled_before or Face(die.sides, die.first, self._draw(name, die), "server")
        self.used.setdefault(name, []).append(face)
        return face.face

    def check_count(self) -> None:
        for name, faces in self.entered.items():
            if len(faces) > MAX_FACES:
                raise BadDice(_TOO_MANY(name=name, most=MAX_FACES))

    def check_entered(self, rolls: Iterable[Roll[Any]]) -> None:
        """Refuses bad faces now: a refusal after a draw would let its sender peek at the die."""
        asked: defaultdict[str, list[Die]] = defaultdict(list)

        def dry_run(name: str, die: Die) -> int:
            asked[name].append(die)
            if name not in self.entered:
                return die.first
            return _read(self.entered, name, len(asked[name]) - 1, die)

        names: list[str] = []
        for roll in rolls:
            names += roll.names
            roll.throw(dry_run)
        for name in self.entered:
            if name not in names:
                raise BadDice(_NEVER_ROLLED(name=name, nearest=_suggest(name, names)))
            if dice := asked[name]:
                # A face to spare is ignored, as long as a die of this roll could show it.
                widest = max(dice, key=lambda die: die.sides)
                for position in range(len(dice), len(self.entered[name])):
                    _read(self.entered, name, position, widest)


def _suggest(name: str, names: list[str]) -> list[str]:
    # Dice named after a character could give a hidden one away: keep the sender's own prefix.
    prefix = name.rpartition(".")[0]
    return nearest(name, [known for known in names if known.rpartition(".")[0] in ("", prefix)])


def _read(entered: Entered, name: str, position: int, die: Die) -> int:
    faces = entered[name]
    if position >= len(faces):
        raise BadDice(_TOO_FEW(name=name, given=len(faces)))
    face = dict(die.aliases).get(faces[position], faces[position])
    if face not in die.faces:
        raise BadDice(_OFF_THE_DIE(name=name, first=die.first, last=die.faces[-1], face=face))
    return face
