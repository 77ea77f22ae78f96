"""The award that the form which ends a session offers. It is played within that session."""

from __future__ import annotations

from domain.engine.system import AnySystem
from domain.json import Json
from rouleau.web.forms.builder import controls_of
from rouleau.web.forms.controls import Data, Group, within

AWARD = "award"


def award_controls(system: AnySystem) -> Group:
    return controls_of(system.commands[AWARD]).only("targets", "counters", "items", "reason")


def tick_those_present(data: Data, state: Json) -> None:
    data.setlist(within(AWARD, "targets"), pcs_present(state))


def pcs_present(state: Json) -> list[str]:
    return [
        id_
        for id_, sheet in state["characters"].items()
        if sheet["kind"] == "pc" and not any(map(sheet.get, ("retired", "dead", "absent")))
    ]


def awards(system: AnySystem, data: Data) -> list[Json]:
    """The command, if anything was filled in to give."""
    fields = award_controls(system).read(data, AWARD) or {}
    return [{"type": AWARD} | fields] if fields.keys() & {"counters", "items"} else []
