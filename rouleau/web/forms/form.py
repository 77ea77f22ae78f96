"""A command's form as the browser sent it, and the command that its fields make.

Names that start with `_` are the form's own: `_key` makes sending it twice harmless, `_fixed`
lists the fields that are settled and not shown, and `_was` holds what was there to be edited.
"""

from __future__ import annotations

import secrets
from functools import cached_property
from urllib.parse import parse_qsl, urlencode

from domain.engine.commands import WAIVERS, Command
from domain.engine.parsing import command_class
from domain.errors import Invalid
from domain.history.commands import HISTORY_COMMANDS
from domain.json import Json
from domain.language.text import Text
from domain.mechanics.characters import Kind
from rouleau.application.queries import previews, reading
from rouleau.application.queries.reading import as_it_counts
from rouleau.web.forms.builder import controls_of
from rouleau.web.forms.controls import Data, Group, filled, number_in
from rouleau.web.forms.differences import changed_fields, merge_patch
from rouleau.web.visitors import MemberVisitor

CHANGES = "changes"
_ONLY_BY_LINK = ("answer", "entries", "since", "following", "reroll")
_SETTLED_AT_OPENING = ("character", "decline", "entry", *_ONLY_BY_LINK)
_HIDING = ("id", "hidden", "secret", "blind")
_ABOUT_WHAT = Text(
    fr="Ce formulaire s'ouvre depuis une entrée du journal ou une fiche.",
    en="This form opens from an entry of the log, or from a sheet.",
)


class CommandForm:
    """`data` holds its fields. They are changed in place, and drawn again from there."""

    def __init__(self, visitor: MemberVisitor, type_: str) -> None:
        self.visitor, self.type, self.data = visitor, type_, Data(visitor.data)
        self.system = visitor.principal.system
        self.command_class = command_class(self.system, {"type": type_})
        self.is_new = "_fixed" not in self.data
        if self.is_new:
            self.data["_fixed"] = " ".join(one for one in _SETTLED_AT_OPENING if one in self.data)
            if type_ == "redo":
                self.data.setdefault("dependents", "on")
        self.data.setdefault("_key", secrets.token_urlsafe(12))
        self.fixed: list[str] = self.data["_fixed"].split()
        for field in ("entry", "character" if type_ == "character.update" else ""):
            if field in self.command_class.model_fields and not visitor.text(field):
                raise Invalid(_ABOUT_WHAT())
        if self.edited_controls and "_was" not in self.data:
            self._fill_in(self.edited_controls)

    # What it is about

    @property
    def is_history(self) -> bool:
        return self.command_class in HISTORY_COMMANDS

    @property
    def is_sheet(self) -> bool:
        return self.type in ("character.create", "character.update")

    @property
    def makes_a_check(self) -> bool:
        declines = filled(self.data, "decline")
        return (
            "modifier" in self.command_class.model_fields
            and self.type != "check.call"
            and not declines
        )

    @property
    def takes_real_dice(self) -> bool:
        visitor = self.visitor
        return visitor.principal.is_gm or bool(visitor.state["house_rules"]["players_enter_dice"])

    @cached_property
    def before(self) -> int | None:
        """The seq of the entry that the command is slipped in before."""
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
        """Whether it edits the fields and the dice of `entry`."""
        asked = self.type == "amend" and not filled(self.data, "reroll")
        ruled = self.type == "ruling" and self.data.get("decision") == "amend"
        command = self.system.commands.get(self.entry["type"]) if self.entry else None
        return (asked or ruled) and command is not None and issubclass(command, Command)

    @cached_property
    def called_check(self) -> Json:
        """The GM's call that this check answers."""
        calls = self.visitor.state["calls"] if filled(self.data, "answer") else ()
        return next((one for one in calls if one["character"] == self.data.get("character")), {})

    # Its controls

    @cached_property
    def own_controls(self) -> Group:
        """The command's own controls, less those that edit what is already there."""
        group = controls_of(self.command_class).without(CHANGES, "rules")
        if self.type == "character.update":
            kept = ("character", "note", "hidden")
            group = Group(controls=tuple(one for one in group.controls if one.name in kept))
        if self.is_history:
            group = group.without(
                "note" if group.get("reason") else "", "hidden" if self.amends else ""
            )
        if self.is_history or not self.visitor.principal.is_gm:
            group = group.without("force", *WAIVERS)
        if not self.visitor.principal.is_gm and "target" in self.command_class.model_fields:
            group = group.without("defence")
        if self.called_check:
            group = group.without(
                "difficulty", "auto", *self.called_check.keys() - {"character", "modifier"}
            )
        unasked = {"id", *_ONLY_BY_LINK}.difference(self.fixed)
        return group.without(*unasked)

    @cached_property
    def edited_controls(self) -> Group | None:
        """The controls of what is being changed: a sheet, the house rules, or an entry."""
        commands, is_gm = self.system.commands, self.visitor.principal.is_gm
        if self.type == "house_rules.set":
            return controls_of(self.system.house_rules)
        if self.type == "character.update" and "character" in self.fixed:
            sheet = controls_of(commands["character.create"])
            return sheet.without(
                "id", "count", "note", "hidden", "force", *WAIVERS, "" if is_gm else "kind"
            )
        if self.amends and self.entry:
            return controls_of(commands[self.entry["type"]]).without(*_HIDING, "answer")
        return None

    def _fill_in(self, edited: Group) -> None:
        """Puts the present values in the fields, and a copy in `_was`."""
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
            for name, faces in self.recorded_faces.items():
                self.data.setlist(f"dice.{name}", [str(face) for face in faces])
        # A condition is typed, and so is shown as people write it, not as it is stored.
        pairs = [
            (name, visitor.formatter.condition(value) if name.endswith(".condition") else value)
            for name, value in edited.write(values, CHANGES)
        ]
        for name, value in pairs:
            self.data.append(name, value)
        self.data["_was"] = urlencode(pairs)

    # The command

    def command_without_dice(self) -> Json:
        values = self.own_controls.read(self.data, "") or {}
        if self.edited_controls:
            changes = self._changes(self.edited_controls)
            if self.type == "character.update":
                values |= changes
            else:
                values[CHANGES if self.amends else "rules"] = changes
        if self.before:
            values["before"] = self.before
        if self.changes_the_past and self.data.get("on_conflict"):
            values["on_conflict"] = self.data["on_conflict"]
        return {"type": self.type} | values

    def command(self) -> Json:
        """The command to send, with the dice that were typed or changed."""
        dice = {
            name: faces
            for name, faces in self.typed_faces.items()
            if faces != self.recorded_faces.get(name)
        }
        return self.command_without_dice() | ({"dice": dice} if dice else {})

    @property
    def typed_faces(self) -> dict[str, list[int | str]]:
        typed = {name: filled(self.data, name) for name in self.data if name.startswith("dice.")}
        return {
            name.removeprefix("dice."): [number_in(text) for text in texts]
            for name, texts in typed.items()
            if texts and (self.amends or not self.is_history)
        }

    @property
    def recorded_faces(self) -> dict[str, list[int]]:
        """The dice of the entry being amended, less those that it drew for other entries."""
        dice = self.entry["dice"] if self.amends and self.entry else {}
        return {name: [die["face"] for die in dice[name]] for name in dice if "/" not in name}

    @property
    def was(self) -> Data:
        """The fields of what is being edited, as they were when the form opened."""
        return Data(parse_qsl(self.data.get("_was", ""), keep_blank_values=True))

    def _changes(self, edited: Group) -> Json:
        """The fields that were touched. The others keep whatever has happened to them since."""
        was = edited.read(self.was, CHANGES) or {}
        now = edited.read(self.data, CHANGES) or {}
        if self.type == "character.update":
            return merge_patch(was, now)
        return changed_fields(edited, was, now)
