"""Random Qin commands, usually legal, and a sensible way to fight."""

from tests.support.picks import in_play, one_of, open_names, rename, sometimes

ASPECTS = ["metal", "water", "fire", "wood", "earth"]
DIFFICULTIES = [3, 5, 7, 9, 11, "moyen", "hard"]
TASKS = ["épée", "carte"]
AFFLICTIONS = ["venin", "fièvre"]
RENAMABLE = ["talents", "taos", "techniques", "spells", "weapons", "counters"]

CAST = [
    {
        "type": "character.create",
        "name": "Mei",
        "aspects": {"metal": 2, "water": 3, "fire": 2, "wood": 3, "earth": 3},
        "talents": {"Médecine": 2, "Méditation": 1, "Jianshu": 2},
        "taos": {"Six Directions": 2, "Foulée légère": 1},
        "techniques": {"Coup précis": 3},
        "spells": {"Souffle du dragon": 8},
        "weapons": {"jian": {"damage": 3, "talent": "Jianshu"}},
        "counters": {"sapèques": 30},
    },
    {
        "type": "character.create",
        "name": "Peng",
        "aspects": {"metal": 3, "water": 2, "fire": 3, "wood": 3, "earth": 2},
        "talents": {"Forge": 3, "Daoshu": 2, "Médecine": 1},
        "weapons": {"dao": {"damage": 4, "talent": "Daoshu"}, "marteau": {"damage": 3}},
        "armour": 1,
    },
    {
        "type": "character.create",
        "name": "Bandit",
        "kind": "npc",
        "aspects": {"metal": 2, "water": 2, "fire": 2, "wood": 2, "earth": 2},
        "talents": {"zzsecret sabre": 1},
        "weapons": {"zzsecret lame": {"damage": 3, "talent": "zzsecret sabre"}},
        "armour": 2,
        "counters": {"zzsecret butin": 12},
    },
    {
        "type": "character.create",
        "name": "Sorcier",
        "kind": "npc",
        "asks_defence": True,
        "aspects": {"metal": 2, "water": 3, "fire": 4, "wood": 2, "earth": 3},
        "talents": {"zzsecret bâton": 2, "zzsecret alchimie": 3},
        "taos": {"zzsecret tao": 2},
        "techniques": {"zzsecret botte": 2},
        "spells": {"zzsecret sort": 5},
        "weapons": {"zzsecret canne": {"damage": 2, "talent": "zzsecret bâton"}},
        "chi_max": 20,
        "boxes": [8, 6, 4, 3, 2],
        "defence": 8,
        "resistance": 6,
    },
]

_NOBODY = {"id": "mei", "kind": "pc"}


def _anyone(rng, state, suits=lambda sheet: True):
    sheets = in_play(state)
    return rng.choice([sheet for sheet in sheets if suits(sheet)] or sheets or [_NOBODY])


def _able(rng, state, suits=lambda sheet: True):
    return _anyone(rng, state, lambda sheet: not sheet["dying"] and suits(sheet))


def _ready(rng, state, suits=lambda sheet: True):
    fighting = state["encounter"]["characters"] if state["encounter"] else []
    return _able(
        rng, state, lambda sheet: (sheet["actions"] or sheet["id"] not in fighting) and suits(sheet)
    )


def _other(rng, state, sheet):
    return _anyone(rng, state, lambda other: other["id"] != sheet["id"])


def _spends(rng, sheet):
    if sheet.get("mortal", True):
        return {}
    taos = [{name: rng.randint(1, sheet["taos"][name] or 1)} for name in open_names(sheet, "taos")]
    return {
        **sometimes(rng, 0.25, inner_force=rng.randint(1, sheet["aspects"]["earth"])),
        **one_of(rng, 0.15, "taos", taos),
        **one_of(rng, 0.1, "technique", open_names(sheet, "techniques")),
        **one_of(rng, 0.1, "spell", open_names(sheet, "spells")),
        **sometimes(rng, 0.3, overdraw=True),
    }


def _effort(rng, sheet):
    modifier = sometimes(rng, 0.2, modifier=rng.randint(-2, 3))
    return {"character": sheet["id"], **_spends(rng, sheet), **modifier}


def _terms(rng, sheet):
    talents = open_names(sheet, "talents")
    choices = [*talents, talents[:2]] if talents else []
    return {"aspect": rng.choice([*ASPECTS, "resistance"]), **one_of(rng, 0.7, "talent", choices)}


def _difficulty(rng, chance=1.0):
    return one_of(rng, chance, "difficulty", DIFFICULTIES)


def check(rng, state):
    if state["calls"] and rng.random() < 0.6:
        sheet = state["characters"].get(rng.choice(state["calls"])["character"], _NOBODY)
        return {"type": "check", "answer": True, **_effort(rng, sheet)}
    sheet = _able(rng, state)
    auto = {} if state["encounter"] else sometimes(rng, 0.1, auto=True, difficulty=3)
    terms = _terms(rng, sheet) | _difficulty(rng, 0.85) | auto
    return {"type": "check", **_effort(rng, sheet), **terms}


def call_check(rng, state):
    sheet = _anyone(rng, state)
    return {
        "type": "check.call",
        "character": sheet["id"],
        **_terms(rng, sheet),
        **_difficulty(rng, 0.9),
        **sometimes(rng, 0.2, modifier=-1),
        **sometimes(rng, 0.3, secret=True),
        **sometimes(rng, 0.15, blind=True),
    }


def opposed_check(rng, state):
    sheet = _able(rng, state)
    other = _able(rng, state, lambda one: one["id"] != sheet["id"])
    return {
        "type": "check.opposed",
        **_effort(rng, sheet),
        **_terms(rng, sheet),
        **_difficulty(rng, 0.3),
        "opponent": _effort(rng, other) | _terms(rng, other),
    }


def spend_chi(rng, state):
    sheet = _able(rng, state, lambda one: not one["mortal"])
    amount = rng.randint(1, 12)
    return {"type": "chi.spend", "character": sheet["id"], "amount": amount, **_spends(rng, sheet)}


def attack(rng, state):
    sheet = _ready(rng, state)
    return {
        "type": "attack",
        **_effort(rng, sheet),
        "target": _other(rng, state, sheet)["id"],
        **one_of(rng, 0.2, "weapon", open_names(sheet, "weapons")),
        **sometimes(rng, 0.15, damage_bonus=rng.randint(-2, 3)),
        **one_of(rng, 0.3, "defence", ["passive", "active"]),
    }


def defend(rng, state):
    waiting = [blow["character"] for blow in state["pending"]]
    sheet = _anyone(rng, state, lambda one: one["id"] in waiting)
    if rng.random() < 0.25:
        return {"type": "defend", "character": sheet["id"], "decline": True}
    talent = one_of(rng, 0.2, "talent", open_names(sheet, "talents"))
    return {"type": "defend", **_effort(rng, sheet), **talent}


def wield(rng, state):
    sheet = _ready(rng, state, lambda one: one["kind"] == "pc")
    weapon = one_of(rng, 0.8, "weapon", open_names(sheet, "weapons"))
    return {"type": "wield", "character": sheet["id"], **weapon}


def act(rng, state):
    text = sometimes(rng, 0.8, text="Renverser la table")
    return {"type": "act", "character": _ready(rng, state)["id"], **text}


def meditate(rng, state):
    return {"type": "meditate", **_effort(rng, _able(rng, state))}


def _care(type_, medicine):
    def move(rng, state):
        doctor = _ready(rng, state, lambda one: one["talents"].get("Médecine", 0) >= medicine)
        patient = _anyone(rng, state, lambda one: one["breath"] < one["breath_max"])
        return {"type": type_, **_effort(rng, doctor), "target": patient["id"]}

    return move


def acupuncture(rng, state):
    return _care("acupuncture", 1)(rng, state) | _difficulty(rng, 0.5)


def start_task(rng, state):
    sheet = _able(rng, state)
    return {
        "type": "task.start",
        "character": sheet["id"],
        "task": rng.choice(TASKS),
        **_terms(rng, sheet),
        **_difficulty(rng),
        "goal": rng.randint(2, 12),
        "hours": rng.randint(1, 4),
    }


def work_on_task(rng, state):
    def unfinished(sheet):
        return [name for name, task in sheet.get("tasks", {}).items() if not task["done"]]

    sheet = _able(rng, state, unfinished)
    task = rng.choice(unfinished(sheet) or TASKS)
    return {"type": "task.work", **_effort(rng, sheet), "task": task}


def afflict(rng, state):
    return {
        "type": "afflict",
        "target": _anyone(rng, state)["id"],
        "affliction": rng.choice(AFFLICTIONS),
        "virulence": rng.randint(5, 13),
        **sometimes(rng, 0.7, damage=rng.randint(1, 4)),
    }


def _sufferer(rng, state):
    sheet = _anyone(rng, state, lambda one: one["afflictions"])
    return sheet, rng.choice(open_names(sheet, "afflictions") or AFFLICTIONS)


def diagnose(rng, state):
    patient, name = _sufferer(rng, state)
    effort = _effort(rng, _able(rng, state))
    return {"type": "diagnose", **effort, "target": patient["id"], "affliction": name}


def remedy(rng, state):
    patient, name = _sufferer(rng, state)
    bonus = rng.randint(1, 4)
    return {"type": "remedy", "target": patient["id"], "affliction": name, "bonus": bonus}


def resist(rng, state):
    patient, name = _sufferer(rng, state)
    return {"type": "resist", **_effort(rng, patient), "affliction": name}


def update_character(rng, state):
    changes = [
        {"aspects": {rng.choice(ASPECTS): rng.randint(1, 6)}},
        {"talents": {rng.choice(["Médecine", "Jianshu", "Escalade"]): rng.choice([1, 2, 4, None])}},
        {"taos": {"Six Directions": rng.choice([1, 3, None])}},
        {"techniques": {"Coup précis": rng.choice([2, None])}},
        {"spells": {"Souffle du dragon": rng.choice([6, None])}},
        {"weapons": {rng.choice(["jian", "lance"]): rng.choice([{"damage": 4}, None])}},
        {"armour": rng.randint(0, 3)},
        {"chi_max": rng.choice([4, 30, None])},
        {"boxes": rng.choice([[2, 2, 1, 1, 1], None])},
        {"defence": rng.choice([5, 10, None])},
        {"resistance": rng.choice([2, 9, None])},
        {"asks_defence": rng.random() < 0.5},
    ]
    sheet = _anyone(rng, state, lambda one: one["kind"] == "pc")
    return {"type": "character.update", "character": sheet["id"], **rng.choice(changes)}


def set_house_rules(rng, state):
    rules = [
        {"balance_wins_opposition": rng.random() < 0.5},
        {"mortal_is_permanent": rng.random() < 0.5},
        {"wound_penalties": rng.choice([[0, 1, 2, 4, 6], None])},
    ]
    return {"type": "house_rules.set", "rules": rng.choice(rules)}


def adjust(rng, state):
    sheet = _anyone(rng, state)
    counters = [f"counters.{name}" for name in open_names(sheet, "counters")]
    field = rng.choice(["chi", "breath", "actions", *counters])
    change = rng.choice([{"by": rng.randint(-6, 6)}, {"to": rng.randint(0, 20)}])
    return {"type": "adjust", "character": sheet["id"], "field": field, **change}


def apply_condition(rng, state):
    return {
        "type": "condition.apply",
        "target": _anyone(rng, state)["id"],
        "condition": rng.choice(["à terre", "effroi"]),
        **sometimes(rng, 0.3, level=2),
        **sometimes(rng, 0.5, rounds=rng.randint(1, 2)),
    }


MOVES = {
    "check": check,
    "check.call": call_check,
    "check.opposed": opposed_check,
    "chi.spend": spend_chi,
    "attack": attack,
    "defend": defend,
    "wield": wield,
    "act": act,
    "meditate": meditate,
    "first_aid": _care("first_aid", 1),
    "treat": _care("treat", 2),
    "acupuncture": acupuncture,
    "task.start": start_task,
    "task.work": work_on_task,
    "afflict": afflict,
    "diagnose": diagnose,
    "remedy": remedy,
    "resist": resist,
    "character.update": update_character,
    "sheet.rename": lambda rng, state: rename(rng, in_play(state), RENAMABLE),
    "house_rules.set": set_house_rules,
    "adjust": adjust,
    "condition.apply": apply_condition,
}


def fight(rng, state):
    """The next command of a table that plays in order, or None once a side is down."""
    encounter, sheets = state["encounter"], state["characters"]
    if state["pending"]:
        defender = state["pending"][0]["character"]
        return {"type": "defend", "character": defender, **sometimes(rng, 0.25, decline=True)}
    standing = [sheets[id_] for id_ in encounter["characters"] if not sheets[id_]["dying"]]
    if len({sheet["kind"] for sheet in standing}) < 2:
        return None
    if encounter["turn"] is None:
        return {"type": "round.start"}
    sheet = sheets[encounter["turn"]]
    # The last action is often kept for a defence.
    if sheet["actions"] == 0 or (sheet["actions"] == 1 and rng.random() < 0.5):
        return {"type": "turn.end", "character": sheet["id"]}
    target = rng.choice([other for other in standing if other["kind"] != sheet["kind"]])
    can_spend = sheet["chi"] >= 2 and not sheet["mortal"]
    spend = sometimes(rng, 0.2, inner_force=1) if can_spend else {}
    return {"type": "attack", "character": sheet["id"], "target": target["id"], **spend}
