"""The characters that a form offers, and those who have been picked in it."""

from __future__ import annotations

from collections.abc import Iterable

from domain.caching import cached_property
from domain.json import Json
from domain.language.text import Text
from rouleau.application.queries.pools import Pools, pools_at
from rouleau.web.bands import Band, in_bands
from rouleau.web.forms.controls import Control, Keyed, filled, within
from rouleau.web.forms.form import CommandForm

_HIDDEN = Text(fr="{name} (caché)", en="{name} (hidden)")


class Picker:
    def __init__(self, form: CommandForm) -> None:
        self.form, self.type, self.visitor = form, form.drawn_type, form.visitor

    def characters(self, control: Control, path: str) -> dict[str, str]:
        """By id, the names that a control offers, the likeliest first."""
        chosen, offered = self.chosen(control, path), self._eligible(control, path)
        actor = self.sheet(path, "character")
        if actor and control.name not in ("character", "characters", "surprised"):
            offered = self._for_an_actor(control, actor, offered)
        sides = [one["characters"] for one in self.form.state["encounters"]]
        near = set(next((one for one in sides if actor and actor["id"] in one), self._fighting))
        if self.type != "encounter.prepare":
            offered.sort(key=lambda sheet: sheet["id"] not in near)
        return {id_: self._name(id_) for id_ in (*(sheet["id"] for sheet in offered), *chosen)}

    def _eligible(self, control: Control, path: str) -> list[Json]:
        if control.name == "surprised":
            return self.sheets(path, "character")
        chosen, is_gm = self.chosen(control, path), self.visitor.principal.is_gm
        gone = ("retired",) if is_gm else ("retired", "dead")
        everyone = [
            sheet
            for sheet in self.form.state["characters"].values()
            if sheet["id"] in chosen or not any(map(sheet.get, gone))
        ]
        if path == "character":
            everyone = [one for one in everyone if one["id"] != self.form.protege]
            return [one for one in everyone if is_gm or one["id"] in self.visitor.own_characters]
        if self.type in ("encounter.join", "encounter.start"):
            return [one for one in everyone if one["id"] not in self._fighting]
        if self.type == "encounter.leave":
            return [one for one in everyone if one["id"] in self._fighting]
        return everyone

    def _for_an_actor(self, control: Control, actor: Json, everyone: list[Json]) -> list[Json]:
        theme, others = self.visitor.theme, [sheet for sheet in everyone if sheet is not actor]
        if self.type == "give":
            return sorted(others, key=lambda sheet: sheet["kind"] != "pc")
        if control.name in theme.peers:
            return [sheet for sheet in others if sheet["kind"] == actor["kind"]]
        if self.type in ("attack", *theme.hostile):
            return sorted(others, key=lambda sheet: sheet["kind"] == actor["kind"])
        return everyone

    @cached_property
    def _fighting(self) -> set[str]:
        return {id_ for one in self.form.state["encounters"] for id_ in one["characters"]}

    def _name(self, id_: str) -> str:
        """For a list that drops down, which can hold no icon."""
        say = self.visitor.formatter
        return say(_HIDDEN, name=say.name(id_)) if self._is_hidden(id_) else say.name(id_)

    def _is_hidden(self, id_: str) -> bool:
        return bool(self.visitor.secrets.of(id_).get("hidden"))

    def bands(self, ids: Iterable[str]) -> list[Band]:
        """The hidden come last, and apart from the rest of their band."""
        known = self.form.state["characters"]
        sheets = [known.get(id_) or {"id": id_, "name": id_, "kind": None} for id_ in ids]
        seen = in_bands(sheet for sheet in sheets if not self._is_hidden(sheet["id"]))
        return seen + in_bands(sheet for sheet in sheets if self._is_hidden(sheet["id"]))

    def is_down(self, id_: str) -> bool:
        pools = () if self.form.changes_the_past else self._pools.get(id_, {}).values()
        return any(pool.is_health and pool.value <= 0 for pool in pools)

    @cached_property
    def _pools(self) -> Pools:
        return pools_at(self.visitor.principal)

    @property
    def foes_to_retire(self) -> list[str]:
        form = self.form
        fighters = form.encounter["characters"] if form.clears_away and form.encounter else ()
        return [id_ for id_ in fighters if form.state["characters"][id_]["kind"] == "npc"]

    def chosen(self, control: Control, path: str) -> list[str]:
        """The names that a control must offer whatever the sheets hold, or they would be lost."""
        if isinstance(control, Keyed):
            return control.keys(self.form.was, path)
        return [*filled(self.form.was, path), *filled(self.form.data, path)]

    def sheets(self, path: str, field: str) -> list[Json]:
        """The sheets of those named by a neighbouring field, or by its plural."""
        data, neighbour = self.form.data, within(path.rpartition(".")[0], field)
        ids = [*filled(data, neighbour), *filled(data, f"{neighbour}s")] if field else []
        known = self.form.state["characters"]
        return [known[id_] for id_ in ids if id_ in known]

    def sheet(self, path: str, field: str) -> Json | None:
        return next(iter(self.sheets(path, field)), None)
