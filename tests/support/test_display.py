"""`Reviews` and `Fit` in a notebook."""

from types import SimpleNamespace

import pandas as pd
import pytest
from helpers import despite, quiet_fit

import reviewcal_stan as rc

MARKUP = "<img src=x onerror=alert(1)> $x$"


pytestmark = despite("Kept apart")


@pytest.fixture(scope="module")
def reviews():
    votes = {"Ann Lee": [1, 2, 3, 5], "Cy Fox": [2, 2, 4, 4], "Bo Ray": [1, 3, 4, 5]}
    return rc.read_reviews(pd.DataFrame({MARKUP: ["07", "7", "8", "9"]} | votes), format="matrix")


def test_reviews_show_what_was_read_and_name_no_reviewer(reviews):
    html, saved = reviews._repr_html_(), []
    reviews._repr_pretty_(SimpleNamespace(text=saved.append), False)
    assert "12 reviews of 4 papers" in html and "rc.fit(reviews)" in html
    assert "Check: Kept apart" in html and "Paper 07 has 3 reviews: 1, 2 and 1." in html
    assert "<th>Read as</th><td>paper</td><td>a reviewer</td>" in html
    assert "&lt;img src=x" in html and "<img" not in html and "mathjax_ignore" in html
    assert "Bo Ray" in repr(reviews) and not any(n in html + saved[0] for n in reviews.reviewer_ids)


def test_a_fit_shows_whether_it_converged(reviews, example_fit):
    assert "<p>Converged.</p>" in example_fit._repr_html_()
    html = quiet_fit(reviews, model="bpb", draws=10)._repr_html_()
    assert "Check: NOT CONVERGED" in html and "Converged." not in html and "fit.papers" in html
    assert not any(name in html for name in reviews.reviewer_ids)
