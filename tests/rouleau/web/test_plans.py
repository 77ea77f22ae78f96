"""The plan of a change to the past, where a dispute is settled."""

import pytest
from playwright.sync_api import expect

from tests.rouleau.web.pages import PHONE, Html, button, dialog, field, send, settle

CHECK = {"type": "check", "character": "mei", "aspect": "wood", "difficulty": 7}
NEAR_MISS = CHECK | {"dice": {"yin": 1, "yang": 5}}
"""It succeeds, unless Mei is wounded."""
ATTACK = {"type": "attack", "character": "bandit", "target": "mei", "dice": {"yin": 1, "yang": 8}}
PARRY = {"type": "defend", "character": "mei", "dice": {"yin": 0, "yang": 9}}
each_width = pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])


def standing(game, seq):
    """Whether that entry's roll succeeds today, or "undone"."""
    entry = game.entry(seq)
    return "undone" if entry["status"] == "undone" else entry.get("now", entry)["result"]["success"]


def words(answer):
    return " ".join(Html(answer.text).words.split())


@pytest.fixture
def dispute(new_game):
    """Entry 4 wounds Mei, and is contested. Without it, checks 5 and 6 would not have failed."""
    game = new_game()
    game.play(type="damage", target="mei", amount=14)
    game.play_all([NEAR_MISS, NEAR_MISS])
    game.player("mei").play(type="contest", entry=4, reason="I was behind the cart")
    return game


def rule_to_undo(gm):
    button(gm, "Rule").click()
    field(gm, "Undo").check()
    expect(gm.locator("#plan-summary")).to_contain_text("1 entry undone, 2 verdicts kept")


@each_width
@pytest.mark.parametrize(
    ("choice", "summary", "afterwards"),
    [
        (None, "1 entry undone, 2 verdicts kept", False),
        ("Work them out again", "1 entry undone, 2 verdicts changed", True),
        ("Undo them too", "3 entries undone", "undone"),
    ],
    ids=["keep", "recompute", "cascade"],
)
def test_a_contest_is_settled_with_each_choice(choice, summary, afterwards, device, dispute, visit):
    gm = visit(dispute, **device)
    rule_to_undo(gm)
    expect(gm.locator("#policies").get_by_role("radio").first).to_be_checked()
    if choice:
        gm.get_by_role("radio", name=choice).check()

    expect(gm.locator("#plan-summary b")).to_have_text(summary)
    expect(gm.locator("#plan-summary")).to_be_in_viewport(ratio=1)
    assert dialog(gm).locator("#content").evaluate("one => one.scrollWidth <= one.clientWidth")
    assert gm.locator(".conflict .said").first.bounding_box()["width"] > 200
    send(gm)

    assert [standing(dispute, seq) for seq in (4, 5, 6)] == ["undone", afterwards, afterwards]
    assert dispute.state()["contests"] == []


@each_width
def test_one_entry_has_its_own_choice_and_the_others_follow_the_rest(device, dispute, visit):
    gm = visit(dispute, **device)
    rule_to_undo(gm)
    summary, sixth = gm.locator("#plan-summary b"), gm.get_by_role("group", name="Entry 6")

    sixth.get_by_role("radio", name="Work out").check()
    expect(summary).to_have_text("1 entry undone, 1 verdict changed, 1 verdict kept")
    expect(sixth.locator(".flip")).to_contain_text("failure → success")
    gm.get_by_role("radio", name="Undo them too").check()
    expect(summary).to_have_text("2 entries undone, 1 verdict changed")
    expect(sixth.get_by_role("radio", name="Work out")).to_be_checked()
    sixth.get_by_role("radio", name="Keep").check()
    expect(summary).to_have_text("2 entries undone, 1 verdict kept")
    send(gm)

    assert [standing(dispute, seq) for seq in (5, 6)] == ["undone", False]


def test_an_amended_entrys_own_flip_is_said_and_its_verdict_can_be_kept(new_game, visit):
    game = new_game()
    game.play(NEAR_MISS)
    gm = visit(game, **PHONE)
    gm.locator("[data-drawer]").click()
    button(gm, "Open entry 4").click()
    button(gm, "Amend").click()

    field(gm, "Yang").fill("2")
    expect(gm.locator("#plan-summary b")).to_have_text("1 entry amended, 1 verdict changed")
    button(gm, "See the details").click()
    expect(gm.locator(".flip")).to_be_in_viewport()
    expect(gm.locator(".flip")).to_contain_text("The verdict changes. success → failure")
    field(gm, "Keep its verdict all the same").check()
    expect(gm.locator("#plan-summary b")).to_have_text("1 entry amended, 1 verdict kept")
    settle(gm)
    send(gm)

    assert standing(game, 4) is True
    assert game.entry(4)["now"]["dice"]["yang"][0]["face"] == 2


def test_amend_then_reroll_then_amend_leaves_no_field_blank(new_game, visit):
    game = new_game()
    game.play(NEAR_MISS, talent="Jianshu", modifier=1)
    game.player("mei").play(type="contest", entry=4)
    gm = visit(game)
    button(gm, "Rule").click()

    for decision in ("Amend", "Reroll", "Amend"):
        field(gm, decision).check()
        settle(gm)
    expect(field(gm, "Modifier")).to_have_value("1")
    field(gm, "Yang").fill("6")
    expect(gm.locator("#plan")).to_be_visible()
    send(gm)

    assert game.entry(6)["command"]["changes"] == {}
    assert game.entry(4)["now"]["command"] == game.entry(4)["command"]


def test_each_affected_entry_shows_before_and_after(dispute, reader):
    dispute.play(CHECK, dice={"yin": 0, "yang": 9})
    page = reader(dispute).get("/form/undo", entries=4)
    before = [dispute.entry(seq)["text"] for seq in (5, 8)]
    dispute.play(type="undo", entries=[4], on_conflict="keep")
    after = [dispute.entry(seq)["now"]["text"] for seq in (5, 8)]

    shown = words(page).replace(" ", "")
    for was, now in zip(before, after, strict=True):
        assert f"Before{was}After{now}".replace(" ", "") in shown


@pytest.mark.parametrize("policy", ["keep", "recompute", "cascade"])
def test_a_defence_that_would_vanish_is_shown(policy, new_game, reader):
    game = new_game()
    game.play_all([ATTACK, PARRY])
    page = reader(game).get("/form/undo", entries=4, on_conflict=policy)
    assert "2 entries undone" in words(page)
    assert game.entry(5)["text"] in words(page)


def test_the_choice_for_a_blow_that_would_land_sooner_is_on_its_defence(new_game, reader):
    game = new_game()
    game.play_all([ATTACK, PARRY])
    gm = reader(game)
    fields = {"before": 4, "character": "mei", "field": "breath", "to": 0}
    form = gm.page("/form/adjust", **fields)
    assert [name for name, _ in form.sent if name.startswith("choices:")] == ["choices:5"]

    redrawn = gm.post("/form/adjust", form, **{"choices:5": "cascade"})
    assert "1 entry slipped in, 1 entry undone" in words(redrawn)
    assert gm.post("/do/adjust", Html(redrawn.text)).status_code == 204
    assert standing(game, 5) == "undone"


def test_redo_on_an_undone_attack_brings_its_parry_back(new_game, reader):
    game = new_game()
    game.play_all([ATTACK, PARRY, {"type": "undo", "entries": [4]}])
    gm = reader(game)
    gm.post("/do/redo", gm.page("/form/redo", entries=4))
    assert (standing(game, 5), game.sheet("mei")["breath"]) == (True, 21)


def test_undoing_all_that_follows_goes_by_the_order_of_play(new_game, reader):
    game = new_game()
    game.play_all([NEAR_MISS, NEAR_MISS, NEAR_MISS | {"before": 4}])
    gm = reader(game)
    gm.post("/do/undo", gm.page("/form/undo", following=4))
    assert [standing(game, seq) for seq in (4, 5, 6)] == [True, "undone", True]


def test_a_choice_that_was_not_shown_cannot_be_confirmed(dispute, reader):
    gm = reader(dispute)
    answer = gm.post("/do/undo", gm.page("/form/undo", entries=4), **{"choices:5": "cascade"})
    assert "2 entries undone, 1 verdict kept" in words(answer)
    assert dispute.state()["seq"] == 7


def test_a_long_plan_is_counted_whole_and_shown_in_part(dispute, reader):
    dispute.play_all([NEAR_MISS] * 118)
    gm = reader(dispute)

    def choices(**fields):
        page = gm.page("/form/undo", entries=4, **fields)
        return [name for name, _ in page.sent if name.startswith("choices:")], page.words

    few, said = choices(**{"choices:125": "cascade"})
    assert (len(few), few[-1]) == (13, "choices:125")
    assert "2 entries undone, 119 verdicts kept" in said
    assert "And 107 more" in said
    assert len(choices(_more="on")[0]) == 100


def test_reroll_is_neither_offered_nor_accepted_without_dice(dispute, reader):
    gm = reader(dispute)
    form = gm.page("/form/ruling", entry=4)
    offered = [one["value"] for _, one in form.tags if one.get("name") == "decision"]
    assert offered == ["stands", "undo", "amend"]
    assert "no dice" in words(gm.post("/do/ruling", form, decision="reroll"))
    assert dispute.state()["seq"] == 7


@pytest.mark.parametrize("hidden", [True, False])
@pytest.mark.parametrize("fields", [{"decision": "stands"}, {"decision": "amend"}])
def test_a_hidden_contest_gets_a_warning_and_a_hidden_ruling(fields, hidden, new_game, reader):
    game = new_game()
    game.play(NEAR_MISS)
    game.player("mei").play(type="contest", entry=4, hidden=hidden)
    gm = reader(game)
    form = Html(gm.post("/form/ruling", gm.page("/form/ruling", entry=4), **fields).text)
    form = Html(gm.post("/form/ruling", form, **{"changes.modifier": 1}).text)

    assert ("This contest is hidden" in form.words) == hidden
    assert gm.post("/do/ruling", form).status_code == 204
    assert game.entry(6)["visibility"] == ("hidden" if hidden else "open")
