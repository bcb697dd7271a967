import html
import warnings

import numpy as np
import pandas as pd
import pytest
from helpers import despite, quiet_fit, table_of, uneven_reviews

import reviewcal_stan as rc
from reviewcal_stan.evaluation.advice import recommend
from reviewcal_stan.evaluation.entries import Entry
from reviewcal_stan.evaluation.refits import Scored
from reviewcal_stan.evaluation.standings import Standing
from reviewcal_stan.models import MODELS

DISTRIBUTIONAL = ["npll_train", "npll_test", "npll_mass_test", "rmse_star_test"]


@pytest.mark.usefixtures("compiled")
@pytest.mark.slow
def test_by_default_every_model_is_scored_on_the_same_reviews(uneven):
    table = rc.compare(uneven, folds=3)
    rows = table.set_index("model")
    assert set(rows.index) == set(MODELS) and set(rows["n_test"]) == {168}
    assert (
        rows.loc[["mean", "mean-field", "platt-burges", "z-score"], DISTRIBUTIONAL]
        .isna()
        .all(axis=None)
    )
    assert rows.loc["ordinal", DISTRIBUTIONAL].isna().tolist() == [True, True, False, False]
    ranked = rows[rows["compared_by"] == "mass"]
    gap = ranked["npll_mass_test"] - ranked["npll_mass_test"].min()
    assert list(ranked["difference"]) == pytest.approx(list(gap)) and gap.is_monotonic_increasing
    assert rows.loc["mean", "difference"] == pytest.approx(
        rows.loc["mean", "rmse_test"] ** 2 - rows["rmse_test"].iloc[0] ** 2
    )
    assert (ranked["rmse_star_test"] > ranked["rmse_test"]).all()
    notes = " ".join(table.attrs["notes"])
    assert "fewer than 200, so K-fold" in notes and "Not scored: 12 reviews" in notes
    assert "beats uncalibrated by more than two standard errors" in table.attrs["conclusion"]


@pytest.mark.slow
def test_the_number_of_workers_changes_nothing(uneven):
    tables = [rc.compare(uneven, models="bpb,mean", folds=2, workers=n) for n in (1, 2)]
    pd.testing.assert_frame_equal(*tables, check_exact=True)


@pytest.mark.parametrize("confidence", ["informative", "shuffled"])
@pytest.mark.slow
def test_confidence_helps_only_when_it_is_informative(confidence):
    reviews = rc.simulate(
        papers=2500, reviewers=400, reviews_per_paper=4, confidence=confidence
    ).reviews
    table = rc.compare(reviews, models="bpb,bpb+", split="kfold", folds=4, draws=200)
    assert table["model"][0] == {"informative": "bpb+", "shuffled": "bpb"}[confidence]
    assert table["difference"][1] > 2 * table["difference_se"][1]


def test_without_biases_it_says_that_calibration_shows_no_gain():
    reviews = rc.simulate(papers=700, reviewers=200, bias_sd=0, confidence="none").reviews
    table = rc.compare(reviews, models="hierarchical,mean-field", draws=300)
    assert table.attrs["split"] == "holdout" and set(table["n_test"]) == {210}
    assert "does not beat uncalibrated" in table.attrs["conclusion"]


@pytest.mark.slow
def test_high_pareto_k_is_shown_and_k_fold_takes_over():
    table = rc.compare(
        uneven_reviews(papers=60, reviewers=70), models="jensen", split="loo", folds=3
    )
    assert table.attrs["split"] == "kfold"
    assert table.attrs["notes"][0].startswith("jensen: Pareto k is above 0.7")


def test_under_loo_point_estimates_are_refitted_exactly(uneven):
    table = rc.compare(uneven, models="bpb,mean", split="loo", workers=1).set_index("model")
    own = uneven.to_frame().groupby("paper")["score"]
    error = (
        (uneven.design.score - own.transform("mean"))
        * own.transform("size")
        / (own.transform("size") - 1)
    )
    assert table.loc["mean", "rmse_test"] == pytest.approx((error**2).mean() ** 0.5)
    assert table.attrs["split"] == "loo" and set(table["n_test"]) == {168}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"models": "bpb,nope"}, "no model"),
        ({"models": "mean:nuts"}, "does not support"),
        ({"folds": 1}, "`folds`"),
        ({"split": "half"}, "`split`"),
    ],
)
def test_a_bad_option_is_named(uneven, options, message):
    with pytest.raises(rc.InputError, match=message):
        rc.compare(uneven, **options)


def test_one_review_a_paper_cannot_be_compared():
    with pytest.raises(rc.InputError, match="none can be held out"):
        rc.compare(table_of([("a", "x", 1), ("b", "x", 4)]))


def test_a_point_estimate_that_beats_uncalibrated_counts_as_a_gain():
    reviews = rc.simulate(papers=40, reviewers=10, bias_sd=2).reviews
    table = rc.compare(reviews, models="uncalibrated,platt-burges", folds=3, workers=1)
    assert "beaten by platt-burges" in table.attrs["conclusion"]
    assert "No model here" not in table.attrs["conclusion"]


@despite("off")
@pytest.mark.slow
def test_labels_priors_and_the_pointwise_scores(uneven):
    models = {
        "off": {"model": "bpb", "prior": {"quality": (9, 0.5)}},
        "as given": "bpb",
        "raw": "mean",
    }
    table, scores = rc.compare(uneven, models=models, folds=3, workers=1, pointwise=True)
    assert list(table["model"]) == ["as given", "off", "raw"]
    by_model = scores.assign(error=(scores["score"] - scores["predicted"]) ** 2).groupby("model")
    rows = table.set_index("model").sort_index()
    np.testing.assert_allclose(by_model["error"].mean() ** 0.5, rows["rmse_test"])
    np.testing.assert_allclose(-by_model["log_mass"].mean(), rows["npll_mass_test"])
    assert scores.groupby("review")["fold"].nunique().max() == 1 and set(scores["fold"]) == {
        1,
        2,
        3,
    }
    assert list(uneven.design.score[scores["review"]]) == list(scores["score"])
    for name in ("npll", "npll_mass", "rmse"):
        own = rows[f"{name}_test"]
        np.testing.assert_allclose(rows[f"{name}_behind"], own - own.min(), atol=1e-9)


@pytest.mark.slow
def test_it_says_when_the_yardstick_beats_all_that_were_asked_for():
    reviews = rc.simulate(bias_sd=0, confidence="none").reviews
    table = rc.compare(reviews, models="jensen,bpb++simple", folds=2, workers=1)
    assert "Of the models asked for, bpb++simple" in table.attrs["conclusion"]
    assert (
        "uncalibrated, the yardstick that removes no bias, scored better"
        in table.attrs["conclusion"]
    )


@pytest.mark.slow
def test_under_unequal_piles_the_best_predictor_is_at_risk_and_not_recommended():
    reviews = rc.simulate(papers=200, reviewers=40, topic_sd=1.5).reviews
    options = {"folds": 2, "draws": 300, "workers": 1, "accept": 50}
    with pytest.warns(UserWarning, match="The first row is not the model to use. within is"):
        table = rc.compare(reviews, models="within,hierarchical,z-score,mean", **options)
    rows = table.set_index("model")
    assert set(rows.index[rows["at_risk"]]) == {"hierarchical", "z-score"}
    assert table.attrs["recommended"] == "within" != table["model"][0]
    assert table.attrs["conclusion"].startswith("within is recommended")
    assert "Under hierarchical, z-score, a strong pile" in table.attrs["conclusion"]
    with warnings.catch_warnings(action="ignore"):
        ours, theirs = (
            set(
                quiet_fit(reviews, model=m, method=how, chains=2, draws=300)
                .papers(50)
                .query("selected")["paper"]
            )
            for m, how in (("within", "gibbs"), ("z-score", "auto"))
        )
    assert list(rows.loc[["within", "z-score"], "places_changed"]) == [0, len(ours - theirs)]
    labels = [label.get_text() for label in rc.plots.comparison(table).get_yticklabels()]
    assert set(labels) == {"hierarchical (at risk)", "within", "z-score (at risk)", "mean"}


def test_the_default_is_recommended_unless_a_safe_model_is_clearly_better(uneven):
    def standing(model, log_mass, converged=True):
        test = pd.DataFrame(
            {"log_mass": log_mass, "log_density": np.nan, "score": 0, "predicted": 0}
        )
        return Standing(Entry(MODELS[model], "gibbs"), Scored({}, test, converged))

    wobble = np.resize([1.0, -1], 100)  # so the gain has a standard error of 0.1
    for gain, risky, expected in (
        (0.19, False, "within"),
        (0.21, False, "ordinal"),
        (9, True, "within"),
    ):
        results = [standing("ordinal", gain + wobble), standing("within", 0 * wobble)]
        assert recommend(uneven, results, [risky, False])[0].label == expected
    assert recommend(uneven, results[:1], [True])[0].label == "within"
    results = [standing("ordinal", 9 + wobble, False), standing("within", wobble, False)]
    results.append(standing("bpb", wobble - 9))
    assert recommend(uneven, results, [False] * 3)[0].label == "within"


@pytest.mark.slow
def test_on_jensens_conference_ordinal_is_recommended():
    table = rc.compare(rc.simulate_jensen().reviews, models="within,ordinal,jensen", draws=300)
    assert table.attrs["recommended"] == "ordinal" and not table["at_risk"].any()


@pytest.mark.parametrize(("gain", "is_clear"), [(0.0014, False), (0.05, True)])
def test_a_gain_too_small_to_matter_is_not_clearly_better(gain, is_clear):
    def standing(name, log_mass):
        test = pd.DataFrame(
            {"log_mass": log_mass, "log_density": np.nan, "score": 1, "predicted": 1}
        )
        return Standing(Entry(MODELS[name], "gibbs"), Scored({}, test, True))

    noise = np.resize([0.02, -0.02], 1600)  # a standard error of 0.0005
    results = [standing("bpb", gain + noise - 1), standing("within", 0 * noise - 1)]
    entry, why = recommend(rc.example(), results, [False, False])
    assert (entry.name == "bpb") == ("predicts clearly better" in why) == is_clear


def test_a_notebook_shows_the_conclusion_and_each_fits_checks():
    models = {"<far off>": {"model": "bpb", "prior": {"quality": (9, 0.5)}}}
    with pytest.warns(UserWarning, match="<far off>: The prior on quality fights.*prior="):
        table = rc.compare(rc.example(), models=models, folds=2, workers=1)
    shown, conclusion = table._repr_html_(), table.attrs["conclusion"]
    assert html.escape(conclusion) in shown and "<table" in shown and "<far off>" not in shown
    assert "Check: &lt;far off&gt;: The prior" in shown and conclusion in repr(table)
    assert type(table[["model"]]) is pd.DataFrame
