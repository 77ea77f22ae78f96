import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.errors import Invalid
from projections.field_history.curves import thinned
from projections.field_history.projection import FieldValue
from rouleau.application.queries.charts import series
from tests.projections.games import qin


def hurt(amount, **fields):
    return {"type": "damage", "target": "mei", "amount": amount} | fields


def breath(game, **wanted):
    curve = series(game.principal, "Mei", **wanted)["series"][0]
    return [(one["at"], one["seq"], curve["ceiling"] - one["value"]) for one in curve["points"]]


def test_each_pc_has_a_curve_for_each_gauge_that_is_no_budget():
    game = qin()

    def curves(**wanted):
        return [(one["name"], one["label"]) for one in series(game.principal, **wanted)["series"]]

    assert curves() == [("Mei", "Souffle"), ("Mei", "Chi"), ("Peng", "Souffle"), ("Peng", "Chi")]
    assert curves(character="bandit") == [("Bandit", "Souffle"), ("Bandit", "Chi")]


def test_an_entry_slipped_in_is_drawn_where_it_was_played():
    game = qin()
    game.play_all([hurt(1), hurt(2), hurt(4, before=7)])

    assert breath(game) == [(2, 2, 0), (6, 6, 1), (7, 8, 5), (7, 7, 7)]


def test_a_session_opens_on_the_value_that_it_found():
    game, start = qin(), {"type": "session.start"}
    game.play_all([hurt(1), start, hurt(2), start, start, hurt(4)])

    assert breath(game, session=1) == [(7, 6, 1), (8, 8, 3)]
    assert breath(game, session=2) == [(9, 8, 3)]
    assert [(one["first"], one["last"]) for one in series(game.principal)["sessions"]] == [
        (7, 9),
        (9, 10),
        (10, 11),
    ]


@pytest.mark.parametrize("points", [9, 1001])
def test_a_number_of_points_out_of_range_is_refused(points):
    with pytest.raises(Invalid, match="de 10 à 1000"):
        series(qin().principal, points=points)


@given(st.lists(st.integers(0, 30), min_size=1, max_size=300), st.integers(10, 40))
def test_thinning_keeps_the_ends_the_peak_and_the_trough(values, most):
    steps = [FieldValue(seq, seq, None, value) for seq, value in enumerate(values, start=5)]

    points = thinned(steps, 1, len(values) + 4, most)

    kept = [point["value"] for point in points]
    assert len(points) <= most
    assert [point["at"] for point in points] == sorted({point["at"] for point in points})
    assert all(values[point["seq"] - 5] == point["value"] for point in points)
    assert (kept[0], kept[-1]) == (values[0], values[-1])
    assert (min(kept), max(kept)) == (min(values), max(values))
    assert kept == values or len(values) > most
