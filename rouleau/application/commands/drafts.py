"""A draft is an entry that has been decided, and is yet to be numbered, sealed and stored."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from domain.campaign import CAMPAIGN
from domain.dice.source import Faces
from domain.engine.context import AnyContext
from domain.engine.decide import Decided, Outcome
from domain.engine.events import DomainEvent
from domain.engine.parsing import Parsed
from domain.history.entries import Audience, Proof, RedactedViews, Redaction, Revision
from domain.json import Json
from domain.mechanics.encounter_choice import EncounterCommand
from domain.visibility.decisions import redacted_views
from domain.visibility.disclosures import Author, Disclosures, NpcDisclosed
from domain.world import AnyWorld


@dataclass
class Draft:
    outcome: Outcome
    views: RedactedViews
    events: list[tuple[str, DomainEvent]] = field(default_factory=list)
    """Each with its stream."""
    world: AnyWorld | None = None
    """With those events folded in, if they were decided on the present."""
    proof: Proof | None = None
    audience: Audience = "table"
    hidden_with: int | None = None
    named: tuple[str, ...] = ()
    answers: int | None = None
    encounter: int | None = None
    before: int | None = None
    plan: Json | None = None
    revisions: tuple[Revision, ...] = ()
    given_dice: Faces = field(default_factory=dict)
    uncovers: list[str] = field(default_factory=list)
    redaction: Redaction | None = None
    by: Author | None = None
    """By default, the principal."""


def on_campaign(events: Iterable[DomainEvent]) -> list[tuple[str, DomainEvent]]:
    return [(CAMPAIGN, event) for event in events]


def npcs_met(disclosures: Disclosures, world: AnyWorld, named: Iterable[str]) -> list[NpcDisclosed]:
    """Naming a hidden NPC in the open shows them to the table."""
    return disclosures.meeting(world.characters[id_] for id_ in named)


def met_in(parsed: Parsed, context: AnyContext, disclosures: Disclosures) -> list[NpcDisclosed]:
    named = () if context.hidden else parsed.also_naming(context.also_named).named
    return npcs_met(disclosures, context.world, named)


def _happens_unseen(parsed: Parsed, context: AnyContext, disclosures: Disclosures) -> bool:
    """Whether it names nobody, and is for an encounter that the table does not know of."""
    if parsed.named or not isinstance(parsed.request, EncounterCommand):
        return False
    world = context.world_before
    encounter = world.encounters.get(context.enter_encounter())
    return encounter is not None and encounter not in world.encounters_seen(disclosures.hides)


def draft_decision(parsed: Parsed, decided: Decided, disclosures: Disclosures) -> Draft:
    context = decided.context
    parsed = parsed.also_naming(context.also_named)
    met = met_in(parsed, context, disclosures)
    call = None if parsed.request.hidden else context.answers_call
    is_hidden = context.hidden or _happens_unseen(parsed, context, disclosures)
    return Draft(
        decided.outcome,
        redacted_views(parsed, decided, disclosures.after(met)),
        events=[*context.events, *on_campaign(met)],
        world=context.world,
        audience="gm" if context.blind else "author" if is_hidden else "table",
        hidden_with=call if context.blind or call in context.withheld.values() else None,
        named=parsed.named,
        answers=context.answers,
        encounter=context.encounter_seq,
    )
