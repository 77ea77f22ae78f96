"""What a form shows first, what it tucks away, and which names it offers."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from domain.engine.commands import WAIVERS, either
from domain.errors import Invalid, Problem
from domain.language.names import name_key
from domain.language.text import Text
from domain.mechanics.renaming import renamable_maps
from rouleau.formats.formatter import capital
from rouleau.web.board import encounter_key
from rouleau.web.forms.controls import (
    Characters,
    Choice,
    Control,
    Group,
    Keyed,
    Rows,
    Verdict,
    filled,
    within,
)
from rouleau.web.forms.form import SHEET_TYPES, CommandForm
from rouleau.web.forms.picker import Picker
from rouleau.web.refusals import missing_text, refusal_text

Options = dict[str, str]
"""Labels by value."""
_UNTOUCHED = Text(fr="Changez un champ ou un dé.", en="Change a field or a die.")
_AS_IT_IS = Text(fr="Tel quel", en="As it is")
_LATER = ("number", "keyed", "tick", "for_each", "paragraph", "group")
_SHARED_FIELDS = ("counters", "items", "current", "profile", "descriptions", "gm_notes", "absent")
_GOODS = ("counters", "items")
_SELDOM = ("note", "hidden", "force", "defence", "damage_bonus", "asks_defence", "decline")
_OF_AN_ENCOUNTER = ("encounter", "prepared", "name", "foes", "characters", "surprised", "ambush")
_FILLED_IN = ("first", "numbering")
"""Fields that the rules work out and record."""
_PREPARED = {
    "template": "templates",
    "template.remove.name": "templates",
    "prepared": "prepared",
    "encounter.discard.name": "prepared",
}
"""For a field, the key of the state whose names it picks from."""


class Sections(NamedTuple):
    """A form's controls: sent but not shown, shown, and folded under “More options”."""

    settled: list[Control]
    usual: list[Control]
    seldom: list[Control]


class Layout:
    """What the templates ask while they draw a form's controls."""

    def __init__(self, form: CommandForm, dice: Iterable[str]) -> None:
        """`dice` are the names of those that the command rolls."""
        self.modifier_dice = [name for name in dice if form.system.is_modifier_die(name)]
        self.form, self.data, self.visitor = form, form.data, form.visitor
        self.theme, self.formatter = form.visitor.theme, form.visitor.formatter
        self.type = form.drawn_type
        self.writes_sheet = self.type in SHEET_TYPES
        self.picker = Picker(form)

    def sections(self, group: Group, path: str) -> Sections:
        sections = Sections([], [], [])
        for control in sorted(group.controls, key=self._rank):
            if not path and control.name in _FILLED_IN:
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
        system = self.form.system
        listed = [
            "template",
            "like",
            "name",
            "kind",
            "count",
            "known_as",
            *(["hidden"] if self.form.makes_an_npc else []),
            *system.sheet_fields.model_fields,
            *_SHARED_FIELDS,
        ]
        listed = listed if self.writes_sheet else list(system.check_terms.model_fields)
        is_listed = control.name in listed and control.name != "modifier"
        kind = self.kind_of(control)
        later = _LATER.index(kind) + 1 if kind in _LATER else 0
        place = listed.index(control.name) if is_listed else len(listed) + later
        if self.writes_sheet:
            return False, False, False, place
        if control.name in _OF_AN_ENCOUNTER and self.type.startswith("encounter."):
            return False, False, False, _OF_AN_ENCOUNTER.index(control.name)
        if control.name in _GOODS:
            place = 0
        return (
            control.name not in ("character", "characters"),
            control.name not in ("target", "targets"),
            not control.required or isinstance(control, Group),
            place,
        )

    def refusal(self, problem: Problem) -> str:
        """Why the command is refused, with the form's labels in place of its fields' names."""
        controls = (self.form.edited_controls or self.form.own_controls).controls
        for control in controls:
            # One control stands for both `target` and `targets`.
            singular = control.singular if isinstance(control, Characters) else None
            if singular and problem.phrase == either(singular, control.name).phrase:
                return missing_text(self.formatter, control.name, self.type)
        touched = any(map(self.form.command().get, ("changes", "dice")))
        if self.form.amended and not touched and isinstance(problem, Invalid):
            return self.formatter(_UNTOUCHED)
        return refusal_text(self.formatter, problem, self.type, self._quotable(controls, problem))

    def _quotable(self, controls: Iterable[Control], problem: Problem) -> Options:
        """Labels for what only a form can word: its options, and the places of a list."""
        words: Options = {}
        for control in controls:
            if isinstance(control, Choice):
                for value, label in self.words(control).items():
                    words[value] = words[f"{control.name}: {value}"] = label
        field = problem.extra.get("field") or ""
        path, _, place = field.rpartition(".")
        captions = dict(enumerate(self.theme.captions.get(path.rpartition(".")[2], ())))
        if len(captions) > 1 and place.isdecimal() and int(place) in captions:
            words[field] = (
                f"{self.formatter.path(path)} › {self.formatter.label(captions[int(place)])}"
            )
        return words

    def words(self, control: Choice, path: str = "") -> Options:
        options = dict(control.options)
        if isinstance(control, Verdict) and self.form.was.get(path) == Verdict.AS_IT_IS:
            options[Verdict.AS_IT_IS] = _AS_IT_IS
        return {value: capital(self.formatter(text)) for value, text in options.items()}

    def templates(self, chosen: str) -> list[str]:
        return sorted(_plain((*self.form.state.get("templates", ()), chosen)), key=name_key)

    def names(self, control: Control, path: str) -> Options | None:
        """The names that a field picks from, or None where no sheet has any to offer."""
        # A field `x_y` names a `y` from the sheet of the character in the field `x`.
        whose, _, name = control.name.rpartition("_")
        if offers := self.theme.offers.get(f"{self.type}.{name}"):
            return _plain(offers[self.formatter.language])
        if control.name == "encounter":
            unnamed = self.formatter.label("encounter")
            running = self.form.state["encounters"]
            names = {encounter_key(self.visitor, one): one["name"] or unnamed for one in running}
            return names | _plain(
                one for one in self.picker.chosen(control, path) if one not in names
            )
        if listed := _PREPARED.get(f"{self.type}.{name}") or _PREPARED.get(control.name):
            return _plain((*self.form.state.get(listed, ()), *self.picker.chosen(control, path)))
        if control.name == "without":
            dice = (*self.modifier_dice, *self.picker.chosen(control, path))
            return {die: self.formatter.die(die) for die in sorted(dice)}
        if self.type == "sheet.rename" and name != "new":
            return _plain(filled(self.form.was, path)) | self._to_rename(name, path)
        if self.writes_sheet:
            return self._typed_names(name, path)
        if name == "condition":
            return self._conditions(path)
        if self.type == "adjust" and name == "field":
            return _plain(filled(self.form.was, path)) | self._pools(path)
        owners = (
            (whose, "target", "character") if name in self.theme.on_target else (whose, "character")
        )
        sheets = next(filter(None, (self.picker.sheets(path, owner) for owner in owners)), [])
        chosen = self.picker.chosen(control, path)
        for key in (f"{name}s", name):
            maps = [sheet[key] for sheet in sheets if isinstance(sheet.get(key), dict)]
            if maps:
                found = {own: own for one in maps for own in one}
                if len(maps) == 1:
                    found |= {own: f"{own} {n}" for own, n in maps[0].items() if type(n) is int}
                return found | _plain(own for own in chosen if own not in found)
        return _plain(chosen) if isinstance(control, Keyed) else None

    def holdings(self, control: Control, path: str) -> Options:
        """What the character can pay or give of one kind, and how much they hold."""
        sheet = self.picker.sheet(path, "character") or {}
        held = {
            name: f"{name} ({one['quantity'] if isinstance(one, dict) else one})"
            for name, one in sheet.get(control.name, {}).items()
        }
        return held | _plain(name for name in self.picker.chosen(control, path) if name not in held)

    def usual_keys(self, control: Control) -> list[str]:
        """Names to suggest for a new row: those that PCs have there, or what can be described."""
        if control.name == "descriptions":
            maps = set(renamable_maps(self.form.system)) - {"descriptions", "profile"}
            rows = (name for name in self.data if name.endswith(".key"))
            return [self.data[row] for row in rows if maps.intersection(row.split(".")[-3:-2])]
        pcs = (one for one in self.form.state["characters"].values() if one["kind"] == "pc")
        shared = control.name in (*_GOODS, "profile")
        return sorted({name for one in pcs for name in one.get(control.name, ())}) if shared else []

    def is_free(self, control: Control) -> bool:
        """Whether a name that is not on offer may be typed."""
        new = f"{self.type}.{control.name}" in self.theme.new_names or self.theme.is_generic
        if control.name in (*_PREPARED, "encounter"):
            return False
        if self.type in ("adjust", "condition.remove", "sheet.rename"):
            return False
        return self.writes_sheet or new or control.name == "condition"

    def _typed_names(self, name: str, path: str) -> Options | None:
        """In a sheet's form, a field `y` picks from the names typed in its list `ys`."""
        prefix = "changes" if path.startswith("changes.") else ""
        group = self.form.edited_controls or self.form.own_controls
        source = group.get(f"{name}s")
        if name == "condition":
            return self._conditions(path)
        if not isinstance(source, Rows):
            return None
        return _plain(source.read(self.data, within(prefix, source.name)) or ())

    def _to_rename(self, name: str, path: str) -> Options:
        """The lists of the sheet, for `field`, and the names in the chosen one, for `old`."""
        sheet, maps = self.picker.sheet(path, "character"), renamable_maps(self.form.system)
        held = {one: sheet.get(one) or {} if sheet else {} for one in maps}
        if name == "field":
            in_use = [one for one in maps if held[one]]
            return {one: self.formatter.label(one) for one in in_use or maps}
        return _plain(held.get(self.data.get(within(path.rpartition(".")[0], "field"), ""), ()))

    def _conditions(self, path: str) -> Options:
        sheets = self.picker.sheets(path, "target") or self.picker.sheets(path, "character")
        held = [name for sheet in sheets for name in sheet["conditions"]]
        if self.type == "condition.remove":
            by_label = {
                self.formatter.condition(name): name for name in (*held, *filled(self.data, path))
            }
            return {name: label for label, name in by_label.items()}
        return _plain(map(self.formatter.condition, (*held, *(self.form.system.conditions or ()))))

    def _pools(self, path: str) -> Options:
        system, sheet = self.form.system, self.picker.sheet(path, "character")
        gauges = system.gauges if sheet else system.campaign_gauges
        counters = {f"counters.{name}": name for name in sheet["counters"]} if sheet else {}
        return {gauge.name: self.formatter(gauge.label) for gauge in gauges} | counters


def _plain(names: Iterable[str]) -> Options:
    return {name: name for name in names if name.strip()}
