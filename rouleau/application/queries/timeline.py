"""Where an entry lies in the order of play, and what came after it."""

from __future__ import annotations

from typing import NamedTuple

from domain.errors import UnknownName
from domain.history.entries import Position
from domain.history.intents import existing
from domain.history.wording import no_entry
from rouleau.application.commands.history import hidden_together
from rouleau.application.principal import Principal


class TimelinePoint(NamedTuple):
    """An entry's position, and the seqs of its neighbours."""

    position: Position
    previous: int | None
    next: int | None


def point(principal: Principal, seq: int, corrected: bool, on_axis: bool = False) -> TimelinePoint:
    """That entry or, `on_axis`, the last one played by that place on a chart's axis.

    Corrected, entries come in the order of play. Otherwise they come as they were recorded.
    """
    with principal.reading() as uow:
        last = uow.log.last
        anchors = uow.log.slipped_in(principal.member) if corrected else {}
    if not 1 <= seq <= last:
        raise UnknownName(no_entry(seq, last), field="at")

    def in_own_place(start: int, step: int) -> int:
        while start in anchors:
            start += step
        return start

    seq = in_own_place(seq, -1) if on_axis else seq
    here = Position.of(seq, anchors.get(seq, seq))
    around = (in_own_place(here.anchor - 1, -1), here.anchor, in_own_place(here.anchor + 1, 1))
    others = [Position.of(n, anchors.get(n, n)) for n in (*around, *anchors) if 1 <= n <= last]
    previous = max((one for one in others if one < here), default=None)
    next_ = min((one for one in others if one > here), default=None)
    return TimelinePoint(here, previous.seq if previous else None, next_.seq if next_ else None)


def has_play_after(principal: Principal, seq: int) -> bool:
    """Whether `undo` with `following` would find anything to undo."""
    principal.require_gm()
    with principal.reading() as uow:
        position = uow.log.get([seq])[0].entry.position
        later = uow.log.in_order_of_play(position.anchor - 1)
        return any(one.is_effective and one.entry.position > position for one in later)


def can_redo(principal: Principal, seq: int) -> bool:
    """Whether that entry is undone, or undid one that still is."""
    principal.require_gm()
    with principal.reading() as uow:
        [current] = uow.log.get([seq])
        undid = [] if current.entry.is_play else uow.log.get(current.entry.undid)
        return any(one.status == "undone" for one in (current, *undid))


def corrections_since(principal: Principal, seq: int) -> list[int]:
    """The later entries that have changed the past up to that one, which a fork leaves behind."""
    principal.require_gm()
    with principal.reading() as uow:
        changers = {by for _, one in uow.log.standings(1, seq) for by in one.changed_by}
        anchors = uow.log.slipped_in(principal.member)
    slipped = {later for later, anchor in anchors.items() if anchor <= seq}
    return sorted(later for later in changers | slipped if later > seq)


def can_reveal(principal: Principal, seq: int) -> bool:
    """Whether the entry hides anything, if only the answers to a blind call."""
    principal.require_gm()
    with principal.reading(consistent=True) as uow:
        return any(hidden_together(uow, current) for current in existing(uow.log, [seq]))
