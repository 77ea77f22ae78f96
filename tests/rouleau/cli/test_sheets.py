WRITE = "do Ford character.update character=Mei"


def test_a_sheet_shows_its_items_and_texts(ford):
    ford(f"{WRITE} profile.Gift=Claws gm_notes=Spy weapons.jian.damage=2 weapons.jian.note=Rusty")
    ford("do Ford award target=Mei items.pill=3 items.rope.note=Silk")
    ford("do Ford condition.apply target=Mei condition=Dazed rounds=2")

    one, everyone = (" ".join(ford(line).split()) for line in ("sheet Ford Mei", "sheet Ford"))

    for said in ("pill ×3, rope", "Dazed (2 more rounds)"):
        assert said in one
        assert said in everyone
    for said in ("Gift Claws", "rope Silk", "jian Rusty", "GM's notes Spy"):
        assert said in one
        assert said.split()[-1] not in everyone


def test_an_edit_prints_its_changes_and_its_warnings(ford):
    said = " ".join(ford(f"{WRITE} weapons.jian.damage=2 weapons.jian.talent=Sword").split())

    assert "jian added (Damage 2 and Talent Sword)" in said
    assert "“Sword” is not in the list “Talents”" in said


def test_a_sheet_is_written_as_a_page(ford):
    page = ford("sheet Ford Mei --format html")

    assert page.lstrip().startswith("<!doctype html>")
    assert "<h1>Mei</h1>" in page
