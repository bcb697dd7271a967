"""The chair's options, checked against the reviews: who competes with whom for how many places."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

import numpy as np
import pandas as pd

from ..readers import read_decisions
from ..reviews import Reviews
from ..support import InputError, IntArray, count_of, ends, require_whole
from .quota import Quota

Accept = int | str | Mapping[str, int | str] | None
Decided: TypeAlias = str | os.PathLike[str] | pd.DataFrame | Mapping[str, str | bool] | None
Discuss = str | tuple[float, float] | None

DISCUSS = (0.1, 0.9)


@dataclass(frozen=True, eq=False)
class CutOptions:
    """As the chair gave them; see `Fit.papers`."""

    accept: Accept = None
    decided: Decided = None
    discuss: Discuss = None
    lottery: bool = False
    lottery_seed: int | None = None


@dataclass(frozen=True, eq=False)
class Pool:
    """Papers that compete with each other: a track, or the whole conference."""

    track: str | None
    places: int
    rule: Quota  # for what is left once the papers already accepted have theirs
    members: IntArray  # the reviewed, undecided papers


@dataclass(frozen=True, eq=False)
class Cut:
    pools: list[Pool]  # empty when no cut was asked for
    decided: dict[str, bool]  # paper -> accepted
    discuss: tuple[float, float]
    lottery: bool
    lottery_seed: int | None

    @classmethod
    def of(cls, reviews: Reviews, options: CutOptions) -> Cut:
        accept, decided, discuss = options.accept, options.decided, options.discuss
        lottery, lottery_seed = options.lottery, options.lottery_seed
        if accept is None and (decided is not None or discuss is not None or lottery):
            raise InputError("--decided, --discuss and --lottery need a cut: give --accept too.")
        if lottery_seed is not None:
            require_whole("lottery-seed", lottery_seed, 0)
            if not lottery:
                raise InputError("--lottery-seed does nothing without --lottery. Add that too.")
        fixed = {} if decided is None else _known_papers(read_decisions(decided), reviews)
        wanted = {} if accept is None else _by_track(accept, reviews)
        pools = [_pool(reviews, track, amount, fixed) for track, amount in wanted.items()]
        if pools and None not in wanted:
            for paper, accepted in fixed.items():
                if accepted and reviews.papers.loc[paper, "track"] not in wanted:
                    raise InputError(
                        f'--decided accepts "{paper}", which is in none of the tracks that '
                        "--accept gives places to. Give its track places, or remove its row."
                    )
        if pools and not any(pool.places for pool in pools):
            raise InputError(f"--accept {accept} gives no place at all. Accept at least one paper.")
        return cls(pools, fixed, _discuss_range(discuss), lottery, lottery_seed)


def _known_papers(decided: dict[str, bool], reviews: Reviews) -> dict[str, bool]:
    known = set(reviews.papers.index)
    # An id copied from papers.csv may still carry the apostrophe that keeps it text.
    fixed = {p if p in known else p.removeprefix("'"): yes for p, yes in decided.items()}
    if unknown := sorted(fixed.keys() - known):
        raise InputError(
            f'--decided names the paper "{unknown[0]}", which is not among the reviews '
            f"({count_of(len(unknown), 'such paper')} in all). Correct its id, or remove its row "
            "and, if it was accepted, lower --accept."
        )
    return fixed


def _by_track(accept: Accept, reviews: Reviews) -> dict[str | None, object]:
    if isinstance(accept, Mapping):
        pairs = [(str(track), amount) for track, amount in accept.items()]
    elif isinstance(accept, str) and "=" in accept:
        part = r"\s*([^=]+?)\s*=\s*([^,=]+?)\s*(?:,|$)"  # a track's name may hold commas
        pairs = re.findall(part, accept)
        if re.sub(part, "", accept).strip():
            raise InputError(f'--accept "{accept}" is not clear. Write it as "A=30,B=31".')
    else:
        return {None: accept}
    if "track" not in reviews.papers:
        raise InputError(
            "--accept gives places per track, but no track was read. "
            "Name its column with --track, or give one number."
        )
    tracks = reviews.papers["track"]
    reviewed = tracks.iloc[: reviews.n_papers]
    if (reviewed == "").any():
        raise InputError(
            f'The paper "{reviewed.index[reviewed == ""][0]}" has no track. '
            "Give it one, or give --accept one number."
        )
    names = [track for track, _ in pairs]
    faults = [f'there is no track "{name}"' for name in names if name not in set(tracks)]
    faults += [f'"{name}" is given twice' for name in names if names.count(name) > 1]
    faults += [f'"{name}" is left out' for name in sorted(set(reviewed) - set(names))]
    if faults:
        raise InputError(
            f"--accept must give places to each track once, but {faults[0]}. "
            f"The tracks are: {', '.join(sorted(set(reviewed)))}."
        )
    return dict(sorted(pairs))


def _places(amount: object, reviewed: int, label: str) -> int:
    text = str(amount).strip()
    if re.fullmatch(r"[0-9]{1,12}(\.0+)?", text) and text != "1.0":
        return int(float(text))
    if share := re.fullmatch(r"([0-9]{1,3}(?:\.[0-9]+)?|\.[0-9]+)\s*%", text):
        if Fraction(share[1]) > 100:
            raise InputError(f"{label} is more than all of the papers. Give at most 100%.")
        return math.floor(Fraction(share[1]) * reviewed / 100 + Fraction(1, 2))
    if re.fullmatch(r"0?\.[0-9]+|1\.0", text):
        raise InputError(f'{label} is not a count. For a share, write "{float(text) * 100:g}%".')
    raise InputError(f'{label} is neither a count, such as 40, nor a share, such as "25%".')


def _pool(reviews: Reviews, track: str | None, amount: object, fixed: dict[str, bool]) -> Pool:
    papers = reviews.papers
    label = f"--accept {amount}" if track is None else f"--accept {track}={amount}"
    inside = np.ones(len(papers), bool) if track is None else (papers["track"] == track).to_numpy()
    places = _places(amount, int(inside[: reviews.n_papers].sum()), label)
    taken = sum(fixed.get(paper, False) for paper in papers.index[inside])
    members = np.flatnonzero((inside & ~papers.index.isin(list(fixed)))[: reviews.n_papers])
    if taken > places:
        raise InputError(
            f"{label} gives {count_of(places, 'place')}, but --decided already accepts {taken}. "
            "Raise --accept, which counts those papers too."
        )
    if places - taken > len(members):
        raise InputError(
            f"{label} gives {count_of(places, 'place')}, but only "
            f"{count_of(len(members) + taken, 'paper')} can take one. Lower --accept."
        )
    return Pool(track, places, Quota(places - taken), members)


def _discuss_range(discuss: Discuss) -> tuple[float, float]:
    low, high = DISCUSS if discuss is None else ends(discuss)
    if 0 <= low <= high <= 1:
        return low, high
    raise InputError(f'--discuss "{discuss}" must be two probabilities, low first, as in 0.1:0.9.')
