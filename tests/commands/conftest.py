import pytest

from tests.rules.qin.cast import new_game


@pytest.fixture
def game():
    """Mei has 24 Chi and 21 breath, Peng 18 and 19, and the Bandit 8 and 19."""
    game = new_game()
    yield game
    game.check_the_law()
