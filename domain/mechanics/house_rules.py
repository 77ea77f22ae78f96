"""Changing house rules."""

from __future__ import annotations

from typing import Literal

from domain.campaign import HouseRulesSet
from domain.engine.commands import Command, Result
from domain.engine.context import AnyContext
from domain.engine.fields import Model
from domain.engine.validation import validate
from domain.language.labels import NO, YES, label_of
from domain.language.text import Text

_RULE_SET = Text(
    fr="La règle maison « {rule} » passe à : {value}.",
    en="The house rule “{rule}” is now: {value}.",
)
_NO_RULE_SET = Text(fr="Les règles maison ne changent pas.", en="House rules are unchanged.")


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
