"""What every system's check shares, and the GM's calls for one."""

from __future__ import annotations

from itertools import chain
from typing import Annotated, ClassVar, Literal, Self

from domain.character import AnyCharacter, CallClosed, CalledCheck, CheckCalled
from domain.dice.rolls import Judgement
from domain.engine.commands import Result
from domain.engine.context import AnyContext
from domain.engine.fields import Flag, Ref
from domain.engine.validation import validate
from domain.engine.verdicts import JudgedCommand
from domain.errors import Gone, Invalid
from domain.json import Json
from domain.language.text import Text, signed
from domain.mechanics.characters import OnCharacters
from domain.mechanics.former_rules import calls_need_the_skill
from domain.visibility.markers import DIFFICULTY, TOTAL

_CALLED = Text(
    fr="Le MJ demande un test[ {blind}] à {who}[ : {terms}][, modificateur {modifier}].",
    en="The GM asks {who} for a[ {blind}] check[: {terms}][, modifier {modifier}].",
)
_LACKS = Text(
    fr="{who} n'a pas « {skill} » sur sa fiche, et lancera sans.",
    en="{who} has no “{skill}” on their sheet, and will roll without it.",
)
_BLIND = Text(fr="à l'aveugle", en="blind")
_CANCELLED = Text(
    fr="Le MJ ne demande plus de test à {who}.", en="The GM no longer asks {who} for a check."
)
_NO_CALL = Text(fr="Aucun test demandé n'attend {who}.", en="No called check is waiting for {who}.")
_SET_BY_CALL = Text(
    fr="« {field} » est fixé par la demande du MJ : retirez-le de la réponse.",
    en="“{field}” is set by the GM's call: leave it out of the answer.",
)


class CheckResult(Result, frozen=True):
    """How a check came out. With no difficulty there is only a total, unless dice decide."""

    outcome: str | None
    success: bool | None
    total: Annotated[int | None, TOTAL]
    margin: Annotated[int | None, DIFFICULTY]


def check_fields(judgement: Judgement) -> tuple[str | None, bool | None, int, int | None]:
    """The fields that every `CheckResult` starts with, in their order."""
    return judgement.outcome, judgement.success, judgement.total, judgement.margin


class Check(JudgedCommand):
    """The base of a system's `check`, which also extends its `check_terms`, all optional."""

    caption = Text(fr="Faire un test", en="Make a check")
    for_players = True
    open_fields: ClassVar[tuple[str, ...]] = ("answer", "difficulty")

    type: Literal["check"]
    character: Ref
    answer: Flag = False

    def call(self, context: AnyContext) -> CalledCheck | None:
        """The call that this answers."""
        if not self.answer:
            return None
        actor = context.character(self.character)
        if actor.state.call is None:
            raise Gone(_NO_CALL(who=actor))
        return actor.state.call

    def as_called(self, context: AnyContext) -> Self:
        """This check, with the terms of the call that it answers. Modifiers add up."""
        call = self.call(context)
        if call is None:
            return self
        own = {name: value for name, value in self.recorded().items() if value is not None}
        character = context.character(self.character).state
        for name in own.keys() - {"modifier"}:
            called = call.terms.get(name, own[name])
            # A difficulty is never compared, or a player could guess a secret one.
            if name == "difficulty" or _today(character, called) != _today(character, own[name]):
                raise Invalid(_SET_BY_CALL(field=name))
        _let_skills_lack(context, call.terms)
        answer = validate(type(self), own | call.terms)
        modifier = own.get("modifier", 0) + call.terms.get("modifier", 0)
        return answer.model_copy(update={"modifier": modifier})

    def take_call(self, context: AnyContext) -> Self:
        """Like `as_called`, and closes the call. `decide` starts with it."""
        check, call = self.as_called(context), self.call(context)
        if call:
            context.answers_call = call.entry
            context.blind = call.blind or call.hidden
            context.hidden |= context.blind
            visibility = call.entry if call.secret or call.hidden else None
            context.withhold(DIFFICULTY, visibility)
            context.character(self.character).emit(CallClosed(answered=True))
        return check


def _let_skills_lack(context: AnyContext, terms: Json) -> None:
    if not calls_need_the_skill(context):
        named = (term if isinstance(term, list) else [term] for term in terms.values())
        context.called_skills = frozenset(map(str, chain.from_iterable(named)))


def _today(character: AnyCharacter, term: object) -> object:
    """A term of a check, with the present name of whatever was renamed on that sheet."""
    if isinstance(term, list):
        return [_today(character, one) for one in term]
    for former in character.former_names:
        if isinstance(term, str):
            term = former.today(term)
    return term


class CallCheck(OnCharacters):
    """Asks characters for a check. It replaces any call that they have not yet answered."""

    caption = Text(fr="Demander un test", en="Call for a check")
    open_fields = ("secret", "blind")

    type: Literal["check.call"]
    secret: Flag = False
    blind: Flag = False

    def decide(self, context: AnyContext) -> Result:
        actors, model = self.actors(context), context.system.check_terms
        terms: Json = {
            name: value
            for name, value in self.recorded().items()
            if name in model.model_fields and value is not None
        }
        context.withhold(DIFFICULTY, context.seq if self.secret else None)
        _let_skills_lack(context, terms)
        worded = [context.system.check_call(actor, validate(model, terms)) for actor in actors]
        call = CalledCheck(context.seq, terms, self.secret, self.blind, context.hidden)
        for actor in actors:
            actor.emit(CheckCalled(call))
        blind, modifier = _BLIND if self.blind else None, terms.get("modifier")
        said = actors[0].own(signed(modifier)) if modifier else None
        context.tell(_CALLED(who=actors, blind=blind, terms=worded[0], modifier=said))
        for id_, skill in context.skills_lacked:
            actor = context.character(id_)
            context.tell(_LACKS(who=actor, skill=actor.own(skill)))
        return Result()


class CancelCheck(OnCharacters):
    """Withdraws a call for a check."""

    caption = Text(fr="Retirer la demande de test", en="Cancel the call")

    type: Literal["check.cancel"]

    def decide(self, context: AnyContext) -> Result:
        actors = self.actors(context)
        waiting = [actor for actor in actors if actor.state.call]
        if not waiting:
            raise Gone(_NO_CALL(who=actors))
        for actor in waiting:
            actor.emit(CallClosed(answered=False))
        context.tell(_CANCELLED(who=waiting))
        return Result()
