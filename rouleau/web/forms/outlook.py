"""What would come of a form if it were sent now: its odds, its dice, its plan, or a refusal."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from domain.dice.rolls import Die
from domain.errors import Bookkeeping, Forbidden, Invalid, LimitReached, Problem, Refused
from domain.json import Json
from rouleau.application.queries import previews
from rouleau.web.forms.form import Form


@dataclass
class Outlook:
    problem: Problem | None = None
    may_force: bool = False
    odds: Json | None = None
    no_odds: str | None = None
    dice: dict[str, list[Die]] = field(default_factory=dict)
    sheet: tuple[Json, dict[str, previews.Pool]] | None = None
    past: previews.Foresight | None = None
    has_choice: bool = False
    """Whether entries are, or may turn out to be, in conflict."""
    seen: str | None = None
    """Stands for the command whose plan is shown: no other may be confirmed."""


def fingerprint(command: Json) -> str:
    # Its reason changes nothing in a plan, and may be typed up to the last moment.
    planned = {name: value for name, value in command.items() if name not in ("note", "reason")}
    return hashlib.sha256(json.dumps(planned).encode()).hexdigest()[:20]


def look_ahead(form: Form) -> Outlook:
    outlook, principal = Outlook(), form.visitor.principal
    if principal.is_gm or form.visitor.state["house_rules"]["players_enter_dice"]:
        outlook.dice = _dice(form)
    for name in form.faces.keys() - outlook.dice.keys():
        del form.data[f"dice.{name}"]
    with _noting_refusal(outlook):
        if form.changes_the_past:
            _plan(form, outlook)
        else:
            previews.preview(principal, form.whole())
    waivable = isinstance(outlook.problem, Bookkeeping | LimitReached)
    outlook.may_force = waivable and principal.is_gm
    if form.is_sheet:
        with suppress(Invalid, Refused, Forbidden):
            # The sheet takes shape even before it has a name.
            unnamed = {"name": "…"} if form.type == "character.create" else {}
            outlook.sheet = previews.sheet_after(principal, unnamed | form.raw() | {"before": None})
    if form.makes_a_check and not form.changes_the_past:
        _weigh(form, outlook)
    return outlook


@contextmanager
def _noting_refusal(outlook: Outlook) -> Iterator[None]:
    try:
        yield
    except (Invalid, Refused, Forbidden) as problem:
        outlook.problem = problem


def _plan(form: Form, outlook: Outlook) -> None:
    principal, command = form.visitor.principal, form.whole()
    command.pop("on_conflict", None)
    outlook.past = previews.foresee(principal, command)
    outlook.has_choice = bool(outlook.past.plan["conflicts"] or outlook.past.plan.get("partial"))
    if outlook.has_choice:
        form.data.setdefault("on_conflict", "recompute")
        outlook.past = previews.foresee(principal, form.whole())
    else:
        form.data.pop("on_conflict", None)
    outlook.seen = fingerprint(form.whole())


def _dice(form: Form) -> dict[str, list[Die]]:
    if form.amends and form.entry:
        return {
            name: [Die(die["sides"], die["first"]) for die in form.entry["dice"][name]]
            for name in form.faces_kept
        }
    faces = {name: [f for f in some if isinstance(f, int)] for name, some in form.faces.items()}
    with suppress(Invalid, Refused, Forbidden):
        return previews.dice_needed(form.visitor.principal, form.raw(), faces)
    # What was typed stays while the rest of the form is being put right.
    return {name: [Die(0)] * len(form.data.getlist(f"dice.{name}")) for name in form.faces}


def _weigh(form: Form, outlook: Outlook) -> None:
    try:
        outlook.odds = previews.odds(form.visitor.principal, form.raw())
    except Forbidden as secret:
        outlook.no_odds = None if isinstance(outlook.problem, Forbidden) else secret.detail
    except (Invalid, Refused):
        # Either it makes no check, or the preview has already said why it is refused.
        outlook.odds = None
