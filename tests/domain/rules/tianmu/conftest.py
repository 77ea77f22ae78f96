import pytest

from tests.domain.rules.tianmu.cast import Scene


@pytest.fixture
def game():
    return Scene()
