"""Game sessions and house rules."""

from __future__ import annotations

from typing import Literal

from domain.campaign import HouseRulesSet, SessionEnded, SessionStarted
from domain.engine.commands import Command, Result
from domain.engine.context import AnyContext
from domain.engine.fields import Model, Positive, Title
from domain.engine.validation import validate
from domain.errors import Gone, Refused
from domain.language.labels import NO, YES, label_of
from domain.language.text import Text

_STARTED = Text(
    fr="La séance {number} commence[ : {title}].", en="Session {number} begins[: {title}]."
)
_ENDED = Text(fr="La séance {number} s'achève[ : {title}].", en="Session {number} ends[: {title}].")
_NO_SESSION = Text(fr="Aucune séance n'est en cours.", en="No game session is running.")
_NUMBER_USED = Text(
    fr="La séance {last} a déjà commencé : choisissez un numéro plus grand.",
    en="Session {last} has already begun: choose a higher number.",
)
_RULE_SET = Text(
    fr="La règle maison « {rule} » passe à : {value}.",
    en="The house rule “{rule}” is now: {value}.",
)
_NO_RULE_SET = Text(fr="Les règles maison ne changent pas.", en="House rules are unchanged.")


class StartSession(Command):
    """Opens the next game session, or that `number`, closing one that was left open."""

    caption = Text(fr="Ouvrir une séance", en="Start a session")

    type: Literal["session.start"]
    title: Title | None = None
    number: Positive | None = None

    def decide(self, context: AnyContext) -> Result:
        last = context.campaign.sessions
        number = self.number or last + 1
        if number <= last:
            raise Refused(_NUMBER_USED(last=last))
        if context.campaign.in_session:
            _end_session(context, None)
        context.emit_on_campaign(SessionStarted(number, self.title))
        context.tell(_STARTED(number=number, title=self.title))
        context.system.session_started(context)
        return Result()


class EndSession(Command):
    """Closes the game session."""

    caption = Text(fr="Clore la séance", en="End the session")

    type: Literal["session.end"]
    title: Title | None = None

    def decide(self, context: AnyContext) -> Result:
        if not context.campaign.in_session:
            raise Gone(_NO_SESSION())
        _end_session(context, self.title)
        return Result()


def _end_session(context: AnyContext, title: str | None) -> None:
    context.emit_on_campaign(SessionEnded(context.campaign.sessions))
    context.tell(_ENDED(number=context.campaign.sessions, title=title))


class SetHouseRules(Command):
    """Changes house rules from now on. Null gives one its default back."""

    caption = Text(fr="Changer les règles maison", en="Change house rules")

    type: Literal["house_rules.set"]
    rules: Model

    def decide(self, context: AnyContext) -> Result:
        changes = self.recorded()["rules"]
        merged = context.campaign.house_rules | changes
        wanted = {name: value for name, value in merged.items() if value is not None}
        rules = validate(context.system.house_rules, wanted).model_dump(mode="json")
        context.emit_on_campaign(HouseRulesSet({name: rules[name] for name in changes}))
        for name in changes:
            context.tell(
                _RULE_SET(rule=label_of(context.system, name) or name, value=_said(rules[name]))
            )
        if not changes:
            context.tell(_NO_RULE_SET())
        context.system.house_rules_changed(context)
        return Result()


def _said(value: object) -> object:
    if isinstance(value, bool):
        return YES if value else NO
    return "—" if value == [] else value
