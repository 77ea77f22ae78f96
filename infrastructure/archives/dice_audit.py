"""Checking that the server's dice are those that its secrets give, wherever they stand."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import NamedTuple

from domain.dice.fair import commitment, fair_face
from domain.dice.rolls import Die
from domain.dice.source import Face, Faces, RolledDice, by_slot
from domain.engine.fields import LARGEST
from domain.history.entries import Entry, Proof, Revision
from domain.history.faults import Cause, Fault, require
from domain.language.names import printable
from domain.language.text import BLANK

_SECRET = re.compile("[0-9a-f]{64}")


class DiceCount(NamedTuple):
    """`unchecked` are server dice with a withheld secret or a blanked nonce. `entered`: by hand."""

    checked: int = 0
    unchecked: int = 0
    entered: int = 0

    def plus(self, other: DiceCount, times: int = 1) -> DiceCount:
        return DiceCount(
            self.checked + times * other.checked,
            self.unchecked + times * other.unchecked,
            self.entered + times * other.entered,
        )


def check_drawn(
    dice: Faces,
    proof: Proof | None,
    promised: str,
    of: int | None = None,
    *,
    redacted: bool = False,
) -> DiceCount:
    """One entry's dice. `of` is its seq when a later entry uncovers it.

    Where they may have been `redacted`, a blanked nonce leaves the dice unchecked.
    """
    secret = b""
    if proof:
        secret = bytes.fromhex(proof.secret) if _SECRET.fullmatch(proof.secret) else b""
        require(secret and commitment(secret) == promised, Cause.COMMITMENT, of)
    is_provable = proof is not None and not (redacted and proof.nonce == BLANK)
    drawn = entered = 0
    for name, faces in dice.items():
        for position, face in enumerate(faces):
            # The dice of one name are all drawn or all entered, so none can be relabelled alone.
            sound = _is_on_its_die(face) and face.source == faces[0].source
            if sound and proof and is_provable and face.source == "server":
                die = Die(face.sides, face.first)
                sound = face.face == fair_face(secret, proof.nonce, name, position, die)
            if not sound:
                raise Fault(Cause.DIE, printable(name))
            drawn += face.source == "server"
            entered += face.source == "entered"
    require(drawn or not proof, Cause.PROOF)
    return DiceCount(drawn, 0, entered) if is_provable else DiceCount(0, drawn, entered)


def check_reused(entry: Entry, revision: Revision, before: RolledDice) -> None:
    """A revised entry has the dice that it had, and those that `entry` gave it: no other."""
    revised = revision.revised
    assert revised is not None
    prefix = f"{revision.seq}/"
    before = {} if _rerolls(entry, revision) else before
    for slot in before.keys() - revised.dice.keys():
        raise Fault(Cause.DIE, printable(prefix + slot))
    for slot, face in by_slot(revised.outcome.dice).items():
        require(revised.dice.get(slot) == face, Cause.DIE, printable(prefix + slot))

    new: defaultdict[str, list[tuple[int, Face]]] = defaultdict(list)
    for slot, face in revised.dice.items():
        if before.get(slot) == face:
            continue
        name, _, place = slot.partition("/")
        position = place.removesuffix(f"/{face.sides}")
        # Only the GM's own dice may take the place of one that is kept.
        may_stand = slot not in before if face.source == "server" else revision.amended
        numbered = position.isdecimal() and len(position) < 10
        require(may_stand and numbered, Cause.DIE, printable(prefix + name))
        new[prefix + name].append((int(position), face))

    for name in {*new, *(name for name in entry.dice if name.startswith(prefix))}:
        faces = [face for _, face in sorted(new[name], key=lambda placed: placed[0])]
        given = entry.dice.get(name, [])
        if given and given[0].source == "entered":
            # Entering a face again leaves its slot as it was.
            sound = revised.outcome.dice.get(name.removeprefix(prefix)) == given
            sound = sound and all(face in given for face in faces)
        else:
            sound = faces == given
        require(sound, Cause.DIE, printable(name))


def _rerolls(entry: Entry, revision: Revision) -> bool:
    command = entry.command
    asked = command.get("reroll") is True or command.get("decision") == "reroll"
    return asked and revision.amended and command.get("entry") == revision.seq


def _is_on_its_die(face: Face) -> bool:
    # A die that started anywhere else could be made to show any number.
    return (
        face.first in (0, 1)
        and 1 <= face.sides <= LARGEST
        and 0 <= face.face - face.first < face.sides
    )
