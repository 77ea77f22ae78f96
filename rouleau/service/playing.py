"""Sending a command: for real, as a preview, or for its odds."""

from __future__ import annotations

import json
from contextlib import suppress
from functools import partial

from domain.commands.base import Command
from domain.dice.chances import Chances, ratio
from domain.dice.cup import NeedsDie
from domain.errors import Forbidden, KeyReused
from domain.odds import not_a_check, spend_told, weigh, weigh_spends
from domain.state import Json
from domain.text import Text
from infrastructure import registry
from projections.audit_log import entry_view
from rouleau.service.permissions import read_request, table_for
from rouleau.service.revising import Reviser, changes_the_past
from rouleau.service.seats import Seat
from rouleau.service.sitting import accept, draft, sit

_KEY_REUSED = Text(
    fr="Cette clé d'idempotence a déjà servi pour une autre commande, l'entrée {seq}.",
    en="This idempotency key was already used for another command, entry {seq}.",
)
_SECRET_ODDS = Text(
    fr="Les chances restent secrètes : elles trahiraient le score à atteindre.",
    en="The odds stay secret: they would give away the number to reach.",
)


def play(seat: Seat, raw: object, key: str | None = None) -> Json:
    """Records a command and gives its entry. The same `key` gives the first answer again."""
    with sit(seat) as sitting:
        if key is None:
            return entry_view(sitting.play(raw), seat.member.author)
        visit = sitting.visit
        slot = (visit.connection, seat.campaign.id, registry.fingerprint(f"{seat.holder}\n{key}"))
        request = _fingerprint(seat, raw)
        if bound := registry.bound_key(*slot):
            first_request, seq = bound
            if first_request != request:
                raise KeyReused(_KEY_REUSED(seq=seq))
            logged = visit.journal.get([seq])[0].as_first_answered()
        else:
            logged = sitting.play(raw)
            registry.bind_key(*slot, request, logged.seq)
        return entry_view(logged, seat.member.author)


def _fingerprint(seat: Seat, raw: object) -> str:
    """`if_seq` is no part of what is asked: a client may bring it up to date before it retries."""
    if isinstance(raw, dict):
        raw = {name: value for name, value in raw.items() if name != "if_seq"}
    return registry.fingerprint(json.dumps([seat.member.id, raw], sort_keys=True))


def preview(seat: Seat, raw: object) -> Json:
    """Records nothing and draws nothing. `result` is the plan of a change to the past."""
    with seat.reading(consistent=True) as visit:
        parsed, plan = accept(visit, raw), None
        if changes_the_past(parsed.request):
            plan = Reviser(visit, parsed, dealer=None).view()
        else:
            # Every refusal comes before the first die, so reaching one means yes.
            with suppress(NeedsDie):
                draft(visit, parsed, dealer=None)
        return {"seq": visit.present.seq, "result": plan}


def odds(seat: Seat, raw: object) -> Json:
    """The exact odds of a check or an attack, before any defence, and with each single spend."""
    with seat.reading() as visit:
        present = visit.present
        command = read_request(seat, present, raw).request
        if not isinstance(command, Command):
            raise not_a_check(command.type)

        set_table = partial(table_for, seat, present)
        plain, table = weigh(command, set_table)
        actor = present.world.characters.get(getattr(command, "character", ""))
        secret = present.minutes.hides(table.withheld.get("chance"))
        if not seat.is_gm and (secret or (actor and actor.kind == "npc")):
            raise Forbidden(_SECRET_ODDS())

        options = []
        for spend, chances in weigh_spends(command, set_table):
            label = spend.label.say(seat.language)
            told = spend_told(label, plain, chances).say(seat.language)
            options.append({"spend": spend.fields, "label": label, "text": told} | _odds(chances))
        totals = {str(total): ratio(chance) for total, chance in plain.totals.items()}
        return _odds(plain) | {"totals": totals, "options": options}


def _odds(chances: Chances) -> Json:
    return {
        "success": None if chances.success is None else ratio(chances.success),
        "outcomes": {outcome: ratio(chance) for outcome, chance in chances.outcomes.items()},
    }
