"""What a form needs to know before its command is sent. Nothing is recorded, and no die drawn.

So nothing stops a player from asking again and again, and theirs are decided on the table's world.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from domain.dice.chances import Chances, ratio
from domain.dice.rolls import Die
from domain.dice.source import DiceSource, NeedsDie
from domain.engine.aggregate import without
from domain.engine.commands import Command, require_own
from domain.engine.context import AnyContext, DecisionContext
from domain.engine.decide import decide
from domain.engine.events import DomainEvent
from domain.engine.expected_dice import expected_dice
from domain.engine.odds import not_a_check, spend_told, weigh, weigh_spends
from domain.errors import Forbidden, Unknowable
from domain.history.entries import Position
from domain.history.intents import existing
from domain.history.snapshot import Snapshot
from domain.json import Json
from domain.language.text import Text
from domain.mechanics import characters
from domain.visibility.disclosures import DisclosureEvent
from domain.visibility.markers import DIFFICULTY
from projections.sheets.table_world import table_world
from rouleau.application.authorisation import context_for, read_request
from rouleau.application.commands.drafts import met_in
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
        parsed, known, plan = accept(uow, raw), _decided_on(uow), None
        if not principal.is_gm:
            parsed = read_request(principal, known, raw)
        disclosed: Sequence[DomainEvent]
        if changes_the_past(parsed.request):
            reviser = Reviser(uow, parsed, fair_dice=None)
            plan, disclosed = reviser.view(), reviser.disclosed
        elif isinstance(parsed.request, Command):
            context = _context_for(principal, known, parsed.request)
            # Every refusal comes before the first die, so reaching one means yes.
            with suppress(NeedsDie, Unknowable):
                if not _acts_for_a_stand_in(context, parsed.request):
                    decide(context, parsed.request)
            disclosed = met_in(parsed, context, known.disclosures)
        else:
            disclosed = [event for _, event in draft(uow, parsed, fair_dice=None).events]
        return {"seq": known.seq, "result": plan, "reveals": _revealed(known, disclosed)}


def _revealed(present: Snapshot, events: Sequence[DomainEvent]) -> list[str]:
    """The hidden characters whom these events show to the table."""
    before = present.disclosures
    after = before.after(one for one in events if isinstance(one, DisclosureEvent))
    hidden = filter(before.hides_character, present.world.characters.values())
    return [one.id for one in hidden if not after.hides_character(one)]


def _context_for(principal: Principal, known: Snapshot, command: Command) -> AnyContext:
    context = context_for(principal, known, command)
    context.has_stand_ins = not principal.is_gm
    return context


def _acts_for_a_stand_in(context: AnyContext, command: Command) -> bool:
    """A player may be given an NPC to play, and still does not see that sheet."""
    actor = context.world.characters.get(getattr(command, "character", None) or "")
    return context.has_stand_ins and actor is not None and actor.kind == "npc"


def odds(principal: Principal, raw: object) -> Json:
    """The exact odds of a check or an attack, before any defence, and with each single spend."""
    with principal.reading() as uow:
        present = _decided_on(uow)
        command = read_request(principal, present, raw).request
        if not isinstance(command, Command):
            raise not_a_check(command.type)

        new_context = partial(_context_for, principal, present)
        if _acts_for_a_stand_in(new_context(command), command):
            raise Forbidden(_SECRET_ODDS())
        plain, context = weigh(command, new_context)
        if context.sender_misses(context.withheld.get(DIFFICULTY)):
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


class SheetPreview(NamedTuple):
    sheet: Json
    pools: dict[str, Pool]
    warnings: list[str]


def sheet_after(principal: Principal, commands: list[Json]) -> SheetPreview:
    """The sheet, and its gauges, as the commands that create or edit it would leave it."""
    before = commands[0].get("before")
    with principal.reading(consistent=bool(before)) as uow:
        then = _decided_on(uow, before=before)
        for raw in commands:
            command = read_request(principal, then, raw).request
            assert isinstance(command, Command)
            decided = decide(_context_for(principal, then, command), command)
            outcome, context = decided.outcome, decided.context
            then = then._replace(seq=context.seq, world=context.world)
        id_ = outcome.command.get("character") or outcome.result["characters"][0]
        view = principal.view(then)
        pools = pools_in(principal, view, context)
        warnings = outcome.result.get("warnings", [])
        return SheetPreview(view.sheet(context.world.characters[id_]), pools.get(id_, {}), warnings)


def state_for(principal: Principal, before: int | None, instead_of: int | None) -> Json:
    """The state that a command meets, slipped in `before` an entry or put `instead_of` one."""
    with principal.reading(consistent=True) as uow:
        then = _decided_on(uow, before, instead_of) if principal.is_gm else uow.present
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
        new_context = partial(_context_for, principal, then, command)
        return expected_dice(command, new_context, faces)


def _decided_on(
    uow: UnitOfWork, before: int | None = None, instead_of: int | None = None
) -> Snapshot:
    """For a GM, the present or that place in the past. For anyone else, the table's world."""
    present, seq = uow.present, instead_of or before
    if not uow.principal.is_gm:
        return present._replace(world=table_world(uow.principal.view(present)))
    if not seq:
        return present
    [entry] = existing(uow.log, [seq])
    position = entry.entry.position if instead_of else Position.of(present.seq + 1, seq)
    return present._replace(world=corrected_world(uow, position))
