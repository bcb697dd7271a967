"""To other tools and back: the plain data, a compiled program, and draws made anywhere."""

from __future__ import annotations

import copy
import os
import re
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import ArrayLike

from ..models.base import plain_data
from ..models.own import TWO_STAGE, recorded
from ..models.transforms import ten_point, unchanged
from ..posterior import Posterior
from ..reviews.table import Reviews
from ..sampling import programs, toolchain
from ..sampling.diagnostics import diagnose
from ..sampling.draws import shape_of
from ..sampling.target import Run
from ..support import FloatArray, InputError, Notice, as_path, warn
from ..support.docstrings import documented
from . import notices
from .fit import checked, require_rankable

if TYPE_CHECKING:
    from cmdstanpy import CmdStanModel

LEAST_DRAWS = 10
DOUBTFUL_CORRELATION = 0.5  # with the raw means


@documented
def stan_data(reviews: Reviews) -> dict[str, Any]:
    """The data block that the plain Stan programs share, for CmdStanPy.

    Returns
    -------
    dict
        The rows are those of ``reviews.to_frame()``. Papers and reviewers are numbered from 1, with
        their ids sorted as text. `score` is on ten points, and higher is better. `panel` has
        each reviewer's, of `n_panels`. Any covariates are there too, under their own names.

    Examples
    --------
    >>> data = rc.stan_data(rc.example())
    >>> data["n_papers"], data["paper"][:4].tolist()
    (120, [1, 1, 1, 2])
    """
    design = require_rankable(reviews).design
    ten_points = ten_point(design.score, reviews.scale).to_model(design.score)
    return copy.deepcopy(design.panel_data | plain_data(design.with_scores(ten_points)))


def stan_model(path: str | os.PathLike[str]) -> CmdStanModel:
    """Compile any Stan program with our CmdStan, and point CmdStanPy at that for this process.

    Parameters
    ----------
    path : str or Path
        The .stan file. It is compiled into the cache, and again whenever it has changed.

    Returns
    -------
    cmdstanpy.CmdStanModel
        Ready for ``.sample(rc.stan_data(reviews))``.
    """
    from cmdstanpy import CmdStanModel

    source = programs.frozen(as_path(path))
    if TWO_STAGE in programs.declared(source, "generated quantities"):
        warn(notices.ONE_STAGE(name=source.name, path=os.fspath(path)))
    (executable,) = programs.compile_all([source])
    os.environ.update(toolchain.require().running_variables())
    return CmdStanModel(exe_file=executable)


def posterior_from(
    reviews: Reviews, quality: ArrayLike, bias: ArrayLike | None, ten_points: bool
) -> Posterior:
    model = replace(recorded("draws"), transform=ten_point if ten_points else unchanged)
    bound = model.bind(reviews.design, reviews.scale, reviews.cells)
    given = {"quality": _aligned("quality", quality, reviews.paper_ids, "paper")}
    if bias is not None:
        given["bias"] = _aligned("bias", bias, reviews.reviewer_ids, "reviewer")
        if given["bias"].shape[:2] != shape_of(given):
            raise InputError("quality and bias must have the same chains and draws.")
    draws = bound.finish(given, np.random.default_rng(1))
    run = Run(draws, diagnosis=diagnose(draws, {}))
    return checked(reviews, bound, run, "external", 1, _doubts(reviews, draws["quality"]))


def _aligned(name: str, given: ArrayLike, ids: pd.Index, item: str) -> FloatArray:
    """A copy as (chain, draw, item), put in the order of `ids` if it has labels."""
    labels = given.columns if isinstance(given, pd.DataFrame) else None
    if isinstance(given, xr.DataArray):
        given = given.transpose("chain", "draw", "sample", ..., missing_dims="ignore")
        labels = given.indexes.get(given.dims[-1])
    try:
        values = np.array(given, float, ndmin=3)
    except (TypeError, ValueError):
        raise InputError(
            f"{name} must be an array of numbers, not a {type(given).__name__}."
        ) from None
    if values.ndim > 3 or values.shape[2] != len(ids) or values.shape[1] < LEAST_DRAWS:
        raise InputError(
            f"{name} has the shape {np.shape(given)}. It must be (chain, draw, {item}) or (draw, "
            f"{item}), with {len(ids):,} {item}s and at least {LEAST_DRAWS} draws."
        )
    if not np.isfinite(values).all():
        raise InputError(f"Some draws of {name} are not finite. Mend the model that made them.")
    if labels is None:
        return values
    texts = pd.Index(map(str, labels))
    if set(texts) == set(ids):
        return values[..., texts.get_indexer(ids)]
    if list(labels) != list(range(len(ids))) or not _have_one_order(ids):
        raise InputError(
            f'{name} has no draws labelled "{ids.difference(texts)[0]}". Label them with the '
            f"{item}s' ids, or give a plain array with the ids sorted as text."
        )
    return values


def _have_one_order(ids: pd.Index) -> bool:
    """Whether the labels 0, 1, 2 can only be positions: no id is a number, nor sorts like one."""
    padded = [re.sub("[0-9]+", lambda digits: digits[0].zfill(30), each) for each in ids]
    return padded == sorted(padded) and not any(map(str.isdigit, ids))


def _doubts(reviews: Reviews, quality: FloatArray) -> list[Notice]:
    """The draws cannot say whether they are in our order and units, but the scores give a hint."""
    design, mean = reviews.design, quality.mean(axis=(0, 1))
    raw = design.paper_mean(design.score)
    if np.ptp(raw) and np.ptp(mean) and (r := np.corrcoef(raw, mean)[0, 1]) < DOUBTFUL_CORRELATION:
        return [notices.UNLIKE_RAW_MEANS(correlation=r)]
    if abs(mean.mean() - raw.mean()) > design.score.std():
        return [notices.OTHER_UNITS(quality=mean.mean(), score=raw.mean())]
    return []
