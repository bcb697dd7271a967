import numpy as np
import pytest

import reviewcal_stan as rc
from reviewcal_stan.reviews.reviewer_flags import reviewer_flags


@pytest.mark.parametrize(
    "options",
    [
        {"reviewers": 600},
        {"reviewers": 360, "scale": "1:5"},
        {"reviewers": 180},
        {"reviewers": 180, "scale": "0:1"},
        {"reviewers": 60, "topic_sd": 1.5},
        {"reviewers": 180, "topic_sd": 1, "scale": "1:5"},  # some piles are all at the top
        {"reviewers": 120, "bias_sd": 1.5, "stretch_sd": 0.4},
    ],
    ids=str,
)
def test_at_most_one_honest_reviewer_in_a_hundred_is_flagged(options):
    designs = (rc.simulate(papers=600, seed=seed, **options).reviews.design for seed in range(10))
    assert np.mean([reviewer_flags(design) != "" for design in designs]) <= 0.01


def test_one_score_throughout_and_scores_at_random_are_flagged():
    table, rng = rc.simulate(papers=400, reviewers=40).reviews.to_frame(), np.random.default_rng(0)
    careless = table["reviewer"].isin(["R002", "R003", "R004", "R005"])
    table.loc[table["reviewer"] == "R001", "score"] = 5
    table.loc[careless, "score"] = rng.integers(1, 11, careless.sum())
    table.loc[table["reviewer"] == "R006", "score"] = (2.5 * table["score"] - 8).clip(1, 10)
    flags = rc.fit(rc.read_reviews(table), model="mean").reviewers()["flags"]
    assert flags[0] == "same score" and list(flags[1:5]).count("unrelated") >= 3
    assert set(flags[5:]) == {""}
