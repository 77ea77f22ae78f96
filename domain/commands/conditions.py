"""Conditions: the system's own carry their rules, and any other name is a plain label."""

from __future__ import annotations

from typing import Literal

from domain.commands.base import Result, Targeted
from domain.errors import Refused
from domain.fields import Label, Natural, Positive
from domain.names import match, nearest
from domain.table import Actor, AnyActor, AnyTable
from domain.text import Secret, Text

_APPLIED = Text(
    fr="{who} subit l'état « {condition} »[, niveau {level}][, pour {rounds} {rounds|tour|tours}].",
    en="{who} is now “{condition}”[, level {level}][, for {rounds} {rounds|round|rounds}].",
)
_NO_EFFECT = Text(
    fr="L'état « {condition} » ne reste pas sur {who}.", en="“{condition}” does not stay on {who}."
)
_CONDITION_ENDS = Text(
    fr="L'état « {condition} » prend fin pour {who}.", en="{who} is no longer “{condition}”."
)
_NOT_HELD = Text(
    fr="L'état « {condition} » ne touche pas {who}.[ Au plus proche : {nearest}.]",
    en="The condition “{condition}” is not on {who}.[ Nearest: {nearest}.]",
)


def condition_name(actor: AnyActor, name: str) -> str:
    """The key under which this character has, or would have, that condition."""
    word = actor.table.system.condition(name)
    return word.value if word else match(name, actor.state.conditions) or name


def _say_level(actor: AnyActor, name: str) -> Secret:
    """A hidden entry may have set it."""
    held = actor.state.conditions[name]
    return Secret(held.level, held.secret)


class ApplyCondition(Targeted):
    """Gives a condition, for good or for some rounds."""

    caption = Text(fr="Appliquer un état", en="Apply a condition")
    open_fields = ("condition", "level", "rounds")

    type: Literal["condition.apply"]
    condition: Label
    level: Positive = 1
    rounds: Natural | None = None

    def decide(self, table: AnyTable) -> Result:
        for actor in self.recipients(table):
            name = condition_name(actor, self.condition)
            told = len(table.lines)
            table.system.apply_condition(actor, name, self.level, self.rounds)
            level = actor.level(name)
            line = (_APPLIED if level else _NO_EFFECT)(
                who=actor,
                condition=table.system.condition(name) or name,
                level=_say_level(actor, name) if level > 1 else None,
                rounds=self.rounds or None,
            )
            # The cause reads better before whatever the system told of its effects.
            table.lines.insert(told, line)
        return Result()


class RemoveCondition(Targeted):
    """Ends a condition, or takes `level` levels off it."""

    caption = Text(fr="Retirer un état", en="Remove a condition")
    open_fields = ("condition", "level")

    type: Literal["condition.remove"]
    condition: Label
    level: Positive | None = None

    def decide(self, table: AnyTable) -> Result:
        actors = self.recipients(table)
        named = [(actor, condition_name(actor, self.condition)) for actor in actors]
        if not any(actor.level(name) for actor, name in named):
            held = [name for actor in actors for name in actor.state.conditions]
            close = [table.system.condition(name) or name for name in nearest(self.condition, held)]
            wanted = table.system.condition(self.condition) or self.condition
            raise Refused(_NOT_HELD(condition=wanted, who=actors, nearest=close))
        guards = [actor.condition_guard(name) for actor, name in named if actor.level(name)]
        if None not in guards:
            # Naming it now would tell the table what a hidden entry gave.
            table.withhold("condition", "level", guard=guards[0])
        for actor, name in named:
            if self.level and self.level < actor.level(name):
                actor.change_condition(name, actor.level(name) - self.level)
                said = {"condition": actor.say_condition(name), "level": _say_level(actor, name)}
                table.tell(_APPLIED(who=actor, rounds=None, **said))
            elif actor.level(name):
                end_condition(actor, name)
        return Result()


def end_condition(actor: AnyActor, name: str) -> None:
    actor.table.tell(_CONDITION_ENDS(who=actor, condition=actor.say_condition(name)))
    actor.table.system.remove_condition(actor, name)


def expire_conditions(table: AnyTable, this_round: int | None) -> None:
    """Ends the conditions whose last round is over: with no round, all that count rounds."""
    for character in list(table.world.characters.values()):
        for name, held in character.conditions.items():
            if held.last_round is None or (this_round and this_round <= held.last_round):
                continue
            actor = Actor(table, character.id)
            if actor.level(name):
                end_condition(actor, name)
