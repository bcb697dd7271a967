import numpy as np
import pytest
from helpers import table_of

from reviewcal_stan.reviews.scale import Cells, Scale


@pytest.mark.parametrize(
    ("scores", "ends"),
    [
        ([2, 4], (1, 5)),
        ([1, 6], (1, 6)),
        ([3, 9], (1, 10)),
        ([0, 7], (0, 10)),
        ([20, 95], (0, 100)),
        ([3, 4], (3, 4)),
        ([0, 14], (0, 14)),
        ([-3, 3], (-3, 3)),
    ],
)
def test_the_assumed_scale(scores, ends):
    scale = Scale.assume(np.array(scores))
    assert (scale.low, scale.high) == ends
    assert "assumed" in str(scale)


@pytest.mark.parametrize(
    ("low", "high", "step"), [(1, 5, 0.5), (1, 2.9, 0.1), (0, 14, 1), (0, 100, 5)]
)
def test_many_distinct_scores_fall_into_round_cells(low, high, step):
    cells = Cells.of(np.linspace(low, high, 40))
    np.testing.assert_allclose(np.diff(cells.values), step)
    assert len(cells) <= 21


def test_cells_meet_at_midpoints_and_the_ends_are_open():
    low, high = Cells.of(np.array([1.0, 3, 3, 8])).bounds(np.array([1.0, 3, 8]))
    assert (list(low), list(high)) == ([-np.inf, 2, 5.5], [2, 5.5, np.inf])


def test_confidence_is_made_positive_and_filled_with_a_note():
    reviews = table_of([("a", "x", 1, 0), ("a", "y", 2, 4), ("b", "x", 5, None), ("b", "y", 3, 1)])
    assert list(reviews.design.confidence) == [1, 5, 2, 2]
    assert "shifted to start at 1" in repr(reviews) and "the median is used" in repr(reviews)


def test_twins_have_the_same_reviews_from_the_same_reviewers():
    rows = [
        ("a", "x", 1),
        ("a", "y", 2),
        ("b", "y", 2),
        ("b", "x", 1),
        ("c", "x", 2),
        ("c", "y", 1),
    ]
    a, b, c = table_of(rows).design.twins
    assert a == b != c
