"""The rate limit."""

from dataclasses import replace

from domain.errors import RateLimited
from rouleau.server.rate_limit import RateLimiter
from tests.rouleau.api.client import NOTE, MemberClient, refused
from tests.support.game import Game
from tests.support.server import Server


def _allowed(limiter, principal):
    for count in range(10_000):
        try:
            limiter.charge(principal)
        except RateLimited:
            return count
    return None


def test_a_burst_is_ten_seconds_worth_and_refills_at_the_rate():
    now, principal = [1e6], Game("qin").principal
    limiter = RateLimiter(50, clock=lambda: now[0])
    for pause, expected in [(0, 500), (0, 0), (1, 50), (0.1, 5), (3600, 500)]:
        now[0] += pause
        assert _allowed(limiter, principal) == expected
    assert _allowed(limiter, replace(principal, holder="another")) == 500
    assert _allowed(RateLimiter(0), principal) is None


def test_a_token_has_one_allowance_across_workers(tmp_path):
    def send(gm, headers=None):
        with server.client(gm.token, gm.path) as http:
            return http.post("/entries", json=NOTE, headers=headers)

    # One command in ten minutes or so: none is given back while the test runs.
    with Server(str(tmp_path / "rouleau.db"), workers=2, rate_limit=0.002) as server:
        gm = MemberClient.new(server)
        player = gm.invite()
        assert [send(gm).status_code for _ in range(12)] == [201] + [429] * 11
        answer = gm.send(NOTE, headers={"On-Behalf-Of": player.member})
        assert "Trop de commandes" in refused(429, "rate_limited", answer)["detail"]
        assert 400 < int(answer.headers["retry-after"]) <= 500
        assert send(player).status_code == 201
        assert gm.get("/state")["seq"] == 3
