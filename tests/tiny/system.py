"""Knuckles, a whole rule system in one file: roll a d6, add your nerve, lose some grit."""

from typing import Annotated, Literal

from msgspec import Struct
from msgspec.structs import replace

from domain.commands.base import Spend
from domain.commands.blows import MISSED, Attack, AttackResult
from domain.commands.checks import Check, CheckResult, verdict_fields
from domain.dice.rolls import Die, Pool, Trial, Verdict
from domain.errors import Refused
from domain.facts import Seen, SheetFact
from domain.fields import Flag, Model, Number, whole
from domain.folding import Blanks
from domain.state import Nothing
from domain.system import Gauge, RuleSystem
from domain.text import Text

GRIT = 10
D6 = Pool("d6", 1, Die(6))

ROLLED = Text(
    fr="{who} obtient {total}[ contre {difficulty}].",
    en="{who} gets {total}[ against {difficulty}].",
)
GRIT_MOVED = Text(fr="Cran {who:de} : {by}.", en="{who}'s grit: {by}.")
NO_GRIT = Text(fr="{who} n'a plus de cran.", en="{who} has no grit left.")


class Sheet(Struct, frozen=True):
    nerve: int = 0
    lost: int = 0


class KnucklesFact(SheetFact[Sheet], frozen=True):
    system = "knuckles"
    seen = Seen.ON_PC


class NerveSet(KnucklesFact, frozen=True):
    nerve: int

    def apply(self, sheet):
        return replace(sheet, nerve=self.nerve)


class GritChanged(KnucklesFact, frozen=True):
    by: int

    def apply(self, sheet):
        return replace(sheet, lost=sheet.lost - self.by)


class SheetFields(Model):
    nerve: Annotated[int, whole(0, 5)]


class CheckTerms(Model):
    difficulty: Number | None = None
    modifier: Number = 0


class NerveTrial(Trial[int], frozen=True):
    bonus: int
    difficulty: int | None

    @property
    def roll(self):
        return D6

    def judge(self, thrown):
        total = thrown + self.bonus
        if self.difficulty is None:
            return Verdict(total)
        success = total >= self.difficulty
        return Verdict(total, "success" if success else "failure", success, total - self.difficulty)


def roll_nerve(actor, bonus, difficulty, guard=None):
    table = actor.table
    _, verdict = table.test(actor, NerveTrial(actor.sheet.nerve + bonus, difficulty), guard)
    against = table.about_difficulty(difficulty)
    table.tell(ROLLED(who=actor, total=verdict.total, difficulty=against))
    return verdict


def change_grit(actor, by):
    by = max(actor.sheet.lost - GRIT, min(by, actor.sheet.lost))
    actor.emit(GritChanged(by))
    actor.table.tell(GRIT_MOVED(who=actor, by=by))
    return abs(by)


class NerveCheck(CheckTerms, Check):
    """Rolls a d6 plus nerve. Pushing costs a point of grit, for +2."""

    push: Flag = False

    def rolls(self, table):
        return [D6]

    def spends(self, table):
        return [Spend(Text(fr="forcer la chance", en="pushing")(), {"push": True})]

    def decide(self, table) -> CheckResult:
        check, actor = self.take_call(table), table.character(self.character)
        if check.push:
            if actor.sheet.lost == GRIT:
                raise Refused(NO_GRIT(who=actor))
            change_grit(actor, -1)
        verdict = roll_nerve(actor, check.modifier + 2 * check.push, check.difficulty)
        return CheckResult(*verdict_fields(verdict))


class Punch(Attack):
    """A check against 4 plus the target's nerve, for 2 grit."""

    type: Literal["attack"]

    def rolls(self, table):
        return [D6]

    def decide(self, table) -> AttackResult:
        actor, target = table.character(self.character), table.character(self.target)
        blow = self.aim(target, traits={})
        verdict = roll_nerve(actor, self.modifier, 4 + target.sheet.nerve, target.guard)
        blow = replace(blow, total=verdict.total, damage=max(0, 2 + self.damage_bonus))
        landing = self.strike(target, blow) if verdict.success else MISSED
        return AttackResult(*verdict_fields(verdict), *landing)


class Knuckles(RuleSystem[Sheet, Nothing, Nothing]):
    name = "knuckles"
    title = Text(fr="Bourre-pif", en="Knuckles")
    blanks = Blanks(Sheet(), Nothing(), Nothing())
    sheet_fields = SheetFields
    check_terms = CheckTerms
    own_commands = (NerveCheck, Punch)
    labels = {
        "nerve": Text(fr="Sang-froid", en="Nerve"),
        "grit": Text(fr="Cran", en="Grit"),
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

    def sheet_view(self, character, world, hides):
        return {"nerve": character.sheet.nerve, "grit": GRIT - character.sheet.lost}

    def damage(self, actor, amount):
        return change_grit(actor, -amount)

    def heal(self, actor, amount):
        return change_grit(actor, amount)

    def check_call(self, actor, terms):
        return None


SYSTEM = Knuckles()
