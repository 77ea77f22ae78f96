"""What a rule system may ask about whoever reads a sheet."""

from collections.abc import Callable
from typing import Protocol

from domain.visibility.markers import Visibility

Hides = Callable[[Visibility], bool]
"""Whether a value of that visibility is kept from the reader."""


class Viewer(Protocol):
    def hides(self, visibility: Visibility) -> bool: ...

    def sees(self, character: str) -> bool:
        """False for an NPC that is still hidden from this reader."""
