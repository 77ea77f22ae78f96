"""What attacks and defences share. A blow is an attack that hits unless a defence stops it."""

from __future__ import annotations

from collections.abc import Container, Iterator
from typing import ClassVar, Literal, NamedTuple

from msgspec.structs import replace
from pydantic import Field

from domain.character import Blow, BlowSettled, BlowThreatened
from domain.engine.context import Actor, AnyActor, AnyContext
from domain.engine.fields import Flag, Number, Ref, Word
from domain.engine.verdicts import IMPOSED_VERDICT, JudgedCommand, Success, Verdict, success_word
from domain.errors import BlowWaiting, Bookkeeping, Forbidden, Invalid, NoBlow, Refused, Waivable
from domain.json import Json
from domain.language.text import Text
from domain.mechanics.checks import CheckResult
from domain.mechanics.terms import CommandWithTerms, Term, attack_modifier
from domain.visibility.markers import DIFFICULTY

DEFENCE_DICE = "defence."
_WAIVED = "waived"
"""The trait of a blow that waits although its target could not defend."""

_WAITS = Text(fr="{who} peut encore se défendre.", en="{who} may still defend.")
_STILL_WAITING = Text(
    fr="Un coup attend encore la défense {who:de}.", en="A blow still waits for {who}'s defence."
)
_LANDS = Text(fr="Le coup en suspens atteint {who}.", en="The waiting blow lands on {who}.")
_DECLINED = Text(fr="{who} ne se défend pas.", en="{who} does not defend.")
_IN_THEIR_PLACE = Text(
    fr="{who} prend le coup à la place {target:de}.", en="{who} takes the blow in {target}'s place."
)
_NO_VERDICT = Text(
    fr="Encaisser le coup ne demande aucun test : retirez « verdict ».",
    en="Taking the blow needs no check: leave “verdict” out.",
)
_NO_BLOW = Text(
    fr="Aucun coup n'attend la défense {who:de}.", en="No blow is waiting for {who}'s defence."
)
_ONESELF = Text(fr="{who} ne peut pas se prendre pour cible.", en="{who} cannot attack themselves.")
_GM_SETTLES = Text(
    fr="Seul le MJ règle la défense de la cible avec « defence ».",
    en="Only the GM settles the target's defence with “defence”.",
)


class Defence(Word):
    """How the GM settles a defence within the attack: no roll, or a roll made at once."""

    PASSIVE = "passive", "passive", "passive", "passif"
    ACTIVE = "active", "active", "active", "actif"


class Landing(NamedTuple):
    """What became of a blow. `hit` is None while it is `pending` a defence."""

    hit: bool | None
    pending: bool
    damage: int


MISSED = Landing(hit=False, pending=False, damage=0)


class AttackResult(CheckResult, frozen=True):
    hit: bool | None
    pending: bool
    damage: int


class DefenceResult(CheckResult, frozen=True):
    hit: bool
    damage: int


class BlowVerdict(Verdict):
    """`outcome` is the roll's, and `hit` says whether the blow lands."""

    hit: Flag | None = None


def strike_verdict(imposed: Json | None) -> Json:
    """The verdict to impose on one strike: to hit, its roll has to succeed."""
    verdict = imposed or {}
    return {"outcome": Success.SUCCESS.value} | verdict if verdict.get("hit") else verdict


class BlowCommand(JudgedCommand, CommandWithTerms):
    """A command that may end in a blow: `aim` before any die, then `strike` if it hits."""

    for_players = True
    open_fields: ClassVar[tuple[str, ...]] = ("defence",)
    verdict_fields = ("outcome", "success", "hit")

    character: Ref
    modifier: Number = 0
    damage_bonus: Number = 0
    defence: Defence | None = None
    verdict: Success | BlowVerdict | None = Field(None, description=IMPOSED_VERDICT)

    @classmethod
    def verdict_in(cls, result: Json) -> Json:
        """A blow that waits for a defence has hit, as far as its attack goes."""
        return super().verdict_in(result | {"hit": True} if result.get("pending") else result)

    @classmethod
    def verdict_to_impose(cls, result: Json) -> Json:
        return super().verdict_to_impose(result) | {"hit": cls.verdict_in(result)["hit"]}

    def imposed(self) -> Json:
        # An attack that is rolled always has a verdict, so null imposes none.
        verdict = {name: one for name, one in super().imposed().items() if one is not None}
        return strike_verdict(verdict)

    def authorise(self, context: AnyContext, own: Container[str]) -> None:
        super().authorise(context, own)
        if self.defence:
            raise Forbidden(_GM_SETTLES())

    def is_attack(self, context: AnyContext) -> bool:
        """False where such a command is put to a peaceful use."""
        return True

    def terms(self, context: AnyContext) -> Iterator[Term]:
        yield from super().terms(context)
        if self.is_attack(context):
            yield from attack_modifier(self.modifier)

    def aim(self, target: AnyActor, traits: dict[str, int | str | bool | None]) -> Blow:
        """Makes the refusals that concern the target, and gives a blow to fill in."""
        context = target.context
        if target.id == self.character:
            raise Refused(_ONESELF(who=target))
        clear_blow(target)
        blow = Blow(context.seq, self.character, traits=traits, hidden=context.hidden)
        if self.defence is Defence.ACTIVE:
            _require_defence(target, blow)
        return blow

    def strike(self, target: AnyActor, blow: Blow) -> Landing:
        context, system = target.context, target.context.system
        hit = context.verdict.get("hit")
        if self.defence is Defence.ACTIVE:
            with context.imposing(None if hit is None else {"outcome": success_word(not hit)}):
                if system.parry(target, blow):
                    return MISSED
        elif hit is False:
            return MISSED
        elif self.defence is None and target.state.asks_defence and _may_wait(target, blow):
            context.tell(_WAITS(who=target))
            return Landing(hit=None, pending=True, damage=0)
        return Landing(hit=True, pending=False, damage=system.land(target, blow))


class Attack(BlowCommand):
    caption = Text(fr="Attaquer", en="Attack")

    type: Literal["attack"]
    target: Ref


class Defend(JudgedCommand):
    """A system's `defend` extends this, and supplies `roll_defence`."""

    caption = Text(fr="Se défendre", en="Defend")
    for_players = True
    open_fields: ClassVar[tuple[str, ...]] = ("decline",)
    protege_field: ClassVar[str | None] = None
    """The field that names another character to defend, in a system that allows it."""
    verdict_fields = ("outcome", "success", "hit")

    type: Literal["defend"]
    character: Ref
    decline: Flag = False
    modifier: Number = 0
    verdict: Success | BlowVerdict | None = Field(None, description=IMPOSED_VERDICT)

    def imposed(self) -> Json:
        verdict = super().imposed()
        hit = verdict.get("hit")
        return verdict if hit is None else {"outcome": success_word(not hit)} | verdict

    def roll_defence(self, defender: AnyActor, blow: Blow) -> CheckResult:
        """Pays for, rolls and tells of the defence. A success stops the blow."""
        raise NotImplementedError

    def threatened(self, defender: AnyActor) -> AnyActor:
        """The character whose blow it answers."""
        other = self.protege_field and getattr(self, self.protege_field)
        return defender.context.character(other) if other else defender

    def prepare_defence(self, defender: AnyActor, blow: Blow) -> None:
        """Makes the refusals that concern the defender, before any die."""
        if not self.decline:
            _require_defence(defender, blow)

    def decide(self, context: AnyContext) -> DefenceResult:
        defender = context.character(self.character)
        target = self.threatened(defender)
        blow = target.state.blow
        if blow is None:
            raise NoBlow(_NO_BLOW(who=target))
        context.answers_blow = blow.entry
        # The number to reach is the attack's total, which a hidden attack keeps to itself.
        context.withhold(DIFFICULTY, blow.entry if blow.hidden else None)
        if self.decline and context.verdict.get("outcome"):
            raise Invalid(_NO_VERDICT(), field="verdict")
        self.prepare_defence(defender, blow)
        if self.decline:
            said = _DECLINED if target.id == defender.id else _IN_THEIR_PLACE
            context.tell(said(who=defender, target=target))
            check = CheckResult(None, False, None, None)
        else:
            check = self.roll_defence(defender, blow)
        hit = not check.success
        target.emit(BlowSettled(blow.entry, hit))
        damage = _land(defender if self.decline else target, blow) if hit else 0
        return DefenceResult(check.outcome, check.success, check.total, check.margin, hit, damage)


def _require_defence(defender: AnyActor, blow: Blow) -> None:
    obstacle = defender.context.system.defence_obstacle(defender, blow)
    if isinstance(obstacle, Bookkeeping):
        defender.context.unless_forced(obstacle)
    else:
        defender.context.unless_waived(obstacle)


def _may_wait(defender: AnyActor, blow: Blow) -> bool:
    """Leaves the blow waiting for a defence, if one is possible or `waive` makes it so."""
    context, earlier = defender.context, defender.state.blow
    if earlier and earlier.entry != blow.entry:
        # `waive` has spared it so far, but only one blow can wait.
        _land_waiting(defender, earlier)
    if obstacle := context.system.defence_obstacle(defender, blow):
        if not (context.waive and isinstance(obstacle, Waivable | Bookkeeping)):
            context.undefended_blows.add((blow.entry, defender.id))
            return False
        blow = replace(blow, traits=blow.traits | {_WAIVED: True})
    if blow != defender.state.blow:
        defender.emit(BlowThreatened(blow))
    return True


def clear_blow(defender: AnyActor) -> None:
    """Refuses while a blow waits for this character. Forced, it lands, unless waived too."""
    if blow := defender.state.blow:
        defender.context.unless_forced(BlowWaiting(_STILL_WAITING(who=defender)))
        if not defender.context.waive:
            _land_waiting(defender, blow)


def land_unstoppable_blows(context: AnyContext) -> None:
    """Deals each waiting blow whose target can no longer defend."""
    for id_ in [id_ for id_, character in context.world.characters.items() if character.blow]:
        defender = Actor(context, id_)
        blow = defender.state.blow
        if blow and not blow.traits.get(_WAIVED) and not _may_wait(defender, blow):
            _land_waiting(defender, blow)


def _land_waiting(defender: AnyActor, blow: Blow) -> None:
    defender.context.undefended_blows.add((blow.entry, defender.id))
    defender.emit(BlowSettled(blow.entry, hit=True))
    defender.context.tell(_LANDS(who=defender))
    _land(defender, blow)


def _land(defender: AnyActor, blow: Blow) -> int:
    context = defender.context
    context.hidden_cause = blow.entry if blow.hidden else None
    damage = context.system.land(defender, blow)
    context.hidden_cause = None
    return damage
