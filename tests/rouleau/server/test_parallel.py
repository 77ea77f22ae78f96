"""Twenty at once, across two workers."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests.rouleau.api.client import NOTE, bearer

CROWD = 20


def at_once(gm, command, headers=None):
    start = threading.Barrier(CROWD)

    def send(_):
        with gm.server.client(gm.token) as http:
            # Connected first, so that the commands themselves leave together.
            http.get("/healthz")
            start.wait(60)
            return http.post(f"{gm.path}/entries", json=command, headers=headers)

    with ThreadPoolExecutor(CROWD) as threads:
        return list(threads.map(send, range(CROWD)))


def statuses(answers):
    return Counter(answer.status_code for answer in answers)


def test_every_blow_counts(any_gm):
    before = any_gm.get("/characters/mei")["breath"]
    answers = at_once(any_gm, {"type": "damage", "target": "Mei", "amount": 1})
    assert sorted(answer.json()["seq"] for answer in answers) == list(range(3, 3 + CROWD))
    assert any_gm.get("/characters/mei")["breath"] == before - CROWD
    assert any_gm.get("/verification")["sound"]


def test_one_gets_the_last_chi(any_gm):
    any_gm.play(type="adjust", character="Mei", field="chi", to=1)
    answers = at_once(any_gm, {"type": "chi.spend", "character": "Mei", "amount": 1})
    assert statuses(answers) == {201: 1, 409: CROWD - 1}
    assert any_gm.get("/characters/mei")["chi"] == 0


def test_one_ends_the_encounter(any_gm):
    any_gm.play(type="encounter.start", characters=["Mei"])
    assert statuses(at_once(any_gm, {"type": "encounter.end"})) == {201: 1, 409: CROWD - 1}


def test_one_is_not_stale(any_gm):
    assert statuses(at_once(any_gm, NOTE | {"if_seq": 2})) == {201: 1, 409: CROWD - 1}


def test_retries_of_one_key_make_one_entry(any_gm):
    answers = at_once(any_gm, {"type": "roll", "formula": "10d100"}, {"Idempotency-Key": "once"})
    assert statuses(answers) == {201: CROWD}
    assert all(answer.json() == answers[0].json() for answer in answers)
    assert any_gm.get()["seq"] == 3


def test_metrics_add_up_whichever_worker_answers(gm):
    series = '{method="POST",route="/v1/campaigns/{campaign}/entries",status="201"} '

    def counted():
        with gm.server.client() as http:
            text = http.get("/metrics", headers=bearer(gm.server.host_token)).text
        return float(text.partition(series)[2].split()[0])

    before = counted()
    at_once(gm, NOTE)
    assert {counted() for _ in range(6)} == {before + CROWD}
