import pytest

from tests.rouleau.cli.shell import MEI, Shell


@pytest.fixture
def shell(tmp_path, monkeypatch, capsys):
    """A user in an empty folder, with a database of their own."""
    home = tmp_path / "home"
    home.mkdir()
    monkeypatch.chdir(home)
    monkeypatch.setenv("ROULEAU_DATABASE_URL", str(tmp_path / "rouleau.db"))
    for setting in ("ROULEAU_HOST_TOKEN", "FORCE_COLOR", "TTY_COMPATIBLE", "NO_COLOR"):
        monkeypatch.delenv(setting, raising=False)
    monkeypatch.delenv("ROULEAU_PUBLIC_URL", raising=False)
    return Shell(capsys)


@pytest.fixture
def on_both_databases(shell, database_url, monkeypatch):
    monkeypatch.setenv("ROULEAU_DATABASE_URL", database_url)


@pytest.fixture
def ford(shell):
    """An English Qin campaign, in which entry 2 made Mei, with 21 boxes of breath."""
    shell("new Ford --system qin --language en")
    shell(f"do Ford character.create name=Mei {MEI}")
    return shell
