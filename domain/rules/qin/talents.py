"""Finding the talent that counts."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Annotated, NamedTuple

from pydantic import Field

from domain.engine.fields import Label
from domain.errors import Waivable
from domain.language.names import match
from domain.language.text import Text
from domain.rules.qin.state import QinActor
from domain.rules.qin.words import KnownTalent

APPRENTICE, CONFIRMED = 1, 2

Talents = Label | Annotated[list[Label], Field(min_length=1, max_length=20)]
"""One talent, or several of which the lowest counts."""

_A_TALENT = Text(fr="Talent", en="Talent")
_UNSKILLED = Text(
    fr="Il faut à {who} au moins {level} en {talent}.",
    en="{who} needs at least {level} in {talent}.",
)


class Talent(NamedTuple):
    name: str | KnownTalent | None
    level: int


UNTRAINED = Talent(None, 0)


def talent_of(actor: QinActor, name: str | None) -> Talent:
    """A talent that a rule, a weapon or a task asks for. It counts 0 if it is not on the sheet."""
    found = _spelling(actor, name) if name else None
    if found is None:
        return UNTRAINED
    return Talent(KnownTalent.named(found) or found, actor.sheet.profile.talents[found])


def lowest(actor: QinActor, names: Iterable[str]) -> Talent:
    talents = (talent_of(actor, name) for name in names)
    return min(talents, key=lambda talent: talent.level, default=UNTRAINED)


def listed(typed: Talents | None) -> list[str]:
    return [typed] if isinstance(typed, str) else typed or []


def spellings(actor: QinActor, typed: Talents | None) -> tuple[str, ...]:
    """Talents that somebody typed: one that is not on the sheet is taken for a mistake."""
    return tuple(
        _spelling(actor, name) or actor.find(_A_TALENT, name, actor.sheet.profile.talents)
        for name in listed(typed)
    )


def chosen_talent(actor: QinActor, typed: Talents | None) -> Talent:
    return lowest(actor, spellings(actor, typed))


def require_talent(actor: QinActor, name: KnownTalent, level: int) -> Talent:
    talent = talent_of(actor, name)
    if talent.level < level:
        actor.context.unless_waived(
            Waivable(_UNSKILLED(who=actor, level=level, talent=actor.own(name)))
        )
    return talent


def _spelling(actor: QinActor, name: str) -> str | None:
    """A former name counts too, so a renamed Medicine still heals."""
    talents = actor.sheet.profile.talents
    if found := talent_named(name, talents):
        return found
    renamed = {
        one.old: one.new
        for one in actor.state.former_names
        if one.field == "talents" and one.new in talents
    }
    return renamed[old] if (old := talent_named(name, renamed)) else None


def talent_named(name: str, talents: Collection[str]) -> str | None:
    """Like `match`, and in either language for the talents that rules depend on."""
    known = KnownTalent.named(name)
    in_either_language = (own for own in talents if known and KnownTalent.named(own) is known)
    return match(name, talents) or next(in_either_language, None)
