import gc
import os
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings

from domain.rules import PACKAGES
from rouleau.application.store import Store
from tests.domain.rules.qin.cast import new_game
from tests.support.dice import seed_dice
from tests.support.postgres import NoPostgres, any_postgres

# The same examples on every run, however busy the machine.
settings.register_profile(
    "rouleau",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile(
    "thorough", settings.get_profile("rouleau"), derandomize=False, max_examples=2000
)
settings.load_profile("rouleau")


def pytest_collection_finish():
    # Otherwise each collection of garbage walks through every module and test again.
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    seed_dice(item.nodeid)


@pytest.fixture(scope="session")
def postgres():
    """The run's shared server. A test that stops one makes its own `Cluster`."""
    with ExitStack() as stack:
        try:
            server = stack.enter_context(any_postgres(durable=False))
        except NoPostgres as reason:
            pytest.skip(str(reason))
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    """An empty database, of each kind in turn."""
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path / 'rouleau.db'}"
    else:
        server = request.getfixturevalue("postgres")
        url = server.new_database()
        yield url
        server.drop_database(url)


@pytest.fixture
def store(database_url):
    with Store(database_url) as store:
        yield store


@pytest.fixture
def game():
    """Of Qin: Mei has 24 Chi and 21 breath, Peng 18 and 19, and the Bandit 8 and 19."""
    game = new_game()
    yield game
    game.check_the_law()


@pytest.fixture
def knuckles(monkeypatch):
    """Registers a fourth rule system."""
    monkeypatch.setitem(PACKAGES, "knuckles", "tests.tiny.system")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_skips_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_skips_in_ci((yield))


def _fail_skips_in_ci(report):
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"CI allows no skip. {report.longrepr[-1]}"
    return report
