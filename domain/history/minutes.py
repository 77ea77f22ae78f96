"""What has been said about the log: contests, and what the table has been shown.

No change to the past takes these back, so they fold in the order of seq, apart from the game.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from domain.facts import Event, Fact, Seen
from domain.state import AnyCharacter
from domain.text import Guard, Name, Secret

Role = Literal["gm", "player", "spectator"]


class Author(Struct, frozen=True):
    id: str
    name: str
    role: Role


class OpenContest(Struct, frozen=True):
    entry: int
    by: Author
    reason: str | None
    secret: Guard = None


class Minutes(Struct, frozen=True):
    """`known` holds the hidden NPCs that the table has met, each with its creation's seq."""

    contests: tuple[OpenContest, ...] = ()
    revealed: tuple[int, ...] = ()
    known: tuple[tuple[str, int], ...] = ()

    def hides(self, guard: Guard) -> bool:
        return guard is not None and guard not in self.revealed

    def blind_to(self, value: Secret | Name) -> bool:
        met = isinstance(value, Name) and (value.id, value.guard) in self.known
        return not met and self.hides(value.guard)

    def hides_character(self, character: AnyCharacter) -> bool:
        return character.hidden and self.blind_to(character.phrase)

    def after(self, events: Iterable[Event]) -> Minutes:
        minutes = self
        for event in events:
            if event.type in MINUTES:
                fact = event.fact
                assert isinstance(fact, MinuteFact)
                minutes = fact.note(minutes)
        return minutes

    def meeting(self, characters: Iterable[AnyCharacter]) -> list[NpcDisclosed]:
        """The facts that bring these characters into the table's sight."""
        return [
            NpcDisclosed(one.id, one.created) for one in characters if self.hides_character(one)
        ]


class MinuteFact(Fact, frozen=True):
    def note(self, minutes: Minutes) -> Minutes:
        return minutes


class ContestOpened(MinuteFact, frozen=True):
    seen = Seen.BY_TABLE
    entry: int
    by: Author
    reason: str | None
    secret: Guard = None

    def note(self, minutes: Minutes) -> Minutes:
        # Contesting twice rewords the first contest.
        others = (c for c in minutes.contests if (c.entry, c.by.id) != (self.entry, self.by.id))
        contest = OpenContest(self.entry, self.by, self.reason, self.secret)
        return replace(minutes, contests=(*others, contest))


class ContestClosed(MinuteFact, frozen=True):
    entry: int

    def note(self, minutes: Minutes) -> Minutes:
        return replace(
            minutes, contests=tuple(c for c in minutes.contests if c.entry != self.entry)
        )


class EntriesRevealed(MinuteFact, frozen=True):
    seen = Seen.BY_TABLE
    entries: tuple[int, ...]

    def note(self, minutes: Minutes) -> Minutes:
        return replace(minutes, revealed=(*minutes.revealed, *self.entries))


class NpcDisclosed(MinuteFact, frozen=True):
    npc: str
    created: int

    def note(self, minutes: Minutes) -> Minutes:
        return replace(minutes, known=(*minutes.known, (self.npc, self.created)))


class Rekeyed(MinuteFact, frozen=True):
    seen = Seen.BY_TABLE


MINUTES = frozenset(fact.stored_as for fact in MinuteFact.__subclasses__())
