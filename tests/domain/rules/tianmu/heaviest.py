"""The attack whose odds take the most work, and the commands that lead up to it."""

from tests.domain.rules.tianmu.moves import CAST


def _laden(pc, ally):
    """All that can wait for a PC's roll, with Hope left for a tag team and an advantage."""
    return [
        {"type": "character.update", "character": pc, "familiar": "Kitsune"},
        {"type": "familiar", "character": pc, "action": "help"},
        {"type": "adjust", "character": ally, "field": "hope", "to": 5},
        *[{"type": "hope.spend", "character": ally, "for": "help", "target": pc}] * 5,
        {"type": "adjust", "character": ally, "field": "hope", "to": 5},
        {"type": "adjust", "field": "fear", "to": 3},
        {"type": "fear.spend", "for": "hinder", "target": pc, "amount": 3},
        {"type": "condition.apply", "target": pc, "condition": "corrupted"},
    ]


SETUP = [
    *CAST,
    *_laden("akira", "yuna"),
    *_laden("yuna", "akira"),
    {"type": "familiar", "character": "kappa", "action": "help", "to": "evasion"},
    *(
        {"type": "condition.apply", "target": "kappa", "condition": name}
        for name in ("fearsome", "grappled", "vulnerable", "light")
    ),
    {"type": "encounter.start", "characters": ["akira", "yuna", "oni", "kappa"]},
]
ATTACK = {
    "type": "tag_team",
    "character": "akira",
    "partner": "yuna",
    "target": "kappa",
    "near": ["kappa"],
}
