"""One command's form, as it stands in a browser, and the command that it spells.

Names that start with `_` are the form's own: `_key` makes sending it twice harmless, `_fixed`
lists the fields that are settled and not shown, and `_was` holds what was there to be edited.
"""

from __future__ import annotations

import secrets
from functools import cached_property
from urllib.parse import parse_qsl, urlencode

from domain.commands.characters import Kind
from domain.history.commands import HISTORY_COMMANDS
from domain.parsing import command_class
from domain.state import Json
from projections.audit_log import as_it_counts
from rouleau.service import reading, rehearsing
from rouleau.web.forms.controls import Characters, Data, Group, filled, number_in
from rouleau.web.forms.shapes import shape_of
from rouleau.web.visitors import Visitor

CHANGES = "changes"
_SETTLED_AT_OPENING = ("character", "answer", "entry", "entries", "since", "reroll", "decline")
_HIDING = ("id", "hidden", "secret", "blind")


class Form:
    def __init__(self, visitor: Visitor, type_: str) -> None:
        self.visitor, self.type, self.data = visitor, type_, Data(visitor.data)
        self.system = visitor.seat.system
        self.command = command_class(self.system, {"type": type_})
        self.is_new = "_fixed" not in self.data
        if self.is_new:
            self.data["_fixed"] = " ".join(one for one in _SETTLED_AT_OPENING if one in self.data)
        self.data.setdefault("_key", secrets.token_urlsafe(12))
        self.fixed: list[str] = self.data["_fixed"].split()
        if self.edited and "_was" not in self.data:
            self._fill_in(self.edited)

    # What it is about

    @property
    def is_history(self) -> bool:
        return self.command in HISTORY_COMMANDS

    @property
    def is_sheet(self) -> bool:
        return self.type in ("character.create", "character.update")

    @cached_property
    def before(self) -> int | None:
        return self.visitor.number("before")

    @property
    def changes_the_past(self) -> bool:
        return self.type in ("undo", "redo", "amend", "ruling") or self.before is not None

    @cached_property
    def entry(self) -> Json | None:
        """The entry that it contests, amends, reveals or slips in before."""
        seq = self.visitor.number("entry") or self.before
        return as_it_counts(reading.entry(self.visitor.seat, seq)) if seq else None

    @property
    def amends(self) -> bool:
        asked = self.type == "amend" and not filled(self.data, "reroll")
        ruled = self.type == "ruling" and self.data.get("decision") == "amend"
        playable = self.entry and self.entry["type"] in self.system.commands
        return bool((asked or ruled) and playable)

    @cached_property
    def call(self) -> Json:
        """The GM's call that this check answers."""
        calls = self.visitor.state["calls"] if filled(self.data, "answer") else ()
        return next((one for one in calls if one["character"] == self.data.get("character")), {})

    # Its controls

    @cached_property
    def own(self) -> Group:
        """The command's own controls, less those that edit what is already there."""
        shape = shape_of(self.command).without(CHANGES, "rules")
        if self.type == "character.update":
            kept = ("character", "note", "hidden")
            shape = Group(controls=tuple(one for one in shape.controls if one.name in kept))
        if self.is_history or not self.visitor.seat.is_gm:
            shape = shape.without("force")
        if not self.visitor.seat.is_gm and "target" in self.command.model_fields:
            shape = shape.without("defence")
        if self.call:
            shape = shape.without(
                "difficulty", "auto", *self.call.keys() - {"character", "modifier"}
            )
        unasked = {"answer", "reroll", "id", "since", "entries"}.difference(self.fixed)
        return shape.without(*unasked)

    @cached_property
    def edited(self) -> Group | None:
        """The controls of what is being changed: a sheet, the house rules, or an entry."""
        commands, is_gm = self.system.commands, self.visitor.seat.is_gm
        if self.type == "house_rules.set":
            return shape_of(self.system.house_rules)
        if self.type == "character.update" and "character" in self.fixed:
            sheet = shape_of(commands["character.create"])
            return sheet.without("id", "count", "note", "hidden", "force", "" if is_gm else "kind")
        if self.amends and self.entry:
            return shape_of(commands[self.entry["type"]]).without(*_HIDING, "answer")
        return None

    def _fill_in(self, edited: Group) -> None:
        visitor = self.visitor
        if self.type == "house_rules.set":
            values = visitor.state["house_rules"]
        elif self.type == "character.update":
            values = rehearsing.written(visitor.seat, self.data["character"])
            if values["asks_defence"] == (values["kind"] == Kind.PC):
                del values["asks_defence"]
        else:
            assert self.entry
            values = self.entry["command"]
            for name, faces in self.faces_kept.items():
                self.data.setlist(f"dice.{name}", [str(face) for face in faces])
        pairs = list(edited.write(values, CHANGES))
        for name, value in pairs:
            self.data.append(name, value)
        self.data["_was"] = urlencode(pairs)

    # The command

    def raw(self) -> Json:
        """The command without its dice."""
        values = self.own.read(self.data, "") or {}
        if self.edited:
            changes = self._changes(self.edited)
            if self.type == "character.update":
                values |= changes
            else:
                values[CHANGES if self.amends else "rules"] = changes
        if self.before:
            values["before"] = self.before
        if self.changes_the_past and self.data.get("on_conflict"):
            values["on_conflict"] = self.data["on_conflict"]
        return {"type": self.type} | values

    def whole(self) -> Json:
        dice = {
            name: faces for name, faces in self.faces.items() if faces != self.faces_kept.get(name)
        }
        return self.raw() | ({"dice": dice} if dice else {})

    @cached_property
    def faces(self) -> dict[str, list[int | str]]:
        typed = {name: filled(self.data, name) for name in self.data if name.startswith("dice.")}
        return {
            name.removeprefix("dice."): [number_in(text) for text in texts]
            for name, texts in typed.items()
            if texts and (self.amends or not self.is_history)
        }

    @property
    def faces_kept(self) -> dict[str, list[int]]:
        dice = self.entry["dice"] if self.amends and self.entry else {}
        return {name: [die["face"] for die in dice[name]] for name in dice if "/" not in name}

    def _changes(self, edited: Group) -> Json:
        """Only what was touched, so that the rest keeps whatever has happened to it since."""
        was = edited.read(Data(parse_qsl(self.data["_was"], keep_blank_values=True)), CHANGES) or {}
        now = edited.read(self.data, CHANGES) or {}
        if self.type == "character.update":
            return _merge_patch(was, now)
        touched = {name for name in was | now if was.get(name) != now.get(name)}
        for control in edited.controls:
            if isinstance(control, Characters) and touched & {control.name, control.singular}:
                touched |= {control.name, control.singular or control.name}
        return {name: now.get(name) for name in sorted(touched)}


def _merge_patch(was: Json, now: Json) -> Json:
    patch: Json = {name: None for name in was if name not in now}
    for name, value in now.items():
        if isinstance(value, dict) and isinstance(was.get(name), dict):
            if inner := _merge_patch(was[name], value):
                patch[name] = inner
        elif name not in was or value != was[name]:
            # A row left without its value must be refused, and null would quietly remove it.
            patch[name] = "" if value is None else value
    return patch
