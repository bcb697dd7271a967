"""How much `fit` prints on each real set."""

import re
import subprocess
import sys
from pathlib import Path

from common import data_file

from reviewcal_stan.support import bundled
from reviewcal_stan.support.workers import scratch_folder

JARGON = re.compile(r"(?i)posterior|prior|r-hat|draws|chain|sampl|converg|nuts|gibbs|p_accept|_sd")
LOWER_IS_BETTER = ("aibs", "nih")


def screen(path: Path) -> str:
    flags = ["--accept=25%", *(["--lower-is-better"] if path.stem in LOWER_IS_BETTER else [])]
    with scratch_folder() as folder:
        command = [sys.executable, "-m", "reviewcal_stan", "fit", str(path.resolve()), *flags]
        done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    return done.stderr + done.stdout


if __name__ == "__main__":
    data = data_file("aibs.csv").parent
    sets = [
        path for path in (*data.glob("*.csv"), *data.glob("truth/*.csv")) if "." not in path.stem
    ]
    print("| Set | Lines | Characters | Checks | Statistician's words |\n|---|---|---|---|---|")
    for path in [bundled("data") / "example.csv", *sorted(sets)]:
        said = screen(path)
        print(said, file=sys.stderr)
        figures = said.count("\n"), len(said), said.count("Check: "), len(JARGON.findall(said))
        print("|", " | ".join(map(str, (path.stem, *figures))), "|", flush=True)
