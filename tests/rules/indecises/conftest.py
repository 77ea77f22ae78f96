import pytest

from tests.rules.indecises.cast import Scene


@pytest.fixture
def game():
    return Scene()
