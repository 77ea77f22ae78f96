"""Open contests are limited, and a snapshot stores none of them twice."""

import io

import pytest
from sqlalchemy import func, select

from infrastructure.database.schema import aggregate_states, snapshots
from rouleau.application.commands import archives, history
from tests.projections.games import NOTE, qin
from tests.support.game import Participant


def contests(seqs, reason="Non."):
    return [{"type": "contest", "entry": seq, "reason": reason} for seq in seqs]


@pytest.mark.parametrize("language", ["fr", "en"])
def test_a_member_has_at_most_fifty_open(language):
    game = qin(language=language)
    player, (*notes, last) = game.player("mei"), game.play_all([NOTE] * 51)
    player.play_all(contests(notes))

    refusal = player.refusal(type="contest", entry=last)

    assert (refusal.code, "50 " in refusal.detail) == ("refused", True)
    player.play(type="contest", entry=notes[0], reason="Autrement dit.")
    game.player().play(type="contest", entry=last)
    game.play(type="ruling", entry=notes[1], decision="stands")
    player.play(type="contest", entry=last)
    assert len(game.state()["contests"]) == 51


def test_a_campaign_stored_past_the_limit_plays_on_and_travels(monkeypatch):
    game = qin()
    with monkeypatch.context() as unlimited:
        unlimited.setattr(history, "MOST_CONTESTS", 60)
        game.play_all(contests(notes := game.play_all([NOTE] * 60)))
    game.play(type="contest", entry=notes[0], reason="Autrement dit.")

    made = archives.import_archive(
        game.store, io.BytesIO(b"".join(archives.export(game.principal)))
    )

    copy = Participant(game.store, made["id"], made["gm_token"])
    assert len(copy.state()["contests"]) == 60


def test_snapshots_do_not_copy_them(store):
    def stored():
        with store.database.read() as connection:
            texts = (snapshots.c.disclosures, aggregate_states.c.state)
            return sum(connection.scalar(select(func.sum(func.length(one)))) for one in texts)

    game, reason = qin(store), "x" * 10_000
    game.play_all(contests(game.play_all([NOTE] * 50), reason) + [NOTE] * 95)
    before, open_contests = stored(), game.state()["contests"]

    game.play_all([*[NOTE] * 100, {"type": "undo"}])

    assert stored() - before < len(reason)
    store.cache.forget(game.id)
    assert game.state()["contests"] == game.state(at=250)["contests"] == open_contests
