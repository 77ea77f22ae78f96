"""Simple, automatic and opposed checks."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable
from typing import Any, Literal

from pydantic import Field

from domain.dice.rolls import Judgement, Roll
from domain.engine.commands import require_own
from domain.engine.fields import Flag, Model, Number, Ref
from domain.engine.verdicts import IMPOSED_VERDICT, Success, Verdict, success_word
from domain.errors import Invalid, MissingField, Refused
from domain.json import Json
from domain.language.text import Phrase, Text
from domain.mechanics.checks import Check, CheckResult, check_fields
from domain.rules.qin.attempts import OWN_DICE, TERMS, CheckOptions, RollingCommand, Wording
from domain.rules.qin.dice import YinYang
from domain.rules.qin.former_rules import refuses_for_npc_numbers
from domain.rules.qin.house_rules import QinHouseRules
from domain.rules.qin.state import QinActor, QinContext
from domain.rules.qin.talents import Talents, chosen_talent, listed, lowest, spellings
from domain.rules.qin.words import Basis, CheckOutcome, Difficulty, threshold
from domain.rules.qin.wounds import require_able
from domain.visibility.markers import CharacterId

_OPPONENT_DICE = YinYang("opponent.")
_USUAL_DIFFICULTY = 7

_FAILS = Text(fr="rate son test[ {terms:de}]", en="fails a check[ of {terms}]")
_CHECK = Wording(Text(fr="réussit son test[ {terms:de}]", en="passes a check[ of {terms}]"), _FAILS)
_OPEN_CHECK = Wording(Text(fr="fait un test[ {terms:de}]", en="makes a check[ of {terms}]"), _FAILS)
_CALLED = Text(fr="{terms}[ contre {difficulty}]", en="{terms}[ against {difficulty}]")
_OPPOSES = Text(fr="{who} se mesure à {opponent}.", en="{who} takes on {opponent}.")
_WINS = Text(fr="{who} l'emporte.", en="{who} wins.")
_NO_WINNER = Text(fr="Personne ne l'emporte.", en="Nobody wins.")
_NO_ASPECT = Text(fr="Il manque le champ « aspect ».", en="The field “aspect” is missing.")
_AUTO_AGAINST_WHAT = Text(
    fr="Une réussite automatique demande une difficulté : indiquez « difficulty ».",
    en="An automatic success needs a “difficulty”.",
)
_NO_AUTO_IN_SECRET = Text(
    fr="Un test secret ou à l'aveugle se joue aux dés, sans réussite automatique.",
    en="A secret or blind check takes dice: it cannot be an automatic success.",
)
_NEITHER = Text(
    fr="Seuls {who} et {opponent} peuvent l'emporter.", en="Only {who} or {opponent} can win."
)
_ONESELF = Text(
    fr="Un test en opposition demande deux personnages différents.",
    en="An opposed check takes two different characters.",
)


class QinCheckTerms(Model):
    aspect: Basis | None = None
    talent: Talents | None = None
    difficulty: Difficulty | None = None
    modifier: Number = 0

    def basis(self) -> Basis:
        if self.aspect is None:
            raise MissingField(_NO_ASPECT(), field="aspect")
        return self.aspect

    def to_reach(self, default: int | None = None) -> int | None:
        return default if self.difficulty is None else threshold(self.difficulty)

    def worded(self, actor: QinActor) -> Phrase:
        talents = actor.own(spellings(actor, self.talent))
        return _CALLED(
            terms=TERMS(basis=self.basis(), talent=talents),
            difficulty=actor.context.about_difficulty(self.to_reach()),
        )


class _Side(QinCheckTerms, CheckOptions):
    """One character's part in a check."""

    character: Ref
    auto: Flag = False

    def prepare(
        self,
        actor: QinActor,
        difficulty: int | None,
        dice: YinYang = OWN_DICE,
        *,
        discreet: bool = False,
    ) -> Callable[[], Judgement]:
        """Makes every refusal, and gives back the roll to make.

        A `discreet` side is refused for nothing on its sheet: it makes do with what it has.
        """
        talent = (
            lowest(actor, listed(self.talent)) if discreet else chosen_talent(actor, self.talent)
        )
        attempt = self.attempt(actor, self.basis(), talent)
        falls_short = difficulty is not None and attempt.level < difficulty
        rolls_anyway = discreet and (falls_short or actor.in_encounter) and not actor.context.waive
        if not self.auto or rolls_anyway:
            wording = _OPEN_CHECK if difficulty is None else _CHECK
            return lambda: attempt.roll(difficulty, wording, dice=dice).judgement
        if difficulty is None:
            raise Invalid(_AUTO_AGAINST_WHAT(), field="difficulty")
        attempt.require_certain(difficulty)
        return lambda: attempt.succeed(_OPEN_CHECK)


class QinCheck(Check, _Side, RollingCommand):
    """Rolls aspect + talent + the Yin/Yang die against a difficulty, or answers the GM's call."""

    def decide(self, context: QinContext) -> CheckResult:
        call = self.call(context)
        if self.auto and call and (call.secret or call.blind or call.hidden):
            raise Refused(_NO_AUTO_IN_SECRET())
        check = self.take_call(context)
        actor = context.character(self.character)
        roll = check.prepare(actor, check.to_reach())
        # An answer is no action, so the GM may call on the dying too.
        if not self.answer:
            require_able(actor)
        return CheckResult(*check_fields(roll()))


class QinOpponent(_Side):
    """The other side of an opposed check. Its difficulty is the first side's, unless given."""

    aspect: Basis


class OppositionResult(CheckResult, frozen=True):
    winner: CharacterId | None
    opponent_outcome: str | None
    opponent_success: bool | None
    opponent_total: int
    opponent_margin: int | None


class OppositionVerdict(Verdict):
    """`winner` is one of the two characters, or null for nobody."""

    winner: Ref | None = None
    opponent: Verdict | None = None


class OpposedCheck(_Side, RollingCommand):
    """Two characters each make a check, and the success with the better margin wins."""

    caption = Text(fr="Test en opposition", en="Opposed check")
    open_fields = ("difficulty",)
    verdict_fields = ("outcome", "success", "winner")

    type: Literal["check.opposed"]
    aspect: Basis
    opponent: QinOpponent
    verdict: Success | OppositionVerdict | None = Field(None, description=IMPOSED_VERDICT)

    @classmethod
    def verdict_to_impose(cls, result: Json) -> Json:
        theirs = {"outcome": success_word(result["opponent_success"])}
        return super().verdict_to_impose(result) | {"winner": result["winner"], "opponent": theirs}

    def authorise(self, context: QinContext, own: Container[str]) -> None:
        super().authorise(context, own)
        if self.opponent.uses_chi:
            require_own(context, self.opponent.character, own)

    def rolls(self, context: QinContext) -> Iterable[Roll[Any]]:
        sides = ((self, OWN_DICE), (self.opponent, _OPPONENT_DICE))
        return [dice for side, dice in sides if not side.auto]

    def possible_rolls(self, context: QinContext) -> Iterable[Roll[Any]]:
        return [OWN_DICE, _OPPONENT_DICE]

    def decide(self, context: QinContext) -> OppositionResult:
        actor, opponent = (
            context.character(self.character),
            context.character(self.opponent.character),
        )
        if actor.id == opponent.id:
            raise Refused(_ONESELF())
        sides = {actor.id: actor, opponent.id: opponent, None: None}
        if context.verdict.get("winner") not in sides:
            raise Invalid(_NEITHER(who=actor, opponent=opponent), field="verdict.winner")
        difficulty = self.to_reach(_USUAL_DIFFICULTY)
        roll = self.prepare(actor, difficulty)
        # A refusal would tell a player what is on an NPC's sheet, and record nothing.
        discreet = not (opponent.is_pc or refuses_for_npc_numbers(context))
        to_reach = self.opponent.to_reach(difficulty)
        answer = self.opponent.prepare(opponent, to_reach, _OPPONENT_DICE, discreet=discreet)

        require_able(actor)
        if not discreet:
            require_able(opponent)
        context.tell(_OPPOSES(who=actor, opponent=opponent))
        ours = roll()
        with context.imposing(context.verdict.get("opponent")):
            theirs = answer()
        our_rank, their_rank = _rank(context, ours), _rank(context, theirs)
        winner = None if our_rank == their_rank else actor if our_rank > their_rank else opponent
        if "winner" in context.verdict:
            winner = sides[context.verdict["winner"]]
        context.tell(_WINS(who=winner) if winner else _NO_WINNER())
        return OppositionResult(
            *check_fields(ours), winner.id if winner else None, *check_fields(theirs)
        )


def _rank(context: QinContext, judgement: Judgement) -> tuple[bool, int]:
    """All failures rank alike, below any success."""
    if not judgement.success:
        return False, -1
    trumps = QinHouseRules.of(context.campaign).balance_wins_opposition
    return trumps and judgement.outcome == CheckOutcome.BALANCE, judgement.margin or 0
