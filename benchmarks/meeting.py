"""How long a meeting waits, and whether awards are held on a real call."""

from __future__ import annotations

import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from common import data_file, quiet, run_chosen, show
from playwright.sync_api import Page, sync_playwright
from speed import whole_command

import reviewcal_stan as rc
from reviewcal_stan.decisions.conflicts import Conflicts
from reviewcal_stan.decisions.results import Results
from reviewcal_stan.decisions.round import Entry, Round
from reviewcal_stan.decisions.settings import Settings
from reviewcal_stan.reviews.decision import Decision
from reviewcal_stan.support.workers import scratch_folder

DECISIONS = 8
PAINTED = "new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))"


def conference(papers: int, tracks: int) -> rc.Fit:
    size = {"papers": papers, "reviewers": round(0.95 * papers), "reviews_per_paper": 4}
    table = rc.simulate(**size, tracks=tracks).reviews.to_frame()
    table["amount"] = 1000 + table["paper"].str[1:].astype(int) * 7919 % 9000
    return quiet(rc.read_reviews(table))


def seconds(step: Callable[[], object]) -> float:
    began = time.perf_counter()
    step()
    return time.perf_counter() - began


def decide_on(page: Page, number: int) -> None:
    """From the key to the painted result."""
    key, status = [("a", "accepted"), ("r", "rejected"), ("w", "withdrawn")][number % 3]
    row = page.locator(".paper-row").nth(number)
    row.press(key)
    page.keyboard.press("Enter")
    page.wait_for_function(
        "([n, status]) => document.querySelectorAll('td.status')[n].textContent === status",
        arg=[number, status],
    )
    page.evaluate(PAINTED)


def in_a_meeting(page: Page, folder: Path) -> dict[str, float]:
    """The pauses vary, so that some decisions fall while the folder's files are being written."""
    command = [sys.executable, "-m", "reviewcal_stan", "meet", str(folder), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        address, waits = server.stdout.readline().decode().strip(), []
        opening = seconds(lambda: page.goto(address))
        for number in range(DECISIONS):
            time.sleep([3, 0.5, 2.2, 5][number % 4])
            waits.append(seconds(partial(decide_on, page, number)))
        server.terminate()
    return {"open": opening, "median decision": np.median(waits), "slowest decision": max(waits)}


def waits() -> None:
    """`decide`, and a decision on the page in Chromium, under each rule."""
    rows = {}
    with scratch_folder() as scratch, sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        ).new_page(bypass_csp=True)
        for papers in (1400, 21575):
            fit = conference(papers, tracks=5)
            budget = f"--budget {1400 * papers} --cost amount"
            rules = {"places": "--accept 25%", "budget": budget, "lottery": f"{budget} --lottery"}
            for name, flags in rules.items():
                fit.export(folder := scratch / f"{papers}-{name}")
                took = {"decide": whole_command("decide", folder, *flags.split())[0]}
                rows[papers, name] = took | in_a_meeting(page, folder)
    show("Waits", pd.DataFrame(rows).T, 2)


def tracks() -> None:
    """A lottery under one budget and under 50, and a table of conflicts for 10,000 people."""
    rows = {}
    for papers in (1400, 21575):
        fit = conference(papers, tracks=50)
        own = (1400 * fit.reviews.papers["track"].value_counts()).to_dict()
        lottery = partial(fit.papers, cost="amount", lottery=True)
        turns = [  # so that a busy spell slows both alike
            [seconds(partial(lottery, budget=budget)) for budget in (1400 * papers, own)]
            for _ in range(7)
        ]
        rows[papers, "one budget"], rows[papers, "50 budgets"] = np.median(turns, axis=0)
    people = [f"member{n % 10_000}@example.org" for n in range(50_000)]
    table = pd.DataFrame({"paper": np.resize(fit.reviews.paper_ids, 50_000), "person": people})
    rows[papers, "conflicts"] = seconds(
        lambda: Conflicts.of(Settings.of(conflicts=table, for_="all"), fit.reviews)
    )
    show("Tracks", pd.Series(rows).to_frame("seconds"), 2)


def awards() -> None:
    """catalyst_f9 with its 13 budgets: each winner in turn withdraws."""
    fit = quiet(rc.read_reviews(data_file("catalyst_f9.csv")))
    settings = Settings.of(budget="track_budget", cost="amount", lottery=True)
    drawn, rows = Results(fit, Round().under(settings, "")), []
    for paper in drawn.listed:
        later = Results(fit, drawn.round.deciding([Entry("", paper, Decision.WITHDRAW)]), drawn)
        overspent = any(later.money([pool])["left"] < 0 for pool in later.competition.pools)
        rows.append((1, (drawn.selected & ~later.selected).sum() > 1, overspent))
    names = ["winners", "took another's award", "overspent"]
    show("Awards", pd.DataFrame(rows, columns=names).sum().to_frame("count"))


def leftovers() -> None:
    """catalyst_f9's worst funded paper and unspent money by track, with and without a limit."""
    fit = quiet(rc.read_reviews(data_file("catalyst_f9.csv")))
    rule, columns = {"budget": "track_budget", "cost": "amount"}, {}
    for name, threshold in (("no limit", fit.reviews.scale.low), ("default", None)):
        papers = fit.papers(threshold=threshold, **rule).query("selected").groupby("track")
        money = pd.DataFrame(fit.decision(threshold=threshold, **rule)["budget_by_track"]).T
        columns |= {
            ("papers", ""): fit.reviews.papers["track"].value_counts(),
            ("budget", ""): money["amount"],
            (name, "funded"): papers.size(),
            (name, "worst in track"): papers["track_rank"].max(),
            (name, "worst in all"): papers["rank"].max(),
            (name, "unspent"): money["left"],
        }
    show("Leftovers", pd.DataFrame(columns), 0)


if __name__ == "__main__":
    run_chosen(waits, tracks, awards, leftovers)
