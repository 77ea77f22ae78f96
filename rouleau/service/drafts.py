"""A draft is an entry that has been decided, and is yet to be numbered, sealed and stored."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from domain.deciding import Decided, Form
from domain.dice.cup import Faces
from domain.facts import Event, Fact
from domain.history.entries import Audience, Revision, Sights
from domain.history.minutes import Minutes
from domain.parsing import Parsed
from domain.state import CAMPAIGN, AnyWorld, Json
from projections.table_view import sights_of


@dataclass
class Draft:
    form: Form
    sights: Sights
    audience: Audience = "table"
    hidden_with: int | None = None
    named: tuple[str, ...] = ()
    answers: int | None = None
    encounter: int | None = None
    before: int | None = None
    plan: Json | None = None
    revisions: tuple[Revision, ...] = ()
    given_dice: Faces = field(default_factory=dict)
    more_events: list[Event] = field(default_factory=list)
    uncovers: list[str] = field(default_factory=list)


def on_campaign(facts: Iterable[Fact]) -> list[Event]:
    return [Event.of(CAMPAIGN, fact) for fact in facts]


def disclosures(minutes: Minutes, world: AnyWorld, named: Iterable[str]) -> list[Event]:
    """Naming a hidden NPC in the open shows them to the table."""
    return on_campaign(minutes.meeting(world.characters[id_] for id_ in named))


def draft_of(parsed: Parsed, decided: Decided, minutes: Minutes, disclosed: list[Event]) -> Draft:
    table, request = decided.table, parsed.request
    follows_call = table.answers if request.type == "check" and not request.hidden else None
    veiled = table.blind or follows_call in table.withheld.values()
    return Draft(
        decided.form,
        sights_of(parsed, decided, minutes.after(disclosed)),
        audience="gm" if table.blind else "author" if table.hidden else "table",
        hidden_with=follows_call if veiled else None,
        named=parsed.named,
        answers=table.answers,
        encounter=table.scene,
        more_events=disclosed,
    )
