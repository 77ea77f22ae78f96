"""`rouleau roster`."""

from pathlib import Path


def test_a_preview_says_how_each_column_is_read(ford):
    Path("cast.csv").write_text("Name,Chi,Talent: Forge,XP\nMei,9,2,4\n")

    printed = ford("roster Ford cast.csv --preview")

    assert "Chi            Chi, current value\nTalent: Forge  Talents › Forge\n" in printed
    assert printed.endswith("Updated: Mei.\nNothing was recorded.\n")
    assert ford("roster Ford cast.csv").endswith("Recorded 2 entries: 3 to 4.\n")


def test_an_export_follows_its_ending_and_overwrites_nothing(ford):
    ford("roster Ford cast.xlsx --export")

    assert Path("cast.xlsx").read_bytes().startswith(b"PK")
    assert ford.json("roster Ford cast.xlsx")["unchanged"] == ["mei"]
    assert "--force" in ford.refusal("roster Ford cast.xlsx --blank")
    assert ford("roster Ford - --blank").startswith('\ufeff"Name","Kind","Metal"')


def test_every_bad_cell_is_told(ford):
    Path("cast.csv").write_text("Name,Fire,Wood\nMei,hot,2.5\n")

    ran = ford.run("roster Ford cast.csv")

    assert ran.status == 1
    assert "Row 2, column B (Fire)" in ran.err
    assert "Row 2, column C (Wood)" in ran.err
