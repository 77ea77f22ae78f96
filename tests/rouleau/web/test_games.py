"""What is particular to a game stays in its folder under rouleau/systems."""

import re

import pytest

from domain.language.labels import LABELS
from domain.rules import rule_system
from tests.support.moves import SYSTEMS
from tests.support.server import ROOT

SHARED = [
    file
    for folder in ("rouleau/web", "rouleau/application/queries/templates")
    for file in (ROOT / folder).rglob("*")
    if file.suffix in (".py", ".html", ".css", ".js") and "vendor" not in file.parts
]


def words_of(system):
    """Its name, its pools, and those of its labels that are no everyday word of programming."""
    rules = rule_system(system)
    pools = {gauge.name for gauge in (*rules.gauges, *rules.campaign_gauges)}
    own = {name for name in rules.labels if "_" in name} - LABELS.keys()
    dice = {"yin", "yang", "duality", "tens"} & rules.labels.keys()
    return {system, *pools, *own, *dice} - {"health", "actions"}


@pytest.mark.parametrize("system", SYSTEMS)
def test_no_shared_file_names_a_game(system):
    word = re.compile(rf"\b({'|'.join(map(re.escape, words_of(system)))})\b", re.IGNORECASE)
    assert len(SHARED) > 50
    assert {file.name: found for file in SHARED if (found := word.findall(file.read_text()))} == {}


@pytest.mark.parametrize(("system", "styled"), [("qin", ["qin"]), ("knuckles", [])])
def test_a_campaign_loads_only_its_own_games_stylesheet(system, styled, new_game, reader):
    assert re.findall(r"/static/systems/(\w+)/", reader(new_game(system)).get().text) == styled
