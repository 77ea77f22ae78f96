import io
import re
from contextlib import redirect_stdout
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from rouleau.cli.terminal import bar, grid, show, styled


class Screen(io.StringIO):
    def isatty(self):
        return True


def on_screen(block, columns, no_color="1"):
    environment = {"COLUMNS": str(columns), "NO_COLOR": no_color, "TERM": "xterm"}
    with patch.dict("os.environ", environment), redirect_stdout(Screen()) as screen:
        show(block)
    return screen.getvalue()


def test_columns_align_and_the_widest_wraps_under_itself():
    rows = [["9", "梅", "takes 8 damage from an arrow"], ["10", "Peng", "rests\nand heals"]]

    assert on_screen(grid(rows, numbers=[0], indent=1), 26).splitlines() == [
        "  9  梅    takes 8 damage",
        "           from an arrow",
        " 10  Peng  rests",
        "           and heals",
    ]


@given(st.text("ab 梅é\n", max_size=200), st.integers(20, 60))
def test_wrapping_loses_nothing_and_stays_on_the_screen(text, columns):
    shown = on_screen(grid([["1", text]]), columns)

    assert re.sub(r"\s", "", shown) == "1" + re.sub(r"\s", "", text)
    assert max(map(cell_len, shown.splitlines())) <= columns


def test_only_a_terminal_that_wants_it_gets_colour(capsys):
    warning = styled("Beware", "bold red")
    show(warning)

    assert on_screen(warning, 80, no_color="") == "\x1b[1;31mBeware\x1b[0m\n"
    assert on_screen(warning, 80) == capsys.readouterr().out == "Beware\n"


def test_a_pipe_gets_whole_lines_with_no_padding_even_if_colour_is_forced(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    long = "word " * 2000 + "end"

    show(grid([[styled("1", "cyan"), long], ["2", "[bold]:smile:"]]), grid([], indent=2))

    assert capsys.readouterr().out == f"1  {long}\n2  [bold]:smile:\n"


@pytest.mark.parametrize(("share", "full"), [(0, 0), (0.001, 1), (0.5, 10), (0.999, 19), (2, 20)])
def test_a_bar_is_empty_or_full_only_when_its_pool_is(share, full):
    assert on_screen(bar(share, "red"), 80) == "█" * full + "░" * (20 - full) + "\n"
