"""Seeds the server's dice in this process, so that a test plays the same game on every run."""

from random import Random
from types import SimpleNamespace

from rouleau.application.commands import handler

_chance = Random()
_secrets = SimpleNamespace(
    token_bytes=_chance.randbytes, token_hex=lambda size: _chance.randbytes(size).hex()
)


def seed_dice(seed):
    _chance.seed(seed)
    handler.secrets = _secrets
