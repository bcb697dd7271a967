"""Panels that share too few reviews to be compared, and the places that would keep them apart."""

import numpy as np
import pandas as pd

from ..reviews.table import Reviews
from ..support import BoolArray, IntArray, Text, text
from .pools import Pool

MOST_PANELS = 30  # more cannot each have places
LEAST_APART = 0.1  # of a pool's papers, outside its largest panel


def _panel(reviews: Reviews) -> IntArray:
    return reviews.joint_design.islands[: reviews.n_papers]


def _are_apart(panel: IntArray) -> bool:
    return bool(len(panel)) and np.bincount(panel).max() <= (1 - LEAST_APART) * len(panel)


def competing(reviews: Reviews, pools: list[Pool], in_doubt: BoolArray) -> int:
    """How many such panels have places in doubt between them, if they are few enough to part."""
    panel = _panel(reviews)
    panels = (
        panel[pool.field]
        for pool in pools
        if pool.is_limited and len(set(panel[pool.field[in_doubt[pool.field]]])) > 1
    )
    count = sum(len(set(own)) for own in panels if _are_apart(own))
    return count if count <= MOST_PANELS else 0


def remedy(reviews: Reviews, papers: pd.DataFrame, pools: list[Pool]) -> Text:
    """With the settings, if a column tells the panels apart. The places keep their total."""
    columns: dict[str | None, pd.Series] = {None: papers["track"]} if "track" in papers else {}
    columns |= {name: pd.Series(own) for name, own in reviews.source.groupings.items()}
    pool, *others = pools
    if not others and pool.places is not None:
        panel = pd.Series(_panel(reviews)[pool.field], papers.index[pool.field])
        for name, tracks in columns.items():
            own = panel.groupby(tracks.reindex(panel.index).fillna(""))
            if "" in own.groups or len(own) > MOST_PANELS or own.agg(_are_apart).any():
                continue
            ends = np.round(own.size().cumsum() * pool.places / len(panel)).astype(int)
            places = dict(zip(ends.index, np.diff(ends, prepend=0).tolist(), strict=True))
            if name is None:
                return text("To keep them apart, give {--accept:{places}}.", places=places)
            return text(
                "To keep them apart, give {--track:{name}} {--accept:{places}}.",
                name=name,
                places=places,
            )
    return text(
        "Make each panel a track with places or money of its own, or add reviews that cross "
        "between panels."
    )
