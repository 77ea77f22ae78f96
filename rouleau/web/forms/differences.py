"""What was touched in a form that edits something."""

from __future__ import annotations

from collections import Counter
from typing import Any

from domain.json import Json
from domain.language.names import match, name_key
from rouleau.web.forms.controls import Characters, Group, Names


def changed_fields(group: Group, stored: Json, was: Json, now: Json) -> Json:
    """The top-level fields that differ, with their new values: None for one removed.

    `was` is how the form first read the `stored` fields.
    """
    touched = {name for name in was | now if was.get(name) != now.get(name)}
    for control in group.controls:
        old, new = was.get(control.name), now.get(control.name)
        # Ticked boxes come back in the order of the page, whatever that of the command.
        are_lists = isinstance(control, Names) and isinstance(old, list) and isinstance(new, list)
        if are_lists and Counter(old) == Counter(new):
            touched.discard(control.name)
        if isinstance(control, Characters) and control.singular:
            both = {control.name, control.singular}
            touched |= both if touched & both else set()
    return {
        name: _edited(stored.get(name), was.get(name), now.get(name)) for name in sorted(touched)
    }


def _edited(stored: Any, was: Any, now: Any) -> Any:
    """The stored value with the edit made, and all that the form does not show left in it."""
    if not (isinstance(stored, dict) and isinstance(was, dict) and isinstance(now, dict)):
        return now
    edited = {key: value for key, value in stored.items() if key in now or key not in was}
    for key, value in now.items():
        if key not in was or value != was[key]:
            edited[key] = _edited(stored.get(key), was.get(key), value)
    return edited


def merge_patch(was: Json, now: Json) -> Json:
    """The keys that differ at any depth, as `character.update` takes them: None removes one."""
    spellings = Counter(map(name_key, now))
    patch: Json = {name: None for name in was if name_key(name) not in spellings}
    for name, value in now.items():
        old = was.get(match(name, was) or name)
        if value is None or spellings[name_key(name)] > 1:
            # A row with no value, or a name typed twice, is passed on to be refused.
            patch[name] = "" if value is None else value
        elif isinstance(value, dict) and isinstance(old, dict):
            if inner := merge_patch(old, value):
                patch[name] = inner
        elif value != old:
            patch[name] = value
    return patch
