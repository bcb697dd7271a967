"""The columns of papers.csv that no cut affects."""

import numpy as np
import pandas as pd

from ..posterior import Posterior
from ..sampling.draws import pooled
from ..support import FloatArray, IntArray, Notice
from . import notices, ranks
from .explanations import INTERVAL, parts
from .flags import flag_text
from .orders import merit_of


def merit_draws(fit: Posterior, name: str, papers: IntArray | None = None) -> FloatArray:
    """(draw, paper), higher better; a copy only where one is needed."""
    draws = pooled(fit.draws[name])
    if papers is not None and len(papers) < fit.reviews.n_papers:
        draws = draws.take(papers, axis=1)
    return -draws if fit.reviews.scale.lower_is_better else draws


def standing(fit: Posterior) -> pd.DataFrame:
    """For the reviewed papers."""
    split, twins = parts(fit), fit.twins
    if fit.is_point:
        figures = list(np.full((6, len(split)), np.nan))
    else:
        _, *of_quality = ranks.describe(pooled(fit.draws["quality"]), *INTERVAL)
        expected, _, *of_rank = ranks.describe(
            ranks.rank_draws(merit_draws(fit, fit.model.ranked_by)), *INTERVAL
        )
        figures = [ranks.shared_by_twins(f, twins) for f in (*of_quality, *of_rank, expected)]
    sd, low, high, rank_low, rank_high, expected_rank = figures
    columns = {
        "n_reviews": fit.reviews.design.paper_load,
        "raw_mean": split["raw_mean"],
        "raw_rank": ranks.rank_of(fit.reviews.scale.sign * split["raw_mean"].to_numpy()),
        "quality": split["quality"],
        "quality_sd": sd,
        "quality_low": fit.on_scale(low),
        "quality_high": fit.on_scale(high),
        "rank": ranks.rank_of(merit_of(fit)),
        "rank_low": np.round(rank_low),
        "rank_high": np.round(rank_high),
        "expected_rank": expected_rank,
        "flags": flag_text(fit),
    }
    return pd.DataFrame(columns, index=split.index)


def beyond_the_scale(fit: Posterior, papers: pd.DataFrame) -> list[Notice]:
    scale = fit.reviews.scale
    count = int(((papers["quality_high"] > scale.high) | (papers["quality_low"] < scale.low)).sum())
    return [notices.BEYOND_THE_SCALE(count=count, ends=scale.ends)] if count else []
