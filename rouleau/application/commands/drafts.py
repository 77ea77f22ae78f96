"""A draft is an entry that has been decided, and is yet to be numbered, sealed and stored."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from domain.campaign import CAMPAIGN
from domain.dice.source import Faces
from domain.engine.decide import Decided, Outcome
from domain.engine.events import DomainEvent, StoredEvent
from domain.engine.parsing import Parsed
from domain.history.entries import Audience, RedactedViews, Revision
from domain.json import Json
from domain.visibility.decisions import redacted_views
from domain.visibility.disclosures import Disclosures
from domain.world import AnyWorld


@dataclass
class Draft:
    outcome: Outcome
    sights: RedactedViews
    audience: Audience = "table"
    hidden_with: int | None = None
    named: tuple[str, ...] = ()
    answers: int | None = None
    encounter: int | None = None
    before: int | None = None
    plan: Json | None = None
    revisions: tuple[Revision, ...] = ()
    given_dice: Faces = field(default_factory=dict)
    more_events: list[StoredEvent] = field(default_factory=list)
    uncovers: list[str] = field(default_factory=list)


def on_campaign(facts: Iterable[DomainEvent]) -> list[StoredEvent]:
    return [StoredEvent.of(CAMPAIGN, fact) for fact in facts]


def npc_disclosures(
    minutes: Disclosures, world: AnyWorld, named: Iterable[str]
) -> list[StoredEvent]:
    """Naming a hidden NPC in the open shows them to the table."""
    return on_campaign(minutes.meeting(world.characters[id_] for id_ in named))


def draft_of(
    parsed: Parsed, decided: Decided, minutes: Disclosures, disclosed: list[StoredEvent]
) -> Draft:
    context, request = decided.context, parsed.request
    follows_call = None if request.hidden else context.answers_call
    veiled = context.blind or follows_call in context.withheld.values()
    return Draft(
        decided.outcome,
        redacted_views(parsed, decided, minutes.after(disclosed)),
        audience="gm" if context.blind else "author" if context.hidden else "table",
        hidden_with=follows_call if veiled else None,
        named=parsed.named,
        answers=context.answers,
        encounter=context.scene,
        more_events=disclosed,
    )
