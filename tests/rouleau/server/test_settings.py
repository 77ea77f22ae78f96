"""Reading the settings."""

import pytest

from domain.errors import Problem
from tests.support.server import settings_from


def test_settings_are_read_as_people_write_them(tmp_path):
    (tmp_path / "token").write_bytes(b"\xef\xbb\xbfsecret\r\n")
    given = {
        "ROULEAU_HOST_TOKEN": "",
        "ROULEAU_HOST_TOKEN_FILE": str(tmp_path / "token"),
        "ROULEAU_RATE_LIMIT": " 0.5 ",
        "ROULEAU_CORS_ORIGINS": "https://A.example/, http://localhost:5173",
        "ROULEAU_LOG_LEVEL": "Debug",
    }
    origins = ("https://a.example", "http://localhost:5173")
    read = settings_from(given)
    assert (read.host_token, read.rate_limit) == ("secret", 0.5)
    assert (read.cors_origins, read.log_level) == (origins, "DEBUG")
    assert "'secret'" not in repr(read)
    default = settings_from({"ROULEAU_RATE_LIMIT": " ", "ROULEAU_LOG_LEVEL": ""})
    assert (default.host_token, default.rate_limit, default.cors_origins) == (None, 50, ())


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ROULEAU_RATE_LIMIT", "-1"),
        ("ROULEAU_RATE_LIMIT", "nan"),
        ("ROULEAU_CORS_ORIGINS", "table.example"),
        ("ROULEAU_CORS_ORIGINS", "https://table.example/page"),
        ("ROULEAU_PUBLIC_URL", "table.example"),
        ("ROULEAU_PUBLIC_URL", "https://table.example/rouleau"),
        ("ROULEAU_PUBLIC_URL", "https://table.example:port"),
        ("ROULEAU_LOG_LEVEL", "loud"),
        ("ROULEAU_HOST_TOKEN_FILE", "no-such-file"),
        ("ROULEAU_ADMIN_TOKEN_FILE", "no-such-file"),
    ],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(Problem, match=name):
        settings_from({name: value})


def test_the_host_token_cannot_be_made_the_admin_token():
    with pytest.raises(Problem, match="must differ"):
        settings_from({"ROULEAU_HOST_TOKEN": "shared", "ROULEAU_ADMIN_TOKEN": "shared"})


@pytest.mark.parametrize("name", ["ROULEAU_HOST_TOKEN", "ROULEAU_ADMIN_TOKEN"])
@pytest.mark.parametrize("token", ["sécret", "two\nlines"])
def test_a_token_that_fits_no_header_is_refused_unquoted(name, token):
    with pytest.raises(Problem, match=f"{name}.*ASCII") as refusal:
        settings_from({name: token})
    assert token not in refusal.value.detail
