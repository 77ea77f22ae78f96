"""The order of a form's controls, and which of them are folded away or left out."""

from __future__ import annotations

from typing import NamedTuple

from domain.engine.commands import WAIVERS
from rouleau.web.forms.controls import CHANGES, Control, Group, filled, within
from rouleau.web.forms.form import CommandForm

_LATER = ("number", "keyed", "tick", "for_each", "paragraph", "group")
_IDENTITY = ("template", "like", "name", "kind", "count", "known_as")
_SHARED_FIELDS = ("counters", "items", "current", "profile", "descriptions", "gm_notes", "absent")
_GOODS = ("counters", "items")
_SELDOM = ("note", "hidden", "force", "defence", "damage_bonus", "asks_defence", "decline")
_OF_AN_ENCOUNTER = ("encounter", "prepared", "name", "foes", "characters", "surprised", "ambush")
_FILLED_IN = ("first", "numbering")
"""Fields that the rules work out and record."""


class Sections(NamedTuple):
    """A form's controls: sent but not shown, shown, and folded under “More options”."""

    settled: list[Control]
    usual: list[Control]
    seldom: list[Control]


class Layout:
    def __init__(self, form: CommandForm) -> None:
        self.form, self.data, self.type = form, form.data, form.drawn_type
        self.theme = form.visitor.theme

    def sections(self, group: Group, path: str) -> Sections:
        sections, ruled_out = Sections([], [], []), self._ruled_out(group, path)
        for control in sorted(group.controls, key=self._rank):
            if control.name in ruled_out or (not path and control.name in _FILLED_IN):
                continue
            if not path and control.name == "hidden" and self.form.hiding.offers_to_reveal:
                continue
            if control.name == "known_as" and self._is_a_pcs_sheet(path):
                continue
            if not path and control.name in self.form.fixed:
                sections.settled.append(control)
            elif self._is_seldom(control, path):
                sections.seldom.append(control)
            else:
                sections.usual.append(control)
        return sections

    def kind_of(self, control: Control) -> str:
        return "line" if control.name in self.theme.one_line else control.kind

    def _ruled_out(self, group: Group, path: str) -> set[str]:
        """The fields that the game would refuse. One that is filled in stays, to be emptied."""
        if path != (CHANGES if self.form.amended else ""):
            return set()
        sent = group.read(self.data, path) or {}
        sheet = self.form.state["characters"].get(sent.get("character"), {})
        return self.theme.ruled_out(self.type, sent, sheet) - sent.keys()

    def _is_a_pcs_sheet(self, path: str) -> bool:
        """Not while it holds a disguise, which the GM must be able to take off."""
        unsaid = "pc" if self.form.type == "character.create" and not self.form.copies else None
        kind = self.data.get(within(path, "kind")) or unsaid
        return kind == "pc" and not self._matters_now("known_as", path)

    def _is_seldom(self, control: Control, path: str) -> bool:
        name = control.name
        if control.required:
            return False
        if name in WAIVERS:
            # One that the entry already has explains its result, so it is not tucked away.
            return not filled(self.form.was, within(path, name))
        if (matters := self._matters_now(name, path)) is not None:
            return not matters
        is_a_reason = name == "note" and self.form.is_history and not path
        is_at_stake = name == "hidden" and (self.form.rules_on_a_secret or self.form.makes_an_npc)
        if is_a_reason or is_at_stake or f"{self.type}.{name}" in self.theme.usual:
            return False
        spellings = (name, f"{self.type}.{name}", within(path, name))
        return name in _SELDOM or not self.theme.seldom.isdisjoint(spellings)

    def _matters_now(self, name: str, path: str) -> bool | None:
        """For a field that is shown or folded by what is going on. None for any other."""
        form, state = self.form, self.form.state
        is_filled = any(filled(data, within(path, name)) for data in (self.data, form.was))
        if name in ("encounter", "parallel"):
            return len(state["encounters"]) > (1 if name == "encounter" else 0)
        if name in ("template", "foes", "prepared"):
            among = state.get("prepared" if name == "prepared" else "templates")
            return (
                is_filled
                or self.type == "encounter.prepare"
                or (bool(among) and self.type != "template.save")
            )
        if name == "like" or (name == form.protege_field and self.type == "defend"):
            return is_filled
        if name == "known_as":
            return is_filled or form.makes_an_npc or self.data.get(within(path, "kind")) == "npc"
        if name == "decline" and form.protege:
            return True
        if form.type == "character.create" and form.copies and not path:
            # The rest comes from the other sheet.
            return name in ("name", "count", "hidden")
        return None

    def _rank(self, control: Control) -> tuple[bool, bool, bool, int]:
        """A sort key: actor, target, required fields, a check's terms, then the rest by kind."""
        name, system = control.name, self.form.system
        if self.form.writes_sheet:
            hidden = ["hidden"] if self.form.makes_an_npc else []
            listed = [*_IDENTITY, *hidden, *system.sheet_fields.model_fields, *_SHARED_FIELDS]
            return False, False, False, self._place(control, listed)
        if name in _OF_AN_ENCOUNTER and self.type.startswith("encounter."):
            return False, False, False, _OF_AN_ENCOUNTER.index(name)
        return (
            name not in ("character", "characters"),
            name not in ("target", "targets"),
            not control.required or isinstance(control, Group),
            0 if name in _GOODS else self._place(control, [*system.check_terms.model_fields]),
        )

    def _place(self, control: Control, listed: list[str]) -> int:
        if control.name in listed and control.name != "modifier":
            return listed.index(control.name)
        kind = self.kind_of(control)
        return len(listed) + (_LATER.index(kind) + 1 if kind in _LATER else 0)
