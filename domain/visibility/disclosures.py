"""Disclosures: which secrets the table has been shown, and which entries are contested.

No change to the past takes these back, so they fold in the order of seq, apart from the world.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, cast

from msgspec import Struct
from msgspec.structs import replace

from domain.character import AnyCharacter
from domain.engine.events import DomainEvent, Seen, StoredEvent, stored_as
from domain.language.text import Name, Secret
from domain.visibility.markers import StoredText, Visibility
from domain.world import AnyWorld

Role = Literal["gm", "player", "spectator"]


class Author(Struct, frozen=True):
    id: str
    name: str
    role: Role


class OpenContest(Struct, frozen=True):
    entry: int
    by: Author
    reason: str | None
    secret: Visibility = None


class Disclosures(Struct, frozen=True):
    """`known` holds the hidden NPCs that the table has met, each with its creation's seq.

    The table meets them as they are by then, so it also holds the seqs of their `hidden_changes`.
    """

    contests: tuple[OpenContest, ...] = ()
    revealed: frozenset[int] = frozenset()
    known: frozenset[tuple[str, int]] = frozenset()
    redacted: frozenset[str] = frozenset()
    """The ids of the members whose name has been blanked."""

    def hides(self, visibility: Visibility) -> bool:
        return visibility is not None and visibility not in self.revealed

    def conceals(self, value: Secret | Name) -> bool:
        met = isinstance(value, Name) and (value.id, value.visibility) in self.known
        return not met and self.hides(value.visibility)

    def hides_character(self, character: AnyCharacter) -> bool:
        return character.hidden and self.conceals(character.phrase)

    def conceals_change(self, character: AnyCharacter, entry: Visibility) -> bool:
        return self.conceals(Name(character.id, character.name, entry))

    def after(self, events: Iterable[DisclosureEvent]) -> Disclosures:
        disclosures = self
        for event in events:
            disclosures = event.apply(disclosures)
        return disclosures

    def revealing(self, seqs: Iterable[int], named: Iterable[AnyCharacter] = ()) -> Disclosures:
        """As it will be once these entries, which name those characters, are revealed."""
        return self.after([EntriesRevealed(tuple(seqs)), *self.meeting(named)])

    def meeting(self, characters: Iterable[AnyCharacter]) -> list[NpcDisclosed]:
        """The events that bring these characters into the table's view."""
        return [
            NpcDisclosed(one.id, entry)
            for one in characters
            if self.hides_character(one)
            for entry in (one.created, *one.hidden_changes)
        ]


class HiddenCharacters:
    """The ids of the NPCs that the table has not met, to be asked with `in`."""

    def __init__(self, world: AnyWorld, disclosures: Disclosures) -> None:
        self._characters, self._disclosures = world.characters, disclosures

    def __contains__(self, id_: object) -> bool:
        character = self._characters.get(str(id_)) if id_ else None
        return character is not None and self._disclosures.hides_character(character)


class DisclosureEvent(DomainEvent, frozen=True):
    """Base of the events about the log itself. They are on the campaign's stream."""

    def apply(self, disclosures: Disclosures) -> Disclosures:
        return disclosures


@stored_as("ContestOpened")
class ContestOpened(DisclosureEvent, frozen=True):
    seen = Seen.BY_TABLE
    entry: int
    by: Author
    reason: StoredText | None
    secret: Visibility = None

    def apply(self, disclosures: Disclosures) -> Disclosures:
        # Contesting twice rewords the first contest.
        others = (c for c in disclosures.contests if (c.entry, c.by.id) != (self.entry, self.by.id))
        contest = OpenContest(self.entry, self.by, self.reason, self.secret)
        return replace(disclosures, contests=(*others, contest))


@stored_as("ContestClosed")
class ContestClosed(DisclosureEvent, frozen=True):
    entry: int

    def apply(self, disclosures: Disclosures) -> Disclosures:
        return replace(
            disclosures, contests=tuple(c for c in disclosures.contests if c.entry != self.entry)
        )


@stored_as("EntriesRevealed")
class EntriesRevealed(DisclosureEvent, frozen=True):
    seen = Seen.BY_TABLE
    entries: tuple[int, ...]

    def apply(self, disclosures: Disclosures) -> Disclosures:
        return replace(disclosures, revealed=disclosures.revealed.union(self.entries))


@stored_as("NpcDisclosed")
class NpcDisclosed(DisclosureEvent, frozen=True):
    """`created` is the hidden entry that made them, or one that gave them a new name or kind."""

    npc: str
    created: int

    def apply(self, disclosures: Disclosures) -> Disclosures:
        return replace(disclosures, known=disclosures.known | {(self.npc, self.created)})


@stored_as("Rekeyed")
class Rekeyed(DisclosureEvent, frozen=True):
    seen = Seen.BY_TABLE


@stored_as("Redacted")
class Redacted(DisclosureEvent, frozen=True):
    """Earlier records were blanked, so whatever was made from them is out of date."""

    seen = Seen.BY_TABLE
    member: str | None

    def apply(self, disclosures: Disclosures) -> Disclosures:
        members = {self.member} if self.member else set()
        return replace(disclosures, redacted=disclosures.redacted | members)


DISCLOSURE_EVENTS = frozenset(
    event.topic
    for event in (ContestOpened, ContestClosed, EntriesRevealed, NpcDisclosed, Rekeyed, Redacted)
)


def disclosure_events(events: Iterable[StoredEvent]) -> list[DisclosureEvent]:
    found = [stored.decode() for stored in events if stored.type in DISCLOSURE_EVENTS]
    return cast("list[DisclosureEvent]", found)
