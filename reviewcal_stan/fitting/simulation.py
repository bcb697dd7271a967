"""Simulated conferences, with the truth alongside."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ..models.transforms import ten_point
from ..readers import read_reviews
from ..reviews import Scale
from ..reviews.table import Reviews, Source
from ..support import FloatArray, InputError, Setting, bundled, ends, joined, stop
from .assignment import assign, neighbours, shaded, trade

CONFIDENCE_SHARES = (0.05, 0.15, 0.35, 0.35, 0.10)  # of levels 1 to 5
TOPICS = 10
TITLE_WORDS = (
    ("Sparse", "Robust", "Scalable", "Adaptive", "Causal", "Private", "Online", "Stable"),
    ("kernels", "samplers", "embeddings", "bandits", "priors", "networks", "codes", "filters"),
    ("graphs", "time series", "images", "text", "proteins", "control", "ranking", "speech"),
)


@dataclass(frozen=True, eq=False)
class Simulation:
    """`reviews`, with `truth` (paper, quality) and `reviewer_truth` (reviewer, bias)."""

    reviews: Reviews
    truth: pd.DataFrame
    reviewer_truth: pd.DataFrame


def example() -> Reviews:
    """The small simulated conference that comes with the package.

    Examples
    --------
    >>> rc.example().n_papers
    120
    """
    return read_reviews(bundled("data") / "example.csv", scale=(1, 10))


def simulate(
    *,
    papers: int = 150,
    reviewers: int = 60,
    reviews_per_paper: int = 3,
    mean: float | None = None,
    paper_sd: float | None = None,
    bias_sd: float | None = None,
    noise_sd: float | None = None,
    scale: str | tuple[float, float] = (1, 10),
    continuous: bool = False,
    confidence: Literal["informative", "shuffled", "none"] = "informative",
    tracks: int = 0,
    random_share: float = 0.0,
    careless_share: float = 0.0,
    stretch_sd: float = 0.0,
    topic_sd: float = 0.0,
    topics: int = 0,
    leniency_sd: float = 0.0,
    outside_share: float = 0.0,
    smooth_topics: bool = False,
    seed: int = 1,
) -> Simulation:
    """Simulate score = quality + bias + noise. The default spreads are those of NIPS 2014.

    Parameters
    ----------
    papers, reviewers, reviews_per_paper : int
        The size of the conference. Loads are even.
    mean : float, optional
        Mean quality. Without it, the mean and the default spreads are mapped onto the scale from
        those of ten points, where the mean is 5.2.
    paper_sd, bias_sd, noise_sd : float, optional
        Standard deviations of quality, of reviewers' biases, and of a review's noise. By default
        1.13, 0.49 and 1.13.
    scale : str or pair
        Its ends, to which scores are rounded and clipped.
    continuous : bool
        Neither round nor clip.
    confidence : {"informative", "shuffled", "none"}
        An informative one (1 to 5) is proportional to the review's precision. A shuffled one is the
        same, moved to other reviews.
    tracks : int
        How many. They are mere labels.
    random_share, careless_share : float
        The shares of reviews, and of reviewers, whose scores are uniform on the scale.
    stretch_sd : float
        Each reviewer stretches quality, leniency and noise by a factor whose log has this spread.
        `reviewer_truth` then has their `stretch`.
    topic_sd, leniency_sd : float
        How much topics differ in quality, and in their reviewers' bias.
    topics : int
        Reviewers keep to one of so many. By default ten if they differ, and else one.
    outside_share : float
        The share of reviews that ignore topic.
    smooth_topics : bool
        Topics shade into each other.
    seed : int
        The same seed gives the same conference.

    Examples
    --------
    >>> rc.simulate(papers=50, reviewers=20).reviews.n_reviews
    150
    """
    low, high = _ends(scale)
    usual = ten_point(np.empty(0), Scale(low, high) if mean is None else Scale(1, 10))
    mean = usual.offset + usual.unit * 5.2 if mean is None else mean
    paper_sd = usual.unit * 1.13 if paper_sd is None else paper_sd
    bias_sd = usual.unit * 0.49 if bias_sd is None else bias_sd
    noise_sd = usual.unit * 1.13 if noise_sd is None else noise_sd
    _check(
        counts={"papers": papers, "reviewers": reviewers, "reviews_per_paper": reviews_per_paper},
        sizes={"paper_sd": paper_sd, "bias_sd": bias_sd, "noise_sd": noise_sd, "seed": seed}
        | {"stretch_sd": stretch_sd, "topic_sd": topic_sd, "tracks": tracks}
        | {"topics": topics, "leniency_sd": leniency_sd},
        shares={"random_share": random_share, "careless_share": careless_share}
        | {"outside_share": outside_share},
    )
    if confidence not in ("informative", "shuffled", "none") or not math.isfinite(mean):
        raise stop("{--confidence} is informative, shuffled or none, and {--mean} is a number.")
    topics = topics or (TOPICS if topic_sd or leniency_sd else 1)
    if reviewers // topics < reviews_per_paper or papers < topics:
        raise stop(
            "{each} reviews a paper need at least {reviewers} reviewers and {papers:#paper}. Raise "
            "{--reviewers} or {--papers}.",
            each=reviews_per_paper,
            reviewers=reviews_per_paper * topics,
            papers=topics,
        )
    rng = np.random.default_rng(seed)
    # Smooth topics begin as the smallest circles of reviewers, which then trade with those nearby.
    circles = min(reviewers // reviews_per_paper, papers) if smooth_topics else topics
    chosen = assign(papers, reviewers, reviews_per_paper, circles, rng)
    paper = np.repeat(np.arange(papers), reviews_per_paper)
    if smooth_topics:
        trade(chosen, neighbours(paper % circles / circles, 0.2 / topics, rng))
    if outside_share:
        pairs = round(outside_share * len(paper)) // 2
        trade(chosen, rng.permutation(len(paper))[: 2 * pairs].reshape(-1, 2))
    reviewer = chosen.ravel()

    def by_topic(sd: float, count: int) -> FloatArray:
        levels, circle = rng.normal(0, sd, topics), np.arange(count) % circles
        return shaded(levels, circle / circles) if smooth_topics else levels[circle]

    quality = rng.normal(mean, paper_sd, papers) + by_topic(topic_sd, papers)
    bias = rng.normal(0, bias_sd, reviewers)
    leniency = by_topic(leniency_sd, reviewers) if leniency_sd else 0
    stretch = rng.lognormal(0, stretch_sd, reviewers)
    bias += stretch * leniency
    sureness = rng.choice(np.arange(1.0, 6.0), len(paper), p=CONFIDENCE_SHARES)
    variance = 1.0 if confidence == "none" else 1 / sureness / np.mean(1 / sureness)
    score = mean + stretch[reviewer] * (quality[paper] - mean) + bias[reviewer]
    score += stretch[reviewer] * noise_sd * np.sqrt(variance) * rng.standard_normal(len(paper))
    careless = rng.random(reviewers) < careless_share
    unrelated = careless[reviewer] | (rng.random(len(paper)) < random_share)
    if continuous:
        score = np.where(unrelated, rng.uniform(low, high, len(paper)), score)
        low, high = min(low, math.floor(score.min())), max(high, math.ceil(score.max()))
    else:
        anything = rng.integers(low, high + 1, len(paper))
        score = np.where(unrelated, anything, np.clip(np.round(score), low, high)) + 0.0

    paper_ids, reviewer_ids = _ids("P", papers), _ids("R", reviewers)
    details = _details(paper_ids, tracks, rng)
    table = pd.DataFrame({"paper": paper_ids[paper], "reviewer": reviewer_ids[reviewer]})
    table["score"] = score
    if confidence != "none":
        table["confidence"] = rng.permutation(sureness) if confidence == "shuffled" else sureness
    scale_used = Scale(low, high, origin="assumed" if continuous else "declared")
    planted = {"stretch": stretch} if stretch_sd else {}
    return Simulation(
        Reviews(table, scale_used, details, Source(format="a simulation")),
        pd.DataFrame({"paper": paper_ids, "quality": quality}),
        pd.DataFrame({"reviewer": reviewer_ids, "bias": bias} | planted),
    )


def simulate_jensen(
    *, bias_sd: float = 1.0, random_share: float = 0.04, seed: int = 1
) -> Simulation:
    """Jensen's conference: 700 papers with 4 reviews, 280 reviewers with 10, scores 0 to 10.

    He gives no noise level; it is 0.5 here.

    Parameters
    ----------
    bias_sd : float
        The spread of reviewers' biases.
    random_share : float
        The share of reviews that are random.
    seed : int
        The same seed gives the same conference.

    Examples
    --------
    >>> rc.simulate_jensen().reviews.n_reviews
    2800
    """
    return simulate(
        papers=700,
        reviewers=280,
        reviews_per_paper=4,
        mean=6,
        paper_sd=2,
        bias_sd=bias_sd,
        noise_sd=0.5,
        scale=(0, 10),
        confidence="none",
        random_share=random_share,
        seed=seed,
    )


def _ends(scale: str | tuple[float, float]) -> tuple[int, int]:
    low, high = ends(scale)
    if low < high and low.is_integer() and high.is_integer():
        return int(low), int(high)
    raise stop("{--scale:{scale}} must be two whole numbers, low first, such as 1:10.", scale=scale)


def _check(counts: dict[str, int], sizes: dict[str, float], shares: dict[str, float]) -> None:
    for values, least, most, rule in (
        (counts, 1, math.inf, "1 or more"),
        (sizes, 0, math.inf, "0 or more"),
        (shares, 0, 1, "between 0 and 1"),
    ):
        for name, value in values.items():
            if not (least <= value <= most and math.isfinite(value)):
                raise InputError(joined([Setting(name), f"must be {rule}, not {value}."]))


def _ids(letter: str, count: int) -> np.ndarray:
    width = max(3, len(str(count)))
    return np.array([f"{letter}{number:0{width}}" for number in range(1, count + 1)])


def _details(paper_ids: np.ndarray, tracks: int, rng: np.random.Generator) -> pd.DataFrame:
    words = zip(*(rng.choice(each, len(paper_ids)) for each in TITLE_WORDS), strict=True)
    details = pd.DataFrame(index=paper_ids)
    details["title"] = ["{} {} for {} (simulated)".format(*three) for three in words]
    if tracks:
        names = [chr(ord("A") + n) if tracks <= 26 else f"T{n + 1}" for n in range(tracks)]
        details["track"] = rng.choice(names, len(paper_ids))
    return details


def assigned_quality(simulation: Simulation, reviews: Reviews) -> FloatArray:
    """The mean true quality of each reviewer's papers."""
    truth = simulation.truth.set_index("paper").loc[reviews.paper_ids, "quality"].to_numpy()
    return reviews.design.reviewer_mean(truth[reviews.design.paper])
