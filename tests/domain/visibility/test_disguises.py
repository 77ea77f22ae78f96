"""What the table calls a character: a disguise, and hidden changes that wait for their reveal."""

import pytest

from domain.errors import Forbidden, Invalid, NotFound, Refused, UnknownName
from rouleau.application.queries import charts, explaining, recaps, statistics
from tests.domain.mechanics.commands import damage, update
from tests.domain.rules.qin.cast import aspects, dice
from tests.infrastructure.archives.kit import exported, imported, verified

NPC = {"type": "character.create", "kind": "npc", "aspects": aspects(2, 2, 2, 2, 2)}
PRINCE = NPC | {"name": "Prince Zheng", "known_as": "Mendiant"}


def all_that_is_read(player, id_="mendiant"):
    principal = player.principal
    return str(
        [
            player.state(),
            player.entries(),
            player.sheet(id_),
            statistics.stats(principal),
            charts.series(principal),
            explaining.explain(principal, id_, "name"),
            *(b"".join(recaps.recap(principal, one)).decode() for one in ("md", "html", "csv")),
            exported(player),
        ]
    ).lower()


def test_the_table_reads_and_types_only_the_assumed_name(game):
    player, created = game.player("mei"), game.play(PRINCE)
    attack = player.play(type="attack", character="mei", target="Mendiant", dice=dice(1, 8))
    game.play(type="check", character="Prince Zheng", aspect="fire")
    game.play(update("Mendiant", name="Roi Zheng"))
    game.play(type="undo", entries=[created["seq"]], on_conflict="cascade")
    game.play(type="redo", dependents=True)

    assert created["text"] == "Prince Zheng entre en jeu. Pour la table : Mendiant."
    assert attack["text"].startswith("Mei porte un coup à Mendiant")
    assert game.entry(attack["seq"])["text"].startswith("Mei porte un coup à Prince Zheng")
    assert [game.sheet("mendiant")[key] for key in ("name", "known_as")] == [
        "Roi Zheng",
        "Mendiant",
    ]
    assert player.sheet("mendiant")["name"] == "Mendiant"
    assert player.entry(created["seq"])["command"]["name"] == "Mendiant"
    assert "zheng" not in all_that_is_read(player)
    assert "known_as" not in all_that_is_read(player)
    assert player.entries(q="zheng") == []
    assert created["seq"] in [one["seq"] for one in player.entries(q="mendiant")]


def test_no_refusal_links_the_two_names(game):
    game.play(PRINCE)
    game.play(type="house_rules.set", rules={"players_edit_sheets": True})
    player = game.player("mei")

    unknown = player.refusal(type="attack", character="mei", target="Prince Zheng")
    assert isinstance(unknown, UnknownName)
    assert unknown.detail.count("Zheng") == 1
    assert "Mendiant" in player.refusal(type="act", character="mendiant").detail
    assert "Mendiant" not in player.refusal(update("mei", name="Prince Zheng")).detail
    assert isinstance(player.refusal(update("mei", known_as="Ombre")), Forbidden)
    with pytest.raises(NotFound):
        player.sheet("Prince Zheng")


def test_both_archives_verify_and_the_gms_comes_back(game):
    game.play(PRINCE)
    game.play(update("mendiant", known_as="Colporteur", name="Roi Zheng"))
    assert verified(exported(game))["sound"] is verified(exported(game.player()))["sound"] is True
    assert imported(game.store, exported(game)).sheet("mendiant")["known_as"] == "Colporteur"


def test_taking_it_off_tells_the_table_and_undoing_that_puts_it_back(game):
    player, created = game.player(), game.play(PRINCE)
    unmasked = game.play(update("mendiant", known_as=None))

    assert player.entry(unmasked["seq"])["text"] == "Mendiant est en réalité Prince Zheng."
    assert player.sheet("mendiant")["name"] == "Prince Zheng"
    assert player.entry(created["seq"])["text"] == "Mendiant entre en jeu."
    game.play(type="undo")
    assert player.sheet("mendiant")["name"] == "Mendiant"


def test_a_band_is_numbered_under_both_names(game):
    made = game.play(NPC, name="Assassin", known_as="Moine", count=2)["result"]["characters"]
    assert made == ["moine-1", "moine-2"]
    assert game.sheet("moine-2")["name"] == "Assassin 2"
    assert game.player().sheet("moine-2")["name"] == "Moine 2"
    assert "assassin" not in all_that_is_read(game.player(), "moine-2")


def test_a_template_keeps_its_disguise_for_those_made_from_it(game):
    game.play(NPC, type="template.save", name="Assassin", known_as="Moine")
    game.play(type="character.create", template="Assassin", count=2)
    game.play(type="character.create", like="moine-1", count=1)
    game.play(type="encounter.prepare", name="Guet", foes=[{"template": "Assassin", "count": 2}])
    game.play(type="encounter.start", prepared="Guet", together=True)
    assert game.player().sheet("moine-5")["name"] == "Moine 5"
    assert "assassin" not in all_that_is_read(game.player(), "moine-5")


def test_it_is_an_npcs_and_nobody_elses_name(game):
    assert isinstance(game.refusal(PRINCE, kind="pc"), Invalid)
    assert "s'appelle déjà Mei" in game.refusal(PRINCE, known_as="mei").detail
    game.play(PRINCE)
    assert isinstance(game.refusal(NPC, name="Mendiant"), Refused)
    assert game.refusal(update("mendiant", kind="pc")).extra["field"] == "known_as"


@pytest.mark.parametrize(
    ("id_", "change", "shown"),
    [
        ("bandit", {"name": "Zzchef"}, {"name": "Zzchef"}),
        ("peng", {"name": "Zzchef"}, {"name": "Zzchef"}),
        ("bandit", {"known_as": "Zzchef"}, {"name": "Zzchef"}),
        ("mendiant", {"known_as": None}, {"name": "Prince Zheng"}),
        ("bandit", {"kind": "pc"}, {"kind": "pc", "armour": 2}),
    ],
)
def test_a_hidden_change_waits_for_its_reveal(game, id_, change, shown):
    game.play(PRINCE)
    player = game.player("mei")
    before = player.sheet(id_)
    hidden = game.play(update(id_, **change, hidden=True))
    assert player.sheet(id_) == before

    blow = game.play(damage(id_, 0))
    game.play(update(id_, counters={"taels": 1}))
    assert before["name"] in player.entry(blow["seq"])["text"]
    assert not any(
        word in all_that_is_read(player, id_) for word in ("zzchef", "zheng", "zzsecret")
    )

    game.play(type="reveal", entry=hidden["seq"])
    assert shown.items() <= player.sheet(id_).items()


def test_an_open_rename_settles_a_hidden_one(game):
    hidden = game.play(update("bandit", name="Zzchef", hidden=True))
    renamed = game.play(update("bandit", name="Wu"))
    assert game.player().entry(renamed["seq"])["text"] == "Bandit s'appelle désormais Wu."
    game.play(type="reveal", entry=hidden["seq"])
    assert game.player().sheet("bandit")["name"] == "Wu"


@pytest.mark.parametrize("meeting", [damage("garde", 1), {"type": "reveal", "entry": 5}])
def test_a_hidden_npc_is_met_as_they_are_by_then(game, meeting):
    game.play(NPC, name="Garde", hidden=True)
    game.play(update("garde", name="Capitaine Wu", hidden=True))
    game.play(meeting)
    game.play(update("garde", name="Zzchef", hidden=True))
    assert game.player().sheet("garde")["name"] == "Capitaine Wu"
