"""A fit as a DataTree, and back."""

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import numpy as np
import pandas as pd
import xarray as xr

from ..models.base import Estimates
from ..reviews import Scale
from ..reviews.table import Reviews, Source
from ..sampling.draws import Draws, shape_of
from ..support import FloatArray, InputError, Notice
from . import netcdf
from .posterior import Posterior
from .provenance import Provenance
from .upgrades import upgraded

FILE = "fit.nc"
FORMAT = 6
FORMAT_KEY = "reviewcal_format"
RECORD_KEY = "reviewcal"
IDS = ("paper", "reviewer")
Opened = TypeVar("Opened")


def draws_dataset(
    draws: Draws, dimensions: Callable[[str, FloatArray], tuple[str, ...]] | None = None
) -> xr.Dataset:
    """Without `dimensions`, a variable is one number or has one for each review."""
    chains, count = shape_of(draws)
    variables = {
        name: (("chain", "draw", *(dimensions(name, v) if dimensions else ["review"]))[: v.ndim], v)
        for name, v in draws.items()
    }
    return xr.Dataset(variables, {"chain": np.arange(chains), "draw": np.arange(count)})


def sampled_groups(fit: Posterior, draws: Draws, stats: Draws) -> dict[str, xr.Dataset]:
    """ArviZ's `posterior` and `sample_stats` groups."""
    posterior = draws_dataset(draws, fit.bound.dimensions)
    groups = {"posterior": with_ids(posterior, fit.reviews)}
    return groups | ({"sample_stats": draws_dataset(stats)} if stats else {})


def with_ids(dataset: xr.Dataset, reviews: Reviews) -> xr.Dataset:
    ids = {"paper": reviews.paper_ids, "reviewer": reviews.reviewer_ids}
    return dataset.assign_coords({n: _text(v) for n, v in ids.items() if n in dataset.dims})


def _text(values: Any) -> np.ndarray:
    return np.array([value.replace("\0", "") for value in values], dtype=object)


def to_tree(fit: Posterior) -> xr.DataTree:
    reviews, listed = fit.reviews, fit.reviews.papers.reset_index()
    data = {
        "paper_index": ("review", reviews.design.paper),
        "reviewer_index": ("review", reviews.design.reviewer),
        "score": ("review", reviews.design.score),
        "confidence": ("review", reviews.to_frame()["confidence"].to_numpy()),
        **{f"listed_{name}": ("listed", _text(listed[name])) for name in listed},
    }
    for number, values in enumerate(reviews.design.covariates.values()):
        data[f"covariate_{number}"] = ("review", values)
    hints = get_type_hints(Estimates, include_extras=True)
    means = {n: (hints[n].__metadata__, v) for n, v in vars(fit.estimates).items() if v is not None}
    groups = sampled_groups(fit, fit.draws, fit.sampler_stats)
    groups |= {
        "constant_data": xr.Dataset(data),
        "estimates": with_ids(xr.Dataset(means), reviews),
    }
    if len(reviews.history):
        columns = {n: _text(v) if n in IDS else v.to_numpy() for n, v in reviews.history.items()}
        groups["history"] = xr.Dataset({n: ("earlier_review", v) for n, v in columns.items()})
    tree = xr.DataTree.from_dict(groups)
    record = {"scale": asdict(reviews.scale), "source": asdict(reviews.source)}
    text = json.dumps(fit.provenance.as_json() | record, default=np.generic.item)
    tree.attrs = {FORMAT_KEY: FORMAT, RECORD_KEY: text}
    return tree


def from_tree(tree: xr.DataTree) -> Posterior:
    if not isinstance(tree, xr.DataTree) or RECORD_KEY not in tree.attrs:
        raise InputError(
            "This is not the tree of one of our fits. For draws from elsewhere, use "
            "from_draws(reviews, quality)."
        )
    return Posterior(
        reviews_of(tree),
        _arrays(tree, "posterior"),
        _arrays(tree, "sample_stats") if "sample_stats" in tree.children else {},
        Estimates(**_arrays(tree, "estimates")),
        Provenance.from_json(_record(tree)),
    )


def _record(tree: xr.DataTree) -> dict[str, Any]:
    return upgraded(json.loads(tree.attrs[RECORD_KEY]), tree.attrs[FORMAT_KEY])


def _arrays(tree: xr.DataTree, group: str) -> dict[str, np.ndarray]:
    return {str(name): array.to_numpy() for name, array in tree[group].data_vars.items()}


def reviews_of(tree: xr.DataTree) -> Reviews:
    record, data = _record(tree), _arrays(tree, "constant_data")
    table = pd.DataFrame({name: data[name] for name in ("score", "confidence")})
    for side in IDS:
        table[side] = tree["estimates"][side].to_numpy().astype(object)[data[f"{side}_index"]]
    listed = {n.removeprefix("listed_"): v for n, v in data.items() if n.startswith("listed_")}
    source: dict[str, Any] = {
        n: tuple(v) if isinstance(v, list) else v for n, v in record["source"].items()
    }
    source["notices"] = tuple(map(Notice.from_json, source["notices"]))
    for number, name in enumerate(source.get("covariates", ())):
        table[name] = data[f"covariate_{number}"]
    papers = pd.DataFrame(listed).set_index("paper")
    history = pd.DataFrame(_arrays(tree, "history")) if "history" in tree.children else None
    return Reviews(table, Scale(**record["scale"]), papers, Source(**source), history)


def file_at(path: Path) -> Path:
    """A folder stands for the fit in it."""
    return path / FILE if path.is_dir() else path


def is_saved_fit(path: Path) -> bool:
    return FORMAT_KEY in (netcdf.attributes(path) or ())


def load(path: Path, build: Callable[[xr.DataTree], Opened]) -> Opened:
    try:
        return build(_read(path))
    except InputError:
        raise
    except PermissionError as error:
        raise InputError(f"Cannot read {path}: only its owner may.") from error
    except netcdf.DAMAGE as error:
        raise InputError(
            f"{path} is damaged ({error}). Restore a copy, or run `reviewcal fit` again."
        ) from error


def _read(path: Path) -> xr.DataTree:
    if not path.is_file():
        raise InputError(f"{path} is not a file. Give the fit.nc that `reviewcal fit` wrote.")
    if netcdf.is_wreck(path):
        raise ValueError("it is cut short, or partly overwritten")
    if not is_saved_fit(path):
        raise InputError(f"{path} is not a saved fit. Give the fit.nc that `reviewcal fit` wrote.")
    with xr.open_datatree(path, engine="h5netcdf") as tree:
        if tree.attrs[FORMAT_KEY] > FORMAT:
            raise InputError(
                f"{path} is in format {tree.attrs[FORMAT_KEY]}, from a later release. "
                "Upgrade reviewcal_stan to open it."
            )
        return tree.load()
