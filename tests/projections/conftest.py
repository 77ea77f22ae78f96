import pytest

from domain.history import snapshot


@pytest.fixture
def short_blocks(monkeypatch):
    """Ten entries a block, so that a short game changes the past across many of them."""
    monkeypatch.setattr(snapshot, "BLOCK_SIZE", 10)
