"""Choosing a command, filling it in, and sending it."""

from __future__ import annotations

import secrets
from collections.abc import Iterator
from typing import NamedTuple

from starlette.responses import Response

from domain.engine.commands import Command
from domain.errors import Forbidden, Invalid, KeyReused, Problem, Refused, Stale
from domain.json import Json
from domain.language.text import Text
from projections.audit_log import as_it_counts
from rouleau.application.commands import playing
from rouleau.application.queries import reading
from rouleau.web.forms.controls import Character, Characters, filled
from rouleau.web.forms.form import Form
from rouleau.web.forms.layout import Layout
from rouleau.web.forms.outlook import fingerprint, look_ahead
from rouleau.web.forms.shapes import shape_of
from rouleau.web.routing import SEAT, Pages, done
from rouleau.web.visitors import Visitor

pages = Pages()
_MOST_QUOTED = 12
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


class Offer(NamedTuple):
    type: str
    fields: Json


@pages.get(f"{SEAT}/menu")
def menu(visitor: Visitor) -> Response:
    character, before = visitor.text("character"), visitor.number("before")
    groups: dict[Text, list[Offer]] = {
        title: []
        for title in (_OF_CHARACTERS, _OF_THE_GM, _OF_THE_SCENE, _OF_THE_STORY, _OF_THE_PAST)
    }
    for title, offer in _offers(visitor, character, before):
        groups[title].append(offer)
    return visitor.show("dialogs/menu.html", groups=groups, character=character, before=before)


def _offers(
    visitor: Visitor, character: str | None, before: int | None
) -> Iterator[tuple[Text, Offer]]:
    for type_, command in visitor.principal.system.commands.items():
        shape = shape_of(command)
        about_an_entry = shape.get("entry") or (before and not issubclass(command, Command))
        needs_a_sheet = type_ == "character.update" and not character
        if about_an_entry or needs_a_sheet or not visitor.may_send(type_):
            continue
        named = (shape.get(name) for name in ("character", "characters", "target", "targets"))
        whom = next((one.name for one in named if isinstance(one, Character | Characters)), None)
        if character and not whom:
            continue
        if not issubclass(command, Command):
            title = _OF_THE_PAST
        elif type_.startswith(("encounter.", "round.", "turn.")):
            title = _OF_THE_SCENE
        elif not whom and type_.startswith(("session.", "time.", "note", "house_rules.")):
            title = _OF_THE_STORY
        else:
            title = _OF_CHARACTERS if command.for_players else _OF_THE_GM
        yield title, Offer(type_, {"before": before} | ({whom: character} if whom else {}))


@pages.get(f"{SEAT}/form/{{type}}")
@pages.post(f"{SEAT}/form/{{type}}")
def form(visitor: Visitor) -> Response:
    """Opens a form, or draws it again as it now stands."""
    form = Form(visitor, visitor.request.path_params["type"])
    if form.is_new and not visitor.principal.is_gm and len(visitor.own) == 1:
        form.data.setdefault("character", visitor.own[0])
    return _show(form)


@pages.post(f"{SEAT}/do/{{type}}", writes=True)
def do(visitor: Visitor) -> Response:
    form = Form(visitor, visitor.request.path_params["type"])
    command = form.whole()
    if form.changes_the_past:
        if form.data.get("_seen") != fingerprint(command):
            return _show(form, sent=True)
        command["if_seq"] = visitor.number("_if_seq")
    if filled(form.data, "_force"):
        command["force"] = True
    try:
        playing.play(visitor.principal, command, form.data["_key"])
    except Stale:
        return _show(form, Stale(_MOVED_ON()), sent=True)
    except KeyReused:
        form.data["_key"] = secrets.token_urlsafe(12)
        return _show(form, KeyReused(_ALREADY_SENT()), sent=True)
    except (Invalid, Refused, Forbidden) as problem:
        return _show(form, problem, sent=True)
    return done()


def _show(form: Form, refusal: Problem | None = None, *, sent: bool = False) -> Response:
    visitor, outlook = form.visitor, look_ahead(form)
    problem = outlook.problem or (refusal and visitor.principal.addressed(refusal))
    plan = outlook.past.plan if outlook.past else {}
    listed = [plan.get(key, []) for key in ("undone", "restored", "adjusted")]
    listed.append([conflict["seq"] for conflict in plan.get("conflicts", [])])
    seqs = {seq for some in listed for seq in some[:_MOST_QUOTED]}
    return visitor.show(
        "dialogs/form.html",
        problem.status if problem and sent else 200,
        form=form,
        layout=Layout(form),
        outlook=outlook,
        problem=problem,
        sent=sent,
        most_quoted=_MOST_QUOTED,
        quoted={seq: as_it_counts(reading.entry(visitor.principal, seq)) for seq in seqs},
    )
