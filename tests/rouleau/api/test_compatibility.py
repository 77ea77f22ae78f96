"""A program written against the first release's OpenAPI document keeps working."""

import json
from copy import deepcopy

import pytest

from tests.rouleau.api.outline import REQUIRED, outline
from tests.rouleau.api.spec import published
from tests.support.server import ROOT

RELEASED = json.loads((ROOT / "tests/fixtures/openapi-0.1.0.json").read_text("utf-8"))
BODIES = ("#NewCampaign", "#NewMember", "#MemberChanges", "#Fork")


def _is_sent(name, place):
    return name.endswith("Command") or name in BODIES or place.startswith("request")


def _breaks(document):
    """What the release had and the document lacks, and what a client must now send as well."""
    current = outline(document, {name[1:] for name in RELEASED if name.startswith("#")})
    for name, places in RELEASED.items():
        for place, facts in places.items():
            kept = current[name].get(place)
            promised = set(facts) - ({REQUIRED} if _is_sent(name, place) else set())
            if kept is None:
                yield f"{name} {place}: gone"
            elif lost := promised - kept:
                yield f"{name} {place}: no longer {', '.join(sorted(lost))}"
        for place, facts in current[name].items():
            parent = place.rpartition(".")[0]
            # A union may gain a member, such as a new command, with required fields of its own.
            existed = parent == "request" or "object" in places.get(parent, ())
            was_optional = existed and REQUIRED not in places.get(place, ())
            if _is_sent(name, place) and REQUIRED in facts and was_optional:
                yield f"{name} {place}: now required"


def test_every_released_route_parameter_status_and_field_is_kept():
    assert list(_breaks(published())) == []


STATE = "/v1/campaigns/{campaign}/state"


@pytest.mark.parametrize(
    ("damage", "noticed"),
    [
        (lambda paths, _: paths.pop(STATE), f"GET {STATE} id: gone"),
        (lambda paths, _: paths[STATE]["get"]["responses"].pop("404"), f"GET {STATE} 404: gone"),
        (
            lambda paths, _: paths[STATE]["get"]["parameters"][1].update(required=True),
            f"GET {STATE} request.query:at: now required",
        ),
        (
            lambda _, schemas: schemas["Clock"]["required"].remove("day"),
            "#State .clock.day: no longer required",
        ),
        (
            lambda _, schemas: schemas["QinNoteCommand"]["required"].append("mood"),
            "#QinNoteCommand .mood: now required",
        ),
    ],
)
def test_a_break_is_noticed(damage, noticed):
    document = deepcopy(published())
    damage(document["paths"], document["components"]["schemas"])
    assert noticed in _breaks(document)
