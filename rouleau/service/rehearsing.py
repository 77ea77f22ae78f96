"""What a form needs to know before its command is sent. Nothing is recorded, and no die drawn."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from domain.commands.base import Command, require_own
from domain.commands.characters import Identity
from domain.deciding import decide
from domain.dice.cup import Cup
from domain.dice.rolls import Die
from domain.fields import LARGEST
from domain.state import Json
from domain.table import Actor, AnyTable, Table
from projections.sheets import View
from rouleau.service.permissions import read_request, table_for
from rouleau.service.reading import character_in, moment
from rouleau.service.revising import Reviser
from rouleau.service.seats import Seat
from rouleau.service.sitting import accept


class Pool(NamedTuple):
    """A gauge as it stands, its label in the campaign's language."""

    name: str
    label: str
    value: int
    ceiling: int | None
    is_health: bool = False


Pools = dict[str | None, dict[str, Pool]]
"""By character, None being the table itself, then by name."""


def pools(seat: Seat, at: int | None = None) -> Pools:
    """Every gauge that this seat may read."""
    with seat.reading() as visit:
        then = moment(visit, at)
        return _pools(seat, seat.view(then), Table(seat.system, then.world, then.seq, Cup()))


def written(seat: Seat, character: str) -> Json:
    """The fields of a sheet as last written, without what derives from them."""
    with seat.reading() as visit:
        present = visit.present
        found = character_in(seat.view(present), character)
        if not seat.is_gm:
            table = Table(seat.system, present.world, present.seq, Cup())
            require_own(table, found.id, seat.own_characters(present.world))
        identity = {field: getattr(found, field) for field in Identity.model_fields}
        return identity | seat.system.given(found.sheet)


def sheet_after(seat: Seat, raw: object) -> tuple[Json, dict[str, Pool]]:
    """The sheet, and its gauges, as a command that creates or updates it would leave it."""
    with seat.reading() as visit:
        present = visit.present
        command = read_request(seat, present, raw).request
        assert isinstance(command, Command)
        form, table = decide(table_for(seat, present, command), command)
        id_ = form.command.get("character") or form.result["characters"][0]
        view = seat.view(present)._replace(world=table.world)
        return view.sheet(table.world.characters[id_]), _pools(seat, view, table).get(id_, {})


class Foresight(NamedTuple):
    """`retold` is the new sentence of each entry that stays, and `slipped` that of a new one."""

    seq: int
    plan: Json
    retold: dict[int, str]
    slipped: str | None


def foresee(seat: Seat, raw: object) -> Foresight:
    """The preview of a change to the past, with what the log would then say."""
    seat.require_gm()
    with seat.reading(consistent=True) as visit:
        reviser = Reviser(visit, accept(visit, raw), dealer=None)
        plan = reviser.plan
        retold = {one.seq: one.version.form.text for one in plan.revisions if one.version}
        slipped = plan.slipped.decided.form.text if plan.slipped else None
        return Foresight(visit.present.seq, reviser.view(), retold, slipped)


def dice_needed(seat: Seat, raw: Json, faces: Mapping[str, list[int]]) -> dict[str, list[Die]]:
    """The dice that a command rolls if it succeeds. `faces` are those known, which may explode."""
    needed: dict[str, list[Die]] = {}

    def stand_in(name: str, die: Die) -> int:
        needed.setdefault(name, []).append(die)
        known = faces.get(name, [])[len(needed[name]) - 1 :]
        # Neither end of a die: the lowest may fumble, and the highest explode.
        return known[0] if known and known[0] in die.faces else die.first + (die.sides > 2)

    with seat.reading() as visit:
        then = moment(visit, raw["before"] - 1 if raw.get("before") else None)
        command = read_request(seat, then, raw).request
        if not isinstance(command, Command):
            return {}
        # A sure success, or the dice of damage would tell a player whether a secret was beaten.
        sure = {"modifier": 100 * LARGEST} if hasattr(command, "modifier") else {}
        command = command.model_copy(update=sure | {"dice": {}})
        table = table_for(seat, then, command, stand_in)
        table.waives_bookkeeping = table.waives_limits = True
        decide(table, command)
    return needed


def _pools(seat: Seat, view: View, table: AnyTable) -> Pools:
    system, language, rules = seat.system, seat.language, table.campaign.rules
    found: Pools = {
        None: {
            one.name: Pool(one.name, one.label.say(language), one.value(rules), one.ceiling(table))
            for one in system.campaign_gauges
        }
    }
    for character in view.characters:
        if seat.is_gm or character.kind == "pc":
            actor = Actor(table, character.id)
            found[character.id] = {
                one.name: Pool(
                    one.name,
                    one.label.say(language),
                    one.value(character.sheet),
                    one.ceiling(actor),
                    one.is_health,
                )
                for one in system.gauges
            }
    return found
