import pytest

from tests.domain.rules.indecises.cast import Scene


@pytest.fixture
def game():
    return Scene()
