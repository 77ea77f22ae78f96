"""Choosing a language before any campaign is known."""

import pytest
from starlette.requests import HTTPConnection

from rouleau.server.languages import preferred_language


@pytest.mark.parametrize(
    ("header", "chosen", "expected"),
    [
        ("de, FR-ca;q=0.9, en;q=0.8", "", "fr"),
        ("en_GB,fr", "", "en"),
        ("fr", "en", "en"),
        ("fr", "de", "fr"),
        ("fry, *;q=0.5", "", "default"),
        ("", "", "default"),
    ],
)
def test_it_is_the_first_that_rouleau_speaks(header, chosen, expected):
    request = HTTPConnection({"type": "http", "headers": [(b"accept-language", header.encode())]})
    assert preferred_language(request, "default", chosen) == expected
