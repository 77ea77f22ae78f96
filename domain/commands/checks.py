"""What every system's check shares, and the GM's calls for one."""

from __future__ import annotations

from typing import ClassVar, Literal, Self

from domain.commands.base import Command, Result, one_or_many
from domain.dice.rolls import Verdict
from domain.errors import Invalid, Refused
from domain.events import CallClosed, CheckCalled
from domain.fields import Flag, Ref, Refs
from domain.state import Call, Json
from domain.table import AnyActor, AnyTable
from domain.text import Text
from domain.validation import validate

_CALLED = Text(
    fr="Le MJ demande un test[ {blind}] à {who}[ : {terms}].",
    en="The GM asks {who} for a[ {blind}] check[: {terms}].",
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
    """With no difficulty there is only a total, unless the dice alone decide."""

    outcome: str | None
    success: bool | None
    total: int | None
    margin: int | None


def verdict_fields(verdict: Verdict) -> tuple[str | None, bool | None, int, int | None]:
    """The first fields of a result: `AttackResult(*verdict_fields(verdict), *landing)`."""
    return verdict.outcome, verdict.success, verdict.total, verdict.margin


class Check(Command):
    """A system's `check` extends this and its `check_terms`, all of which are optional."""

    caption = Text(fr="Faire un test", en="Make a check")
    for_players = True
    open_fields: ClassVar[tuple[str, ...]] = ("answer", "difficulty")

    type: Literal["check"]
    character: Ref
    answer: Flag = False

    def call(self, table: AnyTable) -> Call | None:
        """The call that this answers."""
        if not self.answer:
            return None
        actor = table.character(self.character)
        if actor.state.call is None:
            raise Refused(_NO_CALL(who=actor))
        return actor.state.call

    def as_called(self, table: AnyTable) -> Self:
        """This check, with the terms of the call that it answers. Modifiers add up."""
        call = self.call(table)
        if call is None:
            return self
        own = {name: value for name, value in self.recorded().items() if value is not None}
        for name in own.keys() - {"modifier"}:
            # A difficulty is never compared, or a player could guess a secret one.
            if name == "difficulty" or (name in call.terms and call.terms[name] != own[name]):
                raise Invalid(_SET_BY_CALL(field=name))
        answer = validate(type(self), own | call.terms)
        modifier = own.get("modifier", 0) + call.terms.get("modifier", 0)
        return answer.model_copy(update={"modifier": modifier})

    def take_call(self, table: AnyTable) -> Self:
        """Like `as_called`, and closes the call. `decide` starts with it."""
        check, call = self.as_called(table), self.call(table)
        if call:
            table.answers = call.entry
            table.blind = call.blind or call.hidden
            table.hidden |= table.blind
            guard = call.entry if call.secret or call.hidden else None
            table.withhold("difficulty", "margin", "chance", guard=guard)
            table.character(self.character).emit(CallClosed(answered=True))
        return check


class _Addressed(Command):
    character: Ref | None = None
    characters: Refs | None = None

    def called(self, table: AnyTable) -> list[AnyActor]:
        ids = one_or_many(self.character, self.characters, "character")
        return [table.character(id_) for id_ in ids]


class CallCheck(_Addressed):
    """Asks for a check, in place of any that the character still owes."""

    caption = Text(fr="Demander un test", en="Call for a check")
    open_fields = ("secret", "blind")

    type: Literal["check.call"]
    secret: Flag = False
    blind: Flag = False

    def decide(self, table: AnyTable) -> Result:
        actors, model = self.called(table), table.system.check_terms
        terms: Json = {
            name: value
            for name, value in self.recorded().items()
            if name in model.model_fields and value is not None
        }
        table.withhold("difficulty", guard=table.seq if self.secret else None)
        worded = [table.system.check_call(actor, validate(model, terms)) for actor in actors]
        for actor in actors:
            actor.emit(CheckCalled(Call(table.seq, terms, self.secret, self.blind, table.hidden)))
        table.tell(_CALLED(who=actors, blind=_BLIND if self.blind else None, terms=worded[0]))
        return Result()


class CancelCheck(_Addressed):
    """Withdraws a call for a check."""

    caption = Text(fr="Retirer la demande de test", en="Cancel the call")

    type: Literal["check.cancel"]

    def decide(self, table: AnyTable) -> Result:
        actors = self.called(table)
        waiting = [actor for actor in actors if actor.state.call]
        if not waiting:
            raise Refused(_NO_CALL(who=actors))
        for actor in waiting:
            actor.emit(CallClosed(answered=False))
        table.tell(_CANCELLED(who=waiting))
        return Result()
