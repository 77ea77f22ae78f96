"""What would come of a form if it were sent now: its odds, its dice, its plan, or a refusal."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from domain.dice.rolls import Die
from domain.errors import Bookkeeping, Forbidden, Invalid, LimitReached, Problem, Refused
from domain.state import Json
from rouleau.service import playing, rehearsing
from rouleau.web.forms.form import Form


@dataclass
class Outlook:
    problem: Problem | None = None
    may_force: bool = False
    odds: Json | None = None
    no_odds: str | None = None
    dice: dict[str, list[Die]] = field(default_factory=dict)
    sheet: tuple[Json, dict[str, rehearsing.Pool]] | None = None
    plan: Json | None = None
    seq: int | None = None
    conflicted: bool = False
    seen: str | None = None
    """Stands for the command whose plan is shown: no other may be confirmed."""


def fingerprint(command: Json) -> str:
    # Its reason changes nothing in a plan, and may be typed up to the last moment.
    planned = {name: value for name, value in command.items() if name not in ("note", "reason")}
    return hashlib.sha256(json.dumps(planned).encode()).hexdigest()[:20]


def look_ahead(form: Form) -> Outlook:
    outlook, seat = Outlook(), form.visitor.seat
    with _noting_refusal(outlook):
        if form.changes_the_past:
            _plan(form, outlook)
        else:
            playing.preview(seat, form.whole())
    waivable = isinstance(outlook.problem, Bookkeeping | LimitReached)
    outlook.may_force = waivable and seat.is_gm
    if form.is_sheet:
        with suppress(Invalid, Refused, Forbidden):
            # The sheet takes shape even before it has a name.
            unnamed = {"name": "…"} if form.type == "character.create" else {}
            outlook.sheet = rehearsing.sheet_after(seat, unnamed | form.raw() | {"before": None})
    elif seat.is_gm or form.visitor.state["house_rules"].get("players_enter_dice", True):
        outlook.dice = _dice(form)
    if not form.changes_the_past and "modifier" in form.command.model_fields:
        _weigh(form, outlook)
    return outlook


@contextmanager
def _noting_refusal(outlook: Outlook) -> Iterator[None]:
    try:
        yield
    except (Invalid, Refused, Forbidden) as problem:
        outlook.problem = problem


def _plan(form: Form, outlook: Outlook) -> None:
    seat, command = form.visitor.seat, form.whole()
    command.pop("on_conflict", None)
    answer = playing.preview(seat, command)
    outlook.conflicted = bool(answer["result"]["conflicts"])
    if outlook.conflicted or answer["result"].get("partial"):
        form.data.setdefault("on_conflict", "recompute")
        answer = playing.preview(seat, form.whole())
    else:
        form.data.pop("on_conflict", None)
    outlook.plan, outlook.seq = answer["result"], answer["seq"]
    outlook.seen = fingerprint(form.whole())


def _dice(form: Form) -> dict[str, list[Die]]:
    if form.amends and form.entry:
        return {
            name: [Die(die["sides"], die["first"]) for die in form.entry["dice"][name]]
            for name in form.faces_kept
        }
    faces = {name: [f for f in some if isinstance(f, int)] for name, some in form.faces.items()}
    with suppress(Invalid, Refused, Forbidden):
        return rehearsing.dice_needed(form.visitor.seat, form.raw(), faces)
    return {}


def _weigh(form: Form, outlook: Outlook) -> None:
    try:
        outlook.odds = playing.odds(form.visitor.seat, form.raw())
    except Forbidden as secret:
        outlook.no_odds = None if isinstance(outlook.problem, Forbidden) else secret.detail
    except (Invalid, Refused):
        # Either it makes no check, or the preview has already said why it is refused.
        outlook.odds = None
