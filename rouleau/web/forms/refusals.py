"""A command's refusal, worded with what its form shows."""

from __future__ import annotations

from collections.abc import Iterable

from domain.engine.commands import either
from domain.errors import Invalid, Problem
from domain.language.text import Text
from rouleau.web.forms.controls import CHANGES, Characters, Choice, Control
from rouleau.web.forms.form import CommandForm
from rouleau.web.forms.offers import Offers, Options
from rouleau.web.refusals import missing_text, refusal_text

_UNTOUCHED = Text(fr="Changez un champ ou un dé.", en="Change a field or a die.")


def form_refusal(form: CommandForm, problem: Problem) -> str:
    say, controls = form.visitor.formatter, (form.edited_controls or form.own_controls).controls
    for control in controls:
        # One control stands for both `target` and `targets`.
        singular = control.singular if isinstance(control, Characters) else None
        if singular and problem.phrase == either(singular, control.name).phrase:
            return missing_text(say, control.name, form.drawn_type)
    is_untouched = form.amended and not any(map(form.command().get, (CHANGES, "dice")))
    if is_untouched and isinstance(problem, Invalid):
        return say(_UNTOUCHED)
    return refusal_text(say, problem, form.drawn_type, _labels(form, controls, problem))


def _labels(form: CommandForm, controls: Iterable[Control], problem: Problem) -> Options:
    """For what only a form can word: its options, and the places of a list."""
    say, offers, labels = form.visitor.formatter, Offers(form), Options()
    for control in controls:
        if isinstance(control, Choice):
            for value, label in offers.words(control).items():
                labels[value] = labels[f"{control.name}: {value}"] = label
    field = problem.extra.get("field") or ""
    path, _, place = field.rpartition(".")
    captions = form.visitor.theme.captions.get(path.rpartition(".")[2], ())
    if len(captions) > 1 and place.isdecimal() and int(place) < len(captions):
        labels[field] = f"{say.path(path)} › {say.label(captions[int(place)])}"
    return labels
