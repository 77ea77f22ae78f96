"""The keys that Tianmu adds to a sheet, to the state and to an encounter."""

from typing import TypedDict


class CoatingView(TypedDict):
    poison: str
    level: int


class PlayedView(TypedDict):
    """What play has made of a sheet."""

    hp: int
    hope: int
    wielding: list[str]
    reaction: bool
    dying: bool
    actions_taken: int
    waiting: dict[str, int]
    tag_team_used: bool
    coatings: dict[str, CoatingView]


class CampaignView(TypedDict):
    fear: int


class EncounterView(TypedDict):
    phase: str
    tokens: int
