"""Our samplers against peers, and whole commands against the last release."""

from __future__ import annotations

import contextlib
import os
import shutil
import subprocess
import sys
import time
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from cmdstanpy import write_stan_json
from common import RESULTS, data_file, run_chosen, show

import reviewcal_stan as rc
from reviewcal_stan.models import MODELS
from reviewcal_stan.sampling.diagnostics import ess_and_rhat
from reviewcal_stan.sampling.draws import Draws
from reviewcal_stan.support.workers import cores, scratch_folder

PEERS, CHECKOUT = Path(__file__).parent / "peers", Path(__file__).parents[1]
LAST_RELEASE = "39f3b51"
SEEDS = (1, 2)
NIPS = {"papers": 1420, "reviewers": 1100, "confidence": "none"}
Timed = tuple[Draws, float]

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode


def peer_python() -> Path:
    """PyMC and nutpie in their own environment, made from $PEER_PYTHON (default python3.12)."""
    environment = RESULTS / "peer-environment"
    python = environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (environment / "ready").exists():
        base = os.environ.get("PEER_PYTHON", "python3.12")
        subprocess.run([base, "-m", "venv", environment], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", "pymc", "nutpie"], check=True)
        (environment / "ready").touch()
    return python


def using(release: str) -> dict[str, str]:
    """The environment in which Python imports "today"'s package, or the "last" release's."""
    source = CHECKOUT if release == "today" else RESULTS / LAST_RELEASE
    if not source.exists():
        archive = ["git", "archive", "-o", f"{source}.zip", LAST_RELEASE]
        RESULTS.mkdir(exist_ok=True)
        subprocess.run(archive, cwd=CHECKOUT, check=True)
        shutil.unpack_archive(f"{source}.zip", source)
    return os.environ | {"PYTHONPATH": str(source), "PYTHONSAFEPATH": "1"}


def written(folder: Path, **conference: object) -> Path:
    path = folder / "reviews.csv"
    rc.simulate(**conference).reviews.to_frame().to_csv(path, index=False)
    return path


def ours(file: Path, model: str, method: str, seed: int) -> Timed:
    out = file.with_name("draws.npz")
    arguments = [sys.executable, PEERS / "by_reviewcal.py", model, file, str(seed), method, out]
    subprocess.run(arguments, check=True, env=using("today"))
    draws = dict(np.load(out))
    return draws, float(draws.pop("seconds"))


def stan_data(file: Path, model: str) -> Path:
    reviews = rc.read_reviews(file)
    bound = MODELS[model].for_confidence(False).bind(reviews.design, reviews.scale, reviews.cells)
    write_stan_json(str(file.with_suffix(".json")), bound.first.stan_data())
    return file.with_suffix(".json")


def nutpie(file: Path, model: str, seed: int) -> Timed:
    out = file.with_name("draws.npz")
    # Settings that pin OpenBLAS to an older processor would hold the peer back.
    environment = {n: v for n, v in os.environ.items() if not n.startswith("OPENBLAS_")}
    arguments = [PEERS / "by_nutpie.py", model, stan_data(file, model), seed, cores(), out]
    subprocess.run([peer_python(), *map(str, arguments)], check=True, env=environment)
    draws = dict(np.load(out))
    print(f"nutpie compiled {model} in {draws.pop('compiling'):.1f} s")
    return draws, float(draws.pop("seconds"))


def worst_ess(draws: Draws) -> float:
    """Over every quality and every single parameter."""
    columns = [draws["quality"], *(v[..., None] for v in draws.values() if v.ndim == 2)]
    return float(ess_and_rhat(np.concatenate(columns, axis=-1))[0].min())


def peers() -> None:
    rows = []
    with scratch_folder() as folder:
        for seed in SEEDS:
            file = written(folder, **NIPS, seed=seed)
            runs = {}
            for model in ("bpb", "within"):
                runs[model, "nutpie"] = nutpie(file, model, seed)
                for method in ("gibbs", "nuts"):
                    runs[model, method] = ours(file, model, method, seed)
            rows += [(*run, seed, seconds, worst_ess(d)) for run, (d, seconds) in runs.items()]
    names = ["model", "sampler", "seed", "seconds", "worst_ess"]
    table = pd.DataFrame(rows, columns=names).set_index(names[:3]).sort_index()
    table["ess_per_second"] = table["worst_ess"] / table["seconds"]
    show("Peers", table, 2)
    means = table.groupby(["model", "sampler"]).mean()
    show("Peer means", means, 2)
    rate = means["ess_per_second"].unstack()
    pairs = ("gibbs", "nutpie"), ("nuts", "nutpie")
    show("Peer ratios", pd.DataFrame({f"{a} / {b}": rate[a] / rate[b] for a, b in pairs}), 2)


def whole_command(*arguments: object, release: str = "today") -> tuple[float, float]:
    """Wall seconds, and the peak resident gigabytes of the command and its children together."""
    command = [sys.executable, "-m", "reviewcal_stan", *map(str, arguments)]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "env": using(release)}
    began, peak, process = time.perf_counter(), 0, psutil.Popen(command, **quiet)
    while True:
        with contextlib.suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        with contextlib.suppress(psutil.TimeoutExpired):
            if status := process.wait(0.2):  # 3, not converged, fails too
                sys.exit(f"{command} ended with status {status}")
            return time.perf_counter() - began, peak / 1e9


def commands() -> None:
    """Each group of commands runs in turn on one conference. The figures are medians."""
    default = "fit --accept 25%"
    four = {"reviews_per_paper": 4}
    large = {"papers": 21575, "reviewers": 20518} | four
    groups = [  # the conference, the repeats, and the commands of today and of the last release
        (NIPS, 3, [default], [default]),
        (NIPS, 1, [f"{default} --model ordinal"], []),
        ({"papers": 2157, "reviewers": 2052} | four, 1, [default], []),
        (large, 1, [default], []),
        ({"papers": 5, "reviewers": 8400, "reviews_per_paper": 8400}, 1, [default], []),
    ]
    rows = []
    for conference, repeats, today, last in groups:
        with scratch_folder() as folder:
            file = written(folder, **conference)
            reviews = rc.read_reviews(file).n_reviews
            runs = [*product(["today"], today), *product(["last"], last)]
            for release, words in runs * repeats:
                figures = whole_command(
                    *words.split(), file, "--out", folder / "out", release=release
                )
                rows.append((reviews, words, release, *figures))
                shutil.rmtree(folder / "out")
    names = ["reviews", "command", "release", "seconds", "gigabytes"]
    show("Commands", pd.DataFrame(rows, columns=names).groupby(names[:3]).median(), 2)
    starts = {words: whole_command(*words.split())[0] for words in ("--help", "fit --help")}
    show("Starting", pd.Series(starts).to_frame("seconds"), 2)


def kernel() -> None:
    """catalyst_f9 in a real Jupyter kernel, three times."""
    import nbformat
    from nbclient import NotebookClient

    os.environ.update(OPENBLAS_NUM_THREADS="4", REVIEWS=str(data_file("catalyst_f9.csv")))
    cell = nbformat.v4.new_code_cell((PEERS / "in_a_kernel.py").read_text("utf-8"))
    NotebookClient(nbformat.v4.new_notebook(cells=[cell]), timeout=600).execute()
    print(*(output["text"] for output in cell["outputs"]), sep="")


if __name__ == "__main__":
    run_chosen(peers, commands, kernel)
