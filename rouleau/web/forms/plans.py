"""The plan that a form shows before a change to the past is confirmed."""

from __future__ import annotations

import hashlib
import json
from typing import NamedTuple

from domain.engine.commands import Policy
from domain.json import Json
from domain.language.text import Text
from rouleau.application.queries import previews, reading
from rouleau.application.queries.reading import as_it_counts
from rouleau.web.forms.form import CommandForm
from rouleau.web.refusals import conflict_text

_MOST_QUOTED = 12


class PolicyOption(NamedTuple):
    """One way to settle the entries in conflict: a value of `on_conflict`, and its wording."""

    value: Policy
    title: Text
    description: Text


POLICY_OPTIONS = (
    PolicyOption(
        "recompute",
        Text(fr="Les recalculer", en="Work them out again"),
        Text(
            fr="Les nouveaux verdicts comptent et les dés manquants sont lancés. "
            "Seul ce que les règles refusent est annulé.",
            en="New verdicts stand and missing dice are rolled. "
            "Only what the rules refuse is undone.",
        ),
    ),
    PolicyOption(
        "cascade",
        Text(fr="Les annuler aussi", en="Undo them too"),
        Text(
            fr="Toute entrée en conflit sort de l'histoire.",
            en="Every entry in conflict leaves the story.",
        ),
    ),
)
"""In the order offered. The first is ticked until the GM picks another."""


class Quoted(NamedTuple):
    """The first entries of a list, as they read today, and how many more the list has."""

    entries: list[Json]
    more: int


class PlanPreview:
    """What a form's change to the past would do, under the policy that is ticked."""

    def __init__(self, form: CommandForm) -> None:
        self._form, principal = form, form.visitor.principal
        # Planning with no policy tells whether there is anything to choose.
        foresight = previews.foresee(principal, form.command() | {"on_conflict": None})
        needs_policy = bool(foresight.plan["conflicts"] or foresight.plan.get("partial"))
        if needs_policy:
            form.data.setdefault("on_conflict", POLICY_OPTIONS[0].value)
            foresight = previews.foresee(principal, form.command())
        else:
            form.data.pop("on_conflict", None)
        self.foresight = foresight
        self.policy_options = POLICY_OPTIONS if needs_policy else ()
        self.fingerprint = fingerprint(form.command())
        self.in_conflict: list[int] = [one["seq"] for one in foresight.plan["conflicts"]]

    @property
    def new_sentence(self) -> str | None:
        """What the log would say of the entry that is amended or slipped in."""
        return self.foresight.slipped or self.foresight.retold.get(self._own_seq)

    def quoted(self, seqs: list[int]) -> Quoted:
        principal = self._form.visitor.principal
        entries = [as_it_counts(reading.entry(principal, seq)) for seq in seqs[:_MOST_QUOTED]]
        return Quoted(entries, len(seqs) - len(entries))

    def others(self, seqs: list[int]) -> Quoted:
        """Less the entries that the dialog shows elsewhere, unless the list is cut short anyway."""
        shown = {*self.in_conflict, self._own_seq} if len(seqs) <= _MOST_QUOTED else set()
        return self.quoted([seq for seq in seqs if seq not in shown])

    def conflict_reason(self, seq: int) -> str:
        return conflict_text(self._form.visitor.formatter, self.foresight.conflict_reasons[seq])

    @property
    def _own_seq(self) -> int:
        """The entry that the form amends or rules on, or 0."""
        form = self._form
        return form.entry["seq"] if form.entry and not form.before else 0


def fingerprint(command: Json) -> str:
    """Identifies the command whose plan was shown, so that no other can be confirmed."""
    # Its reason changes nothing in a plan, and may be typed up to the last moment.
    planned = {name: value for name, value in command.items() if name not in ("note", "reason")}
    return hashlib.sha256(json.dumps(planned).encode()).hexdigest()[:20]
