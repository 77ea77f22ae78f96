"""Why a field of a sheet, or one that belongs to the whole table, is what it is."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from domain.character import AnyCharacter
from domain.errors import Invalid, UnknownName
from domain.history.entries import CurrentEntry, Position
from domain.json import Json
from domain.language.names import unknown
from domain.language.text import Text
from domain.visibility.decisions import OUT_OF_SIGHT
from domain.world import World
from projections.audit_log.views import as_it_counts, can_see, entry_view
from projections.field_history.explanations import (
    FieldChange,
    FieldFinder,
    Path,
    changes_of,
    dig,
)
from projections.field_history.projection import (
    FieldHistoryProjection,
    FieldValue,
    table_fields,
    values_of,
)
from projections.rollups import RollupReader
from projections.sheets.views import NO_CHARACTER, WorldView
from rouleau.application.principal import Principal
from rouleau.application.queries.reading import character_in
from rouleau.application.queries.reviewing import require_between
from rouleau.application.unit_of_work import UnitOfWork

MOST_STEPS = 1_000
_LONGEST_FIELD = 400

_WHICH_FIELD = Text(
    fr="Indiquez dans « field » le nom d'un champ, de {most} caractères au plus.",
    en="Give the name of a field as “field”, in at most {most} characters.",
)
_A_FIELD = Text(fr="Champ", en="Field")
_TABLE = Text(fr="la table", en="the table")

_Values = Callable[[str], Iterable[FieldValue]]


class _Owner(NamedTuple):
    """A character, or None for the table: its fields today, and the values that each has had."""

    character: str | None
    fields: Json
    values: _Values
    finder: FieldFinder


class _Page(NamedTuple):
    changes: list[FieldChange]
    total: int
    has_earlier: bool
    has_later: bool


def explain(
    principal: Principal,
    character: str | None,
    field: str,
    after: int | None = None,
    limit: int = 100,
    *,
    before: int | None = None,
    latest: bool = False,
    upto: Position | None = None,
) -> Json:
    """The steps of a character's field, or else of the whole table's, oldest first.

    `latest` and `before` take them from the end of the range. `upto` leaves out later play.
    """
    with principal.reading(consistent=True) as uow:
        require_between("limit", limit, 1, MOST_STEPS)
        require_between("after", after, 0, uow.log.last)
        require_between("before", before, 1, uow.log.last)
        owner, path = _find(uow, character, field)

        def changes() -> Iterator[FieldChange]:
            found = changes_of(owner.values(path[0]), path[1:])
            return takewhile(lambda one: one.step.position <= upto, found) if upto else found

        bounds = (_cursor_position(uow, seq, changes) if seq else None for seq in (after, before))
        page = _page(changes(), limit, latest or (before is not None and not after), *bounds)
        seqs = [change.step.seq for change in page.changes]
        by_seq = dict(zip(seqs, page.changes, strict=True))
        told = {
            current.seq: _told(principal, by_seq[current.seq], current)
            for current in uow.log.each(sorted(seqs))
        }
    return {
        "character": owner.character,
        "field": ".".join(path),
        "label": owner.finder.label(path, principal.language),
        "value": dig(owner.fields, path),
        "total": page.total,
        "steps": [told[seq] for seq in seqs],
        "next": seqs[-1] if seqs and page.has_later else None,
        "previous": seqs[0] if seqs and page.has_earlier else None,
    }


def _find(uow: UnitOfWork, character: str | None, field: str) -> tuple[_Owner, Path]:
    """Looks on the character's sheet first, and then at the table's own fields."""
    view, history = uow.principal.view(uow.present), uow.rollups(FieldHistoryProjection)
    who = None if character is None else character_in(view, character)
    typed = field.strip()
    if not 0 < len(typed) <= _LONGEST_FIELD:
        raise Invalid(_WHICH_FIELD(most=_LONGEST_FIELD), field="field")
    names: list[str] = []
    for owner in _owners(view, history, who):
        if path := owner.finder.find(typed):
            return owner, path
        names += owner.finder.names()
    raise UnknownName(unknown(_A_FIELD, typed, names, who.name if who else _TABLE), field="field")


def _owners(view: WorldView, history: RollupReader, who: AnyCharacter | None) -> Iterator[_Owner]:
    system = view.system

    def finder(fields: Json, values: _Values) -> FieldFinder:
        return FieldFinder(system, fields, lambda name: (one.value for one in values(name)))

    if who:
        sheet, values = view.sheet(who), partial(values_of, history, who.id)
        yield _Owner(who.id, sheet, values, finder(sheet, values))

    def shared(name: str) -> Iterator[FieldValue]:
        opening = table_fields(WorldView(system, World.empty(system.initial_state)))
        yield FieldValue(1, 1, None, opening.get(name))
        yield from values_of(history, NO_CHARACTER, name)

    fields = table_fields(view)
    # Between two encounters, the fields of the earlier ones can still be asked for.
    earlier = next(({"encounter": one.value} for one in shared("encounter") if one.value), {})
    yield _Owner(None, fields, shared, finder(earlier | fields, shared))


def _cursor_position(
    uow: UnitOfWork, seq: int, changes: Callable[[], Iterable[FieldChange]]
) -> Position:
    """Where a cursor is in the order of play, whether or not its entry is still a step."""
    [current] = uow.log.get([seq])
    seen = can_see(current, uow.principal.member)
    if current.entry.before and (seen or any(change.step.seq == seq for change in changes())):
        return current.entry.position
    # Nobody learns from a cursor where a hidden entry was slipped in.
    return Position.of(seq, seq)


def _page(
    changes: Iterable[FieldChange],
    limit: int,
    from_the_end: bool,
    after: Position | None = None,
    before: Position | None = None,
) -> _Page:
    kept: deque[tuple[int, FieldChange]] = deque(maxlen=limit)
    total = 0
    for total, change in enumerate(changes, start=1):
        place = change.step.position
        within = (after is None or place > after) and (before is None or place < before)
        if within and (from_the_end or len(kept) < limit):
            kept.append((total, change))
    earlier, later = (kept[0][0] > 1, kept[-1][0] < total) if kept else (False, False)
    return _Page([change for _, change in kept], total, earlier, later)


def _told(principal: Principal, change: FieldChange, current: CurrentEntry) -> Json:
    text = as_it_counts(entry_view(current, principal.member)).get("text")
    return {
        "seq": current.seq,
        "change": change.by,
        "value": change.step.value,
        "text": OUT_OF_SIGHT.say(principal.language) if text is None else text,
        "session": change.step.session,
        "hidden": text is None,
    }
