"""The commands that a sheet's form makes: a rename for each row renamed, then one update."""

from __future__ import annotations

from domain.engine.system import AnySystem
from domain.json import Json
from domain.language.names import match
from domain.mechanics.renaming import renamable_maps
from rouleau.web.forms.controls import Data, Group, Rows, within
from rouleau.web.forms.differences import merge_patch

_UPDATE = {"type": "character.update"}


def sheet_edits(system: AnySystem, sheet: Group, path: str, was: Data, now: Data) -> list[Json]:
    """In the order to play them, without the `character`. There is always at least one."""
    written, commands = sheet.read(was, path) or {}, []
    for field in renamable_maps(system):
        rows = sheet.get(field)
        if isinstance(rows, Rows) and field in written:
            keys = (f"{row}.key" for row in rows.rows(was, within(path, field)))
            new_names = {was[key]: now.get(key, "").strip() for key in keys}
            commands += _renames(field, written[field], new_names)
    patch = merge_patch(written, sheet.read(now, path) or {})
    return [*commands, _UPDATE | patch] if patch or not commands else commands


def _renames(field: str, held: Json, new_names: dict[str, str]) -> list[Json]:
    """Renames keys of `held`, each once its new name is free. A removed row's new name is "".

    Names that swap, or that are there twice, are never free: they are left to the update.
    """
    waiting = {old: new for old, new in new_names.items() if new and new != old and old in held}
    in_the_way = [old for old in held if not new_names.get(old) and match(old, waiting.values())]
    commands: list[Json] = [_UPDATE | {field: dict.fromkeys(in_the_way)}] if in_the_way else []
    for old in in_the_way:
        del held[old]
    while old := next((one for one in waiting if not match(waiting[one], held.keys() - {one})), ""):
        new = waiting.pop(old)
        held[new] = held.pop(old)
        commands.append({"type": "sheet.rename", "field": field, "old": old, "new": new})
    return commands
