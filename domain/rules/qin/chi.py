"""Chi: what it buys, overdrawing it, and running out of it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple

from msgspec.structs import replace
from pydantic import Field

from domain.engine.commands import Command, Result
from domain.engine.events import stored_as
from domain.engine.fields import Flag, Label, Model, Named, Natural, Positive, Ref
from domain.errors import Invalid, Waivable
from domain.language.text import Phrase, Secret, Text
from domain.rules.qin.house_rules import QinHouseRules
from domain.rules.qin.state import QinActor, QinContext, QinEvent, Sheet
from domain.rules.qin.words import Aspect
from domain.rules.qin.wounds import hurt, require_able
from domain.visibility.markers import NPC_SHEET

_CHI_A_POINT_OF_FORCE = 2
_FUMBLE_COST = 5

_A_TAO = Text(fr="Tao", en="Tao")
_A_TECHNIQUE = Text(fr="Technique", en="Technique")
_A_SPELL = Text(fr="Sort", en="Spell")
_FORCE = Text(fr="force intérieure +{level}", en="inner force +{level}")
_TAO = Text(fr="{name} {level}", en="{name} {level}")
_COST = Text(fr="{cost} Chi[ ({uses})]", en="{cost} Chi[ ({uses})]")
_SPENDS = Text(
    fr="{who} dépense {amount} Chi[ ({uses})].", en="{who} spends {amount} Chi[ ({uses})]."
)
_CALLS_ON_CHI = Text(
    fr="{who} fait appel à son Chi[ : {amount} {amount|point|points}][ ({uses})].",
    en="{who} calls on Chi[: {amount} {amount|point|points}][ ({uses})].",
)
_OVERDRAWN = Text(
    fr="Il lui manquait {missing} Chi : son corps en paie le prix.",
    en="They were {missing} Chi short, and their body pays for it.",
)
_REGAINS = Text(fr="{who} regagne {amount} Chi.", en="{who} regains {amount} Chi.")
_LOSES = Text(fr="{who} perd {amount} Chi.", en="{who} loses {amount} Chi.")
_MORTAL = Text(
    fr="Son Chi épuisé, {who} retombe au rang des simples mortels.",
    en="With no Chi left, {who} is a mere mortal.",
)
_HERO = Text(fr="{who} retrouve sa stature héroïque.", en="{who} is a hero again.")
_TOO_MUCH_FORCE = Text(
    fr="La force intérieure {who:de} ne dépasse pas sa Terre[ : +{earth} au plus].",
    en="{who}'s inner force cannot exceed their Earth[: +{earth} at most].",
)
_TAO_TOO_HIGH = Text(
    fr="{who} ne connaît le Tao « {name} » qu'au niveau {level}.",
    en="{who} only knows the Tao “{name}” to level {level}.",
)
_CUT_OFF = Text(
    fr="{who} compte parmi les simples mortels et ne peut plus faire appel à son Chi.",
    en="{who} is a mere mortal and cannot call on Chi.",
)
_TOO_DEAR = Text(
    fr="{who} n'a que {chi} Chi sur les {cost} nécessaires ; « overdraw » paie le reste en dégâts.",
    en="{who} has only {chi} of the {cost} Chi needed; “overdraw” pays the rest in damage.",
)
_SPEND_WHAT = Text(
    fr="Indiquez une dépense : « amount », « inner_force », « taos », « technique » ou « spell ».",
    en="Say what to spend on: “amount”, “inner_force”, “taos”, “technique” or “spell”.",
)


class ChiDrainEvent(QinEvent, frozen=True):
    amount: int

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, chi_spent=sheet.chi_spent + self.amount)


@stored_as("qin.ChiSpent")
class ChiSpent(ChiDrainEvent, frozen=True):
    pass


@stored_as("qin.ChiLost")
class ChiLost(ChiDrainEvent, frozen=True):
    pass


@stored_as("qin.ChiRegained")
class ChiRegained(QinEvent, frozen=True):
    amount: int

    def apply(self, sheet: Sheet) -> Sheet:
        # Counted from the pool there is now: its maximum may have dropped since the spending.
        return replace(sheet, chi_spent=max(0, sheet.derived.chi_max - sheet.chi - self.amount))


@stored_as("qin.BecameMortal")
class BecameMortal(QinEvent, frozen=True):
    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, mortal=True)


@stored_as("qin.BecameHero")
class BecameHero(QinEvent, frozen=True):
    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, mortal=False)


class ChiCost(NamedTuple):
    """A cost in Chi that the rules allow, not yet paid."""

    actor: QinActor
    cost: int
    uses: list[Phrase | str]

    @property
    def said(self) -> Secret | None:
        return self.actor.own(_COST(cost=self.cost, uses=self.uses)) if self.cost else None

    def pay(self) -> int:
        """Returns the Chi taken. What is missing becomes damage, once the action is over."""
        actor = self.actor
        taken = min(self.cost, actor.sheet.chi)
        if taken:
            actor.emit(ChiSpent(taken))
            update_mortality(actor)
        if missing := self.cost - taken:
            actor.context.afterwards(lambda: _pay_in_breath(actor, missing))
        return taken


def _pay_in_breath(actor: QinActor, missing: int) -> None:
    actor.context.tell(_OVERDRAWN(missing=actor.own(missing)))
    hurt(actor, missing)


class ChiSpending(Model):
    """The fields with which a command spends Chi."""

    inner_force: Natural = 0
    taos: Named[Positive] = Field(default_factory=dict)
    technique: Label | None = None
    spell: Label | None = None
    overdraw: Flag = False

    @property
    def uses_chi(self) -> bool:
        return bool(self.inner_force or self.taos or self.technique or self.spell)

    def chi_cost(self, actor: QinActor, other_cost: int = 0) -> ChiCost:
        """Adds up the costs, and refuses what they cannot pay or, with `waive`, leaves it out."""
        items = list(self._items(actor))
        cost, sheet = other_cost + sum(cost for cost, _ in items), actor.sheet
        if cost:
            require_able(actor)
            if sheet.mortal:
                actor.context.unless_waived(Waivable(_CUT_OFF(who=actor.own(actor))))
            if cost > sheet.chi and not self.overdraw:
                actor.context.unless_waived(
                    Waivable(_TOO_DEAR(who=actor, chi=actor.own(sheet.chi), cost=cost))
                )
        if actor.context.waive:
            cost = min(cost, sheet.chi)
        return ChiCost(actor, cost, [use for _, use in items])

    def _items(self, actor: QinActor) -> Iterator[tuple[int, Phrase | str]]:
        profile = actor.sheet.profile
        if self.inner_force:
            earth = profile.aspects[Aspect.EARTH]
            if self.inner_force > earth:
                actor.context.unless_waived(
                    Waivable(_TOO_MUCH_FORCE(who=actor, earth=actor.own(earth)))
                )
            yield _CHI_A_POINT_OF_FORCE * self.inner_force, _FORCE(level=self.inner_force)
        for typed, level in self.taos.items():
            name = actor.find(_A_TAO, typed, profile.taos)
            if level > profile.taos[name]:
                known = actor.own(profile.taos[name])
                actor.context.unless_waived(
                    Waivable(_TAO_TOO_HIGH(who=actor, name=name, level=known))
                )
            yield level, _TAO(name=name, level=level)
        for what, art, costs in (
            (_A_TECHNIQUE, self.technique, profile.techniques),
            (_A_SPELL, self.spell, profile.spells),
        ):
            if art:
                name = actor.find(what, art, costs)
                yield costs[name], name


class ChiResult(Result, frozen=True):
    spent: Annotated[int, NPC_SHEET]


class SpendChi(ChiSpending, Command):
    """Spends Chi with no check: on Taos, a technique, a spell, or any other `amount`."""

    caption = Text(fr="Dépenser du Chi", en="Spend Chi")
    for_players = True

    type: Literal["chi.spend"]
    character: Ref
    amount: Natural | None = None

    def decide(self, context: QinContext) -> ChiResult:
        if self.amount is None and not self.uses_chi:
            raise Invalid(_SPEND_WHAT())
        actor = context.character(self.character)
        require_able(actor)
        chi_cost = self.chi_cost(actor, self.amount or 0)
        context.withhold(NPC_SHEET, actor.visibility)
        told = _SPENDS if actor.is_pc else _CALLS_ON_CHI
        context.tell(
            told(who=actor, amount=actor.own(chi_cost.cost), uses=actor.own(chi_cost.uses))
        )
        return ChiResult(chi_cost.pay())


def regain_chi(actor: QinActor, amount: int) -> None:
    if amount := min(amount, actor.sheet.derived.chi_max - actor.sheet.chi):
        actor.context.tell(_REGAINS(who=actor, amount=actor.own(amount)))
        correct_chi(actor, amount)


def lose_chi_to_fumble(actor: QinActor) -> None:
    """It never takes the last point."""
    amount = min(_FUMBLE_COST, actor.sheet.chi - 1)
    if amount > 0:
        actor.context.tell(_LOSES(who=actor, amount=actor.own(amount)))
        correct_chi(actor, -amount)


def correct_chi(actor: QinActor, by: int) -> None:
    actor.emit(ChiRegained(by) if by > 0 else ChiLost(-by))
    update_mortality(actor)


def update_mortality(actor: QinActor, *, quietly: bool = False) -> None:
    """Makes a mere mortal of whoever has run out of Chi, and a hero again if some returns."""
    sheet, context = actor.sheet, actor.context
    for_good = sheet.mortal and QinHouseRules.of(context.campaign).mortal_is_permanent
    mortal = sheet.chi == 0 or for_good
    if mortal == sheet.mortal:
        return
    actor.emit(BecameMortal() if mortal else BecameHero())
    if not quietly:
        context.tell((_MORTAL if mortal else _HERO)(who=actor.own(actor)))
