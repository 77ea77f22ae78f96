"""Forms that edit or start what is prepared. `_edit` names the one to fill a form in from."""

from __future__ import annotations

from domain.json import Json
from domain.language.names import match
from rouleau.web.forms.controls import Data, Group, filled

_SAVED_IN = {"template.save": "templates", "encounter.prepare": "prepared"}
"""For a command, the key of the state that holds what it saves."""


def fill_in(type_: str, controls: Group, data: Data, state: Json) -> None:
    """Gives a form that has just been opened the values that it starts with."""
    name = data.get("_edit", "")
    if (saved := state.get(_SAVED_IN.get(type_, ""), {}).get(name)) is not None:
        if type_ == "encounter.prepare":
            characters = still_in_play(state, saved)
            surprised = [id_ for id_ in saved["surprised"] if id_ in characters]
            saved = saved | {"characters": characters, "surprised": surprised}
        for field, value in controls.write(saved | {"name": name}, ""):
            data.append(field, value)
    elif type_ == "encounter.prepare":
        data.setdefault("together", "on")
    if type_ == "encounter.start" and state["encounters"]:
        data.setdefault("parallel", "on")


def tick_the_prepared(data: Data, state: Json) -> None:
    """Once a prepared encounter is picked, the characters ticked are its own."""
    name = data.get("prepared", "")
    if name != data.get("_ticked_for", "") and name in state.get("prepared", ()):
        data.setlist("characters", still_in_play(state, state["prepared"][name]))
    data["_ticked_for"] = name


def still_in_play(state: Json, terms: Json) -> list[str]:
    sheets = (state["characters"].get(id_) for id_ in terms["characters"])
    return [sheet["id"] for sheet in sheets if sheet and not sheet["retired"]]


def replaced(type_: str, data: Data, state: Json) -> str | None:
    """The template or encounter that saving would overwrite, unless it is the one being edited."""
    names = state.get(_SAVED_IN.get(type_, ""), ())
    taken = next((match(name, names) for name in filled(data, "name")), None)
    return None if taken == data.get("_edit") else taken
