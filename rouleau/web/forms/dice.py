"""A form's boxes for real dice. Each has its face in `dice.NAME`, its die in `_sides.NAME`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import zip_longest

from domain.dice.fair import fair_face
from domain.dice.rolls import Die
from domain.dice.source import own_dice
from domain.json import Json
from rouleau.web.forms.controls import Data, Pairs, filled, number_in

FACE, SIDES = "dice.", "_sides."
_NO_FACE = -1
_MOST_PASSES = 50


def dice_fields(entry: Json) -> Pairs:
    for name, dice in own_dice(entry["dice"]).items():
        for die in dice:
            yield FACE + name, str(die["face"])
            yield SIDES + name, str(die["sides"])


class DiceBoxes:
    """The boxes in `data`. Those in `recorded` hold the dice of the entry being amended."""

    def __init__(self, data: Data, recorded: Data) -> None:
        self._data, self._recorded = data, recorded

    @property
    def faces(self) -> dict[str, list[int | str]]:
        """What the boxes hold, by the name of their dice."""
        typed = {name: filled(self._data, FACE + name) for name in _names(self._data)}
        return {name: list(map(number_in, texts)) for name, texts in typed.items() if texts}

    @property
    def known(self) -> dict[str, list[int]]:
        """The same, box by box. One that holds no number has a face that no die shows."""
        boxes = {name: self._data.getlist(FACE + name) for name in self.faces}
        return _numbers({name: list(map(number_in, texts)) for name, texts in boxes.items()})

    def entered(
        self, needed: Callable[[dict[str, list[int]]], dict[str, list[Die]]]
    ) -> dict[str, list[int | str]]:
        """The faces to send. Dice that still show what was recorded stay as they were rolled.

        The dice of one name are all entered or all the server's, so the blanks of a throw that
        was begun are rolled here. `needed` gives the dice that some faces call for.
        """
        faces = {name: faces for name, faces in self.faces.items() if self._is_touched(name)}
        begun = [name for name in faces if len(faces[name]) < len(_boxes(self._data, name))]
        known = self.known
        # A blank that explodes calls for one more die.
        for _ in range(_MOST_PASSES if begun else 0):
            dice = needed(known)
            faces |= {name: self._completed(name, dice[name]) for name in begun if name in dice}
            known, before = known | _numbers(faces), known
            if known == before:
                break
        return faces

    def _completed(self, name: str, dice: list[Die]) -> list[int | str]:
        """Blanks follow from the form's key, so that sending it again makes the same command."""
        boxes, key = _boxes(self._data, name), str(self._data.get("_key", "")).encode()
        faces: list[int | str] = []
        for place, die in enumerate(dice):
            fits = next((at for at, box in enumerate(boxes) if box[0] in (0, die.sides)), None)
            typed = "" if fits is None else boxes.pop(fits)[1].strip()
            faces.append(number_in(typed) if typed else fair_face(key, "", name, place, die))
        return faces

    @property
    def shown(self) -> dict[str, list[Die]]:
        return _dice_in(self._data)

    @property
    def recorded(self) -> dict[str, list[Die]]:
        return _dice_in(self._recorded)

    def fit(self, needed: Mapping[str, list[Die]]) -> None:
        """Leaves a box for each of those dice. No face passes to a die of another size."""
        for name in {*_names(self._data), *needed}:
            boxes, dice = dict(enumerate(_boxes(self._data, name))), needed.get(name, [])
            faces = [
                boxes[place][1]
                if place in boxes and boxes[place][0] in (0, die.sides)
                else self._recorded_face(name, place, die.sides)
                for place, die in enumerate(dice)
            ]
            self._data.setlist(FACE + name, faces)
            self._data.setlist(SIDES + name, [str(die.sides) for die in dice])

    def _is_touched(self, name: str) -> bool:
        return any(
            face.strip() != self._recorded_face(name, place, sides)
            for place, (sides, face) in enumerate(_boxes(self._data, name))
        )

    def _recorded_face(self, name: str, place: int, sides: int) -> str:
        boxes = _boxes(self._recorded, name)[place:]
        return boxes[0][1] if boxes and boxes[0][0] == sides else ""


def _numbers(faces: Mapping[str, list[int | str]]) -> dict[str, list[int]]:
    return {
        name: [face if isinstance(face, int) else _NO_FACE for face in typed]
        for name, typed in faces.items()
    }


def _names(data: Data) -> Iterator[str]:
    return (field.removeprefix(FACE) for field in data if field.startswith(FACE))


def _boxes(data: Data, name: str) -> list[tuple[int, str]]:
    """The sides of each box's die, or 0 if they are not known, and the text in the box."""
    faces = data.getlist(FACE + name)
    sides = map(number_in, data.getlist(SIDES + name)[: len(faces)])
    return [(n if isinstance(n, int) else 0, face) for face, n in zip_longest(faces, sides)]


def _dice_in(data: Data) -> dict[str, list[Die]]:
    return {name: [Die(sides) for sides, _ in _boxes(data, name)] for name in _names(data)}
