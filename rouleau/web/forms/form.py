"""A command's form as the browser sent it, and the command that its fields make.

Names that start with `_` are the form's own: `_key` makes sending it twice harmless, `_fixed`
lists the fields that are settled and not shown, and `_was` holds what was there to be edited. The
command depends only on these fields and on what is hidden, so sending it again makes the same one.
"""

from __future__ import annotations

import re
import secrets
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import parse_qsl, urlencode

from domain.caching import cached_property
from domain.dice.rolls import Die
from domain.dice.source import own_dice
from domain.engine.commands import WAIVERS, Command, Request
from domain.engine.parsing import command_class
from domain.errors import Forbidden, Frozen, Invalid, OverQuota, Refused
from domain.history.commands import HISTORY_COMMANDS, Decision
from domain.json import Json
from domain.language.text import Text
from domain.mechanics.character_updates import GM_FIELDS
from domain.preparation import PREPARATION_TYPES
from rouleau.application.queries import planning, previews, reading
from rouleau.application.queries.reading import as_it_counts
from rouleau.web.forms import encounters, preparation, session_award
from rouleau.web.forms.builder import controls_of
from rouleau.web.forms.controls import CHANGES, Choice, Data, Group, filled, within
from rouleau.web.forms.dice import DiceBoxes, dice_fields
from rouleau.web.forms.differences import changed_fields, merge_patch
from rouleau.web.forms.hiding import Hiding
from rouleau.web.forms.sheet_edits import sheet_edits
from rouleau.web.visitors import MemberVisitor

_SHEET_TYPES = ("character.create", "character.update", "template.save")
FORM_REFUSALS = (Invalid, Refused, Forbidden, Frozen, OverQuota)
"""The refusals that are shown inside the form. Any other replaces it with a message."""
_CHOICE = re.compile("choices:([0-9]{1,9})")
_ONLY_BY_LINK = ("answer", "entries", "since", "following", "reroll")
_SETTLED_AT_OPENING = ("character", "decline", "encounter", "prepared", "entry", *_ONLY_BY_LINK)
_NOT_AMENDED = ("id", "hidden", "secret", "blind", "first", "numbering", "answer")
_ONLY_AT_CREATION = ("id", "count", "first", "current", "template", "like")
_ABOUT_WHAT = Text(
    fr="Ce formulaire s'ouvre depuis une entrée du journal ou une fiche.",
    en="This form opens from an entry of the log, or from a sheet.",
)


def acts_for_a_character(command: type[Request]) -> bool:
    """Whether a player needs one to send it. Anybody may roll dice."""
    return "character" in command.model_fields and "formula" not in command.model_fields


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
            if self.award_controls:
                session_award.tick_those_present(self.data, visitor.state)
            if self.rules_on_a_secret:
                self.data.setdefault("hidden", "on")
            preparation.fill_in(type_, controls_of(self.command_class), self.data, visitor.state)
        if type_ == "encounter.start":
            preparation.tick_the_prepared(self.data, self.state)
        if type_ == "initiative.set" and self.encounter:
            encounters.fit_order(self.data, self.encounter)
        self.data.setdefault("_key", secrets.token_urlsafe(12))
        self.fixed: list[str] = self.data["_fixed"].split()
        subject = "character" if type_ == "character.update" else "entry"
        if subject in self.command_class.model_fields and not visitor.text(subject):
            raise Invalid(_ABOUT_WHAT())
        if self.is_new and acts_for_a_character(self.command_class) and visitor.why_idle:
            raise Forbidden(visitor.why_idle())
        if not self.edited_controls:
            # Its fields are no longer drawn. Should they come back, they are filled in afresh.
            self.data.pop("_was", None)
        elif "_was" not in self.data:
            self._fill_in(self.edited_controls)

    # What it is about

    @property
    def is_history(self) -> bool:
        return self.command_class in HISTORY_COMMANDS

    @property
    def is_sheet(self) -> bool:
        return self.type in _SHEET_TYPES

    @property
    def writes_sheet(self) -> bool:
        """As `is_sheet`, and for the amendment of such a command too."""
        return self.drawn_type in _SHEET_TYPES

    @property
    def replaces(self) -> str | None:
        return preparation.replaced(self.type, self.data, self.state)

    @cached_property
    def encounter(self) -> Json | None:
        named = self.data.get(within(CHANGES if self.amended else "", "encounter"))
        return encounters.encounter_meant(self.visitor, self.state, named)

    @property
    def clears_away(self) -> bool:
        """Whether it offers to retire the foes of the encounter that it ends."""
        return self.type == "encounter.end" and not self.before

    @property
    def protege_field(self) -> str | None:
        return getattr(self.command_class, "protege_field", None)

    @property
    def protege(self) -> str | None:
        """In a defence, the other character whose blow it answers."""
        return self.visitor.text(self.protege_field) if self.protege_field else None

    @property
    def copies(self) -> bool:
        """Whether it makes a sheet from a template, or like another."""
        return any(filled(self.data, source) for source in ("template", "like"))

    @property
    def makes_an_npc(self) -> bool:
        return self.type == "character.create" and (self.copies or self.data.get("kind") == "npc")

    @property
    def makes_a_check(self) -> bool:
        is_rolled = "modifier" in self.command_class.model_fields and self.type != "check.call"
        return is_rolled and not filled(self.data, "decline")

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
    def amended(self) -> Json | None:
        """`entry`, if the form edits its fields and its dice."""
        asked = self.type == "amend" and not filled(self.data, "reroll")
        ruled = self.type == "ruling" and self.data.get("decision") == "amend"
        entry = self.entry if asked or ruled else None
        return entry if entry and self._is_play(entry) else None

    @property
    def drawn_type(self) -> str:
        """The type of the command whose fields it shows: for an amendment, the entry's."""
        return self.amended["type"] if self.amended else self.type

    @property
    def rerolls(self) -> bool:
        if self.type == "ruling":
            return self.data.get("decision") == Decision.REROLL.value
        return self.type == "amend" and not self.amended

    @cached_property
    def rules_on_a_secret(self) -> bool:
        seq = self.visitor.number("entry") if self.type == "ruling" else None
        return seq is not None and planning.is_contested_in_secret(self.visitor.principal, seq)

    @cached_property
    def state(self) -> Json:
        """The state that its fields pick from: that of its place in the past, if it has one."""
        amended = self.amended["seq"] if self.amended else None
        if not (amended or self.before):
            return self.visitor.state
        return previews.state_for(self.visitor.principal, self.before, amended)

    @cached_property
    def called_check(self) -> Json:
        """The GM's call that this check answers."""
        calls = self.state["calls"] if filled(self.data, "answer") else ()
        return next((one for one in calls if one["character"] == self.data.get("character")), {})

    # Its controls

    @cached_property
    def own_controls(self) -> Group:
        """The command's own controls, less those that edit what is already there."""
        group = controls_of(self.command_class).without(CHANGES, "rules")
        is_gm = self.visitor.principal.is_gm
        if self.type == "character.update":
            group = group.only("character", "note", "hidden")
        if self.is_history and group.get("reason"):
            group = group.without("note")
        if self.type == "amend" and self.amended:
            group = group.without("hidden")
        if self.type == "encounter.start" and filled(self.data, "prepared"):
            # Left out, they would be the prepared ones, even once all have been unticked.
            group = group.requiring("characters")
        if self.type == "ruling" and self.entry:
            group = self._with_possible_decisions(group, self.entry)
        if self.is_history or not is_gm:
            group = group.without("force", *WAIVERS)
        if not is_gm and "target" in self.command_class.model_fields:
            group = group.without("defence")
        if not (is_gm or self.state["house_rules"]["players_set_terms"]):
            group = group.without(*getattr(self.command_class, "gm_flags", ()))
        if self.called_check:
            group = group.without(
                "difficulty", "auto", *self.called_check.keys() - {"character", "modifier"}
            )
        unasked = {"id", *_ONLY_BY_LINK}.difference(self.fixed)
        return group.without(*unasked, *self._settled_elsewhere())

    def _settled_elsewhere(self) -> Iterator[str]:
        """The fields that a template, a prepared encounter or the game itself leaves no say in."""
        if self.type in PREPARATION_TYPES:
            yield from ("hidden", "force", "waive", "parallel", "absent")
        if self.copies or self.type == "template.save":
            yield "kind"
        if self.type == "encounter.start" and filled(self.data, "prepared"):
            yield from ("name", "foes", "ambush", "surprised", "together")
        if not self.system.has_order:
            yield from ("surprised", "together")

    @property
    def award_controls(self) -> Group | None:
        offers = self.type == "session.end" and not self.before and self.visitor.principal.is_gm
        return session_award.award_controls(self.system) if offers else None

    def _with_possible_decisions(self, group: Group, entry: Json) -> Group:
        possible = {Decision.STANDS}
        if self._is_play(entry) and entry["status"] != "undone":
            possible |= {Decision.UNDO, Decision.AMEND}
            possible |= {Decision.REROLL} if own_dice(entry["dice"]) else set()
        decision = group.get("decision")
        assert isinstance(decision, Choice)
        options = tuple(one for one in decision.options if Decision(one[0]) in possible)
        return Group(
            controls=(replace(decision, options=options), *group.without("decision").controls)
        )

    def _is_play(self, entry: Json) -> bool:
        return issubclass(self.system.commands.get(entry["type"], object), Command)

    @cached_property
    def edited_controls(self) -> Group | None:
        """The controls of what is being changed: a sheet, the house rules, or an entry."""
        commands, is_gm = self.system.commands, self.visitor.principal.is_gm
        if self.type == "house_rules.set":
            return controls_of(self.system.house_rules)
        if self.type == "character.update" and "character" in self.fixed:
            sheet = controls_of(commands["character.create"]).without(*_ONLY_AT_CREATION)
            return sheet.without("note", "hidden", "force", *WAIVERS, *(() if is_gm else GM_FIELDS))
        if self.amended:
            return controls_of(commands[self.drawn_type]).without(*_NOT_AMENDED)
        return None

    def _fill_in(self, edited: Group) -> None:
        """Puts the present values in the fields, and a copy in `_was`."""
        visitor = self.visitor
        if self.amended:
            values = self.amended["command"]
        elif self.type == "house_rules.set":
            values = visitor.state["house_rules"]
        else:
            values = previews.written(visitor.principal, self.data["character"], self.before)
        # A condition is typed, and so is shown as people write it, not as it is stored.
        pairs = [
            (name, visitor.formatter.condition(value) if name.endswith(".condition") else value)
            for name, value in edited.write(values, CHANGES)
        ]
        pairs += dice_fields(self.amended) if self.amended else ()
        # A link may open the form with one of its fields already changed.
        changed = set(self.data) if self.is_new else set()
        for name, value in pairs:
            if name not in changed:
                self.data.append(name, value)
        self.data["_was"] = urlencode(pairs)

    @cached_property
    def was(self) -> Data:
        """The fields of what is being edited, as they were when the form opened."""
        return Data(parse_qsl(self.data.get("_was", ""), keep_blank_values=True))

    @property
    def dice(self) -> DiceBoxes:
        return DiceBoxes(self.data, self.was)

    # How conflicts are settled

    @property
    def policy(self) -> str:
        return self.visitor.text("on_conflict") or "keep"

    @cached_property
    def choices(self) -> dict[int, str]:
        """By seq, the entries for which the GM chose otherwise than `policy`."""
        named = ((_CHOICE.fullmatch(name), value) for name, value in self.data.items())
        return {
            int(seq[1]): value for seq, value in named if seq and value not in ("", self.policy)
        }

    @property
    def keeps_verdict(self) -> bool:
        """Whether the amended entry is to keep its own verdict."""
        return bool(self.amended and filled(self.data, "_keep_verdict"))

    # The command

    def commands(self) -> list[Json]:
        """What to play, all or nothing. The last has the dice that were typed or changed."""
        *first, last = self.hiding.commands
        dice = self.dice.entered(self._foreseen) if self.amended or not self.is_history else {}
        return [*first, last | ({"dice": dice} if dice else {})]

    @cached_property
    def hiding(self) -> Hiding:
        return Hiding(self, self._as_typed())

    def _as_typed(self) -> list[Json]:
        """A sheet's form, or the end of a session or an encounter, may make several commands."""
        if self.clears_away:
            retirements = encounters.retirements(self.data, self.visitor.secrets)
            return [self.command_without_dice(), *retirements]
        if self.award_controls:
            return [*session_award.awards(self.system, self.data), self.command_without_dice()]
        if self.type != "character.update" or not self.edited_controls or self.before:
            return [self.command_without_dice()]
        own = self.own_controls.read(self.data, "") or {}
        *first, last = sheet_edits(self.system, self.edited_controls, CHANGES, self.was, self.data)
        without_note = {name: value for name, value in own.items() if name != "note"}
        return [*(without_note | edit for edit in first), own | last]

    def command(self) -> Json:
        """The last, and mostly the only one."""
        return self.commands()[-1]

    def dice_needed(self, faces: dict[str, list[int]]) -> dict[str, list[Die]]:
        """The dice that it rolls once those faces are known. Raises the command's refusal."""
        principal = self.visitor.principal
        if not self.amended:
            return previews.dice_needed(principal, self.command_without_dice(), faces)
        command = self.amended_command(self.amended)
        return previews.dice_needed(principal, command, faces, instead_of=self.amended["seq"])

    def _foreseen(self, faces: dict[str, list[int]]) -> dict[str, list[Die]]:
        try:
            return self.dice_needed(faces)
        except FORM_REFUSALS:
            # The preview, or sending it, will say why.
            return {}

    def command_without_dice(self) -> Json:
        values = self.own_controls.read(self.data, "") or {}
        if self.edited_controls:
            changes = self._changes(self.edited_controls)
            if self.type == "character.update":
                values |= changes
            else:
                values[CHANGES if self.amended else "rules"] = changes
        if self.before:
            values["before"] = self.before
        if self.changes_the_past:
            values["on_conflict"] = self.policy
            own = {self.entry["seq"]: "keep"} if self.keeps_verdict and self.entry else {}
            if choices := self.choices | own:
                values["choices"] = {str(seq): choice for seq, choice in choices.items()}
        return {"type": self.type} | values

    def amended_command(self, entry: Json) -> Json:
        """The entry's command, as the amendment would leave it."""
        fields = entry["command"] | self.command_without_dice()[CHANGES]
        return {name: value for name, value in fields.items() if value is not None}

    def _changes(self, edited: Group) -> Json:
        """The fields that were touched. The others keep whatever has happened to them since."""
        was, now = (edited.read(data, CHANGES) or {} for data in (self.was, self.data))
        if self.type == "character.update":
            return merge_patch(was, now)
        stored = self.amended["command"] if self.amended else {}
        return changed_fields(edited, stored, was, now)
