import pytest

from tests.rules.indecises.scene import Scene


@pytest.fixture
def game():
    return Scene()
