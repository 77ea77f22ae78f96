"""What may be asked about whoever reads a sheet or an entry."""

from collections.abc import Callable, Mapping
from typing import Protocol

from domain.visibility.markers import Visibility

Hides = Callable[[Visibility], bool]
"""Whether a value of that visibility is kept from the reader."""


class Viewer(Protocol):
    def hides(self, visibility: Visibility) -> bool: ...

    def sees(self, character: str) -> bool:
        """False for an NPC that is still hidden from this reader."""


class Reader(Protocol):
    """A member, as far as it decides which entries they read."""

    @property
    def id(self) -> str: ...

    @property
    def role(self) -> str: ...

    @property
    def characters(self) -> Mapping[str, int]:
        """Those whom they play, each with the seq that created them."""


class _Gm:
    def hides(self, visibility: Visibility) -> bool:
        return False

    def sees(self, character: str) -> bool:
        return True


GM: Viewer = _Gm()
"""The reader from whom nothing is hidden."""
