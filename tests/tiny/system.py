"""Knuckles, a whole rule system in one file: roll a d6, add your nerve, lose some grit."""

from typing import Annotated, Literal

from msgspec import Struct
from msgspec.structs import replace

from domain.character import SheetEvent
from domain.dice.rolls import DicePool, Die, Judgement, Total, Trial
from domain.engine.aggregate import InitialState, Nothing
from domain.engine.commands import Spend
from domain.engine.events import Seen, stored_as
from domain.engine.fields import Flag, Model, Number, whole
from domain.engine.system import Gauge
from domain.errors import Waivable
from domain.language.text import Text
from domain.mechanics.blows import MISSED, Attack, AttackResult
from domain.mechanics.checks import Check, CheckResult, check_fields
from domain.standard_system import StandardSystem
from domain.visibility.markers import DIFFICULTY

GRIT = 10
D6 = DicePool("d6", 1, Die(6))
CHEER = DicePool("cheer", 1, Die(4))

ROLLED = Text(
    fr="{who} obtient {total}[ contre {difficulty}].",
    en="{who} gets {total}[ against {difficulty}].",
)
GRIT_MOVED = Text(fr="Cran {who:de} : {by}.", en="{who}'s grit: {by}.")
NO_GRIT = Text(fr="{who} n'a plus de cran.", en="{who} has no grit left.")


class Sheet(Struct, frozen=True):
    nerve: int = 0
    lost: int = 0


class KnucklesEvent(SheetEvent[Sheet], frozen=True):
    seen = Seen.ON_PC


@stored_as("knuckles.NerveSet")
class NerveSet(KnucklesEvent, frozen=True):
    nerve: int

    def apply(self, sheet):
        return replace(sheet, nerve=self.nerve)


@stored_as("knuckles.GritChanged")
class GritChanged(KnucklesEvent, frozen=True):
    by: int

    def apply(self, sheet):
        return replace(sheet, lost=sheet.lost - self.by)


class SheetFields(Model):
    nerve: Annotated[int, whole(0, 5)]


class CheckTerms(Model):
    difficulty: Annotated[Number | None, DIFFICULTY] = None
    modifier: Number = 0


class NerveTrial(Trial[int], frozen=True):
    bonus: int
    difficulty: int | None
    cheer: DicePool

    @property
    def roll(self):
        return Total((D6, self.cheer))

    def judge(self, thrown):
        total = thrown + self.bonus
        if self.difficulty is None:
            return Judgement(total)
        success = total >= self.difficulty
        return Judgement(
            total, "success" if success else "failure", success, total - self.difficulty
        )


def cheer_die(actor):
    """Whoever has the condition `cheered` adds a d4 for each level of it."""
    dice = replace(CHEER, count=actor.level("cheered"))
    return actor.context.modifier_dice(dice, actor.condition_visibility("cheered"))


def roll_nerve(actor, bonus, difficulty, visibility=None):
    context = actor.context
    trial = NerveTrial(actor.sheet.nerve + bonus, difficulty, cheer_die(actor))
    _, judgement = context.roll_check(actor, trial, visibility)
    against = context.about_difficulty(difficulty)
    context.tell(ROLLED(who=actor, total=judgement.total, difficulty=against))
    return judgement


def change_grit(actor, by):
    by = max(actor.sheet.lost - GRIT, min(by, actor.sheet.lost))
    actor.emit(GritChanged(by))
    actor.context.tell(GRIT_MOVED(who=actor, by=by))
    return abs(by)


class NerveCheck(CheckTerms, Check):
    """Rolls a d6 plus nerve. Pushing costs a point of grit, for +2."""

    push: Flag = False

    def rolls(self, context):
        return [D6, cheer_die(context.character(self.character))]

    def spends(self, context):
        return [Spend(Text(fr="forcer la chance", en="pushing")(), {"push": True})]

    def decide(self, context) -> CheckResult:
        check, actor = self.take_call(context), context.character(self.character)
        if check.push:
            if actor.sheet.lost == GRIT:
                context.unless_waived(Waivable(NO_GRIT(who=actor)))
            change_grit(actor, -1)
        judgement = roll_nerve(actor, check.modifier + 2 * check.push, check.difficulty)
        return CheckResult(*check_fields(judgement))


class Punch(Attack):
    """A check against 4 plus the target's nerve, for 2 grit."""

    type: Literal["attack"]

    def rolls(self, context):
        return [D6, cheer_die(context.character(self.character))]

    def decide(self, context) -> AttackResult:
        actor, target = context.character(self.character), context.character(self.target)
        blow = self.aim(target, traits={})
        judgement = roll_nerve(actor, self.modifier, 4 + target.sheet.nerve, target.visibility)
        blow = replace(blow, total=judgement.total, damage=max(0, 2 + self.damage_bonus))
        landing = self.strike(target, blow) if judgement.success else MISSED
        return AttackResult(*check_fields(judgement), *landing)


class Knuckles(StandardSystem[Sheet, Nothing, Nothing]):
    name = "knuckles"
    title = Text(fr="Bourre-pif", en="Knuckles")
    initial_state = InitialState(Sheet(), Nothing(), Nothing())
    sheet_fields = SheetFields
    check_terms = CheckTerms
    own_commands = (NerveCheck, Punch)
    modifier_dice = CHEER.names
    labels = {
        "nerve": Text(fr="Sang-froid", en="Nerve"),
        "grit": Text(fr="Cran", en="Grit"),
        "cheer": Text(fr="Encouragements", en="Cheers"),
        "push": Text(fr="Forcer la chance", en="Push"),
    }
    gauges = (
        Gauge(
            "grit",
            labels["grit"],
            value=lambda sheet: GRIT - sheet.lost,
            ceiling=lambda actor: GRIT,
            change=change_grit,
            is_health=True,
        ),
    )

    def write_sheet(self, actor, fields, created):
        actor.emit(NerveSet(fields.nerve))

    def given(self, sheet):
        return {"nerve": sheet.nerve}

    def sheet_view(self, character, world, viewer):
        return {"nerve": character.sheet.nerve, "grit": GRIT - character.sheet.lost}

    def damage(self, actor, amount):
        return change_grit(actor, -amount)

    def heal(self, actor, amount):
        return change_grit(actor, amount)

    def check_call(self, actor, terms):
        return None


SYSTEM = Knuckles()
