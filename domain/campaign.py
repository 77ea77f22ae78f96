"""The campaign aggregate: house rules, game sessions, the clock, and the table's shared pools."""

from __future__ import annotations

from typing import Annotated, Any, Generic, TypeVar

from msgspec.structs import replace

from domain.engine.aggregate import Aggregate, InitialState, aggregate_projector
from domain.engine.events import DomainEvent, Seen, stored_as
from domain.json import Json
from domain.language.text import Language
from domain.visibility.markers import Mark, StoredText

CAMPAIGN = "campaign"
"""The name of its stream."""
HOURS_A_DAY = 24
C = TypeVar("C")


class Campaign(Aggregate, Generic[C], frozen=True):
    """`rules` is the rule system's own part."""

    language: Language
    house_rules: Json
    rules: C
    sessions: int = 0
    in_session: bool = False
    hours: int = 0

    @property
    def session(self) -> int | None:
        return self.sessions if self.in_session else None

    @property
    def day(self) -> int:
        return self.hours // HOURS_A_DAY + 1


AnyCampaign = Campaign[Any]


@stored_as("CampaignCreated")
class CampaignCreated(DomainEvent, frozen=True):
    seen = Seen.BY_TABLE
    name: str
    rule_system: str
    language: Language
    house_rules: Json


@stored_as("HouseRulesSet")
class HouseRulesSet(DomainEvent, frozen=True):
    seen = Seen.BY_TABLE
    rules: Json

    def mutate(self, campaign: AnyCampaign) -> AnyCampaign:
        return replace(campaign, house_rules=campaign.house_rules | self.rules)


@stored_as("SessionStarted")
class SessionStarted(DomainEvent, frozen=True):
    seen = Seen.BY_TABLE
    number: int
    title: StoredText | None

    def mutate(self, campaign: AnyCampaign) -> AnyCampaign:
        return replace(campaign, sessions=self.number, in_session=True)


@stored_as("SessionEnded")
class SessionEnded(DomainEvent, frozen=True):
    seen = Seen.BY_TABLE
    number: int

    def mutate(self, campaign: AnyCampaign) -> AnyCampaign:
        return replace(campaign, in_session=False)


@stored_as("TimePassed")
class TimePassed(DomainEvent, frozen=True):
    seen = Seen.BY_TABLE
    hours: int

    def mutate(self, campaign: AnyCampaign) -> AnyCampaign:
        return replace(campaign, hours=campaign.hours + self.hours)


@stored_as("NoteWritten")
class NoteWritten(DomainEvent, frozen=True):
    seen = Seen.BY_TABLE
    text: StoredText


@stored_as("Whispered")
class Whispered(DomainEvent, frozen=True):
    """Each listener comes with the seq that created them, since a namesake is someone else."""

    listeners: dict[str, int]


@stored_as("FormulaRolled")
class FormulaRolled(DomainEvent, frozen=True):
    """On the stream of the character who rolled, if there is one."""

    seen = Seen.BY_TABLE
    formula: Annotated[str, Mark.FORMULA]
    total: int
    outcome: str | None

    @property
    def success(self) -> bool | None:
        return None if self.outcome is None else self.outcome == "success"


class CampaignRulesEvent(DomainEvent, Generic[C], frozen=True):
    """Base of the events that change a rule system's part of the campaign."""

    def apply(self, rules: C) -> C:
        return rules

    def mutate(self, campaign: Campaign[C]) -> Campaign[C]:
        return replace(campaign, rules=self.apply(campaign.rules))


def mutate_campaign(
    campaign: AnyCampaign | None, stream: str, event: DomainEvent, initial: InitialState
) -> AnyCampaign | None:
    if isinstance(event, CampaignCreated):
        return Campaign(event.language, event.house_rules, initial.campaign)
    return event.mutate(campaign) if campaign else None


project_campaign = aggregate_projector(mutate_campaign)
