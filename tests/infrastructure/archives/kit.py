"""Games worth archiving, and a forger who makes every hash again."""

import hashlib
import io
import json
from contextlib import suppress
from functools import cache
from random import Random

import pytest
from sqlalchemy import func, select

from domain.errors import BadArchive, Problem
from infrastructure.database.schema import metadata
from rouleau.application.commands import archives
from rouleau.application.queries import verifying
from tests.support.dice import seed_dice
from tests.support.game import Game, Participant
from tests.support.moves import PAST_MOVES, PastMoves, moves_of, rules_of


def random_game(system, seed, steps, store=None):
    """Every kind of command, with hidden ones and changes to the past among them."""
    seed_dice(f"{system} {seed}")
    game, rng, moves = Game(system, store=store), Random(seed), moves_of(system)
    game.play_all(rules_of(system).CAST)
    for _ in range(steps):
        if rng.random() < 0.3:
            command = getattr(PastMoves(rng, game, moves), rng.choice(PAST_MOVES))()
        else:
            command = rng.choice(list(moves.values()))(rng, game.state())
        hidden = {"hidden": True} if rng.random() < 0.15 else {}
        with suppress(Problem):
            game.play(command | hidden | {"nonce": rng.choice(["", "é\n梅"])})
    return game


def story(store=None):
    """A short game whose seqs the tests know."""
    seed_dice("story")
    game = Game("qin", "en", store=store, name="Le Gué d'Éloïse")
    mei, _, bandit, *_ = rules_of("qin").CAST
    check = {"type": "check", "character": "mei", "aspect": "wood"}
    commands = {
        2: mei,
        3: {"type": "roll", "formula": "3d20", "nonce": "à moi"},
        4: check | {"difficulty": 7, "dice": {"yin": 3}},
        5: {"type": "roll", "formula": "2d100", "hidden": True, "note": "zzsecret until 8"},
        6: {"type": "amend", "entry": 3, "changes": {"formula": "5d20"}},
        7: {"type": "amend", "entry": 3, "changes": {"formula": "2d20"}},
        8: {"type": "reveal", "entry": 5},
        9: bandit | {"name": "zzsecret", "hidden": True},
        10: {"type": "session.start", "title": "梅 “🎲”"},
        11: {"type": "damage", "target": "mei", "amount": 3},
        12: {"type": "undo", "entries": [11]},
        13: {"type": "encounter.start", "characters": ["mei", "zzsecret"], "hidden": True},
        14: {"type": "round.start"},
        15: {"type": "note", "text": "Il pleut : \\u0000 n'est que du texte.", "before": 11},
    }
    assert game.play_all(commands.values()) == list(commands)
    return game


@cache
def story_archives():
    """The GM's archive, then a player's."""
    game = story()
    return exported(game), exported(game.player("mei"))


def exported(member):
    return b"".join(archives.export(member.principal))


def verified(data):
    return verifying.verify_file(io.BytesIO(data))


def imported(store, data, **options):
    answer = archives.import_archive(store, io.BytesIO(data), **options)
    return Participant(store, answer["id"], answer["gm_token"])


def rows_in(store):
    with store.database.read() as connection:
        counts = (select(func.count()).select_from(table) for table in metadata.tables.values())
        return sum(connection.execute(count).scalar() for count in counts)


def refusal(store, data, kind=BadArchive, **options):
    before = rows_in(store)
    with pytest.raises(kind) as refused:
        imported(store, data, **options)
    assert rows_in(store) == before
    return refused.value


def sha(text):
    return hashlib.sha256(text.encode()).hexdigest()


class Forgery:
    """An archive taken apart. `table` and `sealed` hold each entry's parts by seq, to edit."""

    def __init__(self, data):
        self.header, *self.lines = map(json.loads, data.splitlines())
        self.table, self.sealed = (
            {line["seq"]: json.loads(line[part]) for line in self.lines if part in line}
            for part in ("table", "sealed")
        )

    def both(self, seq):
        return [parts[seq] for parts in (self.table, self.sealed) if seq in parts]

    def cut_after(self, seq):
        del self.lines[seq:]
        return self

    def rehashed(self):
        previous = "0" * 64
        for line in self.lines:
            line["table"] = _text(self.table[line["seq"]])
            if "sealed" in line:
                line["sealed"] = _text(self.sealed[line["seq"]])
            sealed_digest = line.get("sealed_digest") or sha(line["sealed"])
            previous = line["hash"] = sha(previous + sha(line["table"]) + sealed_digest)
        header = self.header | {"last_seq": len(self.lines), "last_hash": previous}
        return "".join(json.dumps(line) + "\n" for line in [header, *self.lines]).encode()


def _text(part):
    text = json.dumps(part, ensure_ascii=False, separators=(",", ":"))
    return text.encode("utf-8", "backslashreplace").decode()
