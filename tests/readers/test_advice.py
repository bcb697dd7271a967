"""People run what we print, so no printed command may give a wrong reading."""

import numpy as np
import pandas as pd
import pytest
from helpers import command_in, run

ROLES = {"paper": "Entry", "reviewer": "Judge", "score": "Score"}


def puzzle(rng):
    """A table with known roles, in which some headers mean nothing and other columns distract."""
    papers, people = rng.integers(4, 14), rng.integers(3, 9)
    pairs = [(p, r) for p in range(papers) for r in rng.choice(people, 3, replace=False)]
    paper, reviewer = np.transpose(pairs)
    rows, score = np.arange(len(pairs)), rng.integers(1, 11, len(pairs))

    def ids(numbers, stem):
        return np.array([f"{stem}{chr(97 + n)}x" if stem else str(n + 101) for n in numbers])

    truth = pd.DataFrame(
        {
            "paper": ids(paper, rng.choice(["", "Act "])),
            "reviewer": ids(reviewer + 10, rng.choice(["", "Dr ", "Dr "])),
            "score": score,
        }
    )
    distractions = [
        ids(rng.permutation(papers)[paper], "Song "),  # as good as the paper, but another id
        ids(paper // 2, "Team "),
        ids(reviewer // 2, "Town "),
        ids(rows % 3, "Seat "),
        rows % 3 + 1,
        rows + 1,
        rng.integers(1, 11, len(rows)),
        score - rng.integers(1, 3, len(rows)),
        rng.integers(20, 60, papers)[paper],
        [f"Remark {n}" for n in rng.permutation(rows)],
        rng.choice(["Fine", "Too long", ""], len(rows)),
        [f"2026-03-14 09:{n:02}" for n in rows],
        np.full(len(rows), "Spring"),
    ]
    table = truth.rename(columns={r: name for r, name in ROLES.items() if rng.random() < 0.6})
    table = table.rename(columns={role: f"zq{role[0]}" for role in ROLES})
    for at in rng.choice(len(distractions), rng.integers(0, 4), replace=False):
        table[f"zq{chr(97 + at)}x"] = distractions[at]
    if rng.random() < 0.2:  # a score of words leaves a distraction as the only numbers
        truth = None
        table[table.columns[2]] = np.array(["weak", "fair", "fine"])[score % 3]
    return table[rng.permutation(table.columns)], truth


@pytest.mark.slow
def test_no_printed_command_and_no_silent_run_gives_another_reading(tmp_path):
    rng, path, commands = np.random.default_rng(0), tmp_path / "in.csv", 0
    for _ in range(400):
        table, truth = puzzle(rng)
        table.to_csv(path, index=False)
        done = run("read", path)
        if command := command_in(done.stderr):
            done, commands = run(*command), commands + 1
            assert done.exit_code == 0 and "--repeats" not in " ".join(command)
        if done.exit_code == 0:
            assert truth is not None, table
            found = {line.rstrip(",") for line in done.stdout.splitlines()[1:]}
            assert found == set(truth.astype(str).agg(",".join, axis=1)), table
    assert commands > 20
