"""`fit` with its defaults on each real set: how much it prints, and whether it converges."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
from common import data_file, show

from reviewcal_stan.support import bundled
from reviewcal_stan.support.workers import scratch_folder

JARGON = re.compile(r"(?i)posterior|prior|r-hat|draws|chain|sampl|converg|nuts|gibbs|p_accept|_sd")
LOWER_IS_BETTER = ("aibs", "nih")


def screen(path: Path) -> tuple[str, dict]:
    flags = ["--accept=25%", *(["--lower-is-better"] if path.stem in LOWER_IS_BETTER else [])]
    with scratch_folder() as folder:
        command = [sys.executable, "-m", "reviewcal_stan", "fit", str(path.resolve()), *flags]
        done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
        summary = json.loads((folder / "reviewcal-out/summary.json").read_bytes())
    return done.stderr + done.stdout, summary


if __name__ == "__main__":
    data = data_file("aibs.csv").parent
    sets = [
        path for path in (*data.glob("*.csv"), *data.glob("truth/*.csv")) if "." not in path.stem
    ]
    rows = {}
    for path in [bundled("data") / "example.csv", *sorted(sets)]:
        said, summary = screen(path)
        print(said, file=sys.stderr, flush=True)
        rows[path.stem] = {
            "lines": said.count("\n"),
            "characters": len(said),
            "checks": said.count("Check: "),
            "jargon": len(JARGON.findall(said)),
            **{key: summary[key] for key in ("method", "converged", "sampling_seconds")},
            "divergences": summary["diagnostics"]["divergences"],
            **{key: summary["parameters"][key] for key in ("stretch_sd", "leniency_sd")},
        }
    show("Screens", pd.DataFrame.from_dict(rows, orient="index"), 2)
