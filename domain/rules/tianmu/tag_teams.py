"""Tag teams: two PCs roll, the better total counts, and their damage adds up."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from typing import Annotated, Any, Literal, NamedTuple

from msgspec.structs import replace

from domain.dice.rolls import Roll
from domain.engine.commands import Spend, either, require_own
from domain.engine.events import stored_as
from domain.engine.fields import Flag, Label, Number, Ref
from domain.errors import LimitReached, Refused
from domain.language.text import Phrase, Text
from domain.mechanics.blows import Landing
from domain.mechanics.checks import check_fields
from domain.mechanics.purposes import not_with, only_with
from domain.rules.tianmu.attack_rolls import AttackCommand, AttackRoll, TianmuAttackResult
from domain.rules.tianmu.attempts import PlannedRoll, RollOptions, attempt, trial
from domain.rules.tianmu.budgets import count_action, require_turn, take_action
from domain.rules.tianmu.damage import DamageShare
from domain.rules.tianmu.dice import (
    AIM_DICE,
    CHECK_DICE,
    EFFORT_DICE,
    Better,
    Pair,
    prefixed,
)
from domain.rules.tianmu.invocations import Invocation
from domain.rules.tianmu.parries import PARRY_DICE
from domain.rules.tianmu.skills import Skill, SkillOptions
from domain.rules.tianmu.state import Sheet, TianmuActor, TianmuContext, TianmuEvent
from domain.rules.tianmu.weapons import in_hand
from domain.rules.tianmu.words import WeaponKind
from domain.visibility.markers import DIFFICULTY

TAG_TEAM_COST = 3
PARTNER = "partner."
_PARTNER_DICE = prefixed(PARTNER, *EFFORT_DICE, "familiar", "damage")
_MEANS = ("weapon", "spell", "bugi", "field", "specialisation")
_NO_BLOW = Landing(hit=None, pending=False, damage=0)

_TEAM_UP = Text(
    fr="{who}[ ({means})] et {partner}[ ({partner_means})] font équipe[ pour attaquer {target}]",
    en="{who}[ ({means})] and {partner}[ ({partner_means})] team up[ to attack {target}]",
)
_PARTNERS_ADVANTAGE = Text(
    fr="avantage (+1d4) pour 1 point d'Espoir {who:de}", en="advantage (+1d4) for 1 of {who}'s Hope"
)
_TWO_PCS = Text(
    fr="Une tag team réunit deux PJ, contre quelqu'un d'autre.",
    en="A tag team takes two PCs, against someone else.",
)
_ALREADY_LED = Text(
    fr="{who} a déjà lancé une tag team pendant cette séance.",
    en="{who} has already started a tag team this session.",
)


@stored_as("tianmu.TagTeamLed")
class TagTeamLed(TianmuEvent, frozen=True):
    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, led_tag_team=True)


@stored_as("tianmu.TagTeamRenewed")
class TagTeamRenewed(TianmuEvent, frozen=True):
    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, led_tag_team=False)


def renew_tag_teams(context: TianmuContext) -> None:
    for actor in context.in_play():
        if actor.sheet.led_tag_team:
            actor.emit(TagTeamRenewed())


class _Part(NamedTuple):
    """What one of the two brings."""

    planned: PlannedRoll
    means: str
    harms: Sequence[DamageShare] = ()
    weapon: str | None = None
    melee: bool = False
    used: Invocation | None = None

    @property
    def cost(self) -> int:
        return self.used.cost if self.used else 0

    @property
    def always_dual(self) -> bool:
        return self.planned.is_art or (self.used is not None and self.used.is_spell)


class TagTeam(SkillOptions, AttackCommand):
    """Has two PCs roll together, for 3 Hope, once a game session. The better total counts."""

    caption = Text(fr="Lancer une tag team", en="Start a tag team")
    dice_names = (*CHECK_DICE, *AIM_DICE, "damage", *_PARTNER_DICE, *PARRY_DICE)

    type: Literal["tag_team"]
    partner: Ref
    target: Ref | None = None
    difficulty: Annotated[Number | None, DIFFICULTY] = None
    physical: Flag | None = None
    weapon: Label | None = None
    spell: Label | None = None
    bugi: Label | None = None
    partner_weapon: Label | None = None
    partner_spell: Label | None = None
    partner_bugi: Label | None = None
    partner_field: Label | None = None
    partner_specialisation: Label | None = None
    partner_advantage: Flag = False

    def authorise(self, context: TianmuContext, own: Container[str]) -> None:
        super().authorise(context, own)
        if self.partner_advantage or self._parts(context)[1].cost:
            require_own(context, self.partner, own)

    def is_attack(self, context: TianmuContext) -> bool:
        return self.target is not None

    def rolls(self, context: TianmuContext) -> Iterable[Roll[Any]]:
        lead, partner = self._parts(context)
        score = Better(Pair(lead.planned.score, partner.planned.score))
        attack = self._attack_roll(context, lead, partner)
        rolls = self.rolls_of(attack, score) if attack else [score]
        always_dual = lead.always_dual or partner.always_dual
        return [*rolls, *self.duality_rolls(lead.planned.actor, always_dual)]

    def spends(self, context: TianmuContext) -> Iterable[Spend]:
        yield from super().spends(context)
        if not self.partner_advantage:
            partner = context.character(self.partner)
            yield Spend(_PARTNERS_ADVANTAGE(who=partner), {"partner_advantage": True})

    def decide(self, context: TianmuContext) -> TianmuAttackResult:
        lead, partner = self._parts(context)
        actor, attack = lead.planned.actor, self._attack_roll(context, lead, partner)
        self._take_turn(lead, partner)
        blow = self.take_aim(actor, attack) if attack else None
        score = Better(
            Pair(
                lead.planned.commit(TAG_TEAM_COST + lead.cost), partner.planned.commit(partner.cost)
            )
        )
        if attack and blow:
            judgement, landing = self.deliver(actor, attack, score, blow)
        else:
            beat = trial(context, score, self.difficulty)
            judgement, landing = attempt(actor, _told(lead, partner, None), beat), _NO_BLOW
        duality = self.conclude(
            actor, not judgement.success, lead.always_dual or partner.always_dual
        )
        return TianmuAttackResult(*check_fields(judgement), *landing, duality)

    def _take_turn(self, lead: _Part, partner: _Part) -> None:
        """Both act, for one token."""
        actor = lead.planned.actor
        take_action(actor)
        require_turn(partner.planned.actor)
        count_action(partner.planned.actor)
        if actor.sheet.led_tag_team:
            actor.context.unless_forced(LimitReached(_ALREADY_LED(who=actor)))
        else:
            actor.emit(TagTeamLed())
        for part in (lead, partner):
            if part.used:
                part.used.keep_to_school()

    def _parts(self, context: TianmuContext) -> tuple[_Part, _Part]:
        if (self.target is None) == (self.difficulty is None):
            raise either("target", "difficulty")
        if self.target is None:
            only_with("target", self, "surprise", "flanking", "engaged", "vulnerable")
            only_with("target", self, "damage_bonus", "defence")
        actor, partner = context.character(self.character), context.character(self.partner)
        if not (actor.is_pc and partner.is_pc) or partner.id in (actor.id, self.target):
            raise Refused(_TWO_PCS())
        options = self.options._replace(prefix=PARTNER, advantage=self.partner_advantage)
        return self._part(actor, self.options, ""), self._part(partner, options, "partner_")

    def _part(self, actor: TianmuActor, options: RollOptions, whose: str) -> _Part:
        fields = [whose + name for name in _MEANS]
        weapon, spell, bugi, field, specialisation = (getattr(self, name) for name in fields)
        for position, name in enumerate(fields[:3]):
            if getattr(self, name):
                not_with(name, self, *fields[position + 1 :])
        attacks, contact = self.target is not None, [self.target] if self.target else []

        if spell or bugi:
            used = Invocation.spell(actor, spell) if spell else Invocation.bugi(actor, bugi)
            planned = used.plan_roll(options, contact)._replace(attacks=attacks)
            return _Part(planned, used.name, used.harms(options.prefix), None, used.is_melee, used)
        if not weapon and (field or specialisation or not attacks):
            skill = Skill.on_sheet(actor, field, specialisation)
            physical = attacks or skill.is_physical(actor.context, self.physical)
            return _Part(
                PlannedRoll(actor, skill, options, 0, physical, attacks=attacks), skill.label
            )
        name = in_hand(actor, weapon)
        held = actor.sheet.profile.weapons[name]
        skill, melee = Skill(held.field, held.specialisation), held.kind == WeaponKind.MELEE
        planned = PlannedRoll(actor, skill, options, self.range_bonus(melee), True, attacks=attacks)
        planned = planned._replace(contact=contact if melee else [])
        return _Part(planned, name, [DamageShare.of(actor, held, options.prefix)], name, melee)

    def _attack_roll(self, context: TianmuContext, *parts: _Part) -> AttackRoll | None:
        if self.target is None:
            return None
        target = context.character(self.target)
        return AttackRoll(
            target,
            _told(parts[0], parts[1], target),
            melee=all(part.melee for part in parts if part.harms),
            harms=[harm for part in parts for harm in part.harms],
            weapons=[(part.planned.actor, part.weapon) for part in parts if part.weapon],
            gives=[given for part in parts if part.used for given in part.used.gives],
        )


def _told(lead: _Part, partner: _Part, target: TianmuActor | None) -> Phrase:
    return _TEAM_UP(
        who=lead.planned.actor,
        means=lead.means,
        partner=partner.planned.actor,
        partner_means=partner.means,
        target=target,
    )
