"""Each Stan program against dense algebra, written out here from the equations."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import GAUSSIAN, indicators, uneven_reviews
from scipy import linalg, stats

import reviewcal_stan as rc
from reviewcal_stan.models import MODELS
from reviewcal_stan.sampling import programs

# The quick tests compile only the two programs that they share.
SLOW = ("jensen", "hierarchical")
MARKED = [pytest.param(n, marks=[pytest.mark.slow] if n in SLOW else []) for n in GAUSSIAN]
REVIEWS = uneven_reviews(papers=9, reviewers=6)
PAPER, REVIEWER, TABLE = indicators(REVIEWS)
SCORE, CONFIDENCE = TABLE["score"].to_numpy(), TABLE["confidence"].to_numpy()
COUNT = REVIEWS.n_reviewers


def bind(name):
    return MODELS[name].bind(REVIEWS.design, REVIEWS.scale, REVIEWS.cells)


def case(name, seed, guide=(0, 0)):
    """Random parameters, and all that the papers' equations say of them."""
    rng = np.random.default_rng(seed)
    c, d, e, paper_sd, bias_sd = rng.uniform(0.4, 1.8, 5)
    alpha, mean, k = rng.uniform(-0.9, 0.9), rng.normal(), rng.uniform(11, 400)
    u, z, precision_z = rng.uniform(0.5, 3, COUNT), *rng.normal(size=(2, COUNT))
    y, quality_prior = SCORE, (5, 2)
    if name == "jensen":
        given, quality_prior, bias_sd = {"reviewer_precision": u}, (0, np.inf), 1.0
        w, log_prior = REVIEWER @ u, stats.invgamma.logpdf(u, 6, scale=28).sum()
    elif name.startswith("bpb"):
        given, w = {
            "bpb": ({"base_precision": d}, np.full(len(y), d)),
            "bpb+": ({"base_precision": d}, d * CONFIDENCE),
            "bpb++simple": ({"reviewer_precision": u}, REVIEWER @ u),
            "bpb++": ({"reviewer_precision": u}, REVIEWER @ u * CONFIDENCE),
            "bpb+e": ({"base_precision": d, "confidence_offset": e}, d / (e + CONFIDENCE) ** alpha),
        }[name]
        given, bias_sd = given | {"bias_inverse_sd": c}, 1 / c
        log_prior = sum(stats.gamma.logpdf(value, 1).sum() for value in given.values())
        given |= {"alpha": alpha} if name == "bpb+e" else {}
        for optional in ("base_precision", "reviewer_precision", "confidence_offset", "alpha"):
            given[optional] = np.ravel(given.get(optional, []))
    else:
        y, quality_prior = (SCORE - SCORE.mean()) / SCORE.std(), (mean, paper_sd)
        width = (guide[0] + k) ** -0.5
        u = np.exp(width**2 * guide[1] + width * precision_z)
        w = d * (REVIEWER @ u) * (CONFIDENCE / np.median(CONFIDENCE)) ** alpha
        given = {"quality_mean": mean, "paper_sd": paper_sd, "base_precision": d}
        given |= {"steady_precision": np.log(d) - 1 / k}
        given |= {"reviewer_similarity": k, "precision_z": precision_z, "confidence_power": [alpha]}
        log_prior = stats.norm.logpdf([mean, paper_sd, alpha], 0, [1, 1, 0.5]).sum()
        log_prior += stats.expon.logpdf(d, scale=10) + stats.lognorm.logpdf(k, 1, scale=np.exp(2.3))
        log_prior += (stats.gamma.logpdf(u, k, scale=1 / k) + np.log(u * width)).sum()
        if name == "uncalibrated":
            given["bias_sd"], z = [], np.zeros(0)
        else:
            given["bias_sd"] = [bias_sd]
            log_prior += stats.norm.logpdf(bias_sd, 0, 0.5)
    return given | {"bias_z": z}, y, w, quality_prior, bias_sd, log_prior


def biases(z, bias_sd, guide):
    """The biases, and the log density of z."""
    if not len(z):
        return np.zeros(COUNT), 0.0
    precision = guide[0] + bias_sd**-2
    bias = guide[1] / precision + z / np.sqrt(precision)
    return bias, (stats.norm.logpdf(bias, 0, bias_sd) - np.log(precision) / 2).sum()


def dense_log_likelihood(calibrated, w, mean, sd):
    if np.isinf(sd):  # a flat prior leaves the density of the contrasts within papers
        contrasts = linalg.null_space(PAPER.T)
        covariance = contrasts.T @ np.diag(1 / w) @ contrasts
        return stats.multivariate_normal.logpdf(contrasts.T @ calibrated, cov=covariance)
    covariance = sd**2 * PAPER @ PAPER.T + np.diag(1 / w)
    return stats.multivariate_normal.logpdf(calibrated - mean, cov=covariance)


def stan_log_density(program, data, points):
    with programs.running(programs.source_of(program)) as (model, _):
        return np.array(
            [model.log_prob(p, data, jacobian=False, sig_figs=14)["lp__"][0] for p in points]
        )


def assert_same_up_to_a_constant(first, second):
    assert np.ptp(first) > 1
    np.testing.assert_allclose(np.diff(first), np.diff(second), atol=1e-7)


@pytest.mark.parametrize(
    "guide", [np.zeros((2, COUNT)), np.linspace(0.5, 4, 2 * COUNT).reshape(2, -1)]
)
@pytest.mark.parametrize("name", MARKED)
def test_the_integrated_density_is_the_dense_multivariate_normal(name, guide):
    points, expected = [], []
    for seed in range(4):
        given, y, w, quality_prior, bias_sd, log_prior = case(name, seed, guide[::-1])
        bias, log_z = biases(given["bias_z"], bias_sd, guide)
        points.append(given)
        expected.append(
            log_prior + log_z + dense_log_likelihood(y - REVIEWER @ bias, w, *quality_prior)
        )
    data = replace(bind(name), guides={"bias": guide, "precision": guide[::-1]}).stan_data()
    assert_same_up_to_a_constant(stan_log_density(MODELS[name].program, data, points), expected)


@pytest.mark.parametrize(("simpler", "alpha"), [("bpb", 0.0), ("bpb+", -1 + 1e-12)])
def test_bpb_plus_e_reduces_as_equation_10_says(simpler, alpha):
    points = [case(simpler, seed)[0] for seed in range(4)]
    general = [p | {"confidence_offset": [1e-12], "alpha": [alpha]} for p in points]
    assert_same_up_to_a_constant(
        stan_log_density("bpb", bind("bpb+e").stan_data(), general),
        stan_log_density(MODELS[simpler].program, bind(simpler).stan_data(), points),
    )


def exact_quality(calibrated, w, mean, sd, keep=slice(None)):
    precision = PAPER[keep].T @ np.diag(w[keep]) @ PAPER[keep] + np.eye(REVIEWS.n_papers) / sd**2
    covariance = np.linalg.inv(precision)
    return covariance @ (PAPER[keep].T @ (w * calibrated)[keep] + mean / sd**2), covariance


def assert_drawn_from(draws, mean, covariance):
    white = linalg.solve_triangular(np.linalg.cholesky(covariance), (draws - mean).T, lower=True)
    limit = 4.5 / np.sqrt(len(draws))
    assert np.abs(white.mean(axis=1)).max() < limit
    assert np.abs(np.cov(white) - np.eye(len(mean))).max() < np.sqrt(2) * limit


@pytest.mark.parametrize("name", GAUSSIAN)
def test_quality_is_drawn_and_log_lik_given_exactly(name):
    given, y, w, quality_prior, bias_sd, _ = case(name, seed=7)
    bound, count = bind(name), 4000
    calibrated = y - REVIEWER @ biases(given["bias_z"], bias_sd, np.zeros((2, COUNT)))[0]
    rows = np.flatnonzero(bound.can_leave_out)
    assert len(rows) == len(y) - 2 * (name == "jensen")
    log_lik = []
    for row in rows:
        mean, covariance = exact_quality(calibrated, w, *quality_prior, np.arange(len(y)) != row)
        sd = np.sqrt(PAPER[row] @ covariance @ PAPER[row] + 1 / w[row])
        log_lik.append(stats.norm.logpdf(calibrated[row], PAPER[row] @ mean, sd))
    exact = exact_quality(calibrated, w, *quality_prior)

    held = {n: np.tile(np.asarray(v, float), (1, count, 1)) for n, v in given.items()}
    draws = bound.finish(bound.from_stan(held), np.random.default_rng(1))
    assert_drawn_from(bound.transform.to_model(draws["quality"][0]), *exact)
    block = {n: v[0, :1].reshape(1, -1).astype(float) for n, v in draws.items()}
    jacobian = np.log(y.std() / SCORE.std())
    ours = bound.leave_one_out(block).log_likelihood()[0]
    np.testing.assert_allclose(ours, np.array(log_lik) + jacobian, rtol=1e-4)


@pytest.mark.slow
def test_jensen_map_is_his_loss():
    rng, points, loss = np.random.default_rng(0), [], []
    for _ in range(4):
        p, b, beta = (
            rng.normal(5, 1, REVIEWS.n_papers),
            rng.normal(size=COUNT),
            rng.uniform(1, 6, COUNT),
        )
        w = REVIEWER @ beta
        misfit = (-np.log(w) + w * (PAPER @ p + REVIEWER @ b - SCORE) ** 2).sum() / 2
        loss.append(misfit + (b**2 / 2 + 7 * np.log(beta) + 28 / beta).sum())
        points.append({"quality": p, "bias": b, "reviewer_precision": beta})
    density = stan_log_density("jensen_map", bind("jensen").stan_data(), points)
    assert_same_up_to_a_constant(-density, loss)


@pytest.mark.parametrize("score", [SCORE, 1.0 * (SCORE > 5)], ids=["grades", "yes or no"])
@pytest.mark.slow
def test_the_ordinal_density_is_a_mixture_of_probit_cells(score):
    rng, points, expected = np.random.default_rng(0), [], []
    values, cell = np.unique(score, return_inverse=True)
    for _ in range(4):
        bias_sd, noise_sd, spread, rate, power = rng.uniform(0.1, 0.9, 5)
        quality, share = rng.normal(size=REVIEWS.n_papers), rng.dirichlet(np.full(len(values), 5))
        bias_z, noise_z = rng.normal(size=(2, COUNT))
        cuts = stats.norm.ppf(np.cumsum(share)[:-1], scale=np.sqrt(1 + bias_sd**2 + noise_sd**2))
        edges = np.concatenate([[-np.inf], cuts, [np.inf]])
        noise = noise_sd * np.exp(spread * REVIEWER @ noise_z)
        noise /= np.sqrt((CONFIDENCE / np.median(CONFIDENCE)) ** power)
        latent = stats.norm(PAPER @ quality + bias_sd * REVIEWER @ bias_z, noise)
        inside = latent.cdf(edges[cell + 1]) - latent.cdf(edges[cell])
        expected.append(
            np.log(rate / len(values) + (1 - rate) * inside).sum()
            + stats.norm.logpdf([*quality, *bias_z, *noise_z]).sum()
            + stats.norm.logpdf([bias_sd, spread, power], 0, [0.7, 0.25, 0.5]).sum()
            + stats.lognorm.logpdf(noise_sd, 0.7, scale=np.exp(-0.4))
            + stats.beta.logpdf(rate, 1.5, 30)
            + stats.dirichlet.logpdf(share, np.full(len(values), 2))
        )
        points.append(
            {"latent_bias_sd": bias_sd, "latent_noise_sd": noise_sd, "noise_spread": spread}
            | {"outlier_rate": rate, "confidence_power": [power], "latent_quality": quality}
            | {"bias_z": bias_z, "noise_z": noise_z, "cell_share": share}
        )
    reviews = rc.read_reviews(TABLE.assign(score=score))
    bound = MODELS["ordinal"].bind(reviews.design, reviews.scale, reviews.cells)
    density = stan_log_density("ordinal", bound.stan_data(), points)
    assert_same_up_to_a_constant(density, expected)
