"""Continuous tests: long work, whose margins add up to a goal."""

from __future__ import annotations

from typing import Annotated, Literal

from msgspec.structs import replace

from domain.engine.commands import Command, Result
from domain.engine.events import stored_as
from domain.engine.fields import Label, Positive, Ref
from domain.errors import Gone, LimitReached, Waivable
from domain.language.names import match
from domain.language.text import Secret, Text
from domain.mechanics.checks import CheckResult, check_fields
from domain.rules.qin.attempts import RollingCommand, Wording
from domain.rules.qin.state import (
    QinActor,
    QinContext,
    QinEvent,
    Sheet,
    Task,
    find_known,
    visibility_of,
)
from domain.rules.qin.talents import Talents, lowest, spellings
from domain.rules.qin.words import Basis, Difficulty, threshold
from domain.rules.qin.wounds import require_able
from domain.visibility.markers import Sensitive, Visibility

_TASK = Sensitive("a task that players do not know of")
_A_TASK = Text(fr="Ouvrage", en="Task")
_STARTED = Text(
    fr="{who} se met à l'ouvrage[ : « {task} », {goal} {goal|point|points} de marge à cumuler "
    "contre {difficulty}, par périodes de {hours} {hours|heure|heures}].",
    en="{who} sets to work[: “{task}”, {goal} {goal|point|points} of margin to gather against "
    "{difficulty}, {hours} {hours|hour|hours} at a time].",
)
_WORK = Wording(
    Text(fr="avance dans son ouvrage[ « {task} »]", en="gets on with their task[ “{task}”]"),
    Text(fr="piétine sur son ouvrage[ « {task} »]", en="gets nowhere with their task[ “{task}”]"),
)
_FINISHED = Text(fr="L'ouvrage « {task} » est achevé.", en="The task “{task}” is done.")
_UNDER_WAY = Text(
    fr="{who} travaille déjà à l'ouvrage « {task} ».", en="{who} is already working on “{task}”."
)
_ALREADY_DONE = Text(
    fr="L'ouvrage « {task} » est déjà achevé.", en="The task “{task}” is already done."
)
_TOO_SOON = Text(
    fr="{who} ne peut reprendre l'ouvrage « {task} » que dans {hours} {hours|heure|heures}.",
    en="{who} can try “{task}” again in {hours} {hours|hour|hours}.",
)


@stored_as("qin.TaskStarted")
class TaskStarted(QinEvent, frozen=True):
    task: Annotated[str, _TASK]
    aspect: str
    talents: tuple[str, ...]
    difficulty: int
    goal: int
    hours: int
    secret: Visibility = None

    def apply(self, sheet: Sheet) -> Sheet:
        task = Task(self.aspect, self.talents, self.difficulty, self.goal, self.hours, self.secret)
        return replace(sheet, tasks=sheet.tasks | {self.task: task})


class TaskEvent(QinEvent, frozen=True):
    task: Annotated[str, _TASK]
    secret: Visibility

    def change(self, task: Task) -> Task:
        raise NotImplementedError

    def apply(self, sheet: Sheet) -> Sheet:
        if self.task not in sheet.tasks:
            return sheet
        return replace(sheet, tasks=sheet.tasks | {self.task: self.change(sheet.tasks[self.task])})


@stored_as("qin.TaskWorked")
class TaskWorked(TaskEvent, frozen=True):
    progress: int
    hours: int

    def change(self, task: Task) -> Task:
        progress, hours_spent = task.progress + self.progress, task.hours_spent + self.hours
        return replace(task, progress=progress, hours_spent=hours_spent, wait=self.hours)


@stored_as("qin.TaskWaited")
class TaskWaited(TaskEvent, frozen=True):
    hours: int

    def change(self, task: Task) -> Task:
        return replace(task, wait=max(0, task.wait - self.hours))


class StartTask(Command):
    """Starts a continuous test: one check every `hours`, until the margins reach `goal`."""

    caption = Text(fr="Entreprendre un ouvrage", en="Start a task")
    for_players = True

    type: Literal["task.start"]
    character: Ref
    task: Annotated[Label, _TASK]
    aspect: Basis
    talent: Talents | None = None
    difficulty: Difficulty
    goal: Positive
    hours: Positive

    def decide(self, context: QinContext) -> Result:
        actor = context.character(self.character)
        talents, tasks = spellings(actor, self.talent), actor.sheet.tasks
        require_able(actor)
        name = match(self.task, tasks) or self.task
        if name in tasks and not tasks[name].done:
            said = Secret(name, visibility_of(actor, tasks[name].secret))
            context.unless_waived(Waivable(_UNDER_WAY(who=actor, task=said)))
        terms = {"difficulty": threshold(self.difficulty), "goal": self.goal, "hours": self.hours}
        actor.emit(TaskStarted(name, self.aspect.value, talents, **terms, secret=context.secret))
        context.tell(_STARTED(who=actor, task=actor.own(name), **terms))
        return Result()


class WorkOnTask(RollingCommand):
    """Makes a task's check. A success adds its margin to the progress."""

    caption = Text(fr="Avancer un ouvrage", en="Work on a task")

    type: Literal["task.work"]
    task: Annotated[Label, _TASK]

    def decide(self, context: QinContext) -> CheckResult:
        actor = context.character(self.character)
        name, visibility = find_known(actor, _A_TASK, self.task, actor.sheet.tasks)
        task, said = actor.sheet.tasks[name], Secret(name, visibility)
        require_able(actor)
        if task.done:
            raise Gone(_ALREADY_DONE(task=said))
        if task.wait:
            context.unless_forced(LimitReached(_TOO_SOON(who=actor, task=said, hours=task.wait)))
        attempt = self.attempt(actor, Basis(task.aspect), lowest(actor, task.talents))

        context.withhold(_TASK, visibility)
        rolled = attempt.roll(task.difficulty, _WORK, {"task": said}, visibility=visibility)
        actor.emit(TaskWorked(name, task.secret, rolled.gain, task.hours))
        if actor.sheet.tasks[name].done:
            context.tell(_FINISHED(task=said))
        return CheckResult(*check_fields(rolled.judgement))


def wait_on_tasks(actor: QinActor, hours: int) -> None:
    for name, task in actor.sheet.tasks.items():
        if task.wait:
            actor.emit(TaskWaited(name, task.secret, min(hours, task.wait)))
