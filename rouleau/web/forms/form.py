"""One command's form, as it stands in a browser, and the command that it spells.

Names that start with `_` are the form's own: `_key` makes sending it twice harmless, `_fixed`
lists the fields that are settled and not shown, and `_was` holds what was there to be edited.
"""

from __future__ import annotations

import secrets
from functools import cached_property
from urllib.parse import parse_qsl, urlencode

from domain.engine.commands import Command
from domain.engine.parsing import command_class
from domain.errors import Invalid
from domain.history.commands import HISTORY_COMMANDS
from domain.json import Json
from domain.language.text import Text
from domain.mechanics.characters import Kind
from projections.audit_log import as_it_counts
from rouleau.application.queries import previews, reading
from rouleau.web.forms.controls import Data, Group, filled, number_in
from rouleau.web.forms.differences import changed_fields, merge_patch
from rouleau.web.forms.shapes import shape_of
from rouleau.web.visitors import Visitor

CHANGES = "changes"
_SETTLED_AT_OPENING = ("character", "answer", "entry", "entries", "since", "reroll", "decline")
_HIDING = ("id", "hidden", "secret", "blind")
_ABOUT_WHAT = Text(
    fr="Ce formulaire s'ouvre depuis une entrée du journal ou une fiche.",
    en="This form opens from an entry of the log, or from a sheet.",
)


class Form:
    def __init__(self, visitor: Visitor, type_: str) -> None:
        self.visitor, self.type, self.data = visitor, type_, Data(visitor.data)
        self.system = visitor.principal.system
        self.command = command_class(self.system, {"type": type_})
        self.is_new = "_fixed" not in self.data
        if self.is_new:
            self.data["_fixed"] = " ".join(one for one in _SETTLED_AT_OPENING if one in self.data)
        self.data.setdefault("_key", secrets.token_urlsafe(12))
        self.fixed: list[str] = self.data["_fixed"].split()
        for field in ("entry", "character" if type_ == "character.update" else ""):
            if field in self.command.model_fields and not visitor.text(field):
                raise Invalid(_ABOUT_WHAT())
        if self.edited and "_was" not in self.data:
            self._fill_in(self.edited)

    # What it is about

    @property
    def is_history(self) -> bool:
        return self.command in HISTORY_COMMANDS

    @property
    def is_sheet(self) -> bool:
        return self.type in ("character.create", "character.update")

    @property
    def makes_a_check(self) -> bool:
        declines = filled(self.data, "decline")
        return (
            "modifier" in self.command.model_fields and self.type != "check.call" and not declines
        )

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
        return as_it_counts(reading.entry(self.visitor.principal, seq)) if seq else None

    @property
    def amends(self) -> bool:
        asked = self.type == "amend" and not filled(self.data, "reroll")
        ruled = self.type == "ruling" and self.data.get("decision") == "amend"
        command = self.system.commands.get(self.entry["type"]) if self.entry else None
        return (asked or ruled) and command is not None and issubclass(command, Command)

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
        if self.is_history:
            shape = shape.without(
                "note" if shape.get("reason") else "", "hidden" if self.amends else ""
            )
        if self.is_history or not self.visitor.principal.is_gm:
            shape = shape.without("force")
        if not self.visitor.principal.is_gm and "target" in self.command.model_fields:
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
        commands, is_gm = self.system.commands, self.visitor.principal.is_gm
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
            values = previews.written(visitor.principal, self.data["character"])
            if values["asks_defence"] == (values["kind"] == Kind.PC):
                del values["asks_defence"]
        else:
            assert self.entry
            values = self.entry["command"]
            for name, faces in self.faces_kept.items():
                self.data.setlist(f"dice.{name}", [str(face) for face in faces])
        # A condition is typed, and so is shown as people write it, not as it is stored.
        pairs = [
            (name, visitor.say.condition(value) if name.endswith(".condition") else value)
            for name, value in edited.write(values, CHANGES)
        ]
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

    @property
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
            return merge_patch(was, now)
        return changed_fields(edited, was, now)
