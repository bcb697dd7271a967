"""Time `read_reviews` on plain CSV files of growing size, beside `pandas.read_csv`.

    python benchmarks/reading.py [--rows 10000 100000 1000000] [--repeats 3] [--cpu]

The files are simulated: four reviews a paper, about twelve a reviewer, in shuffled order. "short"
has numbered papers and four columns; "full" has e-mail addresses, titles and tracks as well.
Each figure is the best of the repeats. Exits with 1 if reading is over 10 times slower than
pandas on the largest file, or if the time per row doubles from the second largest to the largest.
"""

from __future__ import annotations

import argparse
import gc
import platform
import sys
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import reviewcal_stan as rc

MOST_TIMES_PANDAS = 10
MOST_GROWTH_PER_ROW = 2


def conference(rows: int, layout: str) -> pd.DataFrame:
    rng = np.random.default_rng(1)
    paper, place = np.divmod(np.arange(rows), 4)
    reviewer = 4 * rng.integers(max(rows // 48, 1), size=rows) + place
    table = pd.DataFrame(
        {
            "paper": paper + 1,
            "reviewer": [f"r{number}" for number in reviewer],
            "score": rng.integers(1, 11, rows),
            "confidence": rng.integers(1, 6, rows),
        }
    )
    if layout == "full":
        table["reviewer"] += "@example.org"
        table["title"] = [f"On the matter, at length, of number {number}" for number in paper]
        table["track"] = [f"Track {number}" for number in paper % 5]
    return table.sample(frac=1, random_state=1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    arguments = parser.parse_args()
    timer = time.process_time if arguments.cpu else time.perf_counter
    best = partial(timeit.repeat, setup="gc.enable()", timer=timer, number=1, globals={"gc": gc})

    print(f"Python {platform.python_version()}, pandas {pd.__version__}, {platform.platform()}")
    print("layout       rows  read_reviews  read_csv  ratio  microseconds a row")
    met = True
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "reviews.csv")
        for layout in ("short", "full"):
            per_row = []
            for rows in sorted(arguments.rows):
                conference(rows, layout).to_csv(path, index=False)
                ours, theirs = (
                    min(best(partial(read, path), repeat=arguments.repeats))
                    for read in (rc.read_reviews, pd.read_csv)
                )
                per_row.append(ours / rows)
                print(
                    f"{layout:6} {rows:10,} {ours:11.3f} s {theirs:7.3f} s {ours / theirs:6.1f} "
                    f"{1e6 * ours / rows:8.2f}"
                )
            met &= ours / theirs <= MOST_TIMES_PANDAS
            met &= per_row[-1] <= MOST_GROWTH_PER_ROW * per_row[-2:][0]
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
