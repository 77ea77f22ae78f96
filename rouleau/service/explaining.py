"""Why a field of a sheet is what it is."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from domain.errors import Invalid
from domain.history.entries import Logged, Position
from domain.state import Json
from domain.text import Text
from projections.audit_log import as_it_counts, can_see, entry_view
from projections.explanations import Change, FieldFinder, as_seen, changes_of, dig
from projections.table_view import OUT_OF_SIGHT
from projections.trails import Step
from rouleau.service.reading import character_in
from rouleau.service.reviewing import require_between, shelf_of
from rouleau.service.seats import Seat, Visit

MOST_STEPS = 1_000
_LONGEST_FIELD = 400

_WHICH_FIELD = Text(
    fr="Indiquez dans « field » un champ de la fiche, de {most} caractères au plus.",
    en="Give a field of the sheet as “field”, in at most {most} characters.",
)


class _Page(NamedTuple):
    changes: list[Change]
    total: int
    has_earlier: bool
    has_later: bool


def explain(
    seat: Seat,
    character: str,
    field: str,
    after: int | None = None,
    limit: int = 100,
    *,
    before: int | None = None,
    latest: bool = False,
) -> Json:
    """Steps come oldest first. `latest` and `before` take them from the end of the range."""
    with seat.reading(consistent=True) as visit:
        require_between("limit", limit, 1, MOST_STEPS)
        require_between("after", after, 0, visit.journal.last)
        require_between("before", before, 1, visit.journal.last)
        view, shelf = seat.view(visit.present), shelf_of(visit)
        who = character_in(view, character)
        if not 0 < len(field.strip()) <= _LONGEST_FIELD:
            raise Invalid(_WHICH_FIELD(most=_LONGEST_FIELD), field="field")

        def trail(name: str) -> Iterable[Step]:
            return as_seen(view, name, shelf.trail(who.id, name))

        sheet = view.sheet(who)
        finder = FieldFinder(visit.system, sheet, lambda name: (one.value for one in trail(name)))
        path = finder.find(field.strip())

        def changes() -> Iterator[Change]:
            return changes_of(trail(path[0]), path[1:])

        bounds = (_place(visit, seq, changes) if seq else None for seq in (after, before))
        page = _page(changes(), limit, latest or (before is not None and not after), *bounds)
        seqs = [change.step.seq for change in page.changes]
        entries = {logged.seq: logged for logged in visit.journal.get(seqs)}
    return {
        "character": who.id,
        "field": ".".join(path),
        "label": finder.label(path, seat.language),
        "value": dig(sheet, path),
        "total": page.total,
        "steps": [_told(seat, change, entries[change.step.seq]) for change in page.changes],
        "next": seqs[-1] if seqs and page.has_later else None,
        "previous": seqs[0] if seqs and page.has_earlier else None,
    }


def _place(visit: Visit, seq: int, changes: Callable[[], Iterable[Change]]) -> Position:
    """Where a cursor is in the order of play, whether or not its entry is still a step."""
    [logged] = visit.journal.get([seq])
    seen = can_see(logged, visit.seat.member.author)
    if logged.entry.before and (seen or any(change.step.seq == seq for change in changes())):
        return logged.entry.position
    # Nobody learns from a cursor where a hidden entry was slipped in.
    return Position.of(seq, seq)


def _page(
    changes: Iterable[Change],
    limit: int,
    from_the_end: bool,
    after: Position | None = None,
    before: Position | None = None,
) -> _Page:
    kept: deque[tuple[int, Change]] = deque(maxlen=limit)
    total = 0
    for total, change in enumerate(changes, start=1):
        place = change.step.position
        within = (after is None or place > after) and (before is None or place < before)
        if within and (from_the_end or len(kept) < limit):
            kept.append((total, change))
    earlier, later = (kept[0][0] > 1, kept[-1][0] < total) if kept else (False, False)
    return _Page([change for _, change in kept], total, earlier, later)


def _told(seat: Seat, change: Change, logged: Logged) -> Json:
    text = as_it_counts(entry_view(logged, seat.member.author)).get("text")
    return {
        "seq": logged.seq,
        "change": change.by,
        "value": change.step.value,
        "text": OUT_OF_SIGHT.say(seat.language) if text is None else text,
        "session": change.step.session,
        "hidden": text is None,
    }
