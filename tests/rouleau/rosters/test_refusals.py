"""What is wrong or ambiguous is refused by its row and column, with nothing recorded."""

import datetime
import gzip

import pytest

from tests.rouleau.rosters.kit import ASPECTS, RosterGame, ods, rewritten, xlsx, zipped

SHEET = "xl/worksheets/sheet1.xml"
SMALL = xlsx(A=[["Nom", "Esprit"], ["Al", 1]])


@pytest.mark.parametrize(
    ("header", "cell", "cause"),
    [
        ("Armure", "2,5", "“2,5” is not a whole number"),
        ("Armure", "-1", "at least 0"),
        ("Armure", "#REF!", "“#REF!” is not a whole number"),
        ("Or", "1.200", "thousands or decimals"),
        ("Chi", "99", "maximum"),
        ("Chi", "#DIV/0!", "“#DIV/0!” is not a whole number"),
        ("Chi", "15-sept", "made a date"),
        ("Type", "Guerrier", "one of PC and NPC"),
        ("Absent", "peut-être", "neither yes nor no"),
        ("Talents", "Forge, Jianshu 2", "a number is missing after “Forge”. A name that holds a"),
        ("Talents", "Forge 2,5", "“2,5” is not a whole number"),
        ("Talents", "Forge 2, forge 3", "“forge” is there twice"),
        ("Talents", "Forge 9", "at most 6"),
        ("Talent : Forge", "9", "at most 6"),
        ("Armes", "Jian", "Hu has no Weapons › Jian › Damage"),
        ("Armes", "Jian (3", "a bracket is missing"),
        ("Metal", "5", "cell B4 already gives another value"),
    ],
)
def test_a_bad_cell(header, cell, cause):
    file = f"Titre\nNom;{ASPECTS};{header}\nMei;2;3;2;3;3;\nHu;2;3;2;3;3;{cell}"

    refusal = RosterGame("qin", "en").refuses(file)

    assert (refusal.code, refusal.extra["row"], refusal.extra["column"]) == ("bad_roster", 4, "G")
    assert refusal.detail.startswith(f"Row 4, column G ({header}): ")
    assert cause in refusal.detail


@pytest.mark.parametrize(
    ("file", "start"),
    [
        ("Nom;Al;Bo\nEsprit;1;7", "Row 2, column C (Esprit)"),
        ("Nom;Esprit\nAl;1\nAL;2", "Row 3, column A (Nom): AL is already at A2."),
        ("Nom;Esprit\nAl;1\n;2", "Row 3, column A (Nom): the character's name is missing."),
        ("Nom,Compétences\nAl,Danse 1, Chant 2", "Row 2, column C: this row has more cells"),
        ('Nom;Don\nAl;"Vif\nBo;Lent', "Row 2: a cell starts with a quotation mark"),
        (
            xlsx(Vide=[["…"]], PJ=[["Nom", "Santé"], ["Al", datetime.date(2026, 4, 6)]]),
            "Row 2, column B (Santé), worksheet PJ: the spreadsheet has made a date",
        ),
        (
            rewritten(SMALL, SHEET, b'"B2"><v>1', b'"B2" t="e"><v>#DIV/0!'),
            "Row 2, column B (Esprit): “#DIV/0!”",
        ),
        ("", "This file has no “Name” header"),
        ("Esprit;Finesse\n1;2", "This file has no “Name” header"),
        (SMALL[:-100], "This file is not an xlsx or ods workbook"),
        (zipped({"word/document.xml": "<a/>"}), "This file is not an xlsx or ods workbook"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "This workbook is in the old xls format"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "workbook",
)
def test_a_bad_file(file, start):
    refusal = RosterGame("indecises", "en").refuses(file)

    assert (refusal.code, refusal.detail[: len(start)]) == ("bad_roster", start)


def test_an_empty_cell_that_is_needed():
    refusal = RosterGame("qin", "en").refuses(f"Nom;{ASPECTS}\nMei;2;3;;3;3")

    assert refusal.detail.startswith("Row 2, column D (Feu): ")


def test_every_bad_cell_is_listed():
    refusal = RosterGame("indecises").refuses("Nom;Esprit;Finesse\nAl;a;1\nBo;1;b")

    assert [(one["row"], one["column"]) for one in refusal.extra["faults"]] == [(2, "B"), (3, "C")]


def repeated(rows, columns, text):
    return (
        f'<table:table-row table:number-rows-repeated="{rows}"><table:table-cell '
        f'table:number-columns-repeated="{columns}" office:value-type="string">'
        f"<text:p>{text}</text:p></table:table-cell></table:table-row>"
    )


TOO_LARGE = {
    "over the limit of 5 MiB": lambda: b"Nom\n" + b" " * 5 * 2**20,
    "limit of 5 MiB": lambda: gzip.compress(b"Nom\n" + b" " * 6 * 2**20),
    "at most 2000 characters": lambda: "Nom\n" + "".join(f"P{n}\n" for n in range(2001)),
    "at most 10000 filled rows": lambda: "Nom\n" + "a\n" * 2**16,
    "10000 filled rows or columns": lambda: "Nom" + ",a" * 2**16,
    "unpacks to far more": lambda: rewritten(SMALL, SHEET, b"<row", b" " * 2**22 + b"<row"),
    "unpacks to far": lambda: ods([["Nom"]], repeated(1000, 1000, "x" * 1000)),
    "unpacks to": lambda: ods([["Nom"]], repeated(1, 1, '<text:s text:c="2000000000"/>')),
    "unpacks": lambda: rewritten(
        xlsx(A=[["x" * 30_000] * 50] * 50), SHEET, b"<sheetData>", b"<sheetData >"
    ),
    "spreads over more": lambda: rewritten(SMALL, SHEET, b'r="B2"', b'r="CA1048576"'),
    "spreads over": lambda: ods([["Nom"]], repeated(1_000_000, 90, "x")),
}


@pytest.mark.parametrize("cause", TOO_LARGE)
def test_a_file_that_is_too_large(cause):
    refusal = RosterGame("indecises", "en").refuses(TOO_LARGE[cause]())

    assert refusal.code == "too_large"
    assert cause in refusal.detail


def test_a_million_formatted_rows_that_hold_nothing_are_no_trouble():
    empty = (
        '<table:table-row table:number-rows-repeated="1048000">'
        '<table:table-cell table:number-columns-repeated="1024"/></table:table-row>'
    )

    assert RosterGame("indecises").bring(ods([["Nom"], ["Al"]], empty))["created"] == ["al"]
