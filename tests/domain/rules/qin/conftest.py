import pytest

from tests.domain.rules.qin.cast import new_game


@pytest.fixture
def game():
    return new_game()
