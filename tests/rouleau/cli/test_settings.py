"""A campaign's name and time zone, and telling a copy from its original."""

from datetime import datetime
from zoneinfo import ZoneInfo


def test_a_copy_is_told_from_its_original_then_renamed(ford):
    ford("export Ford ford.jsonl")
    said = " ".join(ford("import ford.jsonl").split())
    original, copy = ford.json("campaigns")
    assert f"rouleau invite {copy['id']} NAME" in said
    assert f"rouleau settings {copy['id']} --name NAME" in said
    refusal = " ".join(ford.refusal("sheet Ford").split())
    for one in (original, copy):
        assert f"{one['id']} (created {one['created_at'][:10]}" in refusal
        assert f"{one['seq']} entries)" in refusal

    ford(f"settings {copy['id']} --name Lagoon --timezone Nouméa")

    assert ford.json("settings Ford")["id"] == original["id"]
    assert "time zone Pacific/Noumea" in ford("settings lagoon")
    created = datetime.fromisoformat(copy["created_at"]).astimezone(ZoneInfo("Pacific/Noumea"))
    assert f"{created:%Y-%m-%d %H:%M}" in ford("campaigns")


def test_a_misspelt_zone_creates_nothing_and_gets_the_nearest(ford):
    assert "Europe/Paris" in ford.refusal("new Seine --system qin --timezone Europe/Pari")
    assert len(ford.json("campaigns")) == 1


def test_the_story_style_leaves_a_free_roll_out(ford):
    ford("do Ford note text=Dawn")
    ford("roll Ford 3d6")
    story = ford("recap Ford --style story")
    assert ("Dawn" in story, "3d6" in story, "3d6" in ford("recap Ford")) == (True, False, True)
