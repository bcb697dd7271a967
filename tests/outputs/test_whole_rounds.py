"""Any sequence of runs, decisions, copies and edits, against a plain model of what must hold."""

import shutil
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from helpers import contents, decided_in, papers_in, quiet_fit, quietly, run, said_by
from hypothesis import Phase, settings, strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import reviewcal_stan as rc

IDS = [f"P{n:03}" for n in range(1, 21)]
COST = dict(zip(IDS, np.resize([25, 3, 10, 40, 2, 7, 15], 20).tolist(), strict=True))
DURABLE = ("fit.nc", "round.sqlite")
EXPORTS = ["papers.csv", "decision.json", "meeting-log.csv", "report.html", "reviewers.csv"]
STATES = {"accept": "accept", "reject": "reject", "withdraw": "withdrawn"}
FOLDERS, BUDGETS = st.integers(0, 1), st.integers(60, 140)


@cache
def fit_of(version):
    """The first lacks four papers, and the others differ in a few scores."""
    table = rc.simulate(papers=20, reviewers=8).reviews.to_frame()
    table.loc[table.index % 11 == version, "score"] = 3 + 2 * version
    table = table.assign(cost=table["paper"].map(COST))[: 60 if version else 48]
    return quiet_fit(quietly(rc.read_reviews, table, scale=(1, 10)), model="bpb", draws=400)


class Copy:
    """A folder, and what it should hold: (when, paper, state) for each decision."""

    def __init__(self, path, budget, decisions=()):
        self.path, self.budget, self.decisions = path, budget, set(decisions)
        self.papers = papers_in(path)


class Rounds(RuleBasedStateMachine):
    @initialize(budget=BUDGETS)
    def draw(self, budget):
        self.root, self.clock = Path(tempfile.mkdtemp()), 0
        quietly(fit_of(0).export, self.root / "0", budget=budget, cost="cost", lottery=True)
        self.copies = [Copy(self.root / "0", budget)]

    def teardown(self):
        shutil.rmtree(getattr(self, "root", ""), ignore_errors=True)

    def at(self, number):
        return self.copies[number % len(self.copies)]

    def command(self, copy, name, *more):
        """Whether it was carried out. If not, it has changed nothing."""
        before, done = contents(copy.path), run(name, copy.path, *more)
        assert done.exit_code == 0 or ("short of" in done.stderr and contents(copy.path) == before)
        self.said = done.stdout + done.stderr
        return done.exit_code == 0

    def awards_are_held(self, copy):
        """Unless the money is needed. Then the first in the order keep theirs, while they fit."""
        old, copy.papers = copy.papers, papers_in(copy.path)
        new, decided = copy.papers, decided_in(copy.path)
        left = copy.budget - sum(COST[paper] for paper in decided if decided[paper] == "accept")
        for paper in (
            old.query("selected").sort_values("lottery_order").index.drop(decided, "ignore")
        ):
            if COST[paper] <= left:
                assert new["selected"][paper], paper
                left -= COST[paper]
            else:
                assert f'"{paper}"' in self.said
        assert new["lottery_order"][old.index].tolist() == old["lottery_order"].tolist()

    @rule(folder=FOLDERS, version=st.integers(1, 3))
    def refit(self, folder, version):
        quietly(fit_of(version).export, self.at(folder).path)
        self.said = ""
        self.awards_are_held(self.at(folder))

    @rule(folder=FOLDERS, budget=BUDGETS)
    def decide(self, folder, budget):
        if self.command(copy := self.at(folder), "decide", f"--budget={budget}"):
            copy.budget = budget
            self.awards_are_held(copy)

    @rule(folder=FOLDERS, paper=st.sampled_from(IDS[:16]), decision=st.sampled_from(list(STATES)))
    def record(self, folder, paper, decision):
        if self.command(copy := self.at(folder), "record", decision, paper):
            self.clock += 1
            copy.decisions.add((self.clock, paper, STATES[decision]))
            self.awards_are_held(copy)

    @rule(folder=FOLDERS, turn=st.integers(0, 9))
    def withdraw_a_winner(self, folder, turn):
        if len(winners := self.at(folder).papers.query("selected").index):
            self.record(folder, winners[turn % len(winners)], "withdraw")

    @precondition(lambda self: len(self.copies) == 1)
    @rule()
    def copy(self):
        (first,) = self.copies
        said_by("decide", first.path)
        self.copies.append(
            Copy(shutil.copytree(first.path, self.root / "1"), first.budget, first.decisions)
        )

    @precondition(lambda self: len(self.copies) == 2)
    @rule(folder=FOLDERS)
    def merge(self, folder):
        ours, theirs = self.at(folder), self.at(folder + 1)
        known = all(paper in ours.papers.index for _, paper, _ in theirs.decisions)
        if known and self.command(ours, "decide", "--decided", self.exported(theirs)):
            ours.decisions |= theirs.decisions
            self.awards_are_held(ours)

    def exported(self, copy):
        said_by("decide", copy.path)
        return copy.path / ("meeting-log.csv" if copy.decisions else "round.sqlite")

    @rule(folder=FOLDERS, name=st.sampled_from(EXPORTS), keep=st.sampled_from([None, 0, 30]))
    def delete_or_edit(self, folder, name, keep):
        if (path := (copy := self.at(folder)).path / name).exists():
            path.unlink() if keep is None else path.write_bytes(path.read_bytes()[:keep])
        assert self.command(copy, "decide")
        self.awards_are_held(copy)

    @invariant()
    def nothing_is_lost_or_overspent(self):
        for copy in self.copies:
            assert decided_in(copy.path) == {
                paper: state for _, paper, state in sorted(copy.decisions)
            }
            assert papers_in(copy.path).query("selected")["cost"].sum() <= copy.budget

    @invariant()
    def the_exports_are_those_of_the_store(self):
        for copy in self.copies:
            if (now := contents(copy.path)) != getattr(copy, "checked", None):
                afresh = Path(tempfile.mkdtemp(dir=self.root))
                for name in DURABLE:
                    shutil.copy(copy.path / name, afresh)
                said_by("decide", afresh)
                assert contents(afresh).items() <= now.items()
                copy.checked = now


@pytest.mark.parametrize(
    ("rounds", "steps"), [(2, 8), pytest.param(25, 20, marks=pytest.mark.slow)]
)
def test_whole_rounds(rounds, steps):
    options = settings(
        max_examples=rounds,
        stateful_step_count=steps,
        derandomize=True,
        deadline=None,
        database=None,
        phases=[Phase.generate],
    )
    run_state_machine_as_test(Rounds, settings=options)
