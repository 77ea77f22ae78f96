"""Spells and bugi: a check against 8 plus the surcharge, then what the sheet says they do."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Annotated, Any, Literal, NamedTuple

from msgspec.structs import replace

from domain.dice.rolls import Roll
from domain.engine.commands import Targeted
from domain.engine.events import stored_as
from domain.engine.fields import Flag, Label, Number
from domain.errors import LimitReached, Waivable
from domain.language.names import name_key
from domain.language.text import Phrase, Text
from domain.mechanics.blows import clear_blow
from domain.mechanics.checks import check_fields
from domain.rules.tianmu import conditions, wounds
from domain.rules.tianmu.attempts import (
    DualityCommand,
    PlannedRoll,
    RollOptions,
    Skill,
    TianmuCheckResult,
    attempt,
    trial,
)
from domain.rules.tianmu.budgets import BudgetEvent, take_action, take_reaction
from domain.rules.tianmu.damage import DamageOptions, DamageShare
from domain.rules.tianmu.dice import CHECK_DICE, WithSpareDice
from domain.rules.tianmu.sheet import amount_roll
from domain.rules.tianmu.state import Budget, Bugi, Power, TianmuActor, TianmuContext
from domain.rules.tianmu.words import Condition
from domain.visibility.markers import DIFFICULTY

BASE_DIFFICULTY = 8
FREE_SURCHARGE = 1
LOWEST_RANK = 1

_A_SPELL = Text(fr="Sort", en="Spell")
_A_BUGI = Text(fr="Bugi", en="Bugi")
_CASTS = Text(
    fr="{who} lance un sort[ ({name})][ sur {targets}][ {reacting}]",
    en="{who} casts a spell[ ({name})][ on {targets}][ {reacting}]",
)
_PERFORMS = Text(
    fr="{who} exécute un bugi[ ({name})][ sur {targets}][ {reacting}]",
    en="{who} performs a bugi[ ({name})][ on {targets}][ {reacting}]",
)
_REACTING = Text(fr="en réaction", en="as a reaction")
_NO_REACTION = Text(
    fr="La fiche {who:de} ne permet pas d'utiliser cela[ ({name})] en réaction.",
    en="{who}'s sheet does not allow that[ ({name})] as a reaction.",
)
_HAS_MAGIC = Text(
    fr="Qui possède une magie n'utilise pas les bugi, et c'est le cas {who:de}.",
    en="Nobody with magic uses bugi, and {who} has magic.",
)
_ONE_SCHOOL = Text(
    fr="{who} s'en tient à une école de bugi par tour[ : {school}].",
    en="{who} keeps to one bugi school a round[: {school}].",
)


@stored_as("tianmu.BugiSchoolChosen")
class BugiSchoolChosen(BudgetEvent, frozen=True):
    school: str

    def use(self, budget: Budget) -> Budget:
        return replace(budget, bugi_school=self.school)


class Invocation(NamedTuple):
    """A spell or a bugi of someone's sheet, about to be used."""

    actor: TianmuActor
    name: str
    power: Power

    @classmethod
    def spell(cls, actor: TianmuActor, name: str) -> Invocation:
        name = actor.find(_A_SPELL, name, actor.sheet.profile.spells)
        return cls(actor, name, actor.sheet.profile.spells[name])

    @classmethod
    def bugi(cls, actor: TianmuActor, name: str) -> Invocation:
        if actor.sheet.profile.magic:
            actor.context.unless_waived(Waivable(_HAS_MAGIC(who=actor)))
        name = actor.find(_A_BUGI, name, actor.sheet.profile.bugi)
        return cls(actor, name, actor.sheet.profile.bugi[name])

    @property
    def is_spell(self) -> bool:
        return not isinstance(self.power, Bugi)

    @property
    def cost(self) -> int:
        return int(self.actor.is_pc and self.power.surcharge > FREE_SURCHARGE)

    @property
    def gives(self) -> list[tuple[str, int]]:
        return [(self.power.condition, self.power.level)] if self.power.condition else []

    @property
    def cures(self) -> bool:
        """It heals, or has a rank and nothing else to do with it."""
        power = self.power
        return power.heal is not None or bool(power.rank and not power.damage and not self.gives)

    def plan_roll(self, options: RollOptions) -> PlannedRoll:
        skill = Skill(self.power.field, self.power.specialisation)
        return PlannedRoll(self.actor, skill, options, physical=not self.is_spell, fights=True)

    def harms(self, prefix: str = "") -> list[DamageShare]:
        if not self.power.damage:
            return []
        roll = amount_roll(prefix + "damage", self.power.damage)
        return [DamageShare(self.actor, roll, hurts_spectres=self.is_spell)]

    def effect_rolls(self) -> list[Roll[int]]:
        return [*(harm.roll for harm in self.harms()), amount_roll("heal", self.power.heal or 0)]

    def keep_to_school(self) -> None:
        actor, school = self.actor, self.power.school if isinstance(self.power, Bugi) else None
        if school is None or not actor.in_encounter:
            return
        chosen = actor.sheet.budget.bugi_school
        if chosen is None:
            actor.emit(BugiSchoolChosen(school))
        elif name_key(chosen) != name_key(school):
            actor.context.unless_forced(
                LimitReached(_ONE_SCHOOL(who=actor, school=actor.own(chosen)))
            )


class TianmuPowerResult(TianmuCheckResult, frozen=True):
    damage: int
    healed: int


class UsePower(conditions.SightOptions, DamageOptions, DualityCommand, Targeted):
    open_fields = ("reaction", "surprise", "flanking", "area")

    difficulty: Annotated[Number | None, DIFFICULTY] = None
    reaction: Flag = False

    def invocation(self, actor: TianmuActor) -> Invocation:
        raise NotImplementedError

    def rolls(self, context: TianmuContext) -> Iterable[Roll[Any]]:
        used = self.invocation(context.character(self.character))
        planned = used.plan_roll(self.options)
        effects = used.effect_rolls() if self._targets(used) else []
        duality = self.duality_rolls(used.actor, used.is_spell or planned.skill.is_art)
        return [planned.score, *effects, *duality]

    def possible_rolls(self, context: TianmuContext) -> Iterable[Roll[Any]]:
        used = self.invocation(context.character(self.character))
        rolls = [used.plan_roll(self.options).score, *used.effect_rolls()]
        return [WithSpareDice(rolls, (*CHECK_DICE, "d20", "damage", "heal"))]

    def decide(self, context: TianmuContext) -> TianmuPowerResult:
        actor = context.character(self.character)
        used = self.invocation(actor)
        targets = self._targets(used)
        self._take_time(used)
        used.keep_to_school()
        for target in targets:
            self._reach(used, target)

        planned = used.plan_roll(self.options)
        usual = BASE_DIFFICULTY + used.power.surcharge
        difficulty = usual if self.difficulty is None else self.difficulty
        beat = trial(context, planned.commit(used.cost), difficulty)
        judgement = attempt(actor, self._told(used, targets), beat, actor.visibility)
        effects = self._take_effect(used, targets) if judgement.success and targets else (0, 0)
        duality = self.conclude(actor, not judgement.success, used.is_spell or planned.skill.is_art)
        return TianmuPowerResult(*check_fields(judgement), duality, *effects)

    def _targets(self, used: Invocation) -> list[TianmuActor]:
        if self.target or self.targets:
            return self.recipients(used.actor.context)
        return [used.actor] if used.cures and not used.harms() else []

    def _take_time(self, used: Invocation) -> None:
        actor = used.actor
        if not self.reaction:
            take_action(actor)
            return
        if not used.power.reaction:
            actor.context.unless_waived(
                Waivable(_NO_REACTION(who=actor, name=actor.own(used.name)))
            )
        conditions.require_able(actor)
        take_reaction(actor)

    def _reach(self, used: Invocation, target: TianmuActor) -> None:
        self.require_sight(used.actor, target)
        if (used.harms() or (used.gives and not used.cures)) and not self.area:
            conditions.require_not_petrified(target)
        if used.harms():
            clear_blow(target)

    def _told(self, used: Invocation, targets: list[TianmuActor]) -> Phrase:
        return (_CASTS if used.is_spell else _PERFORMS)(
            who=used.actor,
            name=used.actor.own(used.name),
            targets=targets if any(one.id != used.actor.id for one in targets) else None,
            reacting=_REACTING if self.reaction else None,
        )

    def _take_effect(self, used: Invocation, targets: list[TianmuActor]) -> tuple[int, int]:
        """Damage and healing are rolled once, for all targets."""
        power, shares = used.power, self.throw_damage(used.harms())
        healing = used.actor.context.roll(amount_roll("heal", power.heal or 0))
        rank = LOWEST_RANK if power.rank is None else power.rank
        damage = healed = 0
        for target in targets:
            if shares:
                damage += wounds.hurt(target, self.damage_to(target, shares))
            if used.cures:
                healed += wounds.cure(target, healing, rank)
            if not target.level(Condition.PETRIFIED):
                for condition, level in used.gives:
                    conditions.inflict(target, condition, level)
        return damage, healed


class Cast(UsePower):
    """Casts a spell. It costs a PC 1 Hope from surcharge 2 up."""

    caption = Text(fr="Lancer un sort", en="Cast a spell")

    type: Literal["cast"]
    spell: Label

    def invocation(self, actor: TianmuActor) -> Invocation:
        return Invocation.spell(actor, self.spell)


class UseBugi(UsePower):
    """Performs a bugi, of one school a round. It costs a PC 1 Hope from surcharge 2 up."""

    caption = Text(fr="Exécuter un bugi", en="Perform a bugi")

    type: Literal["bugi"]
    bugi: Label

    def invocation(self, actor: TianmuActor) -> Invocation:
        return Invocation.bugi(actor, self.bugi)
