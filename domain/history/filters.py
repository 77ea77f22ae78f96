"""What a search of the log can ask for."""

import re
from typing import NamedTuple

from domain.language.names import plain

_MOST_TERMS = 20
# Pages write an entry's number as “n° 12” or “no. 12”.
_TERM = re.compile(r"(?:#|n° ?|no\. ?)?([0-9]{1,9})(?!\S)|\S+")


class SearchTerm(NamedTuple):
    """A word to find, without case or accents. `seq` is the entry that it could number."""

    text: str
    seq: int | None


class EntryFilter(NamedTuple):
    """Which entries of the log. `character` and `by` are ids, and `encounter` its opening seq."""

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
    by: str | None = None

    @property
    def terms(self) -> list[SearchTerm]:
        found = list(_TERM.finditer(plain(self.q or "")))[:_MOST_TERMS]
        return [SearchTerm(term[0], int(term[1]) if term[1] else None) for term in found]
