"""Our samplers against two peers, and the whole command on the largest conference."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from cmdstanpy import CmdStanModel, compile_stan_file, write_stan_json
from common import RESULTS, run_chosen, show

import reviewcal_stan as rc
from reviewcal_stan.models.gaussian.bpb import BPB
from reviewcal_stan.sampling import programs, toolchain
from reviewcal_stan.sampling.diagnostics import ess_and_rhat
from reviewcal_stan.sampling.draws import Draws
from reviewcal_stan.support.workers import cores, scratch_folder

PEERS = Path(__file__).parent / "peers"
SEEDS = (1, 2, 3)
Timed = tuple[Draws, float]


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


def ours(reviews: rc.Reviews, method: str, seed: int) -> Timed:
    fit = rc.fit(reviews, model="bpb", method=method, seed=seed, progress=False)
    return fit.draws, fit.summary()["sampling_seconds"]


def direct_stan(program: CmdStanModel, data: Path, seed: int) -> Timed:
    began = time.perf_counter()
    fit = program.sample(data, seed=seed, parallel_chains=cores(), show_progress=False)
    draws = {n: v.reshape(4, 1000, *v.shape[1:]) for n, v in fit.stan_variables().items()}
    return draws, time.perf_counter() - began


def nutpie(data: Path, seed: int) -> Timed:
    out = data.with_name("nutpie.npz")
    script = PEERS / "nutpie_bpb.py"
    # Settings that pin OpenBLAS to an older processor would hold the peer back.
    environment = {n: v for n, v in os.environ.items() if not n.startswith("OPENBLAS_")}
    arguments = [peer_python(), script, data, str(seed), str(cores()), out]
    subprocess.run(arguments, check=True, env=environment)
    draws = dict(np.load(out))
    print(f"nutpie compiled in {draws.pop('compiling'):.1f} s")
    return draws, float(draws.pop("seconds"))


def worst_ess(draws: Draws) -> float:
    """Over every quality and every single parameter."""
    columns = [draws["quality"], *(v[..., None] for v in draws.values() if v.ndim == 2)]
    return float(ess_and_rhat(np.concatenate(columns, axis=-1))[0].min())


def peers() -> None:
    programs.compile_all([programs.source_of("bpb")])
    rows = []
    with toolchain.require().activated(), scratch_folder() as folder:
        began = time.perf_counter()
        source = shutil.copy(PEERS / "direct_bpb.stan", folder)
        program = CmdStanModel(exe_file=compile_stan_file(source))
        print(f"The direct program compiled in {time.perf_counter() - began:.1f} s")
        for seed in SEEDS:
            reviews = rc.simulate(papers=1420, reviewers=1100, confidence="none", seed=seed).reviews
            data = folder / "data.json"
            bound = BPB.bind(reviews.design, reviews.scale, reviews.cells)
            write_stan_json(str(data), bound.stan_data())
            runs = {
                "direct Stan": direct_stan(program, data, seed),
                "our NUTS": ours(reviews, "nuts", seed),
                "nutpie": nutpie(data, seed),
                "our Gibbs": ours(reviews, "gibbs", seed),
            }
            for sampler, (draws, seconds) in runs.items():
                began = time.perf_counter()
                ess = worst_ess(draws)
                rows.append(
                    (sampler, seed, seconds, ess, ess / seconds, time.perf_counter() - began)
                )
    names = ["sampler", "seed", "seconds", "worst_ess", "ess_per_second", "ess_seconds"]
    table = pd.DataFrame(rows, columns=names).set_index(["sampler", "seed"]).sort_index()
    show("Peers", table, 2)
    rate = table["ess_per_second"]
    ratios = {
        "our NUTS / direct Stan": rate["our NUTS"] / rate["direct Stan"],
        "our Gibbs / nutpie": rate["our Gibbs"] / rate["nutpie"],
    }
    show("Peer ratios", pd.DataFrame(ratios), 1)


def whole_command(*arguments: object) -> tuple[float, float]:
    """Wall seconds, and the peak resident gigabytes of the command and its children together."""
    began, peak = time.perf_counter(), 0
    command = [sys.executable, "-m", "reviewcal_stan", *map(str, arguments)]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        try:
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        except psutil.NoSuchProcess:
            pass
        time.sleep(0.05)
    if process.returncode not in (0, 3):
        sys.exit(f"{command} ended with status {process.returncode}")
    return time.perf_counter() - began, peak / 1e9


def largest() -> None:
    programs.compile_all([programs.source_of("hierarchical")])
    rows = []
    for papers, reviewers, method, seeds in (
        (2158, 2052, "auto", SEEDS[:1]),
        (2158, 2052, "gibbs", SEEDS[:1]),
        (21575, 20518, "auto", SEEDS[:1]),
    ):
        for seed in seeds:
            with scratch_folder() as folder:
                conference = rc.simulate(
                    papers=papers, reviewers=reviewers, reviews_per_paper=4, seed=seed
                )
                conference.reviews.to_frame().to_csv(folder / "reviews.csv", index=False)
                options = ("--accept", "25%", "--method", method, "--out", folder / "out")
                seconds, memory = whole_command("fit", folder / "reviews.csv", *options)
                summary = json.loads((folder / "out" / "summary.json").read_text())
            kept = {n: summary[n] for n in ("n_reviews", "method", "converged", "sampling_seconds")}
            rows.append(kept | {"seed": seed, "seconds": seconds, "gigabytes": memory})
    show("Largest conference", pd.DataFrame(rows), 2)


def meeting() -> None:
    """`decide` under each rule, and the page in Chromium, on the largest conference."""
    from playwright.sync_api import sync_playwright

    table = rc.simulate(
        papers=21575, reviewers=20518, reviews_per_paper=4, tracks=5
    ).reviews.to_frame()
    table["amount"] = 1000 + table["paper"].str[1:].astype(int) * 7919 % 9000
    rules = {
        "threshold": "--threshold 6",
        "budget": "--budget 30000000 --cost amount",
        "budget and lottery": "--budget 30000000 --cost amount --lottery",
        "quota": "--accept 25%",
    }
    with scratch_folder() as folder, sync_playwright() as playwright:
        table.to_csv(folder / "reviews.csv", index=False)
        rows = {
            "fit": whole_command("fit", folder / "reviews.csv", "--accept", "25%", "--out", folder)
        }
        rows |= {
            name: whole_command("decide", folder, *flags.split()) for name, flags in rules.items()
        }
        show("Decide", pd.DataFrame(rows, index=["seconds", "gigabytes"]).T, 2)
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page = browser.new_page()
        steps = {
            "open": lambda: page.goto((folder / "report.html").as_uri()),
            "one track": lambda: page.select_option("#track", label="B"),
            "all tracks": lambda: page.select_option("#track", index=0),
            "filter": lambda: page.select_option("#show", label="To discuss"),
            "search": lambda: page.fill("#search", "kernels"),
            "sort by title": lambda: page.locator("th", has_text="Title").dispatch_event("click"),
        }
        seconds = {}
        for name, step in steps.items():
            began = time.perf_counter()
            step()
            page.evaluate(
                "new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))"
            )
            seconds[name] = time.perf_counter() - began
        show("Page", pd.Series(seconds).to_frame("seconds"), 2)


if __name__ == "__main__":
    run_chosen(peers, largest, meeting)
