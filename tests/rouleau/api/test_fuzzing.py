"""Schemathesis finds no 500, and no answer outside the document."""

import os

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings, strategies
from schemathesis import GenerationMode

from tests.rouleau.api.client import MemberClient, bearer
from tests.rouleau.api.spec import operations
from tests.support.moves import SYSTEMS, rules_of

EXAMPLES = int(os.environ.get("ROULEAU_TEST_FUZZ_EXAMPLES", 10))
COMMANDS = "/v1/campaigns/{campaign}/entries"
CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
]


def _campaign(server, system):
    gm = MemberClient.new(server, system)
    for character in rules_of(system).CAST:
        gm.play({"type": "character.create"} | character)
    return gm


def _fuzz(document, gm, method, path, examples):
    """Returns the statuses seen. Most ids are put right, or every request would be a 401."""
    operation = schemathesis.openapi.from_dict(document)[path][method]
    cast, seen = list(gm.get("/state")["characters"]), set()
    token = gm.token if "{campaign}" in path else gm.server.host_token
    real = {"character": cast[0], "member": gm.invite().member, "seq": 2}
    if path.startswith("/v1/admin"):
        # A campaign of its own, since it may end frozen or erased.
        token, real["id"] = gm.server.admin_token, MemberClient.new(gm.server).id
    schemathesis.checks.load_all_checks()
    checks = schemathesis.checks.CHECKS.get_by_names(CHECKS)

    def run(case, put_right):
        ids = {name: real[name] for name in case.path_parameters if put_right and name in real}
        case.path_parameters |= ids | ({"campaign": gm.id} if "{campaign}" in path else {})
        if put_right:
            case.headers.pop("On-Behalf-Of", None)
            if path.endswith("feed"):
                case.headers.pop("Last-Event-ID", None)
                case.query.pop("after", None)
            for field in ("choices", "without", "if_seq") if isinstance(case.body, dict) else ():
                # They name entries and dice, which random values all but never do.
                case.body.pop(field, None)
            if (
                path.endswith("redactions")
                and isinstance(case.body, dict)
                and case.body.get("member")
            ):
                # A member can be redacted only once, and previewed after that.
                case.body, case.query = (
                    {"member": real["member"]},
                    {"preview": str(201 in seen).lower()},
                )
            for field in ("character", "target"):
                if isinstance(case.body, dict) and field in case.body:
                    case.body[field] = cast[field == "target"]
        answer = case.call(base_url=gm.server.url, headers=bearer(token))
        case.validate_response(answer, checks=checks)
        seen.add(answer.status_code)

    quick = settings(
        max_examples=examples, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
    )
    cases = [operation.as_strategy(generation_mode=mode) for mode in GenerationMode]
    mostly = strategies.sampled_from([True, True, True, False])
    quick(given(strategies.one_of(cases), mostly)(run))()
    return seen


def _document_for(server, union):
    document = server.http.get("/openapi.json").json()
    document["components"]["schemas"]["Command"] = {"$ref": f"#/components/schemas/{union}"}
    return document


def test_every_route(any_server):
    document, gm, seen = (
        _document_for(any_server, "QinCheckCommand"),
        _campaign(any_server, "qin"),
        set(),
    )
    for method, path, operation in operations():
        # A stream has no end, and a route that takes nothing has nothing to vary.
        if "security" in operation and not path.endswith(("stream", "metrics")):
            seen |= _fuzz(document, gm, method, path, EXAMPLES)
    assert {200, 201, 422} <= seen


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_commands_of_each_system(server, system):
    document = _document_for(server, f"{system.title()}Command")
    assert {201, 422} <= _fuzz(document, _campaign(server, system), "POST", COMMANDS, 6 * EXAMPLES)


def test_redactions(server):
    document, path = server.http.get("/openapi.json").json(), "/v1/campaigns/{campaign}/redactions"
    assert {200, 201, 422} <= _fuzz(document, _campaign(server, "qin"), "POST", path, 6 * EXAMPLES)
