"""The shapes of explanations, statistics, charts and sessions."""

from __future__ import annotations

from domain.json import Json
from rouleau.api.openapi.answers import PAGE_LINK
from rouleau.api.openapi.schemas import (
    ANYTHING,
    FLAG,
    NUMBER,
    TEXT,
    TIME,
    WHOLE,
    list_of,
    map_of,
    maybe,
    record,
    ref,
    told,
    word,
)

_FLOWS = {"spent": map_of(WHOLE), "gained": map_of(WHOLE)}
_LUCK = {
    "rolls": WHOLE,
    "successes": WHOLE,
    "expected": NUMBER,
    "expected_exact": TEXT,
    "difference": NUMBER,
    "z": maybe(NUMBER),
}
_TALLY = {
    "rolls": WHOLE,
    "successes": WHOLE,
    "failures": WHOLE,
    "success_rate": maybe(NUMBER),
    "outcomes": map_of(WHOLE),
    "luck": maybe(record(_LUCK)),
    "damage_dealt": WHOLE,
    "damage_taken": WHOLE,
    "healed": WHOLE,
} | _FLOWS
_FAIRNESS = {
    "verdict": word("too_few", "fair", "suspect"),
    "text": TEXT,
    "chi_square": maybe(NUMBER),
    "degrees_of_freedom": WHOLE,
    "p_value": maybe(NUMBER),
    "rolls_needed": WHOLE,
}
_DIE = {
    "die": TEXT,
    "sides": WHOLE,
    "first": WHOLE,
    "source": word("server", "entered"),
    "rolls": WHOLE,
    "faces": told(list_of(WHOLE), "How often each face came up, from `first`."),
    "fairness": record(_FAIRNESS),
}
_STEP = {
    "seq": WHOLE,
    "change": maybe(NUMBER),
    "value": ANYTHING,
    "text": TEXT,
    "session": maybe(WHOLE),
    "hidden": FLAG,
}
_POINT = {"at": told(WHOLE, "The place in the order of play."), "seq": WHOLE, "value": WHOLE}
_CURVE = {
    "character": told(maybe(TEXT), "Null for a pool of the whole table."),
    "name": maybe(TEXT),
    "gauge": TEXT,
    "label": TEXT,
    "is_health": FLAG,
    "ceiling": maybe(WHOLE),
    "points": list_of(record(_POINT)),
}
_SESSION = {"session": maybe(WHOLE), "title": maybe(TEXT)}
_SPAN = {"first": WHOLE, "last": WHOLE}
_TIMES = {"started_at": TIME, "ended_at": maybe(TIME), "running": FLAG, "entries": WHOLE}

REVIEWS: dict[str, Json] = {
    "Explanation": record(
        {
            "character": TEXT,
            "field": TEXT,
            "label": TEXT,
            "value": ANYTHING,
            "total": told(WHOLE, "How many steps there are, on all pages."),
            "steps": list_of(record(_STEP)),
            "next": PAGE_LINK,
            "previous": PAGE_LINK,
        }
    ),
    "Tally": record(_TALLY, {"name": TEXT, "kind": word("pc", "npc")}),
    "Stats": record(
        {
            "seq": WHOLE,
            "session": maybe(WHOLE),
            "gauges": told(map_of(TEXT), "The label of each pool."),
            "characters": map_of(ref("Tally")),
            "table": record(_FLOWS),
            "sessions": list_of(
                record(_SESSION | {"characters": map_of(ref("Tally")), "table": record(_FLOWS)})
            ),
            "dice": list_of(record(_DIE)),
        }
    ),
    "Series": record(
        {"seq": WHOLE, "session": maybe(WHOLE)}
        | _SPAN
        | {"sessions": list_of(record(_SESSION | _SPAN)), "series": list_of(record(_CURVE))}
    ),
    "Sessions": record({"sessions": list_of(record(_SESSION | _SPAN | _TIMES))}),
}
