from typing import Any

from domain.aggregate import Aggregate
from domain.state import CampaignState


class Campaign(Aggregate[CampaignState[Any]]):
    """The stream `campaign`: house rules, game sessions, the clock, and the table's own pools."""
