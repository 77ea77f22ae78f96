"""The words and names that a form's controls offer. Characters are in `picker.py`."""

from __future__ import annotations

from collections.abc import Iterable

from domain.language.names import name_key
from domain.language.text import Text
from domain.mechanics.renaming import renamable_maps
from rouleau.formats.formatter import capital
from rouleau.web.board import encounter_key
from rouleau.web.forms.controls import (
    CHANGES,
    Choice,
    Control,
    Keyed,
    Rows,
    Verdict,
    filled,
    within,
)
from rouleau.web.forms.form import CommandForm
from rouleau.web.forms.picker import Picker

Options = dict[str, str]
"""Labels by value."""
_AS_IT_IS = Text(fr="Tel quel", en="As it is")
_PREPARED = {
    "template": "templates",
    "template.remove.name": "templates",
    "prepared": "prepared",
    "encounter.discard.name": "prepared",
}
"""For a field, the key of the state whose names it picks from."""


class Offers:
    def __init__(self, form: CommandForm, dice: Iterable[str] = ()) -> None:
        """`dice` are the names of those that the command rolls."""
        self.form, self.data, self.type = form, form.data, form.drawn_type
        self.theme, self.formatter = form.visitor.theme, form.visitor.formatter
        self.modifier_dice = [name for name in dice if form.system.is_modifier_die(name)]
        self.picker = Picker(form)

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
        if words := self.theme.offers.get(f"{self.type}.{name}"):
            return _plain(words[self.formatter.language])
        if control.name == "encounter":
            unnamed = self.formatter.label("encounter")
            running = self.form.state["encounters"]
            names = {
                encounter_key(self.form.visitor, one): one["name"] or unnamed for one in running
            }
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
        if name == "condition":
            return self._conditions(path)
        if self.form.writes_sheet:
            return self._typed_names(name, path)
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
        shared = control.name in ("counters", "items", "profile")
        return sorted({name for one in pcs for name in one.get(control.name, ())}) if shared else []

    def is_free(self, control: Control) -> bool:
        """Whether a name that is not on offer may be typed."""
        new = f"{self.type}.{control.name}" in self.theme.new_names or self.theme.is_generic
        if control.name in (*_PREPARED, "encounter"):
            return False
        if self.type in ("adjust", "condition.remove", "sheet.rename"):
            return False
        return self.form.writes_sheet or new or control.name == "condition"

    def _typed_names(self, name: str, path: str) -> Options | None:
        """In a sheet's form, a field `y` picks from the names typed in its list `ys`."""
        prefix = CHANGES if path.startswith(f"{CHANGES}.") else ""
        group = self.form.edited_controls or self.form.own_controls
        source = group.get(f"{name}s")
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
        counters = {f"counters.{name}": name for name in (sheet or {}).get("counters", ())}
        return {gauge.name: self.formatter(gauge.label) for gauge in gauges} | counters


def _plain(names: Iterable[str]) -> Options:
    return {name: name for name in names if name.strip()}
