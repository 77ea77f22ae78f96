import pytest

from tests.domain.rules.indecises.cast import new_game, new_scenario


@pytest.fixture
def scenario():
    return new_scenario()


@pytest.fixture
def game():
    """For what takes the service: roles, odds and changes to the past."""
    return new_game()
