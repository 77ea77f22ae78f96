"""The seven states, from fit down to a coma, and who is in no state to act."""

from __future__ import annotations

from msgspec.structs import replace

from domain.character import Character
from domain.engine.events import Seen, stored_as
from domain.errors import Gone, Waivable
from domain.language.text import Text
from domain.mechanics.conditions import end_condition
from domain.rules.indecises.state import Coma, IndecisesActor, IndecisesEvent, Sheet
from domain.rules.indecises.words import Condition, Health
from domain.visibility.markers import Visibility

WAKE_MALUS = 20

_WOUNDED = Text(
    fr="{who} encaisse {steps} {steps|cran|crans} de blessure[ : « {state} »].",
    en="{who} takes {steps} {steps|wound|wounds}[: “{state}”].",
)
_NO_WORSE = Text(fr="L'état {who:de} n'empire pas.", en="{who} is none the worse.")
_HEALED = Text(
    fr="{who} récupère {steps} {steps|cran|crans}[ : « {state} »].",
    en="{who} recovers {steps} {steps|step|steps}[: “{state}”].",
)
_NO_BETTER = Text(fr="Les soins ne changent rien pour {who}.", en="Healing does nothing for {who}.")
_FALLS = Text(fr="{who} sombre dans le coma.", en="{who} sinks into a coma.")
_COMES_ROUND = Text(fr="{who} sort du coma.", en="{who} comes out of the coma.")
_DEAD = Text(fr="{who} n'est plus de ce monde.", en="{who} is dead.")
_IN_COMA = Text(fr="{who} est dans le coma.", en="{who} is in a coma.")
_CANNOT_ACT = Text(
    fr="{who} n'est pas en état d'agir[ : {why}].", en="{who} is in no state to act[: {why}]."
)


@stored_as("indecises.Wounded")
class Wounded(IndecisesEvent, frozen=True):
    seen = Seen.ON_PC
    steps: int

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, wounds=sheet.wounds + self.steps)


@stored_as("indecises.Healed")
class Healed(IndecisesEvent, frozen=True):
    seen = Seen.ON_PC
    steps: int

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, wounds=sheet.wounds - self.steps)


@stored_as("indecises.ComaBegan")
class ComaBegan(IndecisesEvent, frozen=True):
    seen = Seen.ON_PC
    malus: int
    restores: int
    secret: Visibility = None

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, coma=Coma(self.malus, self.restores, secret=self.secret))


@stored_as("indecises.ComaEnded")
class ComaEnded(IndecisesEvent, frozen=True):
    seen = Seen.ON_PC

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, coma=None)


class ComaEvent(IndecisesEvent, frozen=True):
    """Changes a coma under way."""

    def alter(self, coma: Coma) -> Coma:
        raise NotImplementedError

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, coma=self.alter(sheet.coma)) if sheet.coma else sheet


@stored_as("indecises.WakeMalusChanged")
class WakeMalusChanged(ComaEvent, frozen=True):
    seen = Seen.ON_PC
    by: int
    secret: Visibility = None

    def alter(self, coma: Coma) -> Coma:
        return replace(coma, malus=coma.malus + self.by, secret=self.secret)


def set_wake_malus(actor: IndecisesActor, malus: int) -> None:
    coma = actor.sheet.coma
    if coma and malus != coma.malus:
        actor.emit(WakeMalusChanged(malus - coma.malus, actor.context.secret or coma.secret))


def hurt(actor: IndecisesActor, amount: int) -> int:
    """Deals steps of wounds, down to the coma at most, and returns how many."""
    steps = min(amount, actor.sheet.steps_left)
    if not steps:
        actor.context.tell(_NO_WORSE(who=actor))
        return 0
    actor.emit(Wounded(steps))
    in_coma = actor.sheet.health is Health.COMA
    state = None if in_coma else actor.own(actor.sheet.health)
    actor.context.tell(_WOUNDED(who=actor, steps=steps, state=state))
    if in_coma:
        begin_coma(actor, WAKE_MALUS, restores=Health.NEAR_DEATH.wounds)
    return steps


def begin_coma(actor: IndecisesActor, malus: int, restores: int) -> None:
    actor.emit(ComaBegan(malus, restores, actor.context.secret))
    actor.context.tell(_FALLS(who=actor))


def heal(actor: IndecisesActor, amount: int) -> int:
    steps = 0 if actor.sheet.dead else min(amount, actor.sheet.wounds)
    if not steps:
        actor.context.tell(_NO_BETTER(who=actor))
        return 0
    if actor.sheet.coma:
        actor.emit(ComaEnded())
        actor.context.tell(_COMES_ROUND(who=actor))
    actor.emit(Healed(steps))
    actor.context.tell(_HEALED(who=actor, steps=steps, state=actor.own(actor.sheet.health)))
    if actor.sheet.maimed and actor.sheet.health is Health.FIT:
        end_condition(actor, Condition.HANDICAPPED)
    return steps


def correct_health(actor: IndecisesActor, by: int) -> int:
    require_health(actor)
    return heal(actor, by) if by > 0 else hurt(actor, -by)


def can_act(character: Character[Sheet]) -> bool:
    sheet = character.sheet
    return not (sheet.dead or sheet.coma or character.level(Condition.KNOCKED_OUT))


def incapacity(actor: IndecisesActor) -> Waivable | None:
    """Why they cannot act, if so."""
    if actor.sheet.dead:
        return Waivable(_DEAD(who=actor))
    if actor.sheet.coma:
        return Waivable(_IN_COMA(who=actor))
    if actor.level(Condition.KNOCKED_OUT):
        return Waivable(_CANNOT_ACT(who=actor, why=actor.say_condition(Condition.KNOCKED_OUT)))
    return None


def require_able(actor: IndecisesActor) -> None:
    actor.context.unless_waived(incapacity(actor))


def require_alive(actor: IndecisesActor) -> None:
    """For what anyone but the dead may do."""
    if actor.sheet.dead:
        require_able(actor)


def require_health(actor: IndecisesActor) -> None:
    """For what acts on health, a K.O. or a coma: the dead have none, whatever is waived."""
    if actor.sheet.dead:
        raise Gone(_DEAD(who=actor))
