"""History, Review and the log, once the past has been changed."""

import re

import pytest
from playwright.sync_api import expect

from tests.rouleau.web.pages import PHONE, button, dialog, entry, pool, send, settle

CHECK = {"type": "check", "character": "mei", "aspect": "wood", "difficulty": 7}


def hurt(game, *amounts, **fields):
    for amount in amounts:
        game.play(type="damage", target="mei", amount=amount, **fields)


def with_a_slip(game):
    """Mei's breath goes 21, 20 (entry 4), 12 (entry 7, slipped in), 10 (5), 6 (6)."""
    hurt(game, 1, 2, 4)
    hurt(game, 8, before=5)
    return game


def with_a_kept_verdict(game):
    """Entry 5 failed for the wound of entry 4, which entry 6 undoes."""
    hurt(game, 14)
    game.play(CHECK, dice={"yin": 1, "yang": 5})
    game.play(type="undo", entries=[4], on_conflict="keep")
    return game


def offers(member, seq):
    return [
        address.removeprefix(member.base) for address in member.page("/entry", seq=seq).buttons()
    ]


def words(page):
    return " ".join(page.words.split())


def look_at(page, path):
    page.goto(re.match(r".*/c/[^/]+/[^/?]+", page.url)[0] + path)


# An entry's dialog


@pytest.mark.parametrize(("seq", "undone"), [(7, [5, 6]), (5, [6])])
def test_undo_all_that_follows_goes_by_the_order_of_play(seq, undone, new_game, visit):
    game = with_a_slip(new_game())
    gm = visit(game)

    button(gm, f"Open entry {seq}").click()
    button(gm, "Undo all that follows").click()
    settle(gm)
    send(gm)

    assert game.entry(8)["result"]["undone"] == undone


def test_nothing_follows_the_entry_that_was_played_last(new_game, reader):
    gm = reader(with_a_slip(new_game()))
    assert [seq for seq in range(4, 8) if f"/form/undo?following={seq}" in offers(gm, seq)] == [
        4,
        5,
        7,
    ]


def test_a_slipped_entry_says_where_another_would_be_slipped(new_game, reader):
    gm = reader(with_a_slip(new_game()))

    assert "/menu?before=5" in offers(gm, 7)
    assert "slipped in before 5 is played after this one" in words(gm.page("/entry", seq=7))
    assert "is played after this one" not in words(gm.page("/entry", seq=5))


def test_redo_on_an_attack_brings_back_its_parry(new_game, visit):
    game = new_game()
    game.play(type="attack", character="bandit", target="mei", dice={"yin": 1, "yang": 8})
    game.play(type="defend", character="mei", dice={"yin": 1, "yang": 9})
    game.play(type="undo", entries=[4])
    gm = visit(game)

    button(gm, "Open entry 4").click()
    button(gm, "Redo").click()
    settle(gm)
    send(gm)

    assert game.entry(7)["result"]["restored"] == [4, 5]
    assert game.sheet("mei")["breath"] == 21


def test_redo_is_offered_only_while_something_is_undone(new_game, reader):
    game = new_game()
    hurt(game, 3)
    game.play(type="undo")
    gm = reader(game)

    def redoable():
        return [seq for seq in (4, 5) if any("/redo" in one for one in offers(gm, seq))]

    assert redoable() == [4, 5]
    game.play(type="redo")
    assert redoable() == []


def test_contest_is_offered_only_where_it_can_be_ruled_on(new_game, reader):
    game = new_game()
    hurt(game, 1, 2)
    hurt(game, 3, hidden=True)
    game.play(type="undo", entries=[5])
    game.play(type="contest", entry=4)

    def contestable(participant):
        member = reader(participant)
        return [seq for seq in range(1, 9) if f"/form/contest?entry={seq}" in offers(member, seq)]

    assert contestable(game) == [2, 3, 4, 6]
    assert contestable(game.player("mei")) == [2, 3, 4]
    assert contestable(game.player(role="spectator")) == []


def test_the_dialog_of_a_change_lists_what_it_kept_made_moot_and_flipped(new_game, visit):
    game = with_a_kept_verdict(new_game())
    game.play(type="amend", entry=5, changes={"verdict": None})
    game.play(type="condition.apply", target="mei", condition="cursed")
    game.play(type="condition.remove", target="mei", condition="cursed")
    game.play(type="undo", entries=[8], on_conflict="keep")
    gm = visit(game)

    for seq, key, listed in ((6, "kept", "no. 5"), (7, "flipped", "no. 5"), (10, "moot", "no. 9")):
        button(gm, f"Open entry {seq}").click()
        expect(gm.locator(f"[data-affected={key}]")).to_have_text(listed)
        gm.keyboard.press("Escape")


# The log


def test_the_log_says_that_a_verdict_was_kept_and_not_of_one_that_was_set(new_game, visit):
    game = with_a_kept_verdict(new_game())
    game.play(CHECK, verdict="success")
    player = visit(game.player("mei"))

    expect(entry(player, 5).locator(".badge")).to_have_text(["verdict kept"])
    expect(entry(player, 5)).to_contain_text("Kept as it was told, by the GM in entry 6")
    expect(entry(player, 7).locator(".badge")).to_have_text(["verdict set"])


def test_an_entry_ruled_to_stand_bears_a_mark_of_it(new_game, visit):
    game = new_game()
    hurt(game, 3)
    participant = game.player("mei")
    participant.play(type="contest", entry=4)
    player = visit(participant)

    game.play(type="ruling", entry=4, decision="stands", reason="The tile did fall")

    expect(entry(player, 4).locator(".badge")).to_have_text(["ruled to stand"])
    expect(entry(player, 4)).to_contain_text("by the GM in entry 6: The tile did fall")


# History


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["desktop", "phone"])
def test_history_is_live_and_keeps_its_place_on_reload(screen, new_game, visit):
    game = new_game()
    hurt(game, 1, 2, 4)
    gm = visit(game, **screen)
    look_at(gm, "/history")
    breath, slider = pool(gm, "Mei", "breath"), gm.get_by_role("slider")

    game.play(type="undo", entries=[6])
    expect(breath).to_have_text("18")
    expect(slider).to_have_value("7")

    slider.fill("5")
    expect(gm.locator(".shown-after")).to_contain_text("Just after entry 5")
    gm.get_by_role("searchbox").fill("damage")
    gm.get_by_label("Undone or not").select_option("active")
    expect(gm.locator("#found .entry")).to_have_count(2)
    button(gm, "Undo entry 4").click()
    settle(gm)
    send(gm)
    expect(breath).to_have_text("19")
    expect(gm.locator("#found .entry")).to_have_count(1)

    gm.get_by_role("heading", name="The whole log").click()
    button(gm, "As the table saw it").click()
    expect(breath).to_have_text("18")
    gm.reload()
    expect(breath).to_have_text("18")
    expect(slider).to_have_value("5")
    expect(button(gm, "As the table saw it")).to_have_attribute("aria-pressed", "true")
    expect(gm.get_by_role("searchbox")).to_have_value("damage")
    expect(gm.locator("#found .entry")).to_have_count(1)
    assert gm.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_timeline_steps_in_the_order_of_play(new_game, visit):
    gm = visit(with_a_slip(new_game()))
    look_at(gm, "/history")
    expect(pool(gm, "Mei", "breath")).to_have_text("6")

    for seq, breath in ((5, "10"), (7, "12"), (4, "20")):
        button(gm, "Previous entry").click()
        expect(gm.locator(".shown-after")).to_contain_text(f"Just after entry {seq}")
        expect(pool(gm, "Mei", "breath")).to_have_text(breath)
    button(gm, "Next entry").click()
    expect(pool(gm, "Mei", "breath")).to_have_text("12")


def test_the_timeline_does_not_tell_where_a_hidden_entry_was_slipped(new_game, reader):
    game = new_game()
    hurt(game, 1, 2)
    game.play(type="note", text="A spy listens", before=5, hidden=True)

    def neighbours(participant):
        tags = reader(participant).page("/history", at=5).tags
        return [one.get("data-travel") for _, one in tags if one.get("id", "").startswith("step-")]

    assert neighbours(game) == ["6", None]
    assert neighbours(game.player("mei")) == ["4", "6"]


@pytest.mark.parametrize(
    ("query", "value", "steps", "differs"),
    [
        ({"at": 5}, 10, [5, 7, 4, 2], False),
        ({"at": 7}, 12, [7, 4, 2], False),
        ({"at": 4}, 20, [4, 2], False),
        ({"at": 5, "view": "seen"}, 18, [5, 7, 4, 2], True),
        ({"at": 7, "view": "seen"}, 6, [6, 5, 7, 4, 2], False),
    ],
)
def test_why_and_the_sheet_follow_the_view_shown(query, value, steps, differs, new_game, reader):
    gm = reader(with_a_slip(new_game()))
    said = f"Mei, Breath: {value}. Why?"

    history = gm.page("/history", **query)
    [address] = [one["hx-get"] for _, one in history.tags if one.get("aria-label") == said]
    why = gm.page(address)

    assert said in gm.page("/sheet", character="mei", **query).words
    assert f"Breath: {value} " in words(why)
    assert [int(one.rpartition("=")[2]) for one in why.buttons()] == steps
    assert ("The past has been changed since" in why.words) == differs


def test_the_fork_dialog_says_which_past_it_forks(new_game, reader):
    game = new_game()
    hurt(game, 3)
    game.play(type="amend", entry=4, changes={"amount": 9})
    hurt(game, 1, before=4)
    gm = reader(game)

    fork = words(gm.page("/fork", at=4))

    assert "as the table saw it then" in fork
    assert game.entry(4)["text"] in fork
    assert game.entry(4)["now"]["text"] not in fork
    assert "changed since, by entries 5 and 6" in fork
    assert "changed since" not in words(gm.page("/fork", at=3))
    assert "all that had been played by then, up to entry 5" in words(gm.page("/fork", at=6))


def test_the_entry_whose_number_is_searched_for_comes_first(new_game, reader):
    game = new_game()
    game.play_all([{"type": "note", "text": "Room 4"}] * 45)
    gm = reader(game)

    def found(**query):
        tags = gm.page("/history", q="4", **query).tags
        return [
            int(one["id"].removeprefix("entry-"))
            for _, one in tags
            if "entry-" in one.get("id", "")
        ]

    assert found() == [4, *range(48, 8, -1)]
    assert found(before=9) == [8, 7, 6, 5]


# Review


@pytest.mark.parametrize(("position", "breath"), [(4, "20"), (5, "10"), (7, "6")])
def test_a_click_on_a_chart_opens_sheets_that_agree_with_it(position, breath, new_game, visit):
    game = with_a_slip(new_game())
    game.play(type="note", text="Dawn")
    gm = visit(game)
    look_at(gm, "/review")
    chart = gm.get_by_role("img", name="Mei, Breath")

    chart.click(position={"x": chart.bounding_box()["width"] * (position - 0.3) / 8, "y": 40})

    expect(pool(gm, "Mei", "breath")).to_have_text(breath)


def test_review_is_live_and_keeps_its_place_on_reload(new_game, visit):
    game = new_game()
    game.play(type="session.start")
    gm = visit(game)
    look_at(gm, "/review")
    button(gm, "Verify the campaign").click()
    expect(gm.locator("#verdict")).to_contain_text("4 entries")
    gm.get_by_label("Charts of").select_option("bandit")
    gm.get_by_label("Session", exact=True).select_option("1")

    game.play(type="damage", target="bandit", amount=5)
    chart = gm.get_by_role("img", name=re.compile("Bandit, Breath.*16 at the end"))
    expect(chart).to_be_visible()
    expect(gm.locator("#verdict")).to_contain_text("4 entries")
    gm.reload()
    expect(chart).to_be_visible()
    expect(gm.get_by_label("Session", exact=True)).to_have_value("1")

    game.play(type="undo", entries=[4], on_conflict="keep")
    expect(gm.get_by_label("Session", exact=True)).to_have_value("")


def test_no_two_dice_share_a_title_and_no_label_is_clipped(new_game, visit):
    game = new_game("indecises")
    game.play(type="check", character="mei", characteristic="power", difficulty="normal")
    game.play(type="roll", formula="1d10 + 1d100")
    gm = visit(game, **PHONE)
    look_at(gm, "/review")

    titles = gm.locator(".chart:has(.histogram) figcaption > span")
    expect(titles).to_have_text(["d10 (0 to 9) · Rouleau's", "d10 · Rouleau's", "d100 · Rouleau's"])
    label = gm.locator(".histogram text").last
    expect(label).to_have_text("100")
    label.evaluate("label => label.scrollIntoView({block: 'center'})")
    assert label.evaluate("""label => {
        const { right, top, height } = label.getBoundingClientRect();
        return document.elementFromPoint(right - 2, top + height / 2) === label;
    }""")


# The table's own pools


def test_fear_and_action_tokens_are_explained_like_any_pool(new_game, visit):
    game = new_game("tianmu")
    game.play(type="adjust", field="fear", by=3)
    game.play(type="encounter.start", characters=["mei", "bandit"])
    game.play({"type": "fear.spend", "for": "token", "amount": 1})
    gm = visit(game, **PHONE)

    def expect_explained(name, title, changes):
        gm.locator(f"[data-pool={name}] .why").click()
        expect(dialog(gm).get_by_role("heading")).to_have_text(title)
        expect(dialog(gm).locator(".delta")).to_have_text(changes)

    fear, spend = gm.locator("[data-pool=fear]").bounding_box(), gm.locator(".shadows ~ button")
    assert spend.bounding_box()["y"] < fear["y"] + fear["height"]
    expect_explained("tokens", "Action tokens: 1", ["+1", ""])
    gm.keyboard.press("Escape")
    expect_explained("fear", "Fear: 1", ["−2", "+3", ""])
    button(gm, "Correct this value").click()
    dialog(gm).locator("[name=to]").fill("2")
    settle(gm)
    send(gm)
    expect(gm.locator("[data-pool=fear]")).to_have_text("2")
    look_at(gm, "/history?at=5")
    expect_explained("fear", "Fear: 3", ["+3", ""])
