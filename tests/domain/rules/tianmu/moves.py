"""Random Tianmu commands, usually legal, and a sensible way to fight."""

from tests.support.picks import in_play, one_of, open_names, rename, sometimes

CONDITIONS = [
    "purification",
    "corrupted",
    "light",
    "grappled",
    "paralysed",
    "vulnerable",
    "petrified",
    "invisible",
    "fearsome",
    "spectral",
    "poisoned",
    "asleep",
]
POISONS = ["deadly", "soporific", "tranquilliser"]
RENAMABLE = ["fields", "specialisations", "weapons", "spells", "bugi", "counters"]
_DISABLING = {"paralysed", "petrified", "asleep", "unconscious"}
_BLADE = {"field": "Corps", "specialisation": "Arme martiale"}
_MAGIC = {"field": "Esprit", "specialisation": "Magie"}

CAST = [
    {
        "type": "character.create",
        "name": "Akira",
        "hp_max": 22,
        "armour": 1,
        "fields": {"Corps": 2, "Esprit": 1},
        "specialisations": {"Arme martiale": 3, "Tir": 2, "Médecine": 2, "Cuisine": 1},
        "weapons": {
            "katana": {"damage": 5, **_BLADE},
            "tanto": {"damage": "1d4", **_BLADE},
            "kunai": {"damage": 2, "kind": "thrown", "field": "Corps", "specialisation": "Tir"},
            "arc": {"damage": "1d6", "kind": "ranged", "hands": 2, "specialisation": "Tir"},
        },
        "bugi": {
            "Iai": {"school": "Sabre", "surcharge": 2, "damage": 8, **_BLADE},
            "Balayage": {"school": "Poing", "condition": "vulnerable", "reaction": True},
            "Estoc": {"school": "Sabre", "damage": "1d4", "attack": True, **_BLADE},
        },
        "counters": {"ryō": 12},
    },
    {
        "type": "character.create",
        "name": "Yuna",
        "hp_max": 16,
        "shield": True,
        "fields": {"Corps": 2, "Esprit": 3},
        "specialisations": {"Magie": 2, "Arme artistique": 2},
        "weapons": {
            "éventail": {
                "damage": 3,
                "field": "Corps",
                "specialisation": "Arme artistique",
                "purification": 1,
            }
        },
        "magic": ["Feu"],
        "spells": {
            "Étincelle": {"surcharge": 1, "damage": "1d6+1", **_MAGIC},
            "Brasier": {"surcharge": 2, "damage": 9, **_MAGIC},
            "Trait": {"damage": 3, "condition": "purification", "attack": True, **_MAGIC},
            "Rosée": {"heal": "1d4+2", "rank": 2, "reaction": True, **_MAGIC},
        },
        "familiar": "Kitsune",
    },
    {
        "type": "character.create",
        "name": "Oni",
        "kind": "npc",
        "hp_max": 30,
        "evasion": 11,
        "armour": 2,
        "attack_bonus": 3,
        "activations": 2,
        "demonic": True,
        "fields": {"zzsecret force": 3},
        "weapons": {"zzsecret massue": {"damage": "1d6+2"}},
        "counters": {"zzsecret butin": 12},
    },
    {
        "type": "character.create",
        "name": "Kappa",
        "kind": "npc",
        "hp_max": 18,
        "attack_bonus": 2,
        "specialisations": {"zzsecret nage": 2},
        "weapons": {"zzsecret griffes": {"damage": 3}},
        "magic": ["zzsecret eau"],
        "spells": {
            "Noyade": {"damage": 2, "condition": "vulnerable"},
            "Morsure": {"damage": "1d4", "condition": "asleep", "attack": True, "kind": "melee"},
            "zzsecret sort": {},
        },
        "familiar": "zzsecret crabe",
    },
]

_NOBODY = {"id": "akira", "kind": "pc", "conditions": {}}


def _can_act(sheet):
    return _DISABLING.isdisjoint(sheet["conditions"])


def _is_pc(sheet):
    return sheet["kind"] == "pc"


def _has(*conditions):
    return lambda sheet: any(name in sheet["conditions"] for name in conditions)


def _anyone(rng, state, *wishes):
    """Someone who meets as many of the wishes as can be met, the first ones first."""
    sheets = in_play(state)
    for suits in wishes:
        sheets = list(filter(suits, sheets)) or sheets
    return rng.choice(sheets or [_NOBODY])


def _ready(rng, state, *wishes):
    players_phase = state["encounter"] and state["encounter"]["phase"] == "players"

    def has_the_turn(sheet):
        return not state["encounter"] or _is_pc(sheet) == players_phase

    return _anyone(rng, state, *wishes, _can_act, has_the_turn)


def _other(rng, state, sheet, *wishes):
    return _anyone(rng, state, lambda other: other["id"] != sheet["id"], *wishes)


def _flags(rng, *names):
    return {name: True for name in names if rng.random() < 0.15}


def _effort(rng, state, sheet):
    return {
        "character": sheet["id"],
        **sometimes(rng, 0.25 if sheet.get("hope") else 0, advantage=True),
        **sometimes(rng, 0.2, modifier=rng.randint(-2, 3)),
        **sometimes(rng, 0.15, near=[_other(rng, state, sheet, _has("fearsome", "light"))["id"]]),
    }


def _skill(rng, sheet):
    field = one_of(rng, 0.8, "field", open_names(sheet, "fields"))
    return field | one_of(rng, 0.6, "specialisation", open_names(sheet, "specialisations"))


def _terms(rng, sheet):
    return {
        **_skill(rng, sheet),
        **sometimes(rng, 0.9, difficulty=rng.randint(6, 13)),
        **_flags(rng, "important", "tense", "group", "stealth"),
        **one_of(rng, 0.2, "physical", [True, False]),
        **sometimes(rng, 0.1, against="corruption"),
    }


def _aim(rng, state, sheet):
    return {"target": _other(rng, state, sheet)["id"], **_flags(rng, "area", "magic_sight")}


def check(rng, state):
    if state["calls"] and rng.random() < 0.6:
        called = rng.choice(state["calls"])["character"]
        return {"type": "check", "character": called, "answer": True}
    sheet = _ready(rng, state)
    return {"type": "check", **_effort(rng, state, sheet), **_terms(rng, sheet)}


def call_check(rng, state):
    sheet = _anyone(rng, state)
    hiding = _flags(rng, "secret", "blind")
    return {"type": "check.call", "character": sheet["id"], **_terms(rng, sheet), **hiding}


def attack(rng, state):
    sheet = _ready(rng, state, lambda one: one["wielding"])
    aim, second = _aim(rng, state, sheet), open_names(sheet, "wielding")[1:]
    if second and rng.random() < 0.7:
        aim["second_weapon"] = second[0]
        if len({sheet["weapons"][name]["kind"] for name in sheet["wielding"]}) > 1:
            others = _other(rng, state, sheet, lambda one: one["id"] != aim["target"])
            aim["second_target"] = others["id"]
    return {"type": "attack", **_effort(rng, state, sheet), **aim, **_attack_options(rng)}


def _attack_options(rng):
    return {
        **_flags(rng, "surprise", "flanking", "engaged"),
        **sometimes(rng, 0.15, vulnerable="damage"),
        **sometimes(rng, 0.15, damage_bonus=rng.randint(-2, 3)),
        **one_of(rng, 0.25, "defence", ["passive", "active"]),
    }


def defend(rng, state):
    waiting = [blow["character"] for blow in state["pending"]]
    sheet = _anyone(rng, state, lambda one: one["id"] in waiting)
    if rng.random() < 0.25:
        return {"type": "defend", "character": sheet["id"], "decline": True}
    return {"type": "defend", **_effort(rng, state, sheet)}


def _power(type_, field, shelf):
    def move(rng, state):
        sheet = _ready(rng, state, lambda one: open_names(one, shelf))
        name = rng.choice(open_names(sheet, shelf) or ["Iai"])
        power = sheet.get(shelf, {}).get(name, {})
        crowd = {"targets": list({_anyone(rng, state)["id"]: None for _ in range(2)})}
        return {
            "type": type_,
            **_effort(rng, state, sheet),
            field: name,
            **(crowd if rng.random() < 0.2 else _aim(rng, state, sheet)),
            **sometimes(rng, 0.5 if power.get("reaction") else 0, reaction=True),
            **(_attack_options(rng) if power.get("attack") else {}),
        }

    return move


def tag_team(rng, state):
    sheet = _ready(rng, state, _is_pc, lambda one: one["hope"] >= 3)
    partner = _other(rng, state, sheet, _is_pc, _can_act)
    command = {"type": "tag_team", "character": sheet["id"], "partner": partner["id"]}
    if rng.random() < 0.3:
        physical = one_of(rng, 0.3, "physical", [True, False])
        return command | _skill(rng, sheet) | physical | {"difficulty": rng.randint(8, 14)}
    foe = _anyone(rng, state, lambda one: not _is_pc(one))
    spell = one_of(rng, 0.4, "partner_spell", open_names(partner, "spells"))
    return command | {"target": foe["id"]} | spell


def spend_hope(rng, state):
    sheet = _anyone(rng, state, lambda one: one["hope"])
    command = {"type": "hope.spend", "character": sheet["id"]}
    sufferer = _anyone(rng, state, lambda one: one["conditions"])
    if sufferer["conditions"] and rng.random() < 0.5:
        condition = rng.choice(list(sufferer["conditions"]))
        return command | {"for": "relief", "target": sufferer["id"], "condition": condition}
    return command | {"for": "help", "target": _other(rng, state, sheet, _is_pc)["id"]}


def spend_fear(rng, state):
    sufferer = _anyone(rng, state, lambda one: one["conditions"])
    held = rng.choice(list(sufferer["conditions"]) or CONDITIONS)
    amount = {"amount": rng.randint(1, 2)}
    uses = [
        {"for": "hinder", "target": _anyone(rng, state, _is_pc)["id"], **amount},
        {"for": "boost", "target": _anyone(rng, state, lambda one: not _is_pc(one))["id"]},
        {"for": "relieve", "target": sufferer["id"], "condition": held},
        {"for": "inflict", "target": sufferer["id"], "condition": rng.choice(CONDITIONS), **amount},
        *([{"for": "token"}, {"for": "seize"}] if state["encounter"] else []),
    ]
    return {"type": "fear.spend", **rng.choice(uses), **sometimes(rng, 0.2, hidden=True)}


def end_phase(rng, state):
    return {"type": "turn.end", **one_of(rng, 0.2, "phase", ["players", "gm"])}


def take_turn(rng, state):
    return {"type": "turn.take", **sometimes(rng, 0.3, force=True)}


def act(rng, state):
    text = sometimes(rng, 0.8, text="Renverser la lanterne")
    return {"type": "act", "character": _ready(rng, state)["id"], **text}


def _towards(type_, *wishes):
    def move(rng, state):
        target = _anyone(rng, state, *wishes)
        sheet = _ready(rng, state, lambda one: one["id"] != target["id"])
        return {"type": type_, "character": sheet["id"], "target": target["id"]}

    return move


def use_familiar(rng, state):
    sheet = _ready(rng, state, lambda one: one["familiar"])
    action = rng.choice(["run", "hide", "watch", "help", "help", "mordre"])
    to = sometimes(rng, 0.5 if action == "help" else 0, to="evasion")
    rolls = [{"roll": True}, {"difficulty": rng.randint(6, 11), **_skill(rng, sheet)}]
    roll = rng.choice(rolls) | _effort(rng, state, sheet) if rng.random() < 0.4 else {}
    return {"type": "familiar", "character": sheet["id"], "action": action, **to, **roll}


def wake(rng, state):
    command = _towards("wake", _has("asleep"))(rng, state)
    return command | sometimes(rng, 0.5, character=command["target"])


def purify(rng, state):
    return _towards("purify", _has("corrupted"))(rng, state) | {"level": rng.randint(1, 3)}


def wield(rng, state):
    sheet = _ready(rng, state, _is_pc)
    names = open_names(sheet, "weapons")
    weapons = rng.sample(names, min(len(names), rng.choice([0, 1, 1, 2, 2, 2])))
    return {"type": "wield", "character": sheet["id"], "weapons": weapons}


def _poison(rng):
    return {"poison": rng.choice(POISONS), "level": rng.randint(1, 4)}


def coat(rng, state):
    return {"type": "coat", "character": _ready(rng, state)["id"], **_poison(rng)}


def grapple(rng, state):
    sheet = _ready(rng, state)
    effort = _effort(rng, state, sheet) | _skill(rng, sheet)
    return {"type": "grapple", **effort, **_aim(rng, state, sheet)}


def escape(rng, state):
    sheet = _anyone(rng, state, _has("grappled", "paralysed"))
    if "paralysed" in sheet["conditions"] and rng.random() < 0.3:
        return {"type": "escape", "character": sheet["id"], "rest": True}
    difficulty = sometimes(rng, 0.5, difficulty=rng.randint(4, 10))
    holder = sometimes(rng, 0.3, target=_anyone(rng, state, _has("grappled"))["id"])
    return {"type": "escape", **_effort(rng, state, sheet), **difficulty, **holder}


def use_potion(rng, state):
    sheet = _ready(rng, state)
    healing = {"heal": rng.choice([4, "2d4"]), "rank": rng.randint(1, 3)}
    command = {"type": "potion", "character": sheet["id"], **rng.choice([healing, _poison(rng)])}
    if rng.random() < 0.4:
        return command | {"thrown": True} | _skill(rng, sheet) | _aim(rng, state, sheet)
    return command | sometimes(rng, 0.6, target=_anyone(rng, state, _has("unconscious"))["id"])


def treat(rng, state):
    command = _towards("treat", lambda one: one["hp"] < one["hp_max"])(rng, state)
    return command | {"wound_penalty": rng.randint(0, 2)}


def update_character(rng, state):
    changes = [
        {"hp_max": rng.randint(4, 30)},
        {"evasion": rng.randint(8, 13)},
        {"armour": rng.randint(0, 3)},
        {"shield": rng.random() < 0.5},
        {"fields": {rng.choice(["Corps", "Âme"]): rng.choice([1, 3, None])}},
        {"specialisations": {"Arme martiale": rng.choice([1, 4, None])}},
        {"weapons": {rng.choice(["katana", "yari"]): rng.choice([{"hands": 2}, None])}},
        {"spells": {"Brasier": rng.choice([{"surcharge": 1}, {"attack": True}, None])}},
        {"bugi": {"Iai": {"attack": rng.random() < 0.5, "kind": rng.choice(["ranged", None])}}},
        {"magic": rng.choice([[], ["Vent"]])},
        {"asks_defence": rng.random() < 0.5},
    ]
    sheet = _anyone(rng, state, _is_pc)
    return {"type": "character.update", "character": sheet["id"], **rng.choice(changes)}


def set_house_rules(rng, state):
    flags = ["ties_succeed", "fear_only_when_tense", "fear_passes_turn", "players_set_terms"]
    rules = [
        {rng.choice(flags): rng.random() < 0.5},
        {"fear_per_leftover_token": rng.randint(0, 3)},
        {"physical_skills": rng.choice([[], ["Esprit", "Tir"], None])},
    ]
    return {"type": "house_rules.set", "rules": rng.choice(rules)}


def adjust(rng, state):
    sheet = _anyone(rng, state, _is_pc)
    counters = [f"counters.{name}" for name in open_names(sheet, "counters")]
    field = rng.choice(["hope", "hope", "fear", "hp", *counters])
    whose = {} if field == "fear" else {"character": sheet["id"]}
    change = rng.choice([{"by": rng.randint(-3, 6)}, {"to": rng.randint(0, 8)}])
    return {"type": "adjust", **whose, "field": field, **change}


def apply_condition(rng, state):
    return {
        "type": "condition.apply",
        "target": _anyone(rng, state)["id"],
        "condition": rng.choice([*CONDITIONS, "trempé"]),
        "level": rng.randint(1, 3),
        **sometimes(rng, 0.5, rounds=rng.randint(1, 2)),
    }


MOVES = {
    "check": check,
    "check.call": call_check,
    "attack": attack,
    "defend": defend,
    "cast": _power("cast", "spell", "spells"),
    "bugi": _power("bugi", "bugi", "bugi"),
    "tag_team": tag_team,
    "hope.spend": spend_hope,
    "fear.spend": spend_fear,
    "turn.end": end_phase,
    "turn.take": take_turn,
    "act": act,
    "help": _towards("help"),
    "familiar": use_familiar,
    "wake": wake,
    "purify": purify,
    "wield": wield,
    "coat": coat,
    "grapple": grapple,
    "escape": escape,
    "potion": use_potion,
    "treat": treat,
    "first_aid": _towards("first_aid", lambda one: one["dying"]),
    "character.update": update_character,
    "sheet.rename": lambda rng, state: rename(rng, in_play(state), RENAMABLE),
    "house_rules.set": set_house_rules,
    "adjust": adjust,
    "condition.apply": apply_condition,
}


def fight(rng, state):
    """The next command of a table that plays in order, or None once a side is down."""
    if state["pending"]:
        defender = state["pending"][0]["character"]
        return {"type": "defend", "character": defender, **sometimes(rng, 0.25, decline=True)}
    encounter = state["encounter"]
    fighters = [state["characters"][id_] for id_ in encounter["characters"]]
    pcs = [sheet for sheet in fighters if _can_act(sheet) and _is_pc(sheet)]
    npcs = [sheet for sheet in fighters if _can_act(sheet) and not _is_pc(sheet)]
    if not pcs or not npcs:
        return None

    if encounter["phase"] == "players":
        # Each PC acts once a round, and now and then one of them acts again.
        ready = [sheet for sheet in pcs if not sheet["actions_taken"]]
        if not ready and rng.random() < 0.7:
            return {"type": "turn.end"}
        sheet = rng.choice(ready or pcs)
        spend = sometimes(rng, 0.2 if sheet["hope"] else 0, advantage=True)
        return _blow(sheet, rng.choice(npcs)) | spend

    ready = [sheet for sheet in npcs if sheet["actions_taken"] < sheet["activations"]]
    if ready and encounter["tokens"]:
        sheet = rng.choice(ready)
        if state["fear"] and not sheet["waiting"] and rng.random() < 0.2:
            return {"type": "fear.spend", "for": "boost", "target": sheet["id"]}
        return _blow(sheet, rng.choice(pcs))
    if ready and state["fear"] >= 2 and rng.random() < 0.2:
        return {"type": "fear.spend", "for": "token"}
    return {"type": "turn.end"}


def _blow(attacker, target):
    return {"type": "attack", "character": attacker["id"], "target": target["id"]}
