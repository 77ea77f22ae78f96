from typing import Any

from domain.aggregate import Aggregate
from domain.state import EncounterState


class Encounter(Aggregate[EncounterState[Any]]):
    """A stream `encounter/<opening seq>`. It has no state once it has ended."""
