"""One member's HTTP client for a campaign on a real server."""

import json
from contextlib import contextmanager

from tests.rouleau.api.spec import check_answer

MEI = {
    "type": "character.create",
    "name": "Mei",
    "aspects": {"metal": 2, "water": 3, "fire": 2, "wood": 3, "earth": 3},
}
NOTE = {"type": "note", "text": "Il pleut."}


class MemberClient:
    def __init__(self, server, campaign, token, member=None):
        self.server, self.id, self.token, self.member = server, campaign, token, member
        self.path = f"/v1/campaigns/{campaign}"
        self.headers = {"Authorization": f"Bearer {token}"}

    @classmethod
    def of(cls, server, created):
        return cls(server, created["id"], created["gm_token"], created["you"]["id"])

    @classmethod
    def new(cls, server, system="qin", **settings):
        return cls.of(server, server.create_campaign(system, **settings))

    def request(self, method, path="", body=None, headers=None, **options):
        """Every answer is checked against the OpenAPI document."""
        headers = self.headers | (headers or {})
        answer = self.server.http.request(
            method, self.path + path, json=body, headers=headers, **options
        )
        check_answer(answer)
        return answer

    def get(self, path="", **params):
        return expect(200, self.request("GET", path, params=params or None))

    def send(self, command, **options):
        return self.request("POST", "/entries", command, **options)

    def play(self, command=None, /, **fields):
        return expect(201, self.send((command or {}) | fields))

    def entries(self):
        page = self.get("/entries", limit=1000)
        found = page["entries"]
        while page["next"]:
            page = self.get(page["next"].removeprefix(self.path))
            found += page["entries"]
        return found

    def invite(self, role="player", *characters):
        wanted = {"name": role, "role": role, "characters": characters}
        member = expect(201, self.request("POST", "/members", wanted))
        return MemberClient(self.server, self.id, member["token"], member["id"])

    @contextmanager
    def stream(self, query="", headers=None):
        """Gives the stream's entries, as an iterator that ends when the server ends it."""
        headers = self.headers | (headers or {})
        with (
            self.server.client() as http,
            http.stream("GET", f"{self.path}/stream{query}", headers=headers) as answer,
        ):
            assert answer.status_code == 200
            assert answer.headers["content-type"].startswith("text/event-stream")
            yield events_in(answer.iter_lines())


def events_in(lines):
    fields, heartbeats = {}, 0
    for line in lines:
        name, _, value = line.partition(": ")
        heartbeats += value == "heartbeat"
        assert heartbeats < 4, "the stream stays open, and says nothing"
        if name:
            fields[name] = value
        elif fields:
            entry = json.loads(fields["data"])
            assert int(fields["id"]) == entry["seq"]
            yield entry
            fields = {}


def expect(status, answer):
    assert answer.status_code == status, answer.text
    return answer.json() if answer.content else None


def refused(status, code, answer):
    assert answer.status_code == status, answer.text
    assert answer.headers["content-type"] == "application/problem+json"
    problem = answer.json()
    assert (problem["status"], problem["code"]) == (status, code)
    assert problem["detail"]
    return problem


def bearer(token):
    return {"Authorization": f"Bearer {token}"}
