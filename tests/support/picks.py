"""Random choices that commands are made of."""


def sometimes(rng, chance, **fields):
    return fields if rng.random() < chance else {}


def one_of(rng, chance, field, names):
    return sometimes(rng, chance, **{field: rng.choice(names)}) if names else {}


def in_play(state):
    return [sheet for sheet in state["characters"].values() if not sheet["retired"]]


def open_names(sheet, field):
    """The names that a move may spell out."""
    return [name for name in sheet.get(field, {}) if "zzsecret" not in name]


def rename(rng, sheets, fields):
    """A `sheet.rename` in one of those maps: by its capitals, to another name, or back again."""
    keys = [(one["id"], f, name) for one in sheets for f in fields for name in open_names(one, f)]
    character, field, old = rng.choice(keys or [("nobody", fields[0], "nothing")])
    other = old.removesuffix(" bis") if old.endswith(" bis") else f"{old} bis"
    new = rng.choice([old.swapcase(), other, other])
    return {"type": "sheet.rename", "character": character, "field": field, "old": old, "new": new}
