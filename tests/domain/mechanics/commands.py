"""Short ways to write the commands that every system shares."""


def create(sheet):
    return {"type": "character.create", **sheet}


def update(character, **fields):
    return {"type": "character.update", "character": character, **fields}


def rename(character, field, old, new):
    return {"type": "sheet.rename", "character": character, "field": field, "old": old, "new": new}


def damage(target, amount):
    return {"type": "damage", "target": target, "amount": amount}


def give(target, condition, level=1, **fields):
    command = {"type": "condition.apply", "target": target, "condition": condition}
    return command | {"level": level} | fields
