"""Counters and items that are awarded, paid and given."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection
from typing import Annotated, Literal, NamedTuple

from domain.character import CounterChanged, Item, ItemChanged
from domain.engine.commands import Command, Result, Targeted
from domain.engine.context import AnyActor, AnyContext
from domain.engine.fields import LARGEST, FreeText, Model, Named, Natural, Ref
from domain.errors import Gone, Invalid, Refused, Waivable
from domain.language.names import name_key, nearest
from domain.language.text import Phrase, Secret, Text
from domain.mechanics.characters import GivenItem, written
from domain.mechanics.sheet_limits import require_few_keys, require_sheet_fits
from domain.visibility.markers import GM_ONLY, NPC_SHEET

_AWARDED = Text(
    fr="{who} {count|gagne|gagnent} {what}[ : {reason}].",
    en="{who} {count|gains|gain} {what}[: {reason}].",
)
_PAID = Text(fr="{who} dépense {what}[ : {reason}].", en="{who} spends {what}[: {reason}].")
_GIVEN = Text(
    fr="{who} donne {what} à {target}[ : {reason}].",
    en="{who} gives {what} to {target}[: {reason}].",
)
_AMOUNT = Text(fr="{amount} {name}", en="{amount} {name}")
_SEVERAL = Text(fr="{name}[ ×{quantity}]", en="{name}[ ×{quantity}]")
_NOTHING = Text(
    fr="Indiquez au moins un compteur ou un objet.", en="Give at least one counter or item."
)
_TO_ONESELF = Text(fr="On ne se donne rien à soi-même.", en="One cannot give to oneself.")
_HAS_NONE = Text(
    fr="{who} n'a pas « {name} » sur sa fiche.[ Au plus proche : {nearest}.]",
    en="{who} has no “{name}” on their sheet.[ Nearest: {nearest}.]",
)
_TOO_FEW = Text(
    fr="{name} : il en faut {wanted}, et {who} en a {held}.",
    en="{name}: it takes {wanted}, and {who} has {held}.",
)
_TOO_MANY = Text(
    fr="{name} : {who} ne peut pas en avoir plus de {most}.",
    en="{name}: {who} cannot hold more than {most}.",
)


class Goods(NamedTuple):
    counters: dict[str, int]
    items: dict[str, Item]

    @property
    def phrases(self) -> list[Phrase]:
        return [
            *(_AMOUNT(amount=amount, name=name) for name, amount in self.counters.items()),
            *(
                _SEVERAL(name=name, quantity=None if item.quantity == 1 else item.quantity)
                for name, item in self.items.items()
            ),
        ]


class Taken(Result, frozen=True):
    """What left the sheet: under `waive`, it may be less than was asked."""

    counters: Annotated[dict[str, int], NPC_SHEET]
    items: Annotated[dict[str, int], NPC_SHEET]

    @classmethod
    def of(cls, goods: Goods) -> Taken:
        return cls(goods.counters, {name: item.quantity for name, item in goods.items.items()})


class GoodsFields(Model):
    counters: Named[Natural] = {}
    items: Named[GivenItem] = {}
    reason: FreeText | None = None

    def goods(self) -> Goods:
        if not (self.counters or self.items):
            raise Invalid(_NOTHING())
        items = {name: Item(one.quantity, one.note) for name, one in self.items.items()}
        return Goods(self.counters, items)

    def tell(self, text: Text, goods: Goods, parties: list[AnyActor], **values: object) -> None:
        """The table reads it if a PC takes part, since their sheet shows it anyway."""
        context = parties[0].context
        visibility = None if any(one.is_pc for one in parties) else GM_ONLY
        context.withhold(NPC_SHEET, visibility)
        context.tell(text(what=Secret(goods.phrases, visibility), reason=self.reason, **values))


class Award(GoodsFields, Targeted):
    """Adds counters and items to each target, making those that are new."""

    caption = Text(fr="Récompenser", en="Award")
    in_story = "always"

    type: Literal["award"]

    def decide(self, context: AnyContext) -> Result:
        goods, actors = self.goods(), self.recipients(context)
        for actor in actors:
            _add(actor, goods)
        self.tell(_AWARDED, goods, actors, who=actors, count=len(actors))
        return Result()


class Pay(GoodsFields, Command):
    """Takes counters and items off a character's sheet. An item at 0 leaves it."""

    caption = Text(fr="Dépenser", en="Pay")
    in_story = "always"
    for_players = True

    type: Literal["pay"]
    character: Ref

    def decide(self, context: AnyContext) -> Taken:
        actor = context.character(self.character)
        goods = _take(actor, self.goods())
        self.tell(_PAID, goods, [actor], who=actor)
        return Taken.of(goods)


class Give(GoodsFields, Command):
    """Moves counters and items from one character to another. An item keeps its note."""

    caption = Text(fr="Donner", en="Give")
    in_story = "always"
    for_players = True

    type: Literal["give"]
    character: Ref
    target: Ref

    def decide(self, context: AnyContext) -> Taken:
        if self.character == self.target:
            raise Invalid(_TO_ONESELF(), field="target")
        giver, target = context.character(self.character), context.character(self.target)
        goods = _take(giver, self.goods())
        _add(target, goods)
        self.tell(_GIVEN, goods, [giver, target], who=giver, target=target)
        return Taken.of(goods)


def _speller(actor: AnyActor, field: str, held: Collection[str]) -> Callable[[str], str]:
    """Gives a name as that map of the sheet spells it today, or else as it was typed."""
    renamed = (one for one in actor.state.former_names if one.field == field and one.new in held)
    known = {name_key(one.old): one.new for one in renamed} | {name_key(key): key for key in held}
    return lambda name: known.get(name_key(name), name)


def _add(actor: AnyActor, goods: Goods) -> None:
    was = actor.state
    before = written(actor.context.system, was)
    require_few_keys(actor.context, goods._asdict(), before)
    spell = _speller(actor, "counters", was.counters)
    for name, amount in goods.counters.items():
        _require_at_most(actor, name, actor.state.counters.get(spell(name), 0) + amount)
        actor.emit(CounterChanged(spell(name), amount))
    spell = _speller(actor, "items", was.items)
    for name, item in goods.items.items():
        held = actor.state.items.get(spell(name), Item(0))
        _require_at_most(actor, name, held.quantity + item.quantity)
        if item.quantity or held.quantity:
            actor.emit(ItemChanged(spell(name), item.quantity, item.note))
    require_sheet_fits(actor, before)


def _require_at_most(actor: AnyActor, name: str, total: int) -> None:
    # A sheet with a larger number could no longer be edited.
    if total > LARGEST:
        raise Refused(_TOO_MANY(who=actor, name=name, most=LARGEST))


def _take(actor: AnyActor, asked: Goods) -> Goods:
    """Returns what was taken, as the sheet spells it."""
    was = actor.state
    counters = _available(actor, "counters", was.counters, asked.counters)
    held, wanted = ({n: i.quantity for n, i in one.items()} for one in (was.items, asked.items))
    quantities = _available(actor, "items", held, wanted)
    for name, amount in counters.items():
        if amount:
            actor.emit(CounterChanged(name, -amount))
    for name, quantity in quantities.items():
        if quantity:
            actor.emit(ItemChanged(name, -quantity))
    spell = _speller(actor, "items", held)
    notes = {spell(name): item.note for name, item in asked.items.items()}
    items = {name: Item(n, notes[name] or was.items[name].note) for name, n in quantities.items()}
    return Goods(counters, items)


def _available(
    actor: AnyActor, field: str, held: dict[str, int], asked: dict[str, int]
) -> dict[str, int]:
    spell, wanted = _speller(actor, field, held), Counter[str]()
    for name, amount in asked.items():
        if spell(name) not in held:
            raise Gone(_HAS_NONE(who=actor, name=name, nearest=actor.own(nearest(name, held))))
        wanted[spell(name)] += amount
    for name, amount in wanted.items():
        if amount > held[name]:
            lack = _TOO_FEW(who=actor, name=name, wanted=amount, held=held[name])
            actor.context.unless_waived(Waivable(lack))
    return {name: max(0, min(amount, held[name])) for name, amount in wanted.items()}
