"""What would come of a form if it were sent now: its odds, its dice, its plan, or a refusal."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field

from domain.dice.rolls import Die
from domain.errors import Bookkeeping, Forbidden, Invalid, LimitReached, Problem, Refused
from domain.json import Json
from rouleau.application.queries import previews
from rouleau.application.queries.pools import Pool
from rouleau.web.forms.form import CommandForm
from rouleau.web.forms.plans import PlanPreview

FORM_REFUSALS = (Invalid, Refused, Forbidden)
"""The refusals that are shown inside the form. Any other replaces it with a message."""


@dataclass
class FormPreview:
    problem: Problem | None = None
    may_force: bool = False
    odds: Json | None = None
    why_no_odds: str | None = None
    dice: dict[str, list[Die]] = field(default_factory=dict)
    """The dice to offer boxes for, by name."""
    sheet: tuple[Json, dict[str, Pool]] | None = None
    plan: PlanPreview | None = None


def preview_form(form: CommandForm) -> FormPreview:
    """Also drops from the form the typed dice that its command no longer rolls."""
    preview, principal = FormPreview(), form.visitor.principal
    if form.takes_real_dice:
        preview.dice = _dice(form)
    for name in form.typed_faces.keys() - preview.dice.keys():
        del form.data[f"dice.{name}"]
    try:
        if form.changes_the_past:
            preview.plan = PlanPreview(form)
        else:
            previews.preview(principal, form.command())
    except FORM_REFUSALS as problem:
        preview.problem = problem
        preview.may_force = principal.is_gm and isinstance(problem, Bookkeeping | LimitReached)
    if form.is_sheet:
        with suppress(*FORM_REFUSALS):
            # The sheet takes shape even before it has a name.
            unnamed = {"name": "…"} if form.type == "character.create" else {}
            command = unnamed | form.command_without_dice() | {"before": None}
            preview.sheet = previews.sheet_after(principal, command)
    if form.makes_a_check and not form.changes_the_past:
        _add_odds(form, preview)
    return preview


def _dice(form: CommandForm) -> dict[str, list[Die]]:
    if form.amends and form.entry:
        return {
            name: [Die(die["sides"], die["first"]) for die in form.entry["dice"][name]]
            for name in form.recorded_faces
        }
    typed = form.typed_faces
    faces = {name: [face for face in typed[name] if isinstance(face, int)] for name in typed}
    with suppress(*FORM_REFUSALS):
        return previews.dice_needed(form.visitor.principal, form.command_without_dice(), faces)
    # What was typed stays while the rest of the form is being put right.
    return {name: [Die(0)] * len(form.data.getlist(f"dice.{name}")) for name in typed}


def _add_odds(form: CommandForm, preview: FormPreview) -> None:
    try:
        preview.odds = previews.odds(form.visitor.principal, form.command_without_dice())
    except Forbidden as secret:
        preview.why_no_odds = None if isinstance(preview.problem, Forbidden) else secret.detail
    except (Invalid, Refused):
        # Either it makes no check, or the preview has already said why it is refused.
        preview.odds = None
