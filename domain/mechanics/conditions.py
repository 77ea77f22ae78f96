"""Conditions: the system's own carry their rules, and any other name is a plain label."""

from __future__ import annotations

from typing import Annotated, Literal

from domain.character import Condition, DoseRanOut
from domain.engine.commands import Result, Targeted
from domain.engine.context import Actor, AnyActor, AnyContext
from domain.engine.fields import Label, Natural, Positive
from domain.errors import Gone
from domain.language.names import match, nearest
from domain.language.text import Phrase, Secret, Text
from domain.mechanics.doses import adds_nothing
from domain.visibility.markers import CONDITION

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
_ALREADY = Text(
    fr="{who} subit déjà l'état « {condition} », et pour plus longtemps.",
    en="{who} is already “{condition}”, and for longer.",
)
_GOES_BACK = Text(
    fr="L'état « {condition} » {who:de} revient au niveau {level}.",
    en="{who}'s condition “{condition}” goes back to level {level}.",
)
_NOT_HELD = Text(
    fr="L'état « {condition} » ne touche pas {who}.[ Au plus proche : {nearest}.]",
    en="The condition “{condition}” is not on {who}.[ Nearest: {nearest}.]",
)


def condition_name(actor: AnyActor, name: str) -> str:
    """The key under which this character has, or would have, that condition."""
    word = actor.context.system.condition(name)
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

    def decide(self, context: AnyContext) -> Result:
        for actor in self.recipients(context):
            name = condition_name(actor, self.condition)
            said = context.system.condition(name) or name
            if adds_nothing(actor, name, self.level, self.rounds):
                context.tell(_ALREADY(who=actor, condition=said))
                continue
            told = len(context.lines)
            context.system.apply_condition(actor, name, self.level, self.rounds)
            # The cause reads better before whatever the system told of its effects.
            context.lines.insert(told, self._line(actor, name, said))
        return Result()

    def _line(self, actor: AnyActor, name: str, said: object) -> Phrase:
        held = actor.state.conditions.get(name)
        if held is None:
            return _NO_EFFECT(who=actor, condition=said)
        level = _say_level(actor, name) if held.level > 1 else None
        if actor.new_dose(self.level, self.rounds).outlasts(held):
            # A worse dose is on top of this one, and ends first.
            level = Secret(self.level, None) if self.level > 1 else None
        return _APPLIED(who=actor, condition=said, level=level, rounds=self.rounds or None)


class RemoveCondition(Targeted):
    """Ends a condition, or takes `level` levels off it."""

    caption = Text(fr="Retirer un état", en="Remove a condition")
    open_fields = ("condition", "level")

    type: Literal["condition.remove"]
    condition: Annotated[Label, CONDITION]
    level: Annotated[Positive | None, CONDITION] = None

    def decide(self, context: AnyContext) -> Result:
        actors = self.recipients(context)
        named = [(actor, condition_name(actor, self.condition)) for actor in actors]
        if not any(actor.level(name) for actor, name in named):
            held = [name for actor in actors for name in actor.state.conditions]
            close = [
                context.system.condition(name) or name for name in nearest(self.condition, held)
            ]
            wanted = context.system.condition(self.condition) or self.condition
            raise Gone(_NOT_HELD(condition=wanted, who=actors, nearest=close))
        visibilities = [
            actor.condition_visibility(name) for actor, name in named if actor.level(name)
        ]
        if None not in visibilities:
            # Naming it now would tell players what a hidden entry gave.
            context.withhold(CONDITION, visibilities[0])
        for actor, name in named:
            if self.level and self.level < actor.level(name):
                actor.change_condition(name, actor.level(name) - self.level)
                said = {"condition": actor.say_condition(name), "level": _say_level(actor, name)}
                context.tell(_APPLIED(who=actor, rounds=None, **said))
            elif actor.level(name):
                end_condition(actor, name)
        return Result()


def end_condition(actor: AnyActor, name: str) -> None:
    actor.context.tell(_CONDITION_ENDS(who=actor, condition=actor.say_condition(name)))
    actor.context.system.remove_condition(actor, name)


def expire_conditions(context: AnyContext, this_round: int | None) -> None:
    """Ends the doses whose last round is over: with no round, all those that count rounds."""
    world = context.world
    for id_, character in list(world.characters.items()):
        if character.conditions and world.rounds_counted_by(id_) is context.encounter:
            for name in character.conditions:
                _expire(Actor(context, id_), name, this_round)


def _expire(actor: AnyActor, name: str, this_round: int | None) -> None:
    def is_over(dose: Condition) -> bool:
        if dose.last_round is None:
            return False
        return this_round is None or dose.last_round < this_round

    held = actor.state.conditions.get(name)
    if held is None or not is_over(held):
        return
    if all(map(is_over, held.longer_doses)):
        end_condition(actor, name)
        return
    said = actor.say_condition(name)
    while is_over(left := actor.state.conditions[name]):
        actor.emit(DoseRanOut(name))
    if actor.condition_visibility(name) is not None:
        # The table never saw the dose that is left.
        actor.context.tell(_CONDITION_ENDS(who=actor, condition=said))
    level = Secret(left.level, left.secret or held.secret)
    actor.context.tell(_GOES_BACK(who=actor, condition=said, level=level))
