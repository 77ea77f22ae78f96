"""What a form needs to know before its command is sent. Nothing is recorded, and no die drawn."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from domain.dice.chances import Chances, ratio
from domain.dice.rolls import Die
from domain.dice.source import DiceSource, NeedsDie
from domain.engine.aggregate import without
from domain.engine.commands import Command, require_own
from domain.engine.context import DecisionContext
from domain.engine.decide import decide
from domain.engine.expected_dice import expected_dice
from domain.engine.odds import not_a_check, spend_told, weigh, weigh_spends
from domain.engine.system import AnySystem
from domain.errors import Forbidden
from domain.history import wording
from domain.history.entries import Position
from domain.history.intents import existing
from domain.history.snapshot import Snapshot
from domain.json import Json
from domain.language.text import Phrase, Text
from domain.mechanics import characters
from domain.visibility.markers import DIFFICULTY
from rouleau.application.authorisation import context_for, read_request
from rouleau.application.commands.handler import accept, draft
from rouleau.application.commands.revising import Reviser, changes_the_past
from rouleau.application.principal import Principal
from rouleau.application.queries.pools import Pool, pools_in
from rouleau.application.queries.reading import character_in, corrected_world
from rouleau.application.unit_of_work import UnitOfWork

_SECRET_ODDS = Text(
    fr="Les chances restent secrètes : elles trahiraient le score à atteindre.",
    en="The odds stay secret: they would give away the number to reach.",
)


def preview(principal: Principal, raw: object) -> Json:
    """Records nothing and draws nothing. `result` is the plan of a change to the past."""
    with principal.reading(consistent=True) as uow:
        parsed, plan = accept(uow, raw), None
        if changes_the_past(parsed.request):
            plan = Reviser(uow, parsed, fair_dice=None).view()
        else:
            # Every refusal comes before the first die, so reaching one means yes.
            with suppress(NeedsDie):
                draft(uow, parsed, fair_dice=None)
        return {"seq": uow.present.seq, "result": plan}


def odds(principal: Principal, raw: object) -> Json:
    """The exact odds of a check or an attack, before any defence, and with each single spend."""
    with principal.reading() as uow:
        present = uow.present
        command = read_request(principal, present, raw).request
        if not isinstance(command, Command):
            raise not_a_check(command.type)

        new_context = partial(context_for, principal, present)
        plain, context = weigh(command, new_context)
        actor = present.world.characters.get(getattr(command, "character", ""))
        secret = present.disclosures.hides(context.withheld.get(DIFFICULTY))
        if not principal.is_gm and (secret or (actor and actor.kind == "npc")):
            raise Forbidden(_SECRET_ODDS())

        options = []
        for spend, chances in weigh_spends(command, new_context):
            label = spend.label.say(principal.language)
            told = spend_told(label, plain, chances).say(principal.language)
            options.append({"spend": spend.fields, "label": label, "text": told} | _odds(chances))
        totals = {str(total): ratio(chance) for total, chance in plain.totals.items()}
        return _odds(plain) | {"totals": totals, "options": options}


def _odds(chances: Chances) -> Json:
    return {
        "success": None if chances.success is None else ratio(chances.success),
        "outcomes": {outcome: ratio(chance) for outcome, chance in chances.outcomes.items()},
    }


def written(principal: Principal, character: str, before: int | None = None) -> Json:
    """The fields of a sheet as last written, without what derives from them."""
    with principal.reading(consistent=bool(before)) as uow:
        then = _decided_on(uow, before=before)
        found = character_in(principal.view(then), character)
        if not principal.is_gm:
            context = DecisionContext(principal.system, then.world, then.seq, DiceSource())
            require_own(context, found.id, principal.own_characters(then.world))
        fields = characters.written(principal.system, found)
        return fields if principal.is_gm else without(fields, "gm_notes")


def sheet_after(principal: Principal, commands: list[Json]) -> tuple[Json, dict[str, Pool]]:
    """The sheet, and its gauges, as the commands that create or edit it would leave it."""
    before = commands[0].get("before")
    with principal.reading(consistent=bool(before)) as uow:
        then = _decided_on(uow, before=before)
        for raw in commands:
            command = read_request(principal, then, raw).request
            assert isinstance(command, Command)
            outcome, context, _ = decide(context_for(principal, then, command), command)
            then = then._replace(seq=context.seq, world=context.world)
        id_ = outcome.command.get("character") or outcome.result["characters"][0]
        view = principal.view(then)
        pools = pools_in(principal, view, context)
        return view.sheet(context.world.characters[id_]), pools.get(id_, {})


def state_for(principal: Principal, before: int | None, instead_of: int | None) -> Json:
    """The state that a command meets, slipped in `before` an entry or put `instead_of` one."""
    with principal.reading(consistent=True) as uow:
        then = _decided_on(uow, before, instead_of)
        return principal.view(then).state(then.seq, (), principal.member.id)


def dice_needed(
    principal: Principal, raw: Json, faces: Mapping[str, list[int]], instead_of: int | None = None
) -> dict[str, list[Die]]:
    """The dice that a command rolls if it succeeds. `faces` are those known, which may explode."""
    with principal.reading(consistent=bool(instead_of or raw.get("before"))) as uow:
        then = _decided_on(uow, raw.get("before"), instead_of)
        command = read_request(principal, then, raw).request
        if not isinstance(command, Command):
            return {}
        command = command.model_copy(update={"dice": {}})
        new_context = partial(context_for, principal, then, command)
        return expected_dice(command, new_context, principal.view(then), faces)


def _decided_on(uow: UnitOfWork, before: int | None, instead_of: int | None = None) -> Snapshot:
    """The present or, for a GM, that place in the past as history stands today."""
    present, seq = uow.present, instead_of or before
    if not (seq and uow.principal.is_gm):
        return present
    [entry] = existing(uow.log, [seq])
    position = entry.entry.position if instead_of else Position.of(present.seq + 1, seq)
    return present._replace(world=corrected_world(uow, position))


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
            anchor = uow.log.get([seq])[0].entry.position.anchor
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
