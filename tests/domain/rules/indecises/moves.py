"""A cast, a random command of each type, and a sensible fight, for the tests of every system."""

from tests.support.picks import in_play, open_names, rename

CHARACTERISTICS = ["mind", "finesse", "power", "vitality"]
DIFFICULTIES = ["easy", "normal", "hard", "extreme"]
CONDITIONS = ["knocked_out", "stunned", "handicapped"]
LOCATIONS = ["le cœur", "l'œil droit", "genou gauche", "the foot", "l'oreille"]
RENAMABLE = ["skills", "aptitudes", "weapons", "counters"]

CAST = [
    {
        "type": "character.create",
        "name": "Garance",
        "characteristics": {"mind": 1, "finesse": 2, "power": 1, "vitality": 1},
        "skills": {"Escrime": 3, "Acrobatie": 2},
        "initiative": 2,
        "destiny": 8,
        "aptitudes": {"Panache": 2},
        "weapons": {
            "rapière": {"wounds": 1, "characteristic": "finesse", "skill": "Escrime"},
            "tabouret": {"wounds": 1},
        },
        "counters": {"écus": 7},
    },
    {
        "type": "character.create",
        "name": "Barnabé",
        "characteristics": {"mind": 0, "finesse": 1, "power": 3, "vitality": 3},
        "skills": {"Bagarre": 1},
        "destiny": 6,
        "aptitudes": {"Voix de bourdon": 1},
        "weapons": {"maillet": {"wounds": 2, "characteristic": "power", "skill": "Bagarre"}},
    },
    {
        "type": "character.create",
        "name": "Sansonnet",
        "kind": "npc",
        "asks_defence": True,
        "characteristics": {"mind": 3, "finesse": 2, "power": 1, "vitality": 1},
        "skills": {"zzsecret botte": 2},
        "initiative": 3,
        "destiny": 4,
        "aptitudes": {"zzsecret chicane": 1},
        "weapons": {
            "zzsecret canne": {"wounds": 1, "characteristic": "finesse", "skill": "zzsecret botte"}
        },
        "counters": {"zzsecret actes": 200},
    },
    {
        "type": "character.create",
        "name": "Saunier",
        "kind": "npc",
        "characteristics": {"mind": 0, "finesse": 1, "power": 2, "vitality": 0},
        "destiny": 1,
        "weapons": {"zzsecret râteau": {"wounds": 2, "characteristic": "power"}},
    },
]

_NOBODY = {"id": "garance", "kind": "pc", "conditions": {}}


def _can_act(sheet):
    down = sheet["dead"] or sheet["state"] == "coma" or "knocked_out" in sheet["conditions"]
    return not down


def _pick(rng, state, wanted=lambda sheet: True):
    """Someone who fits, or failing that anyone."""
    sheets = in_play(state)
    return rng.choice([sheet for sheet in sheets if wanted(sheet)] or sheets or [_NOBODY])


def _other(rng, state, sheet):
    return _pick(rng, state, lambda other: other["id"] != sheet["id"])["id"]


def _sometimes(rng, chance=0.3, **choices):
    """Each field now and then, with one of its values."""
    return {
        field: rng.choice(values)
        for field, values in choices.items()
        if values and rng.random() < chance
    }


def _action(rng, state):
    """Who acts and what they pay: mostly whoever has the turn, and sometimes a hero."""
    if rng.random() < 0.15:
        hero = _pick(rng, state, lambda sheet: _can_act(sheet) and sheet["destiny"])
        return hero, {"character": hero["id"], "heroic": _other(rng, state, hero)}
    turn = (state["encounter"] or {}).get("turn")

    def may_act(sheet):
        return _can_act(sheet) and (turn in (None, sheet["id"]) or sheet["points_kept"])

    actor = _pick(rng, state, may_act)
    return actor, {"character": actor["id"], **_sometimes(rng, 0.2, points=[0, 1, 2])}


def _terms(rng, sheet):
    return {
        "characteristic": rng.choice(CHARACTERISTICS),
        **_sometimes(
            rng, skill=open_names(sheet, "skills"), difficulty=DIFFICULTIES, modifier=[-15, 5, 20]
        ),
    }


def _check(rng, state):
    if state["calls"] and rng.random() < 0.7:
        called = rng.choice(state["calls"])["character"]
        return {"type": "check", "character": called, "answer": True}
    actor, action = _action(rng, state)
    return {"type": "check", **action, **_terms(rng, actor)}


def _attack(rng, state):
    actor, action = _action(rng, state)
    return {
        "type": "attack",
        **action,
        "target": _other(rng, state, actor),
        **_sometimes(rng, 0.5, location=LOCATIONS),
        **_sometimes(
            rng,
            0.2,
            weapon=[*open_names(actor, "weapons"), "unarmed"],
            difficulty=DIFFICULTIES,
            zone=["vital", "joint", "other"],
            modifier=[-10, 30],
            damage_bonus=[-2, 1, 4],
            defence=["passive", "active"],
        ),
    }


def _defend(rng, state):
    threatened = [blow["character"] for blow in state["pending"]]
    defender = _pick(rng, state, lambda sheet: sheet["id"] in threatened)
    command = {"type": "defend", "character": defender["id"]}
    if rng.random() < 0.25:
        defender = _pick(rng, state, lambda sheet: sheet["destiny"] and _can_act(sheet))
        command |= {"character": defender["id"], "heroic": command["character"]}
    if rng.random() < 0.2:
        return command | {"decline": True}
    skills = open_names(defender, "skills")
    return command | _sometimes(rng, characteristic=CHARACTERISTICS, skill=skills, modifier=[10])


def _act(rng, state):
    text = rng.choice(["renverser la table", "Crier très fort !"])
    return {"type": "act", **_action(rng, state)[1], "text": text}


def _end_turn(rng, state):
    turn = (state["encounter"] or {}).get("turn")
    whose = _sometimes(rng, character=[turn] if turn else [])
    return {"type": "turn.end", **whose, **_sometimes(rng, 0.6, keep=[True, True, False])}


def _engage(rng, state):
    target = _pick(rng, state)["id"]
    others = [sheet["id"] for sheet in in_play(state) if sheet["id"] != target]
    count = min(len(others), rng.choice([0, 1, 2, 3, 3, 3]))
    return {"type": "engage", "target": target, "attackers": rng.sample(others, count)}


def _spend_destiny(rng, state):
    spender = _pick(rng, state, lambda sheet: sheet["destiny"] and sheet["state"] != "coma")
    choices = [{"for": "aptitude", "aptitude": name} for name in open_names(spender, "aptitudes")]
    if state["encounter"]:
        choices.append({"for": "action", **_sometimes(rng, amount=[1, 2, 3])})
    if spender.get("state") != "fit" or not choices:
        choices.append({"for": "heal", **_sometimes(rng, 0.2, amount=[1, 2])})
    return {"type": "destiny.spend", "character": spender["id"], **rng.choice(choices)}


def _knock_out(rng, state):
    coma = {"coma": True, **_sometimes(rng, 0.5, malus=[20, 40])} if rng.random() < 0.4 else {}
    # Hitting someone who is down already keeps enough of the cast on its feet.
    spare_the_rest = rng.random() < 0.7
    target = _pick(
        rng, state, lambda sheet: "knocked_out" in sheet["conditions"] or not spare_the_rest
    )
    return {"type": "knock_out", "target": target["id"], **coma}


def _vitality_test(type_, wanted):
    def move(rng, state):
        character = _pick(rng, state, wanted)["id"]
        return {"type": type_, "character": character, **_sometimes(rng, modifier=[-10, 30, 60])}

    return move


def _call(rng, state):
    called = _pick(rng, state)
    veil = _sometimes(rng, secret=[True], blind=[True])
    return {"type": "check.call", "character": called["id"], **_terms(rng, called), **veil}


def _update(rng, state):
    changes = [
        {"characteristics": {rng.choice(CHARACTERISTICS): rng.randint(0, 3)}},
        {"skills": {"Escrime": rng.choice([None, 1, 4])}},
        {"initiative": rng.randint(0, 3)},
        {"destiny": rng.randint(0, 9)},
        {"aptitudes": {"Flair": rng.choice([None, 0, 1])}},
        {"weapons": {"dague": rng.choice([None, {"wounds": 2, "characteristic": "finesse"}])}},
        {"asks_defence": rng.random() < 0.5},
    ]
    pc = _pick(rng, state, lambda sheet: sheet["kind"] == "pc")
    character = pc["id"] if pc["kind"] == "pc" else _NOBODY["id"]
    return {"type": "character.update", "character": character, **rng.choice(changes)}


def _set_house_rules(rng, state):
    rules = [
        {"thresholds": rng.choice([[40, 50, 70, 90], [30, 60, 80, 100]])},
        {"points_per_characteristic": rng.choice([5, 10])},
        {"points_per_skill": rng.choice([5, 10])},
    ]
    return {"type": "house_rules.set", "rules": rng.choice(rules)}


def _adjust(rng, state):
    return {
        "type": "adjust",
        "character": _pick(rng, state)["id"],
        "field": rng.choice(["destiny", "health", "action_points"]),
        **rng.choice([{"by": rng.randint(-2, 4)}, {"to": rng.randint(0, 6)}]),
    }


def _apply_condition(rng, state):
    return {
        "type": "condition.apply",
        "target": _pick(rng, state)["id"],
        "condition": rng.choice(CONDITIONS),
        **_sometimes(rng, 0.5, rounds=[0, 1, 2]),
    }


MOVES = {
    "check": _check,
    "attack": _attack,
    "defend": _defend,
    "act": _act,
    "turn.end": _end_turn,
    "engage": _engage,
    "destiny.spend": _spend_destiny,
    "knock_out": _knock_out,
    "resist": _vitality_test("resist", lambda sheet: not _can_act(sheet) and sheet["destiny"]),
    "wake": _vitality_test("wake", lambda sheet: sheet["state"] == "coma"),
    "check.call": _call,
    "character.update": _update,
    "sheet.rename": lambda rng, state: rename(rng, in_play(state), RENAMABLE),
    "house_rules.set": _set_house_rules,
    "adjust": _adjust,
    "condition.apply": _apply_condition,
}


def fight(rng, state):
    """The next command of a sensible table, or None once a side is down."""
    if state["pending"]:
        return {"type": "defend", "character": state["pending"][0]["character"]}
    encounter = state["encounter"]
    fighters = [state["characters"][id_] for id_ in encounter["characters"]] if encounter else []
    standing = [sheet for sheet in fighters if _can_act(sheet)]
    if len({sheet["kind"] for sheet in standing}) < 2:
        return None
    if encounter["turn"] is None:
        return {"type": "round.start"}

    actor = state["characters"][encounter["turn"]]
    points = actor["action_points"]
    # Spending only from an even number keeps a fighter within what a round allows.
    if not points and actor["destiny"] > 0 and actor["destiny"] % 2 == 0 and rng.random() < 0.2:
        return {"type": "destiny.spend", "character": actor["id"], "for": "action"}
    keeps_a_parry = points == 1 and actor["asks_defence"] and rng.random() < 0.5
    if not points or keeps_a_parry:
        return {"type": "turn.end", "keep": keeps_a_parry}
    foe = rng.choice([sheet for sheet in standing if sheet["kind"] != actor["kind"]])
    aim = _sometimes(rng, location=LOCATIONS)
    return {"type": "attack", "character": actor["id"], "target": foe["id"], **aim}
