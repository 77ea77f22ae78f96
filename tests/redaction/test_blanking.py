"""What a redaction blanks, and what it leaves."""

import pytest

from domain.dice.formula_parser import MAX_LENGTH, blank_words, parse
from domain.errors import Problem, Unavailable
from rouleau.application.commands import admin, archives, members, playing, redactions
from rouleau.application.principal import Principal
from rouleau.application.queries import records
from tests.infrastructure.archives.kit import exported
from tests.redaction.kit import GOES, all_that_is_stored, join, redact
from tests.support.game import Game
from tests.support.moves import rules_of


def new_game(system="qin", **settings):
    game = Game(system, "en", {"players_edit_sheets": True}, **settings)
    game.play_all(rules_of(system).CAST)
    return game


@pytest.fixture
def game():
    game = new_game()
    yield game
    game.check_the_law(sentences=False)


@pytest.fixture
def alice(game):
    return join(game, "Alice", characters=["mei"], external_id="alice#1")


def forget(game, member):
    return redact(game, member=member.principal.member.id)


def refusal(member, /, **wanted):
    before = member.state()["seq"]
    with pytest.raises(Problem) as refused:
        redact(member, **wanted)
    assert member.state()["seq"] == before
    return refused.value.code


def test_a_member_loses_their_names_and_words_and_nobody_else_does(game, alice):
    own = alice.play(type="note", text="Good evening", note="tired")["seq"]
    other = game.play(type="note", text="Good evening")["seq"]
    members.change(game.principal, alice.principal.member.id, {"name": "Alice B."})
    preview = redactions.preview(game.principal, {"member": alice.principal.member.id})

    entry = forget(game, alice)

    assert preview == {
        "seq": other,
        "entries": [own],
        "names": ["Alice", "Alice B.", "alice#1"],
        "texts": [{"seq": own, "text": "Good evening"}, {"seq": own, "text": "tired"}],
        "more_texts": 0,
        "nonces": 0,
    }
    assert entry["text"] == f"The GM redacts a member's name and words, in entry {own}."
    assert game.entry(own)["command"] == {"type": "note", "text": "[…]", "note": "[…]"}
    assert (game.entry(own)["by"]["name"], game.entry(other)["text"]) == ("[…]", "Good evening")
    listed = members.listing(game.principal)[-1]
    assert (listed["name"], listed["external_id"], listed["characters"]) == ("[…]", None, ["mei"])
    assert [one["seq"] for one in game.entries(q="evening")] == [other]


def test_a_request_that_waited_during_the_redaction_does_not_bring_the_name_back(game, alice):
    forget(game, alice)

    assert alice.principal.member.name == "Alice"
    assert alice.play(type="contest", entry=2)["text"] == "[…] contests entry 2."
    assert b"Alice" not in exported(game)


def test_a_gm_who_redacts_themself_signs_with_no_name(game):
    gm = join(game, "Berthe", "gm")
    assert forget(gm, gm)["by"]["name"] == "[…]"


def test_a_sheets_text_is_followed_to_its_copies_and_no_further(game, alice):
    game.play(type="character.update", character="bandit", profile={"Home": "Handan"})
    rope = {"Rope": {"quantity": 1, "note": "From my father"}}
    alice.play(type="character.update", character="mei", profile={"Home": "Handan"}, items=rope)
    game.play(type="template.save", like="mei", name="Twin")
    game.play(type="character.create", template="Twin")
    game.play(type="give", character="mei", target="peng", items={"Rope": 1})
    edit = game.play(type="character.update", character="mei", profile={"Home": "Linzi"})["seq"]

    forget(game, alice)

    homes = {id_: game.sheet(id_)["profile"]["Home"] for id_ in ("mei", "twin", "bandit")}
    assert homes == {"mei": "Linzi", "twin": "[…]", "bandit": "Handan"}
    assert game.sheet("peng")["items"]["Rope"]["note"] == "[…]"
    assert game.entry(edit)["text"] == "Mei's sheet is updated: Home “[…]” → “Linzi”."
    assert b"father" not in exported(game)


def test_an_edit_that_is_left_with_nothing_to_change_restores_nothing_undone(game, alice):
    mei = {"type": "character.update", "character": "mei"}
    alice.play(mei, profile={"Gift": "Quick"})
    home = game.play(mei, profile={"Home": "Linzi"})["seq"]
    alice.play(mei, profile={"Gift": "Quicker"})
    forget(game, alice)

    game.play(type="undo", entries=[home])

    assert game.sheet("mei")["profile"] == {"Gift": "[…]"}


def test_a_text_that_is_spelt_like_a_number_or_a_name_takes_nothing_else_with_it(game, alice):
    game.play(type="award", target="mei", counters={"gold": 5})
    paid = alice.play(type="pay", character="mei", counters={"gold": 2}, reason="2", note="Mei")
    alice.play(type="character.update", character="mei", profile={"Nickname": "Mei", "Kind": "pc"})

    forget(game, alice)

    assert game.entry(paid["seq"])["text"] == "Mei spends 2 gold: […]."
    assert (game.sheet("mei")["name"], game.sheet("mei")["kind"]) == ("Mei", "pc")


@pytest.mark.parametrize("reason", ["GM", "The", "2"])
def test_a_short_reason_goes_though_the_sentence_spells_it_again_after(game, alice, reason):
    alice.play(type="contest", entry=2)
    ruling = game.play(type="ruling", entry=2, decision="stands", reason=reason)["seq"]

    redact(game, entries=[ruling])

    told = game.entry(ruling)["text"]
    assert told == "The contest is settled: […]. The GM rules that entry 2 stands."


def test_an_amendment_belongs_to_whoever_sent_it_and_to_its_entry(game, alice):
    note = alice.play(type="note", text="First words")["seq"]
    amend = game.play(type="amend", entry=note, changes={"text": "Other words"}, note="typo")["seq"]

    forget(game, alice)
    assert (game.entry(note)["text"], game.entry(note)["now"]["text"]) == ("[…]", "Other words")

    assert redact(game, entries=[note])["result"] == {"entries": [note, amend]}
    assert game.entry(amend)["command"]["changes"] == {"text": "[…]"}
    assert game.entry(amend)["command"]["note"] == "typo"


def test_an_encounter_loses_its_name_unless_it_needs_it(game):
    first = game.play(type="encounter.start", characters=["mei"], name="At Alice's")["seq"]
    second = game.play(type="encounter.start", characters=["peng"], name="Yard", parallel=True)
    game.play(type="round.start", encounter="mei")

    redact(game, entries=[first, second["seq"]])

    assert [one["name"] for one in game.state()["encounters"]] == ["[…]", "Yard"]
    assert b"Alice" not in exported(game)


def test_a_location_leaves_the_zone_that_it_decided():
    game = new_game("indecises")
    blow = game.play(type="attack", character="garance", target="barnabe", location="Alice's head")

    redact(game, entries=[blow["seq"]])

    command = game.entry(blow["seq"])["command"]
    assert (command["location"], command["zone"]) == ("[…]", "vital")
    game.check_the_law()


def test_a_familiars_free_action_stays_free():
    game = new_game("tianmu")
    named = game.play(type="character.update", character="akira", familiar="Minou")["seq"]
    sent = [game.play(type="familiar", character="akira", action=one) for one in ("run", "purrs")]

    redact(game, entries=[named, *(one["seq"] for one in sent)])

    assert [game.entry(one["seq"])["text"] for one in sent] == [
        "Akira's familiar, […], runs.",
        "Akira's familiar, […], acts: […].",
    ]
    game.check_the_law()


@pytest.mark.parametrize(
    ("formula", "left"),
    [
        ("4d6 kh3", "4d6 kh3"),
        ("1d10[Yin] - 1d10[a#b] # pour Alice", "1d10[…] - 1d10[…] # […]"),
        ("2d6 >= 7 pour Alice", "2d6 >= 7 # […]"),
        ("2d6[] #", "2d6[] #"),
        ("1" + "+1" * 98 + " a", "1" + "+1" * 98),
    ],
)
def test_a_formula_loses_its_words_and_rolls_the_same(formula, left):
    assert blank_words(formula) == blank_words(left) == left
    assert len(left) <= MAX_LENGTH
    assert parse(left) == parse(formula)


def test_the_table_is_not_told_which_secrets_were_blanked(game, alice):
    table = join(game, "Public", "spectator")
    hidden = game.play(type="note", text="A secret", hidden=True)["seq"]
    notes = game.play(type="character.update", character="mei", gm_notes="A spy")["seq"]
    before = exported(table).splitlines()

    entry = redact(game, entries=[hidden, notes])

    seen = table.entry(entry["seq"])
    assert (seen["command"]["entries"], seen["result"]["entries"]) == ([], [])
    assert entry["result"]["entries"] == [hidden, notes]
    assert exported(table).splitlines()[1:-1] == before[1:]


def test_a_retry_records_nothing_and_gets_the_blanked_entry(game, alice):
    note = {"type": "note", "text": "Once"}
    seq = playing.play(alice.principal, note, "key")["seq"]
    first = redactions.redact(game.principal, {"entries": [seq]}, "key")

    assert playing.play(alice.principal, note, "key")["text"] == "[…]"
    assert redactions.redact(game.principal, {"entries": [seq]}, "key") == first
    assert game.state()["seq"] == first["seq"]


def test_refusals(game, alice):
    seq = alice.play(type="note", text="Words")["seq"]

    assert refusal(alice, entries=[seq]) == "forbidden"
    assert refusal(game) == refusal(game, entries=[seq], member="host") == "invalid"
    assert refusal(game, entries=[seq, seq + 1]) == refusal(game, member="nobody") == "unknown_name"
    assert refusal(game, entries=[1, 2]) == "refused"
    entry = redact(game, entries=[seq])
    assert refusal(game, entries=[seq]) == "refused"
    assert "(redact) can be neither" in game.refusal(type="undo", entries=[entry["seq"]]).detail


def test_a_frozen_campaign_can_be_redacted_and_its_size_follows(store):
    game = new_game(store=store)
    seq = game.play(type="note", text="Long. " * 1000)["seq"]
    admin.change(admin.principal_in(store, game.id), {"frozen": True})

    last = redact(game, entries=[seq])["seq"]

    stored = records.stored_records(game.principal, last, last)
    with game.principal.reading() as uow:
        assert uow.size == sum(len((one.table + one.sealed).encode()) for one in stored) < 20_000


def test_an_export_that_a_redaction_overtakes_stops(game):
    seq = game.play(type="note", text="Words")["seq"]
    chunks = archives.export(game.principal)
    next(chunks)

    redact(game, entries=[seq])

    with pytest.raises(Unavailable, match="redacted while"):
        list(chunks)


def test_what_is_played_while_it_is_being_worked_out_is_blanked_too(game, alice, monkeypatch):
    lock = Principal.writing

    def overtaken(principal):
        monkeypatch.undo()
        alice.play(type="note", text="Last words")
        return lock(principal)

    monkeypatch.setattr(Principal, "writing", overtaken)

    entry = forget(game, alice)

    assert entry["result"] == {"entries": [entry["seq"] - 1]}
    assert b"Last words" not in exported(game)


def test_a_crash_after_the_commit_leaves_no_word_and_the_campaign_opens(store, monkeypatch):
    game = new_game(store=store)
    seq = game.play(type="character.update", character="mei", profile={"Gift": GOES})["seq"]
    monkeypatch.setattr(Principal, "update", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        redact(game, entries=[seq])
    monkeypatch.undo()

    assert GOES not in all_that_is_stored(store)
    assert game.sheet("mei")["profile"] == {"Gift": "[…]"}
