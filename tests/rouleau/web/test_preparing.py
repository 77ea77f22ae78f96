"""The Prepare page, and bands."""

from playwright.sync_api import expect

from tests.rouleau.web.pages import PHONE, Html, button, dialog, field, send, settle, sheet
from tests.rouleau.web.scenes import CASTS

BRIGANDS = [f"brigand-{number}" for number in range(1, 13)]


def test_an_ambush_of_twelve_is_prepared_sprung_fought_and_cleared_away(new_game, visit):
    game = new_game("indecises")
    gm, player = visit(game), visit(game.player("mei"))

    gm.get_by_role("link", name="Prepare").click()
    button(gm, "New template").click()
    field(gm, "Name").fill("Brigand")
    field(gm, "Power").fill("2")
    send(gm)
    button(sheet(gm, "Brigand"), "Encounter").click()
    field(gm, "Name").fill("The ford")
    field(gm, "Foes: how many 1").fill("12")
    field(gm, "Ambush").check()
    send(gm)

    expect(sheet(gm, "The ford")).to_contain_text("Brigand ×12")
    expect(player.locator("#entry-5")).to_contain_text("out of sight")
    assert [word for word in ("rigand", "The ford", "/prepare") if word in player.content()] == []

    button(sheet(gm, "The ford"), "Start").click()
    band = sheet(gm, "Brigand")
    expect(band.locator(".members li")).to_have_count(12)
    expect(sheet(gm, "Bandit")).to_be_hidden()
    expect(player.locator("#scene h2")).to_have_text("The ford")
    expect(player.locator(".order li")).to_contain_text(["Brigand 1 (1/12)", "Mei"])
    assert len(game.entry(6)["dice"]) == 2

    button(band, "Attack").click()
    field(gm, "Mei").check()
    field(gm, "Modifier").fill("200")
    settle(gm)
    gm.get_by_text("Enter real dice").click()
    field(gm, "Tens").fill("5")
    field(gm, "Units").fill("5")
    send(gm)
    button(player, "Take the blow").click()
    expect(gm.locator(".prompt")).to_have_count(0)
    button(gm, "End the turn").click()
    expect(band).to_contain_text("Brigand 2 to act")
    button(band, "Damage").click()
    field(gm, "Brigand 12").uncheck()
    field(gm, "Amount").fill("6")
    send(gm)
    expect(band).to_contain_text("1 standing")
    button(gm, "Next round").click()
    send(gm)
    expect(player.locator("#scene")).to_contain_text("round 2")

    button(gm, "End").click()
    field(gm, "Brigand ×12").check()
    send(gm)

    expect(band).to_have_count(0)
    expect(player.locator("#scene h2")).to_have_text("No encounter running")
    expect(player.locator(".npcs-met").first).to_have_text("Bandit")
    state = game.state()
    assert [id_ for id_, one in state["characters"].items() if one["retired"]] == BRIGANDS
    assert state["prepared"] == {}
    game.check_the_law()


def test_the_empty_page_fits_a_phone_and_leads_to_a_template(new_game, visit):
    gm = visit(new_game(language="fr"), **PHONE)

    gm.get_by_role("link", name="Préparer").click()

    expect(gm.locator(".empty-title")).to_have_text("Rien ne les attend encore.")
    for control in (*gm.locator("nav a").all(), *gm.locator("main button").all()):
        expect(control).to_be_in_viewport(ratio=1)
    assert gm.evaluate("document.documentElement.scrollWidth") == 360
    button(gm, "Nouveau modèle").click()
    expect(dialog(gm)).to_contain_text("Seuls les MJ voient ce qui est préparé.")


def prepared(game, system="qin", **terms):
    game.play({"type": "template.save", "name": "Guard"} | CASTS[system])
    foes = [{"template": "Guard", "count": 3}]
    game.play({"type": "encounter.prepare", "name": "Gate", "foes": foes} | terms)
    return game


def test_the_page_is_for_gms(new_game, reader):
    game = prepared(new_game())
    for member in (game.player("mei"), game.player(role="spectator")):
        for path in ("/prepare", "/form/template.save?_edit=Guard", "/form/encounter.start"):
            answer = reader(member).get(path)
            assert [word for word in ("Gate", "Jianshu") if word in answer.text] == [], path
        assert reader(member).get("/prepare").status_code == 403


def test_what_is_opened_and_saved_untouched_stays_as_it_was(new_game, reader):
    game = prepared(new_game(), characters=["mei", "bandit"], surprised=["bandit"], ambush=True)
    gm, before = reader(game), game.state()

    for type_, name in (("template.save", "Guard"), ("encounter.prepare", "Gate")):
        form = gm.page(f"/form/{type_}", _edit=name)
        assert "exists already" not in form.words
        assert gm.post(f"/do/{type_}", form).status_code == 204

    assert game.state() == before | {"seq": before["seq"] + 2}
    assert "“Guard” exists already" in gm.page("/form/template.save", name="guard").words
    assert gm.page("/prepare").raw_names() == []


def test_an_encounter_says_which_template_it_misses(new_game, reader):
    game = prepared(new_game())
    game.play(type="template.remove", name="Guard")
    assert "Missing template: Guard." in reader(game).page("/prepare").words


def test_an_encounter_with_a_hidden_character_asks_before_it_starts(new_game, reader):
    game = new_game()
    game.play(type="character.create", like="bandit", name="Zheng", hidden=True)
    gm = reader(prepared(game, characters=["mei", "zheng"]))
    page = gm.page("/prepare")

    [start] = (one for one in page.buttons() if "encounter.start" in one)

    assert [found for _, found in page.tags if "hx-post" in found] == []
    assert "does not know of Zheng" in gm.page(start).words


def test_an_encounter_starts_without_those_who_are_unticked(new_game, reader):
    game = prepared(new_game(), characters=["mei"])
    gm = reader(game)

    gm.post("/do/encounter.start", gm.page("/form/encounter.start", prepared="Gate"), characters=[])

    assert game.state()["encounter"]["characters"] == ["guard-1", "guard-2", "guard-3"]


def test_a_template_picked_in_the_usual_form_makes_npcs(new_game, reader):
    game = prepared(new_game())
    gm = reader(game)

    gm.post("/do/character.create", gm.page("/form/character.create"), template="Guard", count=2)

    assert [game.sheet("guard-2")[name] for name in ("kind", "band")] == ["npc", "Guard"]


def test_a_bands_menu_acts_on_all_of_it(new_game, reader):
    game = prepared(new_game())
    game.play(type="encounter.start", prepared="Gate")
    gm = reader(game)
    [menu] = (one for one in gm.page().buttons() if "/menu?character=guard" in one)
    [condition] = (one for one in gm.page(menu).buttons() if "condition.apply" in one)

    gm.post("/do/condition.apply", gm.page(condition), condition="Blind", rounds=3)

    assert game.entry(7)["command"]["targets"] == ["guard-1", "guard-2", "guard-3"]
    assert Html(gm.get().text).words.count("Blind · 3 more rounds") == 3
