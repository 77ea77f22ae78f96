"""A marker is planted in everything hidden. After random play, no player can fetch it."""

import json
import re
from contextlib import suppress
from random import Random

import pytest
from fastapi.routing import iter_route_contexts
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from domain.errors import Problem
from domain.preparation import PREPARATION_TYPES
from rouleau import web
from rouleau.web.access import MEMBER_PATH
from tests.rouleau.web.pages import Html, Reader
from tests.support.dice import seed_dice
from tests.support.game import Game, shared_store
from tests.support.moves import PAST_MOVES, SYSTEMS, PastMoves, moves_of, rules_of, with_waivers
from tests.support.server import Server

WORD, NEAR_MISS, DIFFICULTY = "zzsecret", "zzsecre", 987_500
# The difficulty, or a margin against it, as a number of its own and not part of a hash.
MARKER = re.compile(rf"{WORD}|(?<![\w.])987\d{{3}}(?!\w)", re.IGNORECASE)
SPY = "espion"
"""An NPC whom the table sees, and whose sheet is full of the marker."""
BELONGINGS = {"counters": {WORD: 9}, "items": {f"Clef {WORD}": {"quantity": 9, "note": WORD}}}
CAMPAIGN = "/v1/campaigns/{campaign}"


@pytest.fixture(scope="module")
def server():
    with Server(str(shared_store().database.url)) as server:
        yield server


class SecretiveGm:
    """Plays at random, but says the marker only in what is hidden, and reveals nothing."""

    def __init__(self, system, rng):
        self.game, self.rng, self.moves = Game(system), rng, moves_of(system)
        cast = rules_of(system).CAST
        self.game.play_all([self._with_notes(one) for one in cast])
        ghost = {"name": f"Ombre {WORD}", "id": f"{WORD}-ombre", "hidden": True}
        self.game.play(cast[-1] | ghost)
        self.game.play(cast[-1] | {"name": f"Prince {WORD}", "id": "masque", "known_as": "Masque"})
        spy = {"name": "Espion", "id": SPY} | BELONGINGS | self._story()
        self.about_the_spy = {self.game.play(cast[-1] | spy)["seq"]}
        self.game.play(type="template.save", name=f"Spectre {WORD}", like=ghost["id"])
        foes = [{"template": f"Spectre {WORD}", "count": 2}]
        self.game.play(type="encounter.prepare", name=f"Piège {WORD}", foes=foes)

    def play(self):
        state = self.game.state()
        command = self.rng.choice(list(self.moves.values()))(self.rng, state)
        command = with_waivers(self.rng, self.game.settings["system"], command)
        if "known_as" in command and command["known_as"] is None:
            # In the open, taking a disguise off would tell the name.
            self._try(command | {"hidden": True})
        elif command["type"] in PREPARATION_TYPES:
            self._try(self._prepared(command))
        elif command["type"] == "character.create" and command.keys() & {"template", "like"}:
            # A copy under a name of its own tells nothing of its model.
            self._try(command)
        elif command["type"] == "note" and "to" in command:
            npcs = [id_ for id_ in command["to"] if state["characters"][id_]["kind"] == "npc"]
            self._try(command | {"to": npcs, "text": WORD} if npcs else command)
        elif command["type"] == "check.call" and isinstance(command.get("difficulty"), int):
            hidden = bool(MARKER.search(json.dumps(command)))
            self._try(command | {"difficulty": DIFFICULTY, "secret": True, "hidden": hidden})
        elif MARKER.search(json.dumps(command)) or self.rng.random() < 0.2:
            self._try(command | self._planted(command) | {"hidden": True, "note": WORD})
        else:
            self._try(command)

    def equip_the_spy(self):
        """In open entries. The description dangles, so that a warning bears the marker too."""
        command = self.rng.choice(
            [
                {"type": "award", "target": SPY} | BELONGINGS,
                {"type": "pay", "character": SPY, "items": {f"Clef {WORD}": 1}},
                {"type": "give", "character": SPY, "target": "masque", "counters": {WORD: 1}},
                {"type": "character.update", "character": SPY} | BELONGINGS | self._story(),
            ]
        )
        with suppress(Problem):
            self.about_the_spy.add(self.game.play(command)["seq"])

    def _story(self):
        text = f"{WORD} {self.rng.randint(1, 9)}"
        return {"profile": {WORD: text}, "descriptions": {f"Botte {WORD}": text}}

    def change_the_past(self):
        past = PastMoves(self.rng, self.game, self.moves)
        command = getattr(past, self.rng.choice([m for m in PAST_MOVES if m != "reveal"]))()
        target = past.log[command.get("entry", 1) - 1]
        if "known_as" in command | command.get("changes", {}):
            return
        if command["type"] in PREPARATION_TYPES:
            command = self._prepared(command)
        if target["visibility"] == "hidden" or target["seq"] in self.about_the_spy:
            # Amended, a name or a title might stand on a sheet that the table sees.
            command.pop("changes", None)
            self._try(command | ({"note": WORD} if target["visibility"] == "hidden" else {}))
        elif "before" in command and MARKER.search(json.dumps(command)):
            self._try(command | {"hidden": True})
        elif not MARKER.search(json.dumps(command)):
            self._try(command)

    def _prepared(self, command):
        """Not sent `hidden`. One with a secret in it bears the marker, and so starts hidden."""
        is_secret = command["type"] == "encounter.prepare" and MARKER.search(json.dumps(command))
        return command | {"note": WORD} | ({"name": WORD} if is_secret else {})

    def _planted(self, command):
        said = {"text", "title", "affliction", "reason"} & command.keys()
        if command["type"] in ("encounter.start", "character.update"):
            said.add("name")
        if command["type"] == "condition.apply" and self.rng.random() < 0.5:
            said.add("condition")
        return dict.fromkeys(said, WORD)

    def _try(self, command):
        with suppress(Problem):
            if not (self._gives_a_name_away(command) or _hands_a_secret_over(command)):
                self.game.play(self._with_notes(command))

    def _gives_a_name_away(self, command):
        """By starting what was prepared with a hidden NPC, or by copying a secret name."""
        shown = self.game.preview(command)["reveals"]
        copied = (command | command.get("changes", {})).get("like")
        names = (self.game.sheet(id_)["name"] for id_ in filter(None, [*shown, copied]))
        return any(map(MARKER.search, names))

    def _with_notes(self, command):
        """The GM's notes are secret even in an open entry."""
        if "gm_notes" in command.get("changes", ()):
            return command | {"changes": command["changes"] | {"gm_notes": WORD}}
        if command["type"] not in ("character.create", "character.update", "template.save"):
            return command
        return command | {"gm_notes": f"{WORD} {self.rng.randint(1, 9)}"}


def _hands_a_secret_over(command):
    """A PC's sheet is open to the table, whatever was put on it and however."""
    makes_a_pc = (command | command.get("changes", {})).get("kind") == "pc"
    return makes_a_pc or (command["type"] == "give" and MARKER.search(json.dumps(command)))


def with_a_near_miss(rng, command):
    """So that a refusal offers the nearest names."""
    names = [field for field, value in command.items() if isinstance(value, str)][1:]
    return command | {rng.choice(names): NEAR_MISS} if names and rng.random() < 0.4 else command


def what_a_player_is_answered(http, gm, pcs):
    rng, state = gm.rng, gm.game.state()
    command = rng.choice(list(gm.moves.values()))(rng, state)
    if state["calls"] and rng.random() < 0.5:
        command = {"type": "check", "character": rng.choice(pcs), "answer": True}
    command = with_a_near_miss(rng, command)
    if not MARKER.search(json.dumps(command)):
        for path in ("odds", "entries?preview=true"):
            yield path, http.post(path, json=command).text


def what_a_player_can_read(http, game):
    last, ids = game.state()["seq"], [one for one in game.state()["characters"] if WORD not in one]
    fields = {field for id_ in ids for field in game.sheet(id_)}
    reads = {
        "": [""],
        "/entries": ["?limit=1000", "?type=hidden", "?status=undone", f"?character={NEAR_MISS}"],
        "/entries/{seq}": range(1, last + 1, 9),
        "/state": [f"?at={seq}&corrected={seq % 2}" for seq in range(last, 0, -3)],
        "/characters/{character}": [*ids, NEAR_MISS, *(f"{id_}?format=html" for id_ in ids)],
        "/characters/{character}/explain": [
            f"{id_}/explain?field={field}"
            for id_ in ids
            for field in [
                NEAR_MISS,
                *fields & {"conditions", "afflictions", "name", "counters", "gm_notes"},
                *(("items", "profile", "descriptions") if id_ == SPY else ()),
            ]
        ],
        "/explain": [f"?field={field}" for field in (NEAR_MISS, "fear", "tokens")],
        "/stats": [""],
        "/series": [""],
        "/sessions": [""],
        "/recap": ["?style=story", *(f"?format={one}" for one in ("md", "html", "csv"))],
        "/archive": [""],
        "/verification": [""],
        "/members": [""],
        "/secrets": [""],
        "/roster": [""],
    }
    for route, endings in reads.items():
        for ending in endings:
            answer = http.get(f"{str(http.base_url).rstrip('/')}{route.partition('{')[0]}{ending}")
            assert answer.status_code < 500
            yield route, answer.text
    with http.stream("GET", "stream", headers={"Last-Event-ID": "0"}) as stream:
        for line in stream.iter_lines():
            yield "/stream", line
            if line.startswith("data:") and json.loads(line[5:])["seq"] == last:
                break


def what_a_player_is_prompted(browser, rng):
    """The table in mid-game, and a few of its forms, each sent back for its odds and dice."""
    board = browser.get("/board").text
    yield "/board", board
    forms = [address for address in Html(board).buttons() if "/form/" in address]
    prompts = [address for address in forms if re.search("/defend|answer=", address)]
    for address in (*prompts, *rng.sample(forms, 2)):
        opened = browser.get(address).text
        form, path = Html(opened), address.removeprefix(browser.base).partition("?")[0]
        radios = [one for _, one in form.tags if one.get("type") == "radio"]
        picked = {one["name"]: one["value"] for one in radios if rng.random() < 0.2}
        redrawn = browser.post(path, form, **picked)
        assert redrawn.status_code < 500
        yield "/form/{type}", opened + redrawn.text


def what_a_player_can_browse(browser, game, pcs):
    last = game.state()["seq"]
    moments = range(last, 0, -40)
    ids = [one for one in game.state()["characters"] if WORD not in one]
    pages = {
        "": [""],
        "/": [""],
        "/history": [*(f"?at={at}&before={at}" for at in moments), f"?q={NEAR_MISS}"],
        "/entry": [f"?seq={seq}" for seq in range(1, last + 1, 9)],
        "/sheet": [f"?character={id_}" for id_ in (*ids, NEAR_MISS)],
        "/print": [f"?character={id_}" for id_ in (*ids, NEAR_MISS)],
        "/why": [
            f"?character={id_}&field={field}&at={at}"
            for id_ in pcs
            for field in (game.principal.system.gauges[0].name, "conditions")
            for at in ("", last // 2)
        ],
        "/menu": ["", f"?character={pcs[0]}"],
        "/review": ["", f"?character={NEAR_MISS}"],
        "/recap": ["?format=html", "?format=html&style=story"],
        "/roster": [""],
        "/roster/file": ["?format=csv"],
        "/redaction": [f"?entries={last}"],
        **{route: [""] for route in ("/settings", "/campaign", "/member", "/fork", "/archive")},
        **{route: [""] for route in ("/board", "/prepare", "/forget")},
    }
    for route, endings in pages.items():
        for ending in endings:
            answer = browser.get(route + ending)
            assert answer.status_code < 500, route + ending
            yield route, answer.text
    with browser.client.stream("GET", f"{browser.base}/live") as stream:
        yield "/live", next(line for line in stream.iter_lines() if line.startswith("data:"))


@pytest.mark.parametrize("system", SYSTEMS)
@settings(max_examples=settings().max_examples // 16, phases=[Phase.generate])
@given(seed=st.integers(0, 2**32))
def test_no_marker_reaches_a_player(server, system, seed):
    seed_dice(seed)
    gm = SecretiveGm(system, Random(seed))
    game = gm.game
    pcs = [id_ for id_, sheet in game.state()["characters"].items() if sheet["kind"] == "pc"]
    player, fetched, shown = game.player(*pcs), [], []

    with (
        server.client(player.token, CAMPAIGN.format(campaign=game.id)) as http,
        server.client() as with_cookies,
    ):
        browser, clicks = Reader(with_cookies, player), Random(seed)
        for turn in range(200):
            gm.change_the_past() if turn % 6 == 5 else gm.play()
            if turn % 10 == 0:
                gm.equip_the_spy()
            if turn % 4 == 0:
                fetched += what_a_player_is_answered(http, gm, pcs)
            if turn % 40 == 39:
                shown += what_a_player_is_prompted(browser, clicks)
        fetched += what_a_player_can_read(http, game)
        shown += what_a_player_can_browse(browser, game, pcs)

    assert MARKER.search(json.dumps(game.entries()))
    leaks = [(route, around(text)) for route, text in fetched + shown if MARKER.search(text)]
    assert leaks == []
    assert player.entries(q=WORD) == player.entries(q=str(DIFFICULTY)) == []
    paths = server.http.get("/openapi.json").json()["paths"]
    readable = {path for path, verbs in paths.items() if "get" in verbs and CAMPAIGN in path}
    assert readable <= {CAMPAIGN + route for route, _ in fetched}
    pages = {page.path for page in iter_route_contexts(web.router.routes) if "GET" in page.methods}
    assert {one for one in pages if one.startswith(MEMBER_PATH)} == {
        MEMBER_PATH + route for route, _ in shown
    }


def around(text):
    found = MARKER.search(text).start()
    return text[max(0, found - 300) : found + 60]
