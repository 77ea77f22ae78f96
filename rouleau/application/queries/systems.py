"""Describes the rule systems: their commands, sheet fields and house rules."""

from __future__ import annotations

from domain.engine.commands import Command, Request
from domain.engine.system import AnySystem
from domain.json import Json
from domain.language.text import Text
from domain.rules import PACKAGES, rule_system
from rouleau.application.json_schemas import schema_of_model


def describe_systems() -> Json:
    return {"systems": [_describe(rule_system(name)) for name in PACKAGES]}


def _describe(system: AnySystem) -> Json:
    return {
        "name": system.name,
        "title": _translations(system.title),
        "rules_version": system.rules_version,
        "commands": {type_: _command(command) for type_, command in system.commands.items()},
        "sheet_fields": schema_of_model(system.sheet_fields),
        "house_rules": schema_of_model(system.house_rules),
        "conditions": [condition.value for condition in system.conditions or ()],
    }


def _command(command: type[Request]) -> Json:
    return {
        "caption": _translations(command.caption),
        "for_players": command.for_players,
        "undoable": issubclass(command, Command),
        "schema": schema_of_model(command),
    }


def _translations(text: Text) -> Json:
    return {"fr": text.say("fr"), "en": text.say("en")}
