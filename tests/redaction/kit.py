"""Games in which one member's words can be told apart, and every place where they could be left."""

import json
import re
from contextlib import suppress
from itertools import count
from pathlib import Path
from secrets import token_hex

from sqlalchemy import select

from domain.errors import Problem
from domain.language.text import BLANK
from infrastructure.database.schema import metadata
from rouleau.application.commands import archives, members, playing, redactions
from rouleau.application.queries import admin_feed
from tests.infrastructure.archives.kit import exported
from tests.support.game import Participant, as_sent
from tests.support.moves import PAST_MOVES, PastMoves, moves_of

GOES, STAYS = "zzgoes", "zzstays"
_PLACES = ["la tête", "le bras", "le genou", "quelque part"]
_SHEET_COMMANDS = ("character.create", "character.update", "template.save")


def redact(gm, **wanted):
    return as_sent(redactions.redact(gm.principal, wanted))


def join(gm, name, role="player", characters=(), **fields):
    member = {"name": name, "role": role, "characters": list(characters)} | fields
    return Participant(gm.store, gm.id, members.invite(gm.principal, member, token_hex())["token"])


def forked(gm, **wanted):
    answer = archives.fork(gm.principal, wanted)
    return Participant(gm.store, answer["id"], answer["gm_token"])


class Writer:
    """Sends commands as one member, with their marker in every text that the command can hold."""

    def __init__(self, member, marker, rng):
        self.member, self.marker, self.rng = member, marker, rng
        self.system, self._numbers = member.principal.system, count()

    def send(self, command):
        command = self._planted(command, command["type"]) | {"nonce": self.word()}
        if "changes" in command:
            amended = self.member.entry(command["entry"])["type"]
            if amended in self.system.commands:
                command["changes"] = self._planted(command["changes"], amended)
        with suppress(Problem):
            playing.play(self.member.principal, command, self.word())

    def word(self):
        letters = "".join(chr(ord("a") + int(digit)) for digit in str(next(self._numbers)))
        return f"{self.marker}{letters}q"

    def text(self):
        forms = ["{}", "Il dit « {} ».", " {}\n", "{} 梅 e\u0301 !", "{} " + "et puis " * 10]
        return self.rng.choice(forms).format(self.word())

    def _planted(self, command, type_):
        rng, known = self.rng, self.system.commands[type_].model_fields
        texts = {"note": self.text, "text": self.text, "reason": self.text, "title": self.word}
        texts["location"] = lambda: f"{rng.choice(_PLACES)} {self.word()}"
        command = command | {
            name: make() for name, make in texts.items() if name in known and rng.random() < 0.8
        }
        if "action" in known and rng.random() < 0.5:
            command["action"] = f" {self.word()} "
        if command.get("formula"):
            command["formula"] = self._formula(command["formula"])
        if type_ == "encounter.start" and not (command.get("parallel") or command.get("prepared")):
            command["name"] = self.word()
        if "items" in known and rng.random() < 0.7:
            names = list(command.get("items") or ["Corde"])
            command["items"] = {name: {"quantity": 1, "note": self.text()} for name in names}
        return command | (self._sheet(command, known) if type_ in _SHEET_COMMANDS else {})

    def _sheet(self, command, known):
        rng = self.rng
        fields = {
            "profile": {rng.choice(["Don", "Passé"]): self.text()},
            "descriptions": {"Corde": self.text()},
        }
        if self.member.principal.is_gm:
            fields["gm_notes"] = self.text()
        if "familiar" in known:
            fields["familiar"] = self.word()
        for field in ("weapons", "spells", "bugi"):
            if isinstance(command.get(field), dict):
                fields[field] = {name: self._noted(one) for name, one in command[field].items()}
        return {name: value for name, value in fields.items() if rng.random() < 0.6}

    def _noted(self, thing):
        if not isinstance(thing, dict):
            return thing
        rolled = [name for name in ("damage", "heal") if isinstance(thing.get(name), str)]
        return thing | {"note": self.text()} | {name: self._formula(thing[name]) for name in rolled}

    def _formula(self, formula):
        return self.rng.choice(["{} # {}", "{} {}", "0[{1}] + {0}"]).format(formula, self.word())


def play_at_random(gm, writers, rng, steps):
    """`writers` take turns at random. What a player may not send, the last of them does."""
    system = gm.principal.system
    moves = moves_of(system.name)
    wordy = ["note", "roll", "give", "award", "character.update", "act", "attack", "familiar"]
    choices = [*moves.values(), *(moves[name] for name in wordy * 3 if name in moves)]
    for _ in range(steps):
        if rng.random() < 0.3:
            command = getattr(PastMoves(rng, gm, moves), rng.choice([*PAST_MOVES, "reveal"]))()
        else:
            command = rng.choice(choices)(rng, gm.state())
        if rng.random() < 0.2:
            command |= {"hidden": True}
        writer = rng.choice(writers)
        is_open = system.commands[command["type"]].for_players and "before" not in command
        (writer if is_open or writer.member.principal.is_gm else writers[-1]).send(command)


def all_that_is_read(*readers):
    """Their log, past and present sheets and archive, and the feed across campaigns."""
    read = []
    for reader in readers:
        last = reader.state()["seq"]
        read += [reader.entries(), *(reader.state(at) for at in (*range(1, last, 7), last))]
        read.append(exported(reader).decode())
    for view in ("gm", "table"):
        page = admin_feed.page(readers[0].store, admin_feed.Cursor(), 10_000, view)
        read += [item for _, item in page.items]
    return json.dumps(as_sent(read))


def all_that_is_stored(store):
    with store.database.read() as connection:
        rows = [connection.execute(select(table)).all() for table in metadata.tables.values()]
    stored = repr([list(map(tuple, table)) for table in rows])
    if store.database.is_sqlite:
        path = Path(store.database.url.database)
        files = path.parent.glob(f"{path.name}*")
        stored += "".join(file.read_bytes().decode("latin-1") for file in files)
    return stored


def words(marker, text):
    """Each marked word, with what leads up to it for a failure to show."""
    found = re.finditer(f"{marker}[a-j]*q?", text, re.IGNORECASE)
    return {one[0]: text[max(0, one.start() - 300) : one.end()] for one in found}


def restored(now, was):
    """What is read now, with each blank filled in again, unless it was a word that was to stay."""
    if isinstance(now, dict) and isinstance(was, dict):
        return {key: restored(item, was.get(key)) for key, item in now.items()}
    if isinstance(now, list) and isinstance(was, list) and len(now) == len(was):
        return list(map(restored, now, was))
    is_blanked = isinstance(now, str) and isinstance(was, str) and BLANK in now
    return was if is_blanked and STAYS not in was else now
