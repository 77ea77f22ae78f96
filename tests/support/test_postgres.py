import pytest
from sqlalchemy import NullPool, create_engine, inspect
from sqlalchemy.exc import OperationalError

from tests.support.postgres import Cluster, NoPostgres, any_postgres


def run(url, statement):
    with create_engine(url, poolclass=NullPool).begin() as connection:
        result = connection.exec_driver_sql(statement)
        return result.scalar() if result.returns_rows else None


@pytest.mark.parametrize("turn", [1, 2])
def test_each_test_gets_an_empty_database(database_url, turn):
    assert inspect(create_engine(database_url, poolclass=NullPool)).get_table_names() == []

    run(database_url, f"CREATE TABLE left_behind AS SELECT {turn} AS turn")


def test_a_cluster_keeps_its_data_over_a_restart_and_leaves_nothing_behind():
    try:
        cluster = Cluster()
    except NoPostgres as reason:
        pytest.skip(str(reason))

    with cluster:
        url = cluster.new_database()
        run(url, "CREATE TABLE kept AS SELECT 7 AS face")
        cluster.restart()
        assert run(url, "SELECT face FROM kept") == 7
        assert run(url, "SHOW fsync") == "on"

    assert not cluster.folder.exists()


def test_a_given_server_loses_only_the_databases_made_on_it(postgres, monkeypatch):
    given = postgres.new_database()
    monkeypatch.setenv("ROULEAU_TEST_DATABASE_URL", given.replace("postgresql+psycopg", "postgres"))

    with any_postgres() as server:
        made = server.new_database()
        assert run(made, "SELECT 1") == 1

    assert run(given, "SELECT 1") == 1
    with pytest.raises(OperationalError, match="does not exist"):
        run(made, "SELECT 1")
