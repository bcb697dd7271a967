"""The default model's stretches and leniencies, and all that follows from them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import indicators, quiet_fit, quietly, rows_of, uneven_reviews
from scipy import linalg, stats

import reviewcal_stan as rc
from reviewcal_stan.models import MODELS
from reviewcal_stan.reviews.scale import Scale
from reviewcal_stan.sampling import programs

SIZE = {"papers": 300, "reviewers": 30, "reviews_per_paper": 4, "confidence": "none"}


@pytest.fixture(scope="module")
def simulation():
    planted = {"stretch_sd": 0.4, "leniency_sd": 1.5, "topics": 3, "outside_share": 0.15}
    return rc.simulate(**SIZE, **planted, noise_sd=0.7, continuous=True)


@pytest.fixture(scope="module")
def fit(simulation):
    return quiet_fit(simulation.reviews, draws=300)


def test_both_are_learned_and_the_bias_has_the_panels_in_it(simulation, fit):
    found, truth = fit.reviewers(), simulation.reviewer_truth
    assert list(found["panel"]) == [1, 2, 3] * 10
    assert np.log(found["stretch"]).corr(np.log(truth["stretch"])) > 0.85
    assert found["bias"].corr(truth["bias"]) > 0.95
    assert fit.idata["posterior"]["leniency"].dims == ("chain", "draw", "panel")
    np.testing.assert_allclose(fit.draws["leniency"].sum(axis=2), 0, atol=1e-4)


def test_it_ranks_better_than_with_both_spreads_at_0(simulation, fit):
    old = quiet_fit(simulation.reviews, draws=300, prior={"stretch_sd": 0, "leniency_sd": 0})
    truth = simulation.truth.set_index("paper")["quality"]
    new, plain = (f.papers().set_index("paper")["quality"].corr(truth) for f in (fit, old))
    assert 1 - new < 0.9 * (1 - plain)
    assert "stretch" not in old.reviewers() and "stretch_sd ~ normal(0, 1e-6)" in old.stan_code()


def test_the_calibrated_reviews_lead_to_the_moves_which_add_up(fit):
    table, papers = fit.calibrated_reviews(), fit.papers().set_index("paper")
    weighted = (table["weight"] * table["calibrated_score"]).groupby(table["paper"]).sum()
    for paper in papers.index[::30]:
        moves = fit.explain(paper)
        assert moves.drop("quality").sum() == pytest.approx(papers["quality"][paper])
        assert moves[:3].sum() == pytest.approx(weighted[paper], abs=0.03)


def test_replicates_have_each_reviewers_own_spread(fit):
    tree = fit.replicates(draws=20)
    given, drawn = (tree[group]["score"] for group in ("observed_data", "posterior_predictive"))
    ratio = drawn.groupby("reviewer").std("review") / given.groupby("reviewer").std("review")
    spreads = np.log(given.groupby("reviewer").std("review"))
    assert np.log(ratio.mean(("chain", "draw"))).std() < spreads.std() / 3


def test_a_review_left_out_is_predicted_as_dense_algebra_says(fit):
    first, design = fit.bound.first, fit.reviews.design
    block = {name: values[0, :1].reshape(1, -1).astype(float) for name, values in fit.draws.items()}
    own, centre = design.reviewer[:4], design.score.mean()
    stretch, mean = block["stretch"][0, own], centre + block["bias"][0, own]
    noise = stretch**2 / (block["base_precision"][0] * block["reviewer_precision"][0, own])
    covariance = 1e7 * np.outer(stretch, stretch) + np.diag(noise)
    whole, rest = (
        stats.multivariate_normal.logpdf(design.score[at:4], mean[at:], covariance[at:, at:])
        for at in (0, 1)
    )
    assert first.leave_one_out(block).log_likelihood()[0, 0] == pytest.approx(whole - rest, 1e-4)


@pytest.mark.slow
def test_one_panel_is_lenient_against_nobody():
    reviews = rc.simulate(papers=40, reviewers=8, reviews_per_paper=8).reviews
    ours, without = (quiet_fit(reviews, prior=p).papers() for p in (None, {"leniency_sd": 0}))
    assert ours["quality_sd"].mean() == pytest.approx(without["quality_sd"].mean(), 0.03)


@pytest.mark.slow
def test_a_history_whose_scores_run_higher_changes_no_calibrated_score(simulation):
    """A bias is the generosity at the mean of the scores, and each round has its own mean."""
    table = simulation.reviews.to_frame()[["paper", "reviewer", "score"]]
    weak = table.groupby("paper")["score"].transform("mean") < table["score"].quantile(0.3)
    now, earlier = (
        quietly(rc.read_reviews, t, scale="-20:30") for t in (table[weak], table[~weak])
    )
    fits = quiet_fit(now, history=earlier, draws=300), quiet_fit(simulation.reviews, draws=300)
    ours, whole = (each.calibrated_reviews().set_index(["paper", "reviewer"]) for each in fits)
    gaps = (ours["calibrated_score"] - whole["calibrated_score"]).dropna()
    assert gaps.abs().max() < 0.15


def test_a_renamed_copy_can_do_all_that_the_default_can(simulation, monkeypatch):
    monkeypatch.setitem(MODELS, "copy", replace(MODELS["within"], name="copy"))
    now = rc.simulate(**SIZE | {"papers": 20}, seed=2, continuous=True).reviews
    options = {"history": simulation.reviews, "draws": 50, "chains": 1}
    ours, theirs = (quietly(quiet_fit(now, model=m, **options).papers) for m in ("copy", "within"))
    pd.testing.assert_frame_equal(ours, theirs)


@pytest.mark.parametrize("method", ["gibbs", "nuts"])
@pytest.mark.parametrize("kind", ["half are 0", "one score"])
@pytest.mark.slow
def test_awkward_scores_converge(kind, method):
    table = rc.simulate(papers=200, reviewers=25, confidence="none").reviews.to_frame()
    if kind == "half are 0":
        table["score"] = (table["score"] - table["score"].median()).clip(lower=0)
    else:
        table.loc[table["reviewer"] == "R001", "score"] = 7
    assert quiet_fit(quietly(rc.read_reviews, table), method=method).summary()["converged"]


@pytest.mark.parametrize("guided", [False, True])
def test_the_fast_program_has_the_dense_density(guided):
    reviews, rng = uneven_reviews(papers=14, reviewers=8, panels=2), np.random.default_rng(0)
    first = MODELS["within"].bind(reviews.design, reviews.scale, reviews.cells).first
    guides = {name: rng.uniform(0.5, 3, (2, 8)) for name in ("bias", "slope", "stretch")}
    first = replace(first, guides=guides | {"level": rng.uniform(1, 3, (2, 2))} if guided else {})
    (paper, reviewer, table), panel = indicators(reviews), np.eye(2)[reviews.design.panels]
    apart, shares = linalg.null_space(panel.T), paper @ (1 / paper.sum(axis=0))
    sizes = {"bias_z": 8, "stretch_z": 8, "level_z": 2, "leniency_z": 2}

    def effects(scalars, z):
        """The own biases, the leniencies, the centred c, and what z has to spare."""
        point = dict(zip(sizes, np.split(z, np.cumsum([8, 8, 2])), strict=True))
        draws = first._biases_from_stan(
            {n: v[None, None] for n, v in point.items()},
            {n: np.reshape(v, (1, 1)) for n, v in scalars.items()},
        )
        stretch, leniency = draws["stretch"][0, 0], draws["leniency"][0, 0]
        spare = []
        for name in ("bias", "stretch"):
            mean, variance = (each[0, 0] for each in first._normal(name, draws))
            free = mean + np.sqrt(variance) * point[f"{name}_z"]
            spare += list(free @ panel / np.sqrt(variance @ panel))
        own = draws["bias"][0, 0] - stretch * (panel @ leniency)
        return np.concatenate([own, leniency, np.arctanh(np.log(stretch)) @ apart, spare]), point

    points, expected = [], []
    for _ in range(4):
        spreads, z = rng.uniform(0.1, 0.6, 3), rng.normal(size=20)
        scalars = dict(zip(("bias_sd", "stretch_sd", "leniency_sd"), spreads, strict=True))
        values, point = effects(scalars, z)
        jacobian = [(effects(scalars, z + 1e-6 * way)[0] - values) / 1e-6 for way in np.eye(20)]
        own, leniency, c, _ = np.split(values, [8, 10, 16])
        stretch = reviewer @ np.exp(np.tanh(apart @ c))
        mean = reviewer @ own + stretch * (reviewer @ panel @ leniency)
        contrasts = linalg.null_space(paper.T)
        seen = contrasts.T @ ((first.design.score - mean) / stretch)
        expected.append(
            stats.norm.logpdf(seen).sum()
            - np.log(stretch) @ (1 - shares)
            + stats.norm.logpdf(values, 0, np.repeat([*spreads[[0, 2, 1]], 1], [8, 2, 6, 4])).sum()
            + stats.norm.logpdf(spreads, 0, [0.5, 0.2, 0.25]).sum()
            + np.linalg.slogdet(jacobian)[1]
        )
        fixed = {"steady_precision": -1 / 20, "reviewer_similarity": 20, "confidence_power": [0]}
        vectors = {name: [scalars[name]] for name in ("stretch_sd", "leniency_sd")}
        points.append(scalars | vectors | point | fixed | {"precision_z": np.zeros(8)})
    with programs.running(first.program) as (program, _):
        data = first.stan_data()
        ours = [program.log_prob(p, data, jacobian=False, sig_figs=14)["lp__"][0] for p in points]
    assert np.ptp(ours) > 1 and len(table) > 30
    np.testing.assert_allclose(np.diff(ours), np.diff(expected), atol=1e-3)


@pytest.fixture(scope="module")
def at_the_ceiling():
    """Marks out of 14, with no scale stated."""
    size = {"papers": 80, "reviewers": 20, "scale": "0:14", "paper_sd": 2.5}
    return rc.read_reviews(rc.simulate(**size, mean=12.5).reviews.to_frame())


@pytest.mark.parametrize("model", ["within", "hierarchical", "uncalibrated"])
def test_qualities_stay_on_the_scale_and_ranks_still_differ(at_the_ceiling, model, tmp_path):
    fit = quiet_fit(at_the_ceiling, model=model, draws=300)
    quietly(fit.export, tmp_path, accept=10)
    papers = quietly(rc.load(tmp_path / "fit.nc").papers, 10)
    top, page = papers.query("quality_high == 14"), (tmp_path / "report.html").read_text("utf-8")
    for table in (papers, rows_of(page)):
        assert table[["quality", "quality_high"]].max(axis=None) == 14
    assert len(top) > 10 and top["rank"].is_unique and top["p_accept"].nunique() > 10
    assert fit.explain(papers["paper"][0])[:4].sum() == pytest.approx(papers["quality"][0])


def test_the_papers_models_keep_their_own_numbers(at_the_ceiling):
    assert (
        quietly(quiet_fit(at_the_ceiling, model="jensen", draws=300).papers)["quality_high"].max()
        > 14
    )


@pytest.mark.parametrize(
    ("scores", "ends"),
    [
        ([1, 3, 4, 5], (1, 5)),
        ([2, 4, 6, 10], (None, 10)),
        ([41.5, 60, 77, 95], (None, None)),
        ([5, 9, 14, 14, 14], (None, 14)),
    ],
)
def test_an_end_that_was_only_assumed_is_known_if_scores_lie_on_it(scores, ends):
    scores = np.array(scores, float)
    assert Scale.assume(scores).known_ends(scores) == ends
