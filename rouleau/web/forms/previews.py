"""What would come of a form if it were sent now: its odds, its dice, its plan, or a refusal."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field

from domain.dice.rolls import Die
from domain.errors import Bookkeeping, Forbidden, Invalid, LimitReached, Problem, Refused
from domain.json import Json
from rouleau.application.queries import previews
from rouleau.application.queries.templates import template_after
from rouleau.web.forms.audience import Audience, audience_of
from rouleau.web.forms.form import FORM_REFUSALS, CommandForm
from rouleau.web.forms.plans import PlanPreview


@dataclass
class FormPreview:
    problem: Problem | None = None
    may_force: bool = False
    odds: Json | None = None
    why_no_odds: str | None = None
    dice: dict[str, list[Die]] = field(default_factory=dict)
    """The dice to offer boxes for, by name."""
    sheet: previews.SheetPreview | None = None
    plan: PlanPreview | None = None
    audience: Audience | None = None


def preview_form(form: CommandForm) -> FormPreview:
    """Also fits the form's boxes for real dice to those that its command now rolls."""
    preview, principal = FormPreview(), form.visitor.principal
    if form.takes_real_dice and (form.amended or not form.is_history):
        preview.dice = _dice(form)
    form.dice.fit(preview.dice)
    commands, reveals = form.commands(), []
    try:
        if form.changes_the_past:
            preview.plan = PlanPreview(form)
        elif form.is_sheet:
            preview.sheet = _sheet_after(form, commands)
        else:
            for command in commands:
                reveals += previews.preview(principal, command)["reveals"]
    except FORM_REFUSALS as problem:
        preview.problem = problem
        preview.may_force = principal.is_gm and isinstance(problem, Bookkeeping | LimitReached)
    if form.type in ("character.create", "template.save") and not preview.sheet:
        with suppress(*FORM_REFUSALS):
            # The sheet takes shape even before it has a name.
            preview.sheet = _sheet_after(form, [{"name": "…"} | commands[0]])
    if form.makes_a_check and not form.changes_the_past:
        _add_odds(form, preview)
    preview.audience = audience_of(form, reveals)
    return preview


def _sheet_after(form: CommandForm, commands: list[Json]) -> previews.SheetPreview | None:
    if form.type == "template.save":
        return template_after(form.visitor.principal, commands[0])
    return previews.sheet_after(form.visitor.principal, commands)


def _dice(form: CommandForm) -> dict[str, list[Die]]:
    boxes = form.dice
    known = boxes.known
    try:
        needed = form.dice_needed(known)
    except FORM_REFUSALS:
        # What was typed stays while the rest of the form is being put right.
        return {name: dice for name, dice in boxes.shown.items() if name in known}
    if not form.amended:
        return needed
    command = form.amended_command(form.amended)
    # Some dice cannot be foreseen, such as those that only a failure rolls.
    unforeseen = boxes.recorded.keys() - needed.keys() - {*command.get("without", ())}
    return needed | {name: dice for name, dice in boxes.recorded.items() if name in unforeseen}


def _add_odds(form: CommandForm, preview: FormPreview) -> None:
    try:
        preview.odds = previews.odds(form.visitor.principal, form.command_without_dice())
    except Forbidden as secret:
        preview.why_no_odds = None if isinstance(preview.problem, Forbidden) else secret.detail
    except (Invalid, Refused):
        # Either it makes no check, or the preview has already said why it is refused.
        preview.odds = None
