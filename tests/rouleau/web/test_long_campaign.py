"""What a page reads from the database does not grow with the log."""

from fastapi.testclient import TestClient
from sqlalchemy import Pool, event

from rouleau.application.store import Store
from rouleau.server.app import create_app
from tests.rouleau.web.pages import Reader

ENTRIES = 30_000
PAGES = (
    "",
    "/board",
    "/history",
    "/history?at=15250&before=15250",
    "/history?q=breath&character=mei",
    "/review",
    "/review?session=50",
    "/recap?format=html&session=50",
    "/why?character=mei&field=breath",
    "/why?character=mei&field=breath&at=15250",
    "/settings",
)


def command(number):
    if number % 300 == 0:
        return {"type": "session.start"}
    return {"type": ("damage", "heal")[number % 2], "target": "mei", "amount": 1 + number % 3}


def test_no_page_or_chart_loads_the_whole_log(tmp_path, new_game):
    database, rows = str(tmp_path / "long.db"), []
    with Store(database) as store:
        game = new_game(store=store)
        game.play_all(map(command, range(ENTRIES)))
        participants = (game, game.player("mei"))

    def count_rows(connection, *_):
        connection.row_factory = lambda _, row: rows.append(None) or row

    # Another store, so that nothing is left in memory from playing.
    with Store(database) as store, TestClient(create_app(store), "http://localhost") as client:
        event.listen(Pool, "checkout", count_rows)
        try:
            for participant in participants:
                member = Reader(client, participant)
                for path in PAGES:
                    rows.clear()
                    answer = member.get(path)
                    assert answer.status_code == 200, path
                    assert 0 < len(rows) < ENTRIES / 15, path
                    assert len(answer.content) < 250_000, path
        finally:
            event.remove(Pool, "checkout", count_rows)
