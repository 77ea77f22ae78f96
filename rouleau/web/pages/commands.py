"""Choosing a command, filling it in, and sending it."""

from __future__ import annotations

import secrets
from collections.abc import Iterator
from typing import Annotated, NamedTuple

from fastapi import Path
from starlette.responses import Response

from domain.engine.commands import Command
from domain.errors import Invalid, KeyReused, Problem, Stale
from domain.json import Json
from domain.language.text import Text
from rouleau.application.commands import playing
from rouleau.statuses import status_of
from rouleau.web.access import MEMBER_PATH
from rouleau.web.bands import Band
from rouleau.web.forms.builder import controls_of
from rouleau.web.forms.controls import Character, Characters, filled
from rouleau.web.forms.form import FORM_REFUSALS, CommandForm, acts_for_a_character
from rouleau.web.forms.layout import Layout
from rouleau.web.forms.offers import Offers
from rouleau.web.forms.plans import fingerprint
from rouleau.web.forms.previews import preview_form
from rouleau.web.forms.refusals import form_refusal
from rouleau.web.routing import Member, done, page_router, queued
from rouleau.web.visitors import MemberVisitor

router = page_router(MEMBER_PATH)
CommandType = Annotated[str, Path(alias="type")]
_MOVED_ON = Text(
    fr="La partie a avancé entre-temps. Voici ce qui changerait à présent : confirmez de nouveau.",
    en="The game has moved on meanwhile. Here is what would change now: confirm again.",
)
_ALREADY_SENT = Text(
    fr="Ce formulaire est déjà parti une fois : voyez le journal avant de le renvoyer.",
    en="This form has already been sent once: look at the log before sending it again.",
)
_OF_THE_STORY = Text(fr="Séance et récit", en="Session and story")
_OF_THE_SCENE = Text(fr="Rencontre", en="Encounter")
_OF_THE_GM = Text(fr="La main du MJ", en="The GM's hand")
_OF_CHARACTERS = Text(fr="Actions", en="Actions")
_OF_THE_PAST = Text(fr="Histoire", en="History")


class MenuItem(NamedTuple):
    """A command to offer, and the fields that its form opens with."""

    type: str
    fields: Json


@router.get("/menu")
def menu(visitor: Member) -> Response:
    """Every command, or those for one `character`, or for several at once."""
    ids, before = filled(visitor.data, "character"), visitor.number("before")
    titles = (_OF_CHARACTERS, _OF_THE_GM, _OF_THE_SCENE, _OF_THE_STORY, _OF_THE_PAST)
    groups: dict[Text, list[MenuItem]] = {title: [] for title in titles}
    for title, item in _menu_items(visitor, ids, before):
        groups[title].append(item)
    sheets = [visitor.state["characters"].get(id_, {"name": id_, "kind": None}) for id_ in ids]
    whom = Band(sheets) if ids else None
    return visitor.render("dialogs/menu.html", groups=groups, whom=whom, before=before)


def _menu_items(
    visitor: MemberVisitor, ids: list[str], before: int | None
) -> Iterator[tuple[Text, MenuItem]]:
    """Each command that the visitor may send, with the title of its group."""
    for type_, command in visitor.principal.system.commands.items():
        controls = controls_of(command)
        about_an_entry = controls.get("entry") or (before and not issubclass(command, Command))
        needs_a_sheet = type_ == "character.update" and not ids
        if about_an_entry or needs_a_sheet or not visitor.may_send(type_):
            continue
        if visitor.why_idle and acts_for_a_character(command):
            continue
        named = (controls.get(name) for name in ("character", "characters", "target", "targets"))
        taker = next((one for one in named if isinstance(one, Character | Characters)), None)
        whom = taker.name if taker else "like" if ids and type_ == "template.save" else None
        if ids and (not whom or type_ == "encounter.prepare"):
            continue
        if ids[1:] and not (isinstance(taker, Characters) or whom == "like"):
            continue
        if not issubclass(command, Command):
            title = _OF_THE_PAST
        elif type_.startswith(("encounter.", "round.", "turn.", "initiative.", "template.")):
            title = _OF_THE_SCENE
        elif not whom and type_.startswith(("session.", "time.", "note", "house_rules.")):
            title = _OF_THE_STORY
        else:
            title = _OF_CHARACTERS if command.for_players else _OF_THE_GM
        fields = {whom: ids[:1] if whom == "like" else ids} if whom and ids else {}
        yield title, MenuItem(type_, {"before": before} | fields)


@router.get("/form/{type}")
@router.post("/form/{type}")
def open_form(visitor: Member, type_: CommandType) -> Response:
    """Opens a form, or draws it again as it now stands."""
    form = CommandForm(visitor, type_)
    if form.is_new and not visitor.principal.is_gm and len(visitor.own_characters) == 1:
        form.data.setdefault("character", visitor.own_characters[0])
    return _show(form)


@router.post("/do/{type}")
@queued
def send_form(visitor: Member, type_: CommandType) -> Response:
    form = CommandForm(visitor, type_)
    *_, command = commands = form.commands()
    if form.changes_the_past:
        if form.data.get("_seen") != fingerprint(command):
            return _show(form, sent=True)
        command["if_seq"] = visitor.number("_if_seq")
    if filled(form.data, "_force"):
        commands = [one | {"force": True} if one["type"] == type_ else one for one in commands]
    try:
        playing.play_together(visitor.principal, commands, form.data["_key"])
    except Stale:
        return _show(form, Stale(_MOVED_ON()), sent=True)
    except KeyReused:
        form.data["_key"] = secrets.token_urlsafe(12)
        return _show(form, KeyReused(_ALREADY_SENT()), sent=True)
    except FORM_REFUSALS as problem:
        return _show(form, problem, sent=True)
    return done(go=visitor.base if visitor.text("_then") == "table" else None)


def _show(form: CommandForm, refusal: Problem | None = None, *, sent: bool = False) -> Response:
    """The form with its preview. `sent` says that it comes back from a try that failed."""
    visitor, preview = form.visitor, preview_form(form)
    problem = preview.problem or (refusal and visitor.principal.addressed(refusal))
    return visitor.render(
        "dialogs/form.html",
        status_of(problem) if problem and sent else 200,
        form=form,
        layout=Layout(form),
        offers=Offers(form, preview.dice),
        preview=preview,
        problem=problem,
        refusal=problem and form_refusal(form, problem),
        is_invalid=isinstance(problem, Invalid),
        sent=sent,
    )
