"""Whether two sets of reviews are of one call. Next year's papers have this year's ids."""

import numpy as np
import pandas as pd

from ..reviews.table import Reviews

SHARED = 0.5  # of the smaller set, since an early file holds a small part of a late one
SAME_SCORES = 0.5  # of the agreement that chance leaves room for
CORRELATION, ENOUGH_TO_CORRELATE = 0.7, 10


def are_of_one_call(earlier: Reviews, later: Reviews) -> bool:
    old, new = (
        each.to_frame().set_index(["paper", "reviewer"])["score"] for each in (earlier, later)
    )
    if (both := _shared(old, new)) is not None:
        if earlier.sha256 == later.sha256 or _are_equal(both):
            return True
        # The scores were revised, or put on another scale.
        return len(both) >= ENOUGH_TO_CORRELATE and abs(both.corr().iloc[0, 1]) > CORRELATION
    # The reviewers may go by other ids.
    means = _shared(*(each.groupby("paper").mean().round(9) for each in (old, new)))
    return means is not None and len(means) >= ENOUGH_TO_CORRELATE and _are_equal(means)


def _shared(old: pd.Series, new: pd.Series) -> pd.DataFrame | None:
    both = pd.concat({"old": old, "new": new}, axis=1, join="inner")
    return both if len(both) >= SHARED * min(len(old), len(new)) else None


def _are_equal(both: pd.DataFrame) -> bool:
    old, new = (both[side].value_counts(normalize=True) for side in both)
    equal, by_chance = np.mean(both["old"] == both["new"]), (old * new).sum()
    return bool(equal == 1 or equal - by_chance > SAME_SCORES * (1 - by_chance))
