"""The preparation aggregate: the GM's templates, and the encounters that are ready to start.

It stands apart from the campaign, which changes all evening, so that a snapshot stores a bestiary
again only once the GM has touched it.
"""

from __future__ import annotations

from typing import Annotated

from msgspec.structs import replace

from domain.engine.aggregate import Aggregate, InitialState, aggregate_projector, without
from domain.engine.events import DomainEvent, stored_as
from domain.json import Json
from domain.language.names import match
from domain.visibility.markers import Mark

PREPARATION = "preparation"
"""The name of its stream."""
PREPARATION_TYPES = frozenset(
    {"template.save", "template.remove", "encounter.prepare", "encounter.discard"}
)
"""The commands that change it. Their entries are hidden, and no `reveal` uncovers them."""


class Preparation(Aggregate, frozen=True):
    """By name, the fields that `character.create` and `encounter.start` would take."""

    templates: dict[str, Json] = {}
    encounters: dict[str, Json] = {}


@stored_as("TemplateSaved")
class TemplateSaved(DomainEvent, frozen=True):
    name: str
    sheet: Annotated[Json, Mark.SHEET]

    def mutate(self, held: Preparation) -> Preparation:
        return replace(held, templates=_with(held.templates, self.name, self.sheet))


@stored_as("TemplateRemoved")
class TemplateRemoved(DomainEvent, frozen=True):
    name: str

    def mutate(self, held: Preparation) -> Preparation:
        return replace(held, templates=without(held.templates, self.name))


@stored_as("EncounterPrepared")
class EncounterPrepared(DomainEvent, frozen=True):
    name: str
    terms: Json

    def mutate(self, held: Preparation) -> Preparation:
        return replace(held, encounters=_with(held.encounters, self.name, self.terms))


@stored_as("PreparedEncounterRemoved")
class PreparedEncounterRemoved(DomainEvent, frozen=True):
    """It was started, or discarded."""

    name: str

    def mutate(self, held: Preparation) -> Preparation:
        return replace(held, encounters=without(held.encounters, self.name))


def _with(named: dict[str, Json], name: str, value: Json) -> dict[str, Json]:
    """One that has that name already, however it is spelt, gives up its place."""
    former = match(name, named)
    return {name if key == former else key: one for key, one in named.items()} | {name: value}


def mutate_preparation(
    held: Preparation | None, stream: str, event: DomainEvent, initial: InitialState
) -> Preparation | None:
    """There is none while it is empty, so that two worlds with nothing prepared are the same."""
    now: Preparation = event.mutate(held or Preparation())
    return now if now.templates or now.encounters else None


project_preparation = aggregate_projector(mutate_preparation)
