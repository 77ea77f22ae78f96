"""The server's dice: each face follows from a secret committed to one entry earlier."""

from __future__ import annotations

import hashlib
import hmac

from domain.dice.rolls import Die
from domain.dice.source import Face, Faces

_RANGE = 2**32


def commitment(secret: bytes) -> str:
    """The hash that is published before a secret is used, and that binds the server to it."""
    return hashlib.sha256(secret).hexdigest()


def fair_face(secret: bytes, nonce: str, name: str, position: int, die: Die) -> int:
    # Values past the last whole run of faces are thrown away, or low faces would be favoured.
    limit = _RANGE - _RANGE % die.sides
    value, block = limit, 0
    while value >= limit:
        message = f"{nonce}\n{name}\n{position}\n{block}".encode()
        value, block = int.from_bytes(hmac.digest(secret, message, "sha256")[:4]), block + 1
    return die.first + value % die.sides


class FairDice:
    """Draws one entry's dice, and remembers them."""

    def __init__(self, secret: bytes, nonce: str) -> None:
        self.secret, self.nonce = secret, nonce
        self.drawn: Faces = {}

    def draw(self, name: str, die: Die) -> int:
        drawn = self.drawn.setdefault(name, [])
        face = fair_face(self.secret, self.nonce, name, len(drawn), die)
        drawn.append(Face(die.sides, die.first, face, "server"))
        return face
