"""`rouleau redact`."""

from pathlib import Path

from rouleau.application.store import Store
from tests.support.game import Participant


def test_a_revoked_member_is_found_by_name_previewed_then_blanked(ford, tmp_path):
    token, [campaign] = ford.json("invite Ford Alice")["token"], ford.json("campaigns")
    with Store(str(tmp_path / "rouleau.db")) as store:
        Participant(store, campaign["id"], token).play(type="note", text="[red]Call me[/red]")
    ford("revoke Ford Alice")

    shown = ford("redact Ford --member alice --preview")
    assert "[red]Call me[/red]" in shown
    assert shown.splitlines()[-2:] == ["Names to blank: Alice.", "It touches entry 3."]

    assert "name and words, in entry 3." in ford("redact Ford --member alice")
    assert "The GM redacts" in ford("log Ford --type redact")
    assert "by GM (entry 4): entry 3." in " ".join(ford("verify Ford").split())
    stored = b"".join(map(Path.read_bytes, tmp_path.glob("rouleau.db*")))
    assert (b"Mei" in stored, b"Alice" in stored, b"Call me" in stored) == (True, False, False)


def test_entries_are_given_by_their_seqs(ford):
    ford("do Ford note text=Dawn")

    assert ford("redact Ford 2 --preview") == "There is nothing to blank.\n"
    assert "no name or free text" in ford.refusal("redact Ford 2")
    assert "“member” or “entries”" in ford.refusal("redact Ford")
    assert ford.json("redact Ford 2 3")["result"] == {"entries": [3]}
