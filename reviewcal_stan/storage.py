"""A fit as a DataTree, and that tree as a netCDF file."""

from __future__ import annotations

import json
import os
import tempfile
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from .models.base import Estimates
from .reviews.scale import Scale
from .reviews.table import Reviews, Source
from .sampling.draws import Draws, shape_of
from .support.errors import InputError

FORMAT = 1
FORMAT_KEY = "reviewcal_format"
RECORD_KEY = "reviewcal"
DIMENSIONS = {
    **dict.fromkeys(("quality", "latent_quality", "weighted_mean"), "paper"),
    **dict.fromkeys(("bias", "latent_bias", "latent_noise"), "reviewer"),
    **dict.fromkeys(("reviewer_precision", "reviewer_noise_sd"), "reviewer"),
    **dict.fromkeys(("weight", "outlier_probability"), "review"),
    "threshold": "boundary",
}


def draws_dataset(draws: Draws, reviews: Reviews) -> xr.Dataset:
    chains, count = shape_of(draws)
    variables = {
        name: (("chain", "draw", DIMENSIONS.get(name, "review"))[: values.ndim], values)
        for name, values in draws.items()
    }
    dataset = xr.Dataset(variables, {"chain": np.arange(chains), "draw": np.arange(count)})
    return _with_ids(dataset, reviews)


def _with_ids(dataset: xr.Dataset, reviews: Reviews) -> xr.Dataset:
    ids = {"paper": reviews.paper_ids, "reviewer": reviews.reviewer_ids}
    return dataset.assign_coords({n: _text(v) for n, v in ids.items() if n in dataset.dims})


def _text(values: Any) -> np.ndarray:
    return np.array([value.replace("\0", "") for value in values], dtype=object)


def build_tree(
    reviews: Reviews, draws: Draws, stats: Draws, estimates: Estimates, record: dict[str, Any]
) -> xr.DataTree:
    listed = reviews.papers.reset_index()
    data = {
        "paper_index": ("review", reviews.design.paper),
        "reviewer_index": ("review", reviews.design.reviewer),
        "score": ("review", reviews.design.score),
        "confidence": ("review", reviews.to_frame()["confidence"].to_numpy()),
        **{f"listed_{name}": ("listed", _text(listed[name])) for name in listed},
    }
    means = {n: (DIMENSIONS[n], v) for n, v in vars(estimates).items() if v is not None}
    groups = {
        "posterior": draws_dataset(draws, reviews),
        "constant_data": xr.Dataset(data),
        "estimates": _with_ids(xr.Dataset(means), reviews),
    }
    if stats:
        groups["sample_stats"] = draws_dataset(stats, reviews)
    tree = xr.DataTree.from_dict(groups)
    record = record | {"scale": asdict(reviews.scale), "source": asdict(reviews.source)}
    tree.attrs = {FORMAT_KEY: FORMAT, RECORD_KEY: json.dumps(record, default=np.generic.item)}
    return tree


def record_of(tree: xr.DataTree) -> dict[str, Any]:
    return json.loads(tree.attrs[RECORD_KEY])


def draws_of(tree: xr.DataTree) -> Draws:
    return {str(name): array.to_numpy() for name, array in tree["posterior"].data_vars.items()}


def estimates_of(tree: xr.DataTree) -> Estimates:
    group = tree["estimates"].data_vars
    return Estimates(
        **{f.name: group[f.name].to_numpy() for f in fields(Estimates) if f.name in group}
    )


def reviews_of(tree: xr.DataTree) -> Reviews:
    record = record_of(tree)
    data = {str(name): array.to_numpy() for name, array in tree["constant_data"].data_vars.items()}
    table = pd.DataFrame({name: data[name] for name in ("score", "confidence")})
    for side in ("paper", "reviewer"):
        table[side] = tree["posterior"][side].to_numpy().astype(object)[data[f"{side}_index"]]
    listed = {n.removeprefix("listed_"): v for n, v in data.items() if n.startswith("listed_")}
    source = record["source"] | {n: tuple(record["source"][n]) for n in ("notes", "private_notes")}
    papers = pd.DataFrame(listed).set_index("paper")
    return Reviews(table, Scale(**record["scale"]), papers, Source(**source))


def write(tree: xr.DataTree, path: Path) -> None:
    """Owner-only, and whole or not at all."""
    # Built in memory, because HDF5 can crash the process when one of its own writes fails.
    content = tree.to_netcdf(engine="h5netcdf")
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}-")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(handle)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


def is_saved_fit(path: Path) -> bool:
    import h5py

    try:
        with h5py.File(path, "r") as file:
            return FORMAT_KEY in file.attrs
    except OSError:
        return False


def read(path: Path) -> xr.DataTree:
    if not path.is_file():
        raise InputError(f"{path} is not a file. Give the fit.nc that `reviewcal fit` wrote.")
    if not is_saved_fit(path):
        raise InputError(
            f"{path} is not a saved fit, or is damaged or unreadable. "
            "Give the fit.nc that `reviewcal fit` wrote."
        )
    with xr.open_datatree(path, engine="h5netcdf") as tree:
        if tree.attrs[FORMAT_KEY] > FORMAT:
            raise InputError(
                f"{path} is in format {tree.attrs[FORMAT_KEY]}, from a later release. "
                "Upgrade reviewcal_stan to open it."
            )
        return tree.load()
