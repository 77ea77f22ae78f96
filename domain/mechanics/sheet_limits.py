"""How large a sheet may grow. None of it applies to a stored entry that is decided again."""

from __future__ import annotations

from operator import countOf
from typing import Final

import msgspec

from domain.engine.context import AnyActor, AnyContext
from domain.errors import Invalid
from domain.json import Json
from domain.language.text import Text
from domain.mechanics.characters import written

MOST_KEYS: Final = 500
LARGEST_SHEET: Final = 256 * 1024
LARGEST_CREATION: Final = 8 * 1024 * 1024
_ORDINARY_EDIT: Final = 1024
"""What one command may still add to a sheet that was stored past the limit."""

_TOO_MANY_KEYS = Text(
    fr="Champ « {field} » : une liste de la fiche compte au plus {most} noms.",
    en="Field “{field}”: a list on a sheet holds at most {most} names.",
)
_SHEET_TOO_LARGE = Text(
    fr="La fiche {who:de} dépasserait {most} Kio : raccourcissez ses textes.",
    en="{who}'s sheet would be over {most} KiB: shorten its texts.",
)
_CREATES_TOO_MUCH = Text(
    fr="Une commande ajoute au plus {most} Mio aux fiches : faites-le en plusieurs fois.",
    en="One command adds at most {most} MiB to sheets: do it in several goes.",
)


def require_few_keys(context: AnyContext, fields: Json, before: Json) -> None:
    for field, value in fields.items():
        if isinstance(value, dict):
            _require_few(context, field, len(value), before)


def require_few_keys_set(context: AnyContext, changes: Json, before: Json) -> None:
    """Before the work of merging them. A key that is being removed does not count."""
    for field, value in changes.items():
        if isinstance(value, dict):
            _require_few(context, field, len(value) - countOf(value.values(), None), before)


def _require_few(context: AnyContext, field: str, keys: int, before: Json) -> None:
    if not context.is_replay and keys > max(MOST_KEYS, len(before.get(field, ()))):
        raise Invalid(_TOO_MANY_KEYS(field=field, most=MOST_KEYS), field=field)


def require_within_limits(context: AnyContext, sheet: Json, before: Json | None = None) -> None:
    """Refuses a sheet's fields if they go past a limit, or further past it than `before`."""
    if context.is_replay:
        return
    before = before or {}
    require_few_keys(context, sheet, before)
    was, now = (len(msgspec.json.encode(one)) for one in (before, sheet))
    if now > (was + _ORDINARY_EDIT if was > LARGEST_SHEET else LARGEST_SHEET):
        raise Invalid(_SHEET_TOO_LARGE(who=sheet["name"], most=LARGEST_SHEET >> 10))
    context.bytes_added += max(0, now - was)
    if context.bytes_added > LARGEST_CREATION:
        raise Invalid(_CREATES_TOO_MUCH(most=LARGEST_CREATION >> 20))


def require_sheet_fits(actor: AnyActor, before: Json | None = None) -> None:
    """The same, for a character whose sheet the command has just written."""
    context = actor.context
    if not context.is_replay:
        require_within_limits(context, written(context.system, actor.state), before)
