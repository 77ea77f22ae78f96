"""Random choices that commands are made of."""


def sometimes(rng, chance, **fields):
    return fields if rng.random() < chance else {}


def one_of(rng, chance, field, names):
    return sometimes(rng, chance, **{field: rng.choice(names)}) if names else {}


def open_names(sheet, field):
    """The names that a move may spell out."""
    return [name for name in sheet.get(field, {}) if "zzsecret" not in name]
