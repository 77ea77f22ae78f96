"""Random commands of every type: a system's own, the shared ones, and changes to the past."""

from importlib import import_module

from domain.history.entries import HISTORY_TYPES, REDACTION
from domain.rules import rule_system
from tests.support.picks import in_play, rename, sometimes

SYSTEMS = ["qin", "tianmu", "indecises"]
POLICIES = ["stop", "cascade", "recompute", "keep", "keep"]
_ALIASES = ["Mendiant", "Moine"]
_ITEMS = ["Corde", "pilule", "Jade"]
_NOT_AMENDABLE = {"type", "id", "hidden", "secret", "blind"}
_OWN = {"id", "count", "kind", "current"}


def rules_of(system):
    """The module that holds a system's `CAST`, `MOVES` and `fight`."""
    return import_module(f"tests.domain.rules.{system}.moves")


def moves_of(system):
    """For each command that can be undone, a function of a `Random` and the GM's state."""
    cast = rules_of(system).CAST

    def create(rng, state):
        name = rng.choice(["Éloïse", "梅", "Garde", cast[0]["name"]])
        model = {field: value for field, value in rng.choice(cast).items() if field != "id"}
        pool = rng.choice([one.name for one in rule_system(system).gauges if not one.is_budget])
        model |= sometimes(rng, 0.3, current={pool: rng.randint(0, 3)})
        if rng.random() < 0.3:
            model = {"type": "character.create", **_sheet_source(rng, state)}
        disguise = sometimes(rng, 0.3, kind="npc", known_as=rng.choice(_ALIASES))
        return model | _details(rng) | {"name": name} | sometimes(rng, 0.2, count=2) | disguise

    def save_template(rng, state):
        sheet = {field: value for field, value in rng.choice(cast).items() if field not in _OWN}
        sheet = sheet if rng.random() < 0.7 else _sheet_source(rng, state)
        disguise = sometimes(rng, 0.2, known_as=rng.choice(_ALIASES))
        return sheet | disguise | {"type": "template.save", "name": rng.choice(["Sbire", "Garde"])}

    def update(rng, state):
        if rng.random() < 0.7:
            own = rules_of(system).MOVES["character.update"](rng, state)
            return own | _details(rng, removes=True)
        names = [{"known_as": alias} for alias in (*_ALIASES, None)] + [{"name": "Wu"}]
        change = rng.choice(names) | sometimes(rng, 0.4, hidden=True)
        return {
            "type": "character.update",
            "character": rng.choice(_ids_in_play(state)[-2:]),
        } | change

    def rename_on_sheet(rng, state):
        sheets = in_play(state)
        if rng.random() < 0.3 and any(one["items"] or one["profile"] for one in sheets):
            return rename(rng, sheets, ["items", "profile", "descriptions"])
        return rules_of(system).MOVES["sheet.rename"](rng, state)

    ordered = {"initiative.set": _set_initiative} if rule_system(system).has_order else {}
    edits = {"character.update": update, "sheet.rename": rename_on_sheet}
    return (
        _SHARED
        | ordered
        | {"character.create": create, "template.save": save_template}
        | rules_of(system).MOVES
        | edits
    )


def with_waivers(rng, system, command):
    """Now and then, with a `verdict`, `waive` or `without` that the GM sends."""
    rules = rule_system(system)
    waivers = sometimes(rng, 0.08, waive=True)
    if "verdict" in rules.commands[command["type"]].model_fields:
        waivers |= sometimes(rng, 0.1, verdict=rng.choice(["success", "failure"]))
        if rules.modifier_dice:
            waivers |= sometimes(rng, 0.15, without=rng.sample(rules.modifier_dice, 3))
    return command | waivers


def _ids_in_play(state):
    return [sheet["id"] for sheet in in_play(state)] or ["nobody"]


def _fighters(rng, state):
    """Those of one encounter."""
    return (state["encounters"] and rng.choice(state["encounters"])["characters"]) or ["nobody"]


def _outside(state):
    fighting = {id_ for one in state["encounters"] for id_ in one["characters"]}
    return [id_ for id_ in _ids_in_play(state) if id_ not in fighting] or _ids_in_play(state)


def _which(rng, state):
    """An encounter by its name or by a fighter, mostly where there are several."""
    if not state["encounters"]:
        return {}
    one = rng.choice(state["encounters"])
    name = rng.choice([one["name"] or "encounter", *one["characters"][:1]])
    return sometimes(rng, 0.9 if len(state["encounters"]) > 1 else 0.2, encounter=name)


def _one_or_two(rng, ids):
    if rng.random() < 0.7:
        return {"character": rng.choice(ids)}
    return {"characters": rng.sample(ids, min(2, len(ids)))}


def _some(rng, ids):
    return rng.sample(ids, rng.randint((len(ids) + 1) // 2, len(ids)))


def _pass_time(rng, state):
    span = rng.choice([{"hours": rng.randint(1, 30)}, {"days": 8}, {"nights": 1}])
    rest = rng.choice(["full", "light", "none", {_ids_in_play(state)[0]: "full"}])
    return {"type": "time.pass", "rest": rest, **span, **sometimes(rng, 0.3, sleep=3)}


def _roll(rng, state):
    formula = rng.choice(["2d6+3", "4d6kh3", "d6!", "d% <= 40", "(d8 + d4) * 2 >= 12"])
    who = sometimes(rng, 0.7, character=rng.choice(_ids_in_play(state)))
    return {"type": "roll", "formula": formula, **who}


def _on_targets(type_, most):
    def move(rng, state):
        ids = _ids_in_play(state)
        who = {"target": rng.choice(ids)} if rng.random() < 0.7 else {"targets": _some(rng, ids)}
        return {"type": type_, "amount": rng.randint(1, most), **who}

    return move


def _remove_condition(rng, state):
    sheets = state["characters"]
    held = [(id_, name) for id_ in sheets for name in sheets[id_]["conditions"]]
    target, condition = rng.choice(held or [("nobody", "nothing")])
    return {"type": "condition.remove", "target": target, "condition": condition}


def _encounter_terms(rng, state):
    characters = _some(rng, _outside(state))
    beside = {"parallel": True, "name": rng.choice(["La cave", "Le toit"])}
    return {
        "characters": characters,
        **sometimes(rng, 0.5, name="Le gué"),
        **sometimes(rng, 0.2, ambush=True),
        **sometimes(rng, 0.2, surprised=characters[:1]),
        **sometimes(rng, 0.3, together=True),
        **sometimes(rng, 0.8 if state["encounters"] else 0.1, **beside),
    }


def _start_encounter(rng, state):
    if state["prepared"] and rng.random() < 0.5:
        beside = {"parallel": True} if state["encounters"] else {}
        return {"type": "encounter.start", "prepared": _a_key(rng, state["prepared"]), **beside}
    return {"type": "encounter.start", **_encounter_terms(rng, state)}


def _prepare(rng, state):
    foe = {"template": _a_key(rng, state["templates"]), **sometimes(rng, 0.6, count=2)}
    foes = [foe | sometimes(rng, 0.2, surprised=True)] if state["templates"] else []
    terms = _encounter_terms(rng, state) | {"name": rng.choice(["La grange", "Le pont"])}
    return {"type": "encounter.prepare", **terms, "foes": foes}


def _a_key(rng, named):
    return rng.choice([*named] or ["Rien"])


def _sheet_source(rng, state):
    if state["templates"] and rng.random() < 0.6:
        return {"template": _a_key(rng, state["templates"])}
    return {"like": rng.choice(_ids_in_play(state))}


def _forget(type_, key):
    return lambda rng, state: {"type": type_, "name": _a_key(rng, state[key])}


def _join(rng, state):
    return {"type": "encounter.join", **_one_or_two(rng, _outside(state)), **_which(rng, state)}


def _leave(rng, state):
    return {"type": "encounter.leave", **_one_or_two(rng, _fighters(rng, state))}


def _set_initiative(rng, state):
    return {"type": "initiative.set", "order": _some(rng, _fighters(rng, state))}


def _on_encounter(type_):
    return lambda rng, state: {"type": type_, **_which(rng, state)}


def _retire(rng, state):
    # The latest to arrive, so that the cast, which the other moves are made for, mostly stays.
    ids = _ids_in_play(state)
    who = {"character": ids[-1]} if rng.random() < 0.8 else {"characters": ids[-2:]}
    return {"type": "character.retire", **who, "dead": rng.random() < 0.5}


def _cancel_call(rng, state):
    called = [call["character"] for call in state["calls"]]
    return {"type": "check.cancel", "character": rng.choice(called or _ids_in_play(state))}


def _note(rng, state):
    to = sometimes(rng, 0.5, to=_some(rng, _ids_in_play(state))[:2])
    return {"type": "note", "text": "Il pleut.", **to}


def _details(rng, removes=False):
    """Some of the fields that a sheet has in every system."""

    def value(*choices):
        return rng.choice([*choices, *([None] if removes else [])])

    return (
        sometimes(rng, 0.2, profile={rng.choice(["Don", "Patrie"]): value("Tigre", "Zhao")})
        | sometimes(rng, 0.2, items={rng.choice(_ITEMS): value(2, {"note": "usée"})})
        | sometimes(rng, 0.1, descriptions={rng.choice(_ITEMS): value("Un souvenir")})
        | sometimes(rng, 0.2, gm_notes=value("Espion"))
        | sometimes(rng, 0.15, absent=rng.random() < 0.5)
    )


def _award(rng, state):
    item = {rng.choice(_ITEMS): rng.choice([1, 3, {"quantity": 2, "note": "du temple"}])}
    goods = rng.choice([{"items": item}, {"items": item, "counters": {"XP": rng.randint(0, 5)}}])
    return {"type": "award", "targets": _some(rng, _ids_in_play(state)), **goods}


def _pay(rng, state):
    sheets, ids = state["characters"], _ids_in_play(state)
    maps = [(id_, field) for id_ in ids if id_ in sheets for field in ("counters", "items")]
    held = [(id_, field, name) for id_, field in maps for name in sheets[id_][field]]
    id_, field, name = rng.choice(held or [(ids[0], "items", "rien")])
    reason = sometimes(rng, 0.3, reason="Une dette")
    return {"type": "pay", "character": id_, field: {name: rng.randint(1, 2)}, **reason}


def _give(rng, state):
    return _pay(rng, state) | {"type": "give", "target": rng.choice(_ids_in_play(state))}


def _start_session(rng, state):
    number = sometimes(rng, 0.15, number=rng.randint(1, 60))
    return {"type": "session.start", "title": "La suite", **number}


def _plain(type_, **fields):
    return lambda rng, state: {"type": type_, **fields}


_SHARED = {
    "character.retire": _retire,
    "session.start": _start_session,
    "award": _award,
    "pay": _pay,
    "give": _give,
    "session.end": _plain("session.end"),
    "time.pass": _pass_time,
    "roll": _roll,
    "note": _note,
    "damage": _on_targets("damage", 6),
    "heal": _on_targets("heal", 12),
    "condition.remove": _remove_condition,
    "template.remove": _forget("template.remove", "templates"),
    "encounter.prepare": _prepare,
    "encounter.discard": _forget("encounter.discard", "prepared"),
    "encounter.start": _start_encounter,
    "encounter.join": _join,
    "encounter.leave": _leave,
    "encounter.end": _on_encounter("encounter.end"),
    "round.start": _on_encounter("round.start"),
    "turn.end": _on_encounter("turn.end"),
    "check.cancel": _cancel_call,
}


class PastMoves:
    """Random commands on the log as it stands. Each method is named after its command's type."""

    def __init__(self, rng, game, moves):
        self.rng, self.game, self.moves = rng, game, moves
        self.log = game.entries()
        self.played = [entry for entry in self.log[1:] if entry["type"] not in HISTORY_TYPES]

    def undo(self):
        seqs = [self._effective()["seq"] for _ in range(self.rng.choice([1, 1, 1, 3]))]
        recent = max(1, len(self.log) - self.rng.randint(1, 5))
        which = self.rng.choice(
            [{"entries": seqs}] * 4 + [{"since": recent}, {"following": recent}, {}]
        )
        return {"type": "undo", **which, **self._policy()}

    def redo(self):
        undone = [entry["seq"] for entry in self.played if entry["status"] == "undone"]
        undoers = [entry["seq"] for entry in self.log if entry["type"] == "undo"]
        which = sometimes(self.rng, 0.7, entries=[self.rng.choice(undone + undoers or [1])])
        which |= sometimes(self.rng, 0.4, dependents=True)
        return {"type": "redo", **which, **self._policy()}

    def amend(self):
        return {"type": "amend", **self._amendment(self._effective()), **self._policy()}

    def before(self):
        place = self.rng.choice(self.log[1:][-40:])["seq"]
        move = self.rng.choice(list(self.moves.values()))
        return move(self.rng, self.game.state(place - 1)) | {"before": place} | self._policy()

    def upheaval(self):
        """Slips in something that many later entries cannot follow unaided."""
        place = self.rng.choice(self.log[1:][-25:])["seq"]
        state = self.game.state(place - 1)
        move = self.moves[
            self.rng.choice(["damage", "damage", "heal", "condition.apply", "adjust"])
        ]
        command = move(self.rng, state)
        amount = (
            {"amount": self.rng.randint(2, 25)} if command["type"] in ("damage", "heal") else {}
        )
        return command | amount | {"before": place}

    def undo_answered(self):
        """Undoes an attack or a call, whose answer is then moot."""
        answered = [
            one["seq"]
            for one in self.played
            if one["type"] == "check.call" or one["result"].get("pending")
        ]
        return {"type": "undo", "entries": [self.rng.choice(answered or [2, 3])]}

    def contest(self):
        return {"type": "contest", "entry": self._effective()["seq"], "reason": "Le dé est cassé"}

    def ruling(self):
        contested = [contest["entry"] for contest in self.game.state()["contests"]]
        entry = self.log[self.rng.choice(contested or [1]) - 1]
        decision = self.rng.choice(["stands", "undo", "amend", "reroll"])
        fields = self._amendment(entry) if decision == "amend" else {"entry": entry["seq"]}
        return {"type": "ruling", "decision": decision, **fields, **self._policy()}

    def reveal(self):
        hidden = [entry for entry in self.log if entry["visibility"] in ("hidden", "secret")]
        return {"type": "reveal", "entry": self.rng.choice(hidden or self.log)["seq"]}

    def rekey(self):
        return {"type": "rekey"}

    def _effective(self):
        effective = [entry for entry in self.played if entry["status"] != "undone"]
        return self.rng.choice(effective[self.rng.choice([0, -20, -20]) :] or self.log)

    def _policy(self):
        rng = self.rng
        choices = {str(one["seq"]): rng.choice(POLICIES[1:]) for one in self.played[-40::2]}
        policy = sometimes(rng, 0.9, on_conflict=rng.choice(POLICIES))
        return policy | sometimes(rng, 0.25, choices=choices)

    def _amendment(self, entry):
        rng, now = self.rng, entry | entry.get("now", {})
        dice = {
            name: [die["first"] + rng.randrange(die["sides"]) for die in dice]
            for name, dice in now["dice"].items()
            if "/" not in name and rng.random() < 0.7
        }
        if dice and rng.random() < 0.6:
            return {"entry": entry["seq"]} | rng.choice([{"dice": dice}, {"reroll": True}])
        move = self.moves.get(entry["type"], lambda rng, state: {})
        other = move(rng, self.game.state(max(1, entry.get("before", entry["seq"]) - 1)))
        changes = dict.fromkeys(now["command"]) | other
        changes = {name: value for name, value in changes.items() if name not in _NOT_AMENDABLE}
        return {"entry": entry["seq"], "changes": changes}


PAST_MOVES = [*sorted(HISTORY_TYPES - {REDACTION}), "before"]
