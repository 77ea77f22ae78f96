"""What a search of the log can ask for."""

from typing import NamedTuple


class EntryFilter(NamedTuple):
    """Which entries of the log. `character` is an id, and `encounter` its opening seq."""

    after: int | None = None
    before: int | None = None
    descending: bool = False
    limit: int = 100
    character: str | None = None
    type: str | None = None
    session: int | None = None
    encounter: int | None = None
    status: str | None = None
    q: str | None = None
