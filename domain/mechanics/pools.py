"""The GM's direct changes to sheets: damage, healing and corrections."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple

from domain.character import CounterChanged
from domain.engine.commands import Command, Result, Targeted, either
from domain.engine.context import AnyActor, AnyContext
from domain.engine.fields import Natural, Number, Prose, Ref
from domain.errors import Invalid, UnknownName
from domain.language.names import match, name_key, unknown
from domain.language.text import Secret, Text, signed
from domain.visibility.markers import NPC_SHEET

_ADJUSTED = Text(
    fr="Le MJ corrige[ la fiche {who:de}][ : {pool} {by}].",
    en="The GM corrects[ {who}'s sheet][: {pool} {by}].",
)
_ADJUSTED_FOR_ALL = Text(
    fr="Le MJ corrige la réserve {pool:de} : {by}.", en="The GM corrects {pool}: {by}."
)
_A_POOL = Text(fr="Réserve", en="Pool")
_A_COUNTER = Text(fr="Compteur", en="Counter")
_WHOSE = Text(
    fr="« {field} » est sur une fiche : indiquez « character ».",
    en="“{field}” is on a sheet: give a “character”.",
)
_NOBODYS = Text(
    fr="« {field} » n'est sur aucune fiche : retirez « character ».",
    en="“{field}” is on no sheet: leave “character” out.",
)


class Damaged(Result, frozen=True):
    damage: int


class Healed(Result, frozen=True):
    healed: int


class Adjusted(Result, frozen=True):
    change: Annotated[int, NPC_SHEET]


class Damage(Targeted):
    """Deals damage to characters, ignoring their armour."""

    caption = Text(fr="Infliger des dégâts", en="Deal damage")
    open_fields = ("amount",)

    type: Literal["damage"]
    amount: Natural

    def decide(self, context: AnyContext) -> Damaged:
        return Damaged(
            sum(context.system.damage(one, self.amount) for one in self.recipients(context))
        )


class Heal(Targeted):
    """Heals characters, with no roll."""

    caption = Text(fr="Soigner", en="Heal")
    open_fields = ("amount",)

    type: Literal["heal"]
    amount: Natural

    def decide(self, context: AnyContext) -> Healed:
        return Healed(
            sum(context.system.heal(one, self.amount) for one in self.recipients(context))
        )


class _Adjustable(NamedTuple):
    label: Text | str
    value: int
    change: Callable[[int], object]
    floor: int | None = None
    ceiling: int | None = None


class Adjust(Command):
    """Corrects a pool of points, within its bounds, or a counter."""

    caption = Text(fr="Corriger une réserve", en="Adjust a pool")

    type: Literal["adjust"]
    character: Ref | None = None
    field: Prose
    by: Number | None = None
    to: Number | None = None

    def decide(self, context: AnyContext) -> Adjusted:
        if (self.by is None) == (self.to is None):
            raise either("by", "to")
        actor = context.character(self.character) if self.character else None
        pool = self._pool(context, actor)
        wanted = pool.value + (self.by or 0) if self.to is None else self.to
        if pool.ceiling is not None:
            wanted = min(wanted, pool.ceiling)
        if pool.floor is not None:
            wanted = max(wanted, pool.floor)

        change = wanted - pool.value
        if actor:
            context.withhold(NPC_SHEET, actor.visibility)
            context.tell(
                _ADJUSTED(who=actor, pool=Secret(pool.label, actor.visibility), by=signed(change))
            )
        else:
            context.tell(_ADJUSTED_FOR_ALL(pool=pool.label, by=signed(change)))
        if change:
            pool.change(change)
        return Adjusted(change)

    def _pool(self, context: AnyContext, actor: AnyActor | None) -> _Adjustable:
        system = context.system
        if shared := self._named(system.campaign_gauges):
            if actor:
                raise Invalid(_NOBODYS(field=self.field))
            value = shared.value(context.campaign.rules)
            return _Adjustable(
                shared.label, value, partial(shared.change, context), 0, shared.ceiling(context)
            )

        gauge = self._named(system.gauges)
        group, _, counter = self.field.partition(".")
        if not gauge and not (counter and name_key(group) in ("counters", "compteurs")):
            known = [gauge.name for gauge in system.gauges]
            known += [gauge.name for gauge in system.campaign_gauges]
            known += [f"counters.{name}" for name in actor.state.counters] if actor else []
            raise UnknownName(unknown(_A_POOL, self.field, known))
        if actor is None:
            raise Invalid(_WHOSE(field=self.field))
        if gauge:
            value = gauge.value(actor.sheet)
            return _Adjustable(
                gauge.label, value, partial(gauge.change, actor), 0, gauge.ceiling(actor)
            )
        name = actor.find(_A_COUNTER, counter, actor.state.counters)
        return _Adjustable(
            name, actor.state.counters[name], lambda by: actor.emit(CounterChanged(name, by))
        )

    def _named(self, gauges: Any) -> Any:
        for gauge in gauges:
            if match(self.field, (gauge.name, gauge.label.fr, gauge.label.en)):
                return gauge
        return None
