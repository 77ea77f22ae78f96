"""The sentence templates, and every one of them that the product holds."""

import gc
import pkgutil
import re
from importlib import import_module
from typing import get_args

import pytest
from pydantic import BaseModel

from domain.language.labels import label_of
from domain.language.text import Name, Secret, Text, slots
from domain.rules import rule_system
from tests.support.moves import SYSTEMS


def same(template):
    return Text(fr=template, en=template)


@pytest.mark.parametrize(
    ("template", "value", "french", "english"),
    [
        ("{x} {x|case|cases}", 0, "0 case", "0 cases"),
        ("{x} {x|case|cases}", -1, "−1 case", "−1 case"),
        ("{x}", ["a", "b", "c"], "a, b et c", "a, b and c"),
        ("{x:de}", "Éloïse", "d'Éloïse", "d'Éloïse"),
        ("{x:de}", "Mei", "de Mei", "de Mei"),
        ("a[ {x}].", None, "a.", "a."),
        ("a[, {x}].", "b ?", "a, b ?", "a, b ?"),
        ("{x}", "Hm...", "Hm...", "Hm..."),
        ("{x}", "{y} [z]", "{y} [z]", "{y} [z]"),
    ],
)
def test_a_template_agrees_elides_and_leaves_users_text_alone(template, value, french, english):
    assert [same(template).say(language, x=value) for language in ("fr", "en")] == [french, english]


def test_a_secret_takes_its_brackets_or_else_its_whole_sentence():
    phrase = same("{who} rolls[ against {goal}].")

    def for_the_table(**values):
        return phrase(**values).say("en", conceals=lambda value: True)

    assert for_the_table(who=Name("mei", "Mei"), goal=Secret(9)) == "Mei rolls."
    assert for_the_table(who=Name("ghost", "Ghost", visibility=4), goal=9) == ""


@pytest.fixture(scope="module")
def texts():
    for package in ("domain", "projections", "infrastructure", "rouleau"):
        for module in pkgutil.walk_packages(import_module(package).__path__, f"{package}."):
            if not module.name.endswith("__main__"):
                import_module(module.name)
    gc.unfreeze()
    found = [one for one in gc.get_objects() if isinstance(one, Text)]
    gc.freeze()
    assert len(found) > 500
    return found


def test_both_languages_of_a_text_take_the_same_values(texts):
    assert [text.en for text in texts if slots(text.fr) != slots(text.en)] == []


def test_french_texts_follow_french_typography(texts):
    faults = re.compile(r"[“”]|\w[;!?](\s|$)|[a-zé]{2}: (?![^«]*»)|«\S|\S»|\.\.\.")

    assert [text.fr for text in texts if faults.search(text.fr)] == []
    assert [text.en for text in texts if re.search(r"[«»]| [;!?:] ", text.en)] == []


def field_names(annotation):
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        for name, field in annotation.model_fields.items():
            yield field.alias or name
            yield from field_names(field.annotation)
    for argument in get_args(annotation):
        yield from field_names(argument)


@pytest.mark.parametrize("name", SYSTEMS)
def test_every_field_of_every_command_has_a_label(name):
    system = rule_system(name)

    unlabelled = {
        field
        for type_, command in system.commands.items()
        for field in field_names(command)
        if field != "type" and not label_of(system, field, within=type_)
    }

    assert unlabelled == set()
