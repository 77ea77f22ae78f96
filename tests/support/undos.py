"""How well `keep` does at what it is for."""


def keeps_the_story(game):
    """For each roll that counts: whether undoing it would lose nothing but moot entries."""
    found = []
    for entry in game.entries():
        rolled = any("/" not in name for name in entry.get("now", entry)["dice"])
        if rolled and entry["status"] != "undone" and "outcome" in entry["result"]:
            undo = {"type": "undo", "entries": [entry["seq"]], "on_conflict": "keep"}
            plan = game.preview(undo)["result"]
            # A preview that stops at a die has not shown that the rest is safe.
            found.append(
                {*plan["undone"]} == {entry["seq"], *plan["moot"]} and "partial" not in plan
            )
    return found
