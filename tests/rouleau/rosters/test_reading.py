"""A spreadsheet as a GM keeps it gives the sheets that they meant."""

import datetime
from functools import cache

import pytest

from domain.language.names import plain
from tests.rouleau.rosters.kit import (
    ASPECTS,
    RosterGame,
    delimited,
    ods,
    rewritten,
    rows_of,
    sample,
    sheets_from,
    xlsx,
)
from tests.support.moves import SYSTEMS


@cache
def expected(system):
    return sheets_from(sample(system), system)


def picked(sheet, wanted):
    """The sheet, cut down to the keys that are wanted."""
    if not isinstance(wanted, dict) or not wanted:
        return sheet
    return {key: picked(sheet[key], one) for key, one in wanted.items()}


def holds(sheet, **wanted):
    assert picked(sheet, wanted) == wanted


def test_a_qin_roster():
    mei, lao = expected("qin")["mei"], expected("qin")["lao-dit-l-ancien"]

    holds(mei, kind="pc", chi=9, breath=14, gm_notes="Fille du ministre")
    holds(mei, weapons={"Jian": {"damage": 3, "talent": "Jianshu"}})
    holds(mei, items={"pilule": {"quantity": 2}, "corde": {"quantity": 1, "note": "en soie"}})
    assert mei["aspects"] == {"metal": 2, "water": 3, "fire": 2, "wood": 3, "earth": 3}
    assert mei["talents"] == {"Jianshu": 2, "Médecine": 3}
    assert mei["counters"] == {"Sapèques": 35, "XP": 12}
    assert list(mei["profile"].items()) == [("Joueur", "Camille"), ("Don", "Griffe du tigre")]
    holds(lao, name="Lao, dit l'Ancien", weapons={}, items={"talismans": {"quantity": 3}})


def test_a_tianmu_roster():
    akane, bao, oni = expected("tianmu").values()

    holds(akane, hp=14, hp_max=22, hope=3, evasion=12, fields={"Combat": 3, "Érudition": -1})
    katana = {"damage": "1d8+2", "field": "Combat", "specialisation": "Sabre", "hands": 2}
    holds(akane, weapons={"Katana": katana | {"magical": True}})
    holds(bao, magic=["Feu", "Eau"], weapons={"Arc": {"damage": "1d6", "kind": "ranged"}})
    holds(bao, spells={"Flamme": {"damage": "2d6", "field": "Magie"}, "Baume": {"heal": "1d8"}})
    holds(oni, kind="npc", shield=True, weapons={"Massue": {"damage": 6}})


def test_an_indecises_roster():
    alienor = expected("indecises")["alienor"]

    holds(alienor, health=4, state="wounded", destiny=3, characteristics={"mind": 3, "power": 0})
    holds(alienor, weapons={"Rapière": {"characteristic": "finesse", "skill": "Escrime"}})


def turned(rows):
    return [list(column) for column in zip(*rows, strict=True)]


def under_a_title(rows):
    return [["Personnages"], [], ["", "Saison 2, à jour"], *(["", *row] for row in rows)]


def unheaded(rows):
    return [["", *rows[0][1:]], *rows[1:]]


def with_decimals(rows, ending):
    return [[cell + ending if cell.isdigit() else cell for cell in row] for row in rows]


SAVED_AS = {
    "semicolons in Windows-1252": lambda rows: delimited(rows, ";").encode("cp1252"),
    "tabs in UTF-16": lambda rows: delimited(rows, "\t").encode("utf-16"),
    "a declared separator": lambda rows: "\ufeffsep=;\r\n" + delimited(rows, ";"),
    "title rows": lambda rows: delimited(under_a_title(rows)),
    "empty rows": lambda rows: delimited(one for row in rows for one in (row, [""] * len(row))),
    "a footnote": lambda rows: delimited([*rows, [], ["Mis à jour à la séance 47"]]),
    "a remark": lambda rows: delimited([*rows, ["* Mis à jour à la séance 47"]]),
    "the header again": lambda rows: delimited([*rows[:2], rows[0], *rows[2:]]),
    "a character a column": lambda rows: delimited(under_a_title(turned(rows)), ";"),
    "no header for the names": lambda rows: delimited(under_a_title(unheaded(rows))),
    "nor any when turned": lambda rows: delimited([["Personnages"], *turned(unheaded(rows))]),
    "titles over the first character": lambda rows: delimited(
        [["Campagne", "Le gué"], [], ["", "Saison 2"], *turned(rows)]
    ),
    "turned, the names in the middle": lambda rows: delimited(
        one for row in turned([[*row[1:3], row[0], *row[3:]] for row in rows]) for one in (row, [])
    ),
    "3.0": lambda rows: delimited(with_decimals(rows, ".0")),
    "3,00": lambda rows: delimited(with_decimals(rows, ",00"), ";"),
    "3.00E+00": lambda rows: delimited(
        [f"{int(cell):.2E}" if cell.isdigit() else cell for cell in row] for row in rows
    ),
    "padded cells": lambda rows: delimited([f" {cell}\u00a0" for cell in row] for row in rows),
    "dashes": lambda rows: delimited([cell or "—" for cell in row] for row in rows),
    "xlsx": lambda rows: xlsx(Lieux=[["Nom", "Région"], ["Xianyang", "Qin"]], Groupe=rows),
    "xlsx, turned": lambda rows: xlsx(["A1:D1"], Groupe=under_a_title(turned(rows))),
    "xlsx, with a footer to print": lambda rows: rewritten(
        xlsx(Groupe=rows),
        "xl/worksheets/sheet1.xml",
        b"</worksheet>",
        b"<headerFooter><oddFooter>Page 1</oddFooter></headerFooter></worksheet>",
    ),
    "ods": ods,
}


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("way", SAVED_AS)
def test_however_it_was_saved(system, way):
    assert sheets_from(SAVED_AS[way](rows_of(sample(system))), system) == expected(system)


@pytest.mark.parametrize(
    ("system", "header", "read_as"),
    [
        ("qin", "MÉTAL", "aspects.metal"),
        ("qin", "water", "aspects.water"),
        ("qin", "Aspect : Feu", "aspects.fire"),
        ("qin", "Talent : Forge", "talents.Forge"),
        ("qin", "talents.Forge", "talents.Forge"),
        ("qin", "Talent (Forge)", "talents.Forge"),
        ("qin", "Arme 2", "weapons"),
        ("qin", "Chi (actuel)", "current.chi"),
        ("qin", "Chi max.", "chi_max"),
        ("qin", "Souffle vital", "current.breath"),
        ("qin", "Armor", "armour"),
        ("qin", "Inventaire", "items"),
        ("qin", "Notes MJ", "gm_notes"),
        ("qin", "Description", "profile.Description"),
        ("tianmu", "Max HP", "hp_max"),
        ("tianmu", "Points de vie", "current.hp"),
        ("tianmu", "PV / PV max", "current.hp"),
        ("indecises", "Aptitudes", "aptitudes"),
        ("indecises", "Destin", "destiny"),
    ],
)
def test_headers(system, header, read_as):
    game = RosterGame(system)

    assert game.bring(f"Name;{header}")["columns"] == {"Name": "name", header: read_as}
    bare = game.bring(f"name;{plain(header)}")["columns"][plain(header)]
    assert bare == read_as.lower()


def mei_with(header, cell):
    return sheets_from(delimited([["Nom", *ASPECTS.split(";"), header], ["Mei", *"23233", cell]]))[
        "mei"
    ]


@pytest.mark.parametrize(
    ("cell", "talents"),
    [
        ("Forge: 3; Jianshu = 2", {"Forge": 3, "Jianshu": 2}),
        ("Forge (3),Jianshu +2,", {"Forge": 3, "Jianshu": 2}),
        ("- Forge 3\n- Jianshu 2, Danse 1.0", {"Forge": 3, "Jianshu": 2, "Danse": 1}),
        ("Savoir (histoire, rites) 2", {"Savoir (histoire, rites)": 2}),
        ("Arts, lettres 2; Forge 1", {"Arts, lettres": 2, "Forge": 1}),
        ('"Arts, lettres" 2, « Les 7 pas » 1', {"Arts, lettres": 2, "Les 7 pas": 1}),
        ("aucun", {}),
        *(
            (f"Forge 3{joint}Jianshu 2", {"Forge": 3, "Jianshu": 2})
            for joint in ("/", " / ", " | ", " - ", " + ", " et ", " and ", ". ", " ")
        ),
        ("Forge (3) / Arts et lettres (2)", {"Forge": 3, "Arts et lettres": 2}),
        ("Tao des 6 Directions 2, Arme 2 mains 1", {"Tao des 6 Directions": 2, "Arme 2 mains": 1}),
        ('Chant / danse 2, "Acte 2 / Fin" 1', {"Chant / danse": 2, "Acte 2 / Fin": 1}),
    ],
)
def test_numbers_by_name(cell, talents):
    assert mei_with("Talents", cell)["talents"] == talents


@pytest.mark.parametrize(
    ("cell", "items"),
    [
        (
            "2 pilules, 3x jade, riz (4)",
            {"pilules": (2, None), "jade": (3, None), "riz": (4, None)},
        ),
        ("Corde (10 m, usée) x2", {"Corde": (2, "10 m, usée")}),
        ("Lettre : de son père", {"Lettre": (1, "de son père")}),
        ("Sceau, cassé; Gourde", {"Sceau, cassé": (1, None), "Gourde": (1, None)}),
        ("Corde de 10 m\nNoix 1 200", {"Corde de 10 m": (1, None), "Noix": (1200, None)}),
        ("sac / 10 flèches", {"sac": (1, None), "flèches": (10, None)}),
        ("arc et 10 flèches", {"arc": (1, None), "flèches": (10, None)}),
        ("Épée +2, 3 potions niveau 2", {"Épée +2": (1, None), "potions niveau 2": (3, None)}),
        ("Sceau (or / jade), Bol / plat", {"Sceau": (1, "or / jade"), "Bol / plat": (1, None)}),
    ],
)
def test_items(cell, items):
    read = mei_with("Équipement", cell)["items"]

    assert {name: (one["quantity"], one.get("note")) for name, one in read.items()} == items


@pytest.mark.parametrize(
    "cell", ["Jian 3 (Jianshu)", "Jian (Jianshu, 3)", "Jian : dégâts 3", "Jian (Damage: 3.0)"]
)
def test_weapons(cell):
    talent = "Jianshu" if "Jianshu" in cell else None

    holds(mei_with("Armes", cell), weapons={"Jian": {"damage": 3, "talent": talent}})


def test_weapons_that_no_comma_sets_apart():
    file = "Nom;PV;Armes\nBao;9;Arc 1d6 + d4 et Sabre 3 (2 mains) - Dague +2"

    weapons = sheets_from(file, "tianmu")["bao"]["weapons"]

    damage = {name: one["damage"] for name, one in weapons.items()}
    assert damage == {"Arc": "1d6 + d4", "Sabre": 3, "Dague": 2}


def test_a_pool_out_of_its_maximum():
    holds(sheets_from("Nom;PV\nBao;9 / 15", "tianmu")["bao"], hp=9, hp_max=15)
    holds(mei_with("Chi", "9/15"), chi=9, chi_max=15)
    holds(mei_with("Souffle", "n/a"), breath=21)


def test_a_pool_by_the_word_for_its_step():
    holds(sheets_from("Nom;État physique\nAl;Tout cassé", "indecises")["al"], state="broken")


def test_a_derived_value_goes_on_following_the_rules_unless_it_differs():
    game = RosterGame("qin")
    answer = game.bring(f"Nom;{ASPECTS};Défense\nMei;2;3;2;3;3;8\nHu;2;3;2;3;3;11")
    game.bring("Nom;Eau\nMei;4\nHu;4")

    assert [sheet["defence"] for sheet in game.sheets().values()] == [9, 11]
    assert answer["warnings"] == ["Hu : Défense est fixé à 11, là où les règles donnent 8."]


@pytest.mark.parametrize(
    ("cell", "shield"), [("oui", True), ("VRAI", True), ("x", True), (True, True), ("Non", False)]
)
def test_yes_and_no(cell, shield):
    file = xlsx(A=[["Nom", "PV max", "Bouclier"], ["Bao", 9, cell]])

    assert sheets_from(file, "tianmu")["bao"]["shield"] is shield


def test_no_column_is_dropped():
    header = ["Nom", "Né le", "Taille", "Téléphone", "Or", "", "Profil"]
    row = ["Al", datetime.date(1990, 3, 4), 1.8, 33600000000, -3, "sans titre", "Taciturne"]

    al = sheets_from(xlsx(A=[header, row]), "indecises")["al"]

    assert al["counters"] == {"Or": -3}
    assert al["profile"] == {
        "Né le": "1990-03-04",
        "Taille": "1.8",
        "Téléphone": "33600000000",
        "Colonne F": "sans titre",
        "Profil": "Taciturne",
    }


def test_one_slip_in_a_column_of_numbers_is_pointed_out():
    answer = RosterGame("indecises").bring("Nom;XP\nAl;3\nBo;4\nCy;l2")

    assert answer["columns"]["XP"] == "profile.XP"
    assert answer["warnings"][0].startswith("Ligne 4, colonne B (XP) : « l2 » n'est pas un nombre")


@pytest.mark.parametrize("name_above", [False, True])
def test_merged_cells_above_the_headers_group_them(name_above):
    upper = ["Nom" * name_above, "Compétences", "", "", "Caractéristiques", ""]
    lower = ["Nom" * (not name_above), "Escrime", "Danse", "XP", "Esprit", "Finesse"]
    file = xlsx(["B1:C1", "E1:F1"], A=[upper, lower, ["Al", 2, 1, 30, 3, 2]])

    al = sheets_from(file, "indecises")["al"]

    holds(al, skills={"Escrime": 2, "Danse": 1}, counters={"XP": 30}, characteristics={"mind": 3})


def test_merged_cells_group_headers_in_an_ods_file_too():
    file = ods([["", "Compétences", "", ""], ["Nom", "Escrime", "Danse", "XP"], ["Al", 2, 1, 30]])
    cell = 'office:value-type="string"><text:p>Compétences'.encode()

    merged = rewritten(file, "content.xml", cell, b'table:number-columns-spanned="2" ' + cell)

    al = sheets_from(merged, "indecises")["al"]
    assert (al["skills"], al["counters"]) == ({"Escrime": 2, "Danse": 1}, {"XP": 30})


@pytest.mark.parametrize(
    ("subtitle", "skills", "counters"),
    [
        ("COMPÉTENCES", {"Escrime": 2}, {"XP": 30}),
        ("Compétences :", {"Escrime": 2}, {"XP": 30}),
        ("\nCompétences", {"Escrime": 2}, {"XP": 30}),
        # Only a row that nobody has filled in.
        ("Compétences", {}, {"Escrime": 2, "XP": 30}),
    ],
)
def test_a_subtitle_groups_the_rows_of_a_turned_table(subtitle, skills, counters):
    file = f"Nom;Al;Bo\nEsprit;1;2\n{subtitle};;\nEscrime;2;\nDanse;;1\nDIVERS;;\nXP;30;4"

    al = sheets_from(file, "indecises")["al"]

    assert (al["skills"], al["counters"]) == (skills, counters)


def test_a_column_that_sounds_private_is_pointed_out():
    answer = RosterGame("indecises", "en").bring("Name;Past;Dark secret\nAl;Sailor;A spy")

    [warning] = answer["warnings"]
    assert warning.startswith("Players will read “Dark secret” on a PC's sheet.")


def test_subtitles_totals_and_prefilled_rows_are_no_characters():
    file = "Nom;Esprit;Or\nPJ;;\nAl;1;5\nPNJ;;\nBo;2;6\n;0;FAUX\nTotal;3;11"

    sheets = sheets_from(file, "indecises")

    assert {id_: sheet["kind"] for id_, sheet in sheets.items()} == {"al": "pc", "bo": "npc"}


def test_each_worksheet_of_characters_is_read_and_the_others_are_named():
    header, game = ["Nom", "Esprit", "Finesse"], RosterGame("indecises", "en")
    file = xlsx(
        PJ=[header, ["Al", 1, 2]], PNJ=[header, ["Bo", 2, 1]], Or=[["Nom", "Or"], ["Al", 5]]
    )

    answer = game.bring(file)
    game.bring(file, worksheet="or")

    assert answer["warnings"][0].startswith("The worksheet Or is not read")
    holds(game.sheets(), al={"kind": "pc", "counters": {"Or": 5}}, bo={"kind": "npc"})


def test_names_in_play_tell_which_way_a_table_runs():
    game = RosterGame("indecises")
    game.bring("Nom\nAl\nBo, le Bref")

    assert game.bring("Nom;Al;Bo, le Bref\nXP;3;4")["updated"] == ["al", "bo-le-bref"]
