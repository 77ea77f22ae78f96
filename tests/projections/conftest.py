import pytest

from infrastructure import moments, projector, shelf


@pytest.fixture
def short_chapters(monkeypatch):
    """Ten entries a chapter, so that a short game changes the past across many of them."""
    for module in (moments, projector, shelf):
        monkeypatch.setattr(module, "INTERVAL", 10)
