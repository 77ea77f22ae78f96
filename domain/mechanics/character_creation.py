"""Creating characters."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from domain.character import CHARACTER, CharacterCreated
from domain.engine.aggregate import without
from domain.engine.commands import Command, Result
from domain.engine.context import AnyActor, AnyContext
from domain.engine.fields import (
    MOST_CHARACTERS,
    EachKeyOnce,
    Model,
    Natural,
    Positive,
    Word,
    whole,
)
from domain.engine.system import AnySystem
from domain.errors import Invalid
from domain.language.text import Text
from domain.mechanics.characters import Identity, Kind, split_fields, write_details
from domain.mechanics.disguises import change_appearance, tell_disguises
from domain.mechanics.newcomers import Id, name_newcomers
from domain.mechanics.sheet_limits import require_sheet_fits
from domain.mechanics.sheet_warnings import warnings_about
from domain.mechanics.templates import SheetSource
from domain.visibility.markers import NPC_SHEET, CharacterId

_CREATED = Text(fr="{who} {count|entre|entrent} en jeu.", en="{who} {count|enters|enter} play.")
_OVER_CEILING = Text(
    fr="{pool} : {value} dépasse le maximum de cette fiche, qui est de {most}.",
    en="{pool}: {value} is over this sheet's maximum, which is {most}.",
)


class Created(Result, frozen=True, omit_defaults=True):
    characters: list[CharacterId]
    warnings: Annotated[list[str], NPC_SHEET] = []


class CreateCharacter(SheetSource, Command):
    """Brings a character, or `count` identical ones, into play, at full health or `current`."""

    caption = Text(fr="Créer un personnage", en="Create a character")
    open_fields = ("name", "id", "kind", "count", "first")

    type: Literal["character.create"]
    id: Id | None = None
    count: Annotated[int, whole(1, MOST_CHARACTERS)] | None = None
    first: Positive | None = Field(
        None, description="With `count`, the first number. It carries on where a name is taken."
    )
    current: dict[Any, int] = {}
    """Each system types it with its own pools: see `current_values`."""

    @property
    def creates_npc(self) -> bool:
        return self.kind is Kind.NPC or (self.copies and "kind" not in self.model_fields_set)

    @property
    def _sheds_disguise(self) -> bool:
        """A PC can have none, and a lone copy of someone cannot go by the same name as they do."""
        is_someone_else = bool(self.like and self.name) and self.count is None
        return not self.known_as and (is_someone_else or not self.creates_npc)

    def decide(self, context: AnyContext) -> Created:
        sheet = self.sheet_with(context, self.recorded())
        if self._sheds_disguise:
            sheet = without(sheet, "known_as")
        who, fields = split_fields(context.system, ({"kind": "npc"} if self.copies else {}) | sheet)
        newcomers = name_newcomers(context, who, self.count, self.id, self.first)
        context.store(**newcomers.recorded)
        created = []
        for id_, one in newcomers.by_id.items():
            created.append(enter_play(context, id_, one, fields, newcomers.band))
            set_current(created[-1], self.current)
        context.tell(_CREATED(who=created, count=len(created)))
        tell_disguises(created)
        return Created(list(newcomers.by_id), warnings_about(created[0]))


def enter_play(
    context: AnyContext, id_: str, who: Identity, fields: Model, band: str | None
) -> AnyActor:
    """Makes one character, whose id and name are free. It tells nothing."""
    traits = (who.kind.stored, who.is_asked_to_defend, who.counters, context.hidden, band)
    context.emit(CHARACTER + id_, CharacterCreated(context.seq, who.name, *traits))
    actor = context.character(id_)
    change_appearance(actor, who.known_as)
    context.system.write_sheet(actor, fields, created=True)
    write_details(actor, who)
    require_sheet_fits(actor)
    return actor


def current_values(system: AnySystem) -> Any:
    """The type of `current`: a value for some of this system's pools, named in either language."""
    lasting = [gauge for gauge in system.gauges if not gauge.is_budget]
    words = {one.name.upper(): (one.name, one.label.fr, one.label.en) for one in lasting}
    pool = Word(f"{system.name.title()}Pool", words)  # type: ignore[arg-type]
    return Annotated[dict[pool, Natural], EachKeyOnce]  # type: ignore[valid-type]


def set_current(actor: AnyActor, current: Mapping[str, int]) -> None:
    """Brings a new character's pools to those values. It happened before play, so is not told."""
    context = actor.context
    told = len(context.lines)
    for gauge in (one for one in context.system.gauges if one.name in current):
        value, most = current[gauge.name], gauge.ceiling(actor)
        if most is not None and value > most:
            why = _OVER_CEILING(pool=gauge.label, value=value, most=most)
            raise Invalid(why, field=f"current.{gauge.name}")
        if by := value - gauge.value(actor.sheet):
            gauge.change(actor, by)
    del context.lines[told:]
