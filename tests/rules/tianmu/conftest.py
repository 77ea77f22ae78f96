import pytest

from tests.rules.tianmu.cast import Scene


@pytest.fixture
def game():
    return Scene()
