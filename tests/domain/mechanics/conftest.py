import pytest

from tests.domain.rules.qin.cast import new_scenario


@pytest.fixture
def scenario():
    """The shared commands are tried on Qin's characters."""
    return new_scenario()
