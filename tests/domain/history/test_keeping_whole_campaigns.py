"""In campaigns as people play them, `keep` loses nothing but moot entries."""

import pytest

from tests.fixtures.test_frozen import thawed
from tests.infrastructure.archives.kit import imported
from tests.support.game import demo_game, shared_store
from tests.support.moves import SYSTEMS
from tests.support.undos import keeps_the_story


@pytest.mark.parametrize("source", ["demo", "format-1"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_nearly_every_roll_can_be_undone_with_the_story_kept(system, source):
    if source == "demo":
        game = demo_game(system)
    else:
        game = imported(shared_store(), thawed(source, f"{system}.gm.jsonl.gz"))

    kept = keeps_the_story(game)

    assert len(kept) > 20
    assert sum(kept) >= 0.98 * len(kept)
