"""What a GM is told of a change to the past before making it. Nothing is recorded."""

from __future__ import annotations

from typing import NamedTuple

from domain.engine.commands import Command
from domain.engine.system import AnySystem
from domain.history import wording
from domain.json import Json
from domain.language.text import Phrase
from rouleau.application.commands.handler import accept
from rouleau.application.commands.revising import Reviser
from rouleau.application.principal import Principal
from rouleau.application.unit_of_work import UnitOfWork


def is_contested_in_secret(principal: Principal, seq: int) -> bool:
    """Whether a ruling on that entry would tell the table of a contest that it has not seen."""
    if not principal.is_gm:
        return False
    with principal.reading() as uow:
        disclosures = uow.present.disclosures
        unseen = [disclosures.hides(one.secret) for one in disclosures.contests if one.entry == seq]
        # A ruling on a hidden entry is hidden with it.
        return bool(unseen) and all(unseen) and not uow.log.get([seq])[0].is_hidden


class PlannedChange(NamedTuple):
    """The preview of a change to the past, with what the log would then say."""

    seq: int
    plan: Json
    retold: dict[int, Json]
    """The new `type`, `text` and `result` of each entry that is decided again."""
    slipped: str | None
    """The sentence of the entry that is slipped in."""
    conflicts: dict[int, Phrase]
    """The entries whose fate a choice decides, each with what is in its way."""


def plan_change(principal: Principal, raw: object) -> PlannedChange:
    principal.require_gm()
    with principal.reading(consistent=True) as uow:
        reviser = Reviser(uow, accept(uow, raw), fair_dice=None)
        plan = reviser.plan
        outcomes = {one.seq: one.revised.outcome for one in plan.revisions if one.revised}
        retold = {
            seq: {"type": now.command["type"], "text": now.text, "result": now.result}
            for seq, now in outcomes.items()
        }
        slipped = plan.slipped.outcome.text if plan.slipped else None
        return PlannedChange(
            uow.present.seq, reviser.view(), retold, slipped, _conflicts(uow, reviser)
        )


def _conflicts(uow: UnitOfWork, reviser: Reviser) -> dict[int, Phrase]:
    """Defences too: the choice made for one says whether its blow goes on waiting for it."""
    plan, found = reviser.plan, {}
    for seq, _, why in plan.conflicts:
        if why.text is wording.LANDS_SOONER:
            anchor = uow.log.get([seq])[0].entry.anchor
            later = uow.log.in_order_of_play(anchor - 1)
            defences = (one for one in later if one.is_effective and one.latest.answers == seq)
            found[next((one.seq for one in defences), seq)] = why
        else:
            found[seq] = why
    unasked = {*plan.undone} - reviser.intent.change.undo - found.keys()
    return found | dict.fromkeys(sorted(unasked), wording.OTHER_BLOW())


def verdict(system: AnySystem, entry: Json) -> Json:
    """The verdicts in an entry's result, such as `outcome` and `hit`."""
    command = system.commands[entry["type"]]
    found = command.verdict_in(entry["result"]) if issubclass(command, Command) else {}
    return {name: value for name, value in found.items() if value is not None}
