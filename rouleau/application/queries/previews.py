"""What a form needs to know before its command is sent. Nothing is recorded, and no die drawn."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from domain.dice.chances import Chances, ratio
from domain.dice.rolls import Die
from domain.dice.source import DiceSource, NeedsDie
from domain.engine.commands import Command, require_own
from domain.engine.context import DecisionContext
from domain.engine.decide import decide
from domain.engine.expected_dice import expected_dice
from domain.engine.odds import not_a_check, spend_told, weigh, weigh_spends
from domain.errors import Forbidden
from domain.json import Json
from domain.language.text import Phrase, Text
from domain.mechanics.characters import Identity
from domain.visibility.markers import DIFFICULTY
from rouleau.application.authorisation import context_for, read_request
from rouleau.application.commands.handler import accept, draft
from rouleau.application.commands.revising import Reviser, changes_the_past
from rouleau.application.principal import Principal
from rouleau.application.queries.pools import Pool, pools_in
from rouleau.application.queries.reading import character_in, snapshot_at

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


def written(principal: Principal, character: str) -> Json:
    """The fields of a sheet as last written, without what derives from them."""
    with principal.reading() as uow:
        present = uow.present
        found = character_in(principal.view(present), character)
        if not principal.is_gm:
            context = DecisionContext(principal.system, present.world, present.seq, DiceSource())
            require_own(context, found.id, principal.own_characters(present.world))
        identity = {field: getattr(found, field) for field in Identity.model_fields}
        return identity | principal.system.given(found.sheet)


def sheet_after(principal: Principal, raw: object) -> tuple[Json, dict[str, Pool]]:
    """The sheet, and its gauges, as a command that creates or updates it would leave it."""
    with principal.reading() as uow:
        present = uow.present
        command = read_request(principal, present, raw).request
        assert isinstance(command, Command)
        outcome, context, _ = decide(context_for(principal, present, command), command)
        id_ = outcome.command.get("character") or outcome.result["characters"][0]
        view = principal.view(present)._replace(world=context.world)
        return view.sheet(context.world.characters[id_]), pools_in(principal, view, context).get(
            id_, {}
        )


class Foresight(NamedTuple):
    """`retold` is the new sentence of each entry that stays, and `slipped` that of a new one."""

    seq: int
    plan: Json
    retold: dict[int, str]
    slipped: str | None
    conflict_reasons: dict[int, Phrase]


def foresee(principal: Principal, raw: object) -> Foresight:
    """The preview of a change to the past, with what the log would then say."""
    principal.require_gm()
    with principal.reading(consistent=True) as uow:
        reviser = Reviser(uow, accept(uow, raw), fair_dice=None)
        plan = reviser.plan
        retold = {one.seq: one.revised.outcome.text for one in plan.revisions if one.revised}
        slipped = plan.slipped.decided.outcome.text if plan.slipped else None
        return Foresight(
            uow.present.seq,
            reviser.view(),
            retold,
            slipped,
            {conflict.seq: conflict.why for conflict in plan.conflicts},
        )


def dice_needed(
    principal: Principal, raw: Json, faces: Mapping[str, list[int]]
) -> dict[str, list[Die]]:
    """The dice that a command rolls if it succeeds. `faces` are those known, which may explode."""
    with principal.reading() as uow:
        then = snapshot_at(uow, raw["before"] - 1 if raw.get("before") else None)
        command = read_request(principal, then, raw).request
        if not isinstance(command, Command):
            return {}
        command = command.model_copy(update={"dice": {}})
        new_context = partial(context_for, principal, then, command)
        return expected_dice(command, new_context, principal.view(then), faces)
