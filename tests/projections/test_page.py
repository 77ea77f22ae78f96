"""The examples of docs/reviewing.md are excerpts of real answers."""

import json
import re
from pathlib import Path

from rouleau.application.queries.explaining import explain
from rouleau.application.queries.statistics import stats
from rouleau.formats.script import read_script
from tests.support.game import Game

PAGE = Path(__file__).parents[2] / "docs" / "reviewing.md"


def cut_like(excerpt, answer):
    if isinstance(excerpt, dict):
        return {key: cut_like(value, answer[key]) for key, value in excerpt.items()}
    if isinstance(excerpt, list):
        return [cut_like(*pair) for pair in zip(excerpt, answer, strict=True)]
    return answer


def test_the_examples_are_true():
    blocks = dict(re.findall(r"^```(\w.*?)\n(.*?)^```", PAGE.read_text("utf-8"), re.S | re.M))
    game = Game("qin")
    game.play_script(read_script(blocks.pop("yaml").encode(), "page.yaml"))

    answers = {
        "json explain": explain(game.principal, "Mei", "souffle"),
        "json stats": stats(game.principal),
    }

    excerpts = {name: json.loads(block) for name, block in blocks.items()}
    assert cut_like(excerpts, answers) == excerpts
