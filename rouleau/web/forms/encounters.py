"""Forms on a running encounter: which one, its order by hand, and who is retired as it ends."""

from __future__ import annotations

from domain.json import Json
from rouleau.web.board import encounter_key
from rouleau.web.forms.controls import Data, filled
from rouleau.web.secrets import Secrets
from rouleau.web.visitors import MemberVisitor


def encounter_meant(visitor: MemberVisitor, state: Json, named: str | None) -> Json | None:
    """The one that has that name, or else the only one."""
    running = state["encounters"]
    found = (one for one in running if encounter_key(visitor, one) == named)
    return next(found, running[0] if len(running) == 1 else None)


def fit_order(data: Data, encounter: Json) -> None:
    """Leaves its fighters in `order`: as the GM has put them, then any who have joined since."""
    fighters = encounter["order"]
    ordered = filter(fighters.__contains__, filled(data, "order"))
    data.setlist("order", [*dict.fromkeys((*ordered, *fighters))])


def retirements(data: Data, secrets: Secrets) -> list[Json]:
    """For those ticked in `_retire`. The hidden leave apart, so that the table sees the rest go."""
    parts: dict[bool, list[str]] = {}
    for id_ in filled(data, "_retire"):
        parts.setdefault(bool(secrets.of(id_).get("hidden")), []).append(id_)
    hidden = {"hidden": True} if filled(data, "hidden") else {}
    return [{"type": "character.retire", "characters": ids} | hidden for ids in parts.values()]
