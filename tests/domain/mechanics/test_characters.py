import unicodedata

import pytest

from domain.character import (
    Alias,
    AppearanceChanged,
    CharacterCreated,
    CharacterRetired,
    CharacterUpdated,
    CounterChanged,
)
from domain.encounter import EncounterLeft
from domain.mechanics import newcomers
from domain.rules.qin.actions import ActionsSet
from domain.rules.qin.sheet import SheetWritten
from domain.rules.qin.state import Derived, Profile
from domain.rules.qin.wounds import DamageTaken, Healed
from tests.domain.mechanics.commands import damage, update
from tests.domain.rules.qin.cast import FIGHT, aspects, mei, peng, pick
from tests.support.scenario import character, encounter

PLAIN = {"type": "character.create", "aspects": aspects(2, 2, 2, 2, 2)}


@pytest.mark.parametrize(
    ("name", "id_"),
    [
        ("Peng Shi Wan", "peng-shi-wan"),
        ("Éloïse", "eloise"),
        ("梅", "梅"),
        ("  D'Artagnan / Jr. ", "d-artagnan-jr"),
        ("Cœur-de-Lion", "coeur-de-lion"),
        ("🎲", "character"),
    ],
)
def test_an_id_is_made_from_the_name_and_stored(scenario, name, id_):
    decision = scenario.when(PLAIN, name=name)

    assert decision.command["id"] == id_
    assert scenario.sheet(id_)["name"] == name.strip()


def test_names_match_whatever_their_case_accents_and_spaces(scenario):
    scenario.given(PLAIN, name=unicodedata.normalize("NFD", "Éloïse Brun"))

    decision = scenario.when(damage("  ELOISE brun ", 1))

    assert decision.command["target"] == "eloise-brun"
    assert scenario.sheet("eloise-brun")["name"] == "Éloïse Brun"
    scenario.when(PLAIN, name="éloise BRUN").then_refused("refused", "s'appelle déjà")


def test_a_count_makes_a_numbered_band(scenario):
    sheet = SheetWritten(Profile(PLAIN["aspects"]), Derived(8, (7, 5, 4, 2, 1), 6, 4))

    decision = scenario.when(PLAIN, name="Garde", kind="pnj", count=3).then(
        character("garde-1")(
            CharacterCreated(5, "Garde 1", "npc", False, {}, False, "Garde"), sheet
        ),
        character("garde-2")(
            CharacterCreated(5, "Garde 2", "npc", False, {}, False, "Garde"), sheet
        ),
        character("garde-3")(
            CharacterCreated(5, "Garde 3", "npc", False, {}, False, "Garde"), sheet
        ),
    )

    assert decision.result["characters"] == ["garde-1", "garde-2", "garde-3"]
    assert pick(scenario.sheet("Garde 2"), "kind", "asks_defence") == ("npc", False)


def test_a_disguise_is_what_the_table_calls_an_npc(scenario):
    scenario.when(update("bandit", known_as="Moine")).then(
        character("bandit")(AppearanceChanged("Moine", (Alias("Moine"),)))
    )


def test_a_retired_character_frees_their_name_but_not_their_id(scenario):
    scenario.given(FIGHT)

    scenario.when(type="character.retire", character="mei", dead=True).then(
        mei(ActionsSet(0)), encounter(EncounterLeft("mei")), mei(CharacterRetired(dead=True))
    )

    scenario.when(damage("mei", 1)).then_refused("refused", "a quitté le jeu")
    assert scenario.when(PLAIN, name="Mei").command["id"] == "mei-2"
    assert scenario.when(damage("Mei", 1)).command["target"] == "mei-2"
    assert pick(scenario.sheet("mei"), "retired", "dead") == (True, True)
    assert scenario.order == ["bandit", "peng"]


def test_an_update_merges_maps_and_keeps_wear(scenario):
    scenario.given(damage("mei", 4))
    changes = {"talents": {"medecine": 3, "Jianshu": None}, "aspects": {"terre": 4}}

    scenario.when(type="character.update", character="mei", name="Mei Lin", **changes).accepted()

    sheet = scenario.sheet("Mei Lin")
    assert (sheet["id"], sheet["talents"]) == ("mei", {"Médecine": 3, "Méditation": 1})
    assert (sheet["aspects"]["earth"], sheet["breath_max"] - sheet["breath"]) == (4, 4)


@pytest.mark.parametrize(
    "changes", [{"name": None}, {"aspects": {"wood": None}}, {"id": "x"}, {"count": 2}]
)
def test_an_update_cannot_leave_a_sheet_incomplete_or_change_its_id(scenario, changes):
    scenario.when(update("mei", **changes)).then_refused("invalid", next(iter(changes)))


def test_a_campaign_holds_only_so_many_characters(scenario, monkeypatch):
    monkeypatch.setattr(newcomers, "MOST_CHARACTERS", 5)

    scenario.when(PLAIN, name="Garde", count=3).then_refused("refused", "5")
    assert len(scenario.when(PLAIN, name="Garde", count=2).result["characters"]) == 2


def test_adjust_keeps_a_pool_within_its_bounds_and_a_counter_free(scenario):
    scenario.when(update("mei", counters={"Sapèques": 5})).then(
        mei(CharacterUpdated("Mei", "pc", asks_defence=True, counters={"Sapèques": 5}))
    )
    adjust = {"type": "adjust", "character": "mei"}

    assert scenario.when(adjust, field="chi", by=-99).result == {"change": -24}
    assert scenario.when(adjust, field="Chi", to=99).result == {"change": 24}
    scenario.when(type="adjust", character="mei", field="counters.sapeques", by=-8).then(
        mei(CounterChanged("Sapèques", -8))
    )

    assert scenario.sheet("mei")["counters"] == {"Sapèques": -3}
    scenario.when(adjust, field="counters.sapeque", by=1).then_refused("unknown_name", "Sapèques")
    scenario.when(adjust, field="chi", by=1, to=1).then_refused("invalid", "un seul des deux")


def test_damage_and_healing_give_what_was_really_applied(scenario):
    dealt = scenario.when(type="damage", targets=["mei", "peng"], amount=20).then(
        mei(DamageTaken(20)), peng(DamageTaken(19))
    )
    healed = scenario.when(type="heal", target="peng", amount=50).then(peng(Healed(19)))

    assert (dealt.result, healed.result) == ({"damage": 39}, {"healed": 19})


def test_a_band_may_be_larger_than_an_encounter(scenario):
    band = scenario.when(PLAIN, name="Soldat", count=201).result["characters"]

    assert (len(band), band[-1]) == (201, "soldat-201")
    scenario.when(type="encounter.start", characters=band).then_refused("refused", "au plus 200")
    scenario.when(PLAIN, name="Archer", count=1797).then_refused("refused", "2000")


def test_a_numbered_name_keeps_within_the_limit(scenario):
    refusal = scenario.when(PLAIN, name="x" * 98, count=10).then_refused("invalid", "son numéro")
    assert refusal.extra == {"field": "name"}

    scenario.given(PLAIN, name="x" * 98, count=9)

    scenario.given(type="character.update", character="x" * 98 + " 9", armour=1)
