"""What a form says of who will see what, once it is sent."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from domain.json import Json
from domain.language.text import Phrase, Text
from domain.preparation import PREPARATION_TYPES
from rouleau.web.forms.form import CommandForm

_MOST_NAMED = 3
_OTHERS = Text(fr="{count} autres", en="{count} others")
_PREPARED = Text(fr="Seuls les MJ voient ce qui est préparé.", en="Only GMs see what is prepared.")
_WHISPER = Text(
    fr="À lire seulement par les MJ et par qui joue {who}.",
    en="Only GMs and whoever plays {who} will read it.",
)
_BLIND_ANSWER = Text(fr="Seuls les MJ verront le résultat.", en="Only GMs will see the result.")
_HIDDEN = Text(fr="Caché : la table ne le lira pas.", en="Hidden: the table will not read it.")
_SENT_HIDDEN = Text(
    fr="Envoyé caché, car la table ne connaît pas {what}.",
    en="Sent hidden, since the table does not know of {what}.",
)
_PARTLY_HIDDEN = Text(
    fr="La table le verra, sauf ce qui touche {what}.",
    en="The table will see it, but for what concerns {what}.",
)
_POOLS_SHOW = Text(
    fr="Elle verra changer les réserves d'un PJ.", en="It will see a PC's pools change."
)
_SHEET_SHOWS = Text(
    fr="Elle verra changer la fiche, sauf le nom.",
    en="It will see the sheet change, but no new name.",
)
_FIGHT_SHOWS = Text(
    fr="Elle verra la rencontre, sans son nom ni ses nouveaux adversaires.",
    en="It will see the encounter, without its name or its new foes.",
)
_NO_PROMPT = Text(
    fr="Aucun joueur n'est prévenu : c'est vous qui répondrez.",
    en="No player is prompted: you will answer it yourself.",
)
_OPEN = Text(fr="Toute la table le verra.", en="The whole table will see it.")
_OPEN_BUT_SHEET = Text(
    fr="La table le verra, sans la fiche du PNJ.", en="The table will see it, but no NPC's sheet."
)
_OPEN_CALL = Text(
    fr="La table verra la demande, mais pas {what}.",
    en="The table will see the call, but not {what}.",
)
_UNSEEN_OF_A_CALL = {
    (True, False): Text(fr="sa difficulté", en="its difficulty"),
    (False, True): Text(fr="ses résultats", en="its results"),
    (True, True): Text(fr="sa difficulté ni ses résultats", en="its difficulty or its results"),
}
_NOTE_SHOWS = Text(
    fr="Elle lira aussi votre note : n'y mettez rien de secret.",
    en="It will also read your note: put no secret in it.",
)
_DISCOVERS = Text(fr="La table va découvrir {what}.", en="The table will learn of {what}.")
_KNOWN_AS = Text(fr="Pour elle, {who} est « {alias} ».", en="It knows {who} as “{alias}”.")
_UNMASKED = Text(
    fr="La table va apprendre que « {alias} » est {who}.",
    en="The table will learn that “{alias}” is {who}.",
)
_STILL_SEEN = {
    "check.call": _NO_PROMPT,
    "character.update": _SHEET_SHOWS,
    "encounter.start": _FIGHT_SHOWS,
}
_CHANGE_NO_POOL = ("note", "check.cancel", "initiative.set", "condition.apply", "condition.remove")


class Audience(NamedTuple):
    """`warns` is for what the table will see, and the GM may not expect it to."""

    sentences: list[Phrase]
    is_hidden: bool = False
    warns: bool = False


def audience_of(form: CommandForm, reveals: list[str]) -> Audience | None:
    """`reveals` are the hidden characters that it shows. None if it goes without saying."""
    commands, secrets, say = form.hiding.commands, form.hiding.secrets, form.visitor.formatter
    command, is_gm = commands[-1], form.visitor.principal.is_gm
    if form.type in PREPARATION_TYPES:
        return Audience([_PREPARED()], is_hidden=True)
    if form.type == "note" and command.get("to"):
        return Audience([_WHISPER(who=_few([*map(say.name, command["to"])]))], is_hidden=True)
    if form.hiding.answers_out_of_sight:
        return Audience([_BLIND_ANSWER()], is_hidden=True)
    if hidden := [one for one in commands if one.get("hidden")]:
        text = _SENT_HIDDEN if len(hidden) == len(commands) else _PARTLY_HIDDEN
        why = text(what=_few(secrets)) if secrets else _HIDDEN()
        return Audience([why, *_still_seen(form, hidden[-1])], is_hidden=True)
    if shown := secrets or [*map(say.name, reveals)]:
        return Audience([_DISCOVERS(what=_few(shown)), *_disguises(form, command)], warns=True)
    return _in_the_open(form, command) if is_gm and not form.is_history else None


def _in_the_open(form: CommandForm, command: Json) -> Audience:
    sheets = _sheets_named(form, command)
    if command.get("known_as", "") is None and sheets and sheets[0].get("known_as"):
        unmasked = _UNMASKED(
            alias=sheets[0]["known_as"], who=command.get("name", sheets[0]["name"])
        )
        return Audience([unmasked], warns=True)
    call = command if form.type == "check.call" else form.called_check
    unseen = _UNSEEN_OF_A_CALL.get((bool(call.get("secret")), bool(call.get("blind"))))
    on_an_npc = form.makes_an_npc or any(sheet["kind"] == "npc" for sheet in sheets)
    seen = _OPEN_BUT_SHEET() if on_an_npc else _OPEN()
    if unseen and form.type == "check.call":
        seen = _OPEN_CALL(what=unseen)
    warning = [_NOTE_SHOWS()] if unseen and command.get("note") else []
    return Audience([seen, *warning, *_disguises(form, command)], warns=bool(warning))


def _still_seen(form: CommandForm, command: Json) -> Iterator[Phrase]:
    """What the table sees of a hidden command all the same."""
    type_ = command["type"]
    if type_ in _CHANGE_NO_POOL or all(one["kind"] != "pc" for one in _sheets_named(form, command)):
        return
    yield _STILL_SEEN.get(type_, _POOLS_SHOW)()


def _disguises(form: CommandForm, command: Json) -> list[Phrase]:
    aliases = {
        sheet["name"]: form.visitor.secrets.of(sheet["id"]).get("table_name")
        for sheet in _sheets_named(form, command)
        if "known_as" not in command
    }
    return [_KNOWN_AS(who=who, alias=alias) for who, alias in aliases.items() if alias][:2]


def _sheets_named(form: CommandForm, command: Json) -> list[Json]:
    visitor = form.visitor
    return [visitor.state["characters"][id_] for id_ in visitor.secrets.named_by(command)]


def _few(names: list[str]) -> list[str | Phrase]:
    if len(names) <= _MOST_NAMED:
        return [*names]
    return [*names[: _MOST_NAMED - 1], _OTHERS(count=len(names) - _MOST_NAMED + 1)]
