"""A stop shows the file, asks everything at once, and has an answer that the folder keeps."""

import re

import numpy as np
import pandas as pd
import pytest
from helpers import contents, listed_in, papers_in, refusal_of, run, said_by, summary_in

import reviewcal_stan as rc


@pytest.fixture
def table():
    return rc.example().to_frame()[["paper", "reviewer", "score"]].assign(status="Active")


def fit(table, folder, *flags):
    table.to_csv(folder / "in.csv", index=False)
    return run("fit", folder / "in.csv", "--model=platt-burges", "--out", folder / "out", *flags)


def test_read_shows_the_corner_of_the_file_and_one_paper(write):
    path = write("Jury\nEntry,Age,Ann,Bo,Cy\nP01,31,7,8,6\nP02,45,3,4,4\n", "jury.csv")
    lines = run("read", path, "--ignore=Age").stderr.splitlines()[-6:]
    assert [re.split(r" {2,}", line.strip()) for line in lines] == [
        ["jury.csv begins:"],
        ["Entry", "Age", "Ann", "Bo", "Cy"],
        ["Row 3", "P01", "31", "7", "8", "6"],
        ["Row 4", "P02", "45", "3", "4", "4"],
        ["Read as", "paper", "left out", "a reviewer", "a reviewer", "a reviewer"],
        ["P01 has 3 reviews: 7, 8 and 6."],
    ]


def test_every_question_comes_at_once_and_the_folder_keeps_the_answers(table, tmp_path):
    table.loc[table["paper"] == "P027", "status"] = "Retracted"
    table.loc[3, "reviewer"] = "unknown"
    done = fit(table, tmp_path, "--accept=30")
    assert done.exit_code == 2 and "Read as" in done.stderr and not (tmp_path / "out").exists()
    answers = "--status Retracted=withdrawn", "--confirm placeholders"
    assert all(answer in done.stderr for answer in answers)
    assert fit(table, tmp_path, "--accept=30", *" ".join(answers).split()).exit_code == 0
    table.loc[table["paper"] == "P073", "status"] = "On hold"
    assert "On hold=competing" in fit(table[1:], tmp_path).stderr
    assert fit(table[1:], tmp_path, "--status=on hold=competing").exit_code == 0
    assert "P027" not in papers_in(tmp_path / "out").index and "P073" in listed_in(tmp_path / "out")
    shared = (contents(tmp_path / "out")[name] for name in ("summary.json", "report.html"))
    assert not any(b"begins:" in text or b"R014" in text for text in shared)


def test_an_unknown_status_in_the_details_must_be_explained(table, tmp_path):
    fit(table, tmp_path, "--accept=30")
    (details := tmp_path / "d.csv").write_text("paper,status\nP027,Retracted\n", "utf-8")
    out = tmp_path / "out"
    assert "Retracted=withdrawn" in refusal_of(out, "decide", out, "--details", details)
    said_by("decide", out, "--details", details, "--status", "Retracted=withdrawn")
    assert fit(table[1:], tmp_path).exit_code == 0
    assert papers_in(out)["decided"]["P027"] == "withdrawn"


def test_a_score_from_someone_with_a_conflict_is_left_out(table, tmp_path):
    conflicts = pd.DataFrame(
        {"paper": ["P001", "P002"], "person": [table["reviewer"][0].lower(), "x"]}
    )
    conflicts.to_csv(path := tmp_path / "conflicts.csv", index=False)
    fit(table, tmp_path, "--accept=30")
    out = tmp_path / "out"
    assert "1 review by someone" in refusal_of(out, "decide", out, "--conflicts", path)
    assert "1 by someone with a conflict" in fit(table, tmp_path, "--conflicts", path).stderr
    assert papers_in(out)["raw_mean"]["P001"] == pytest.approx(table["score"][1:3].mean())
    assert fit(table, tmp_path).exit_code == 0 and summary_in(out, "summary")["n_reviews"] == 359
    assert (
        rc.fit(rc.read_reviews(table), model="mean", conflicts=conflicts).reviews.n_reviews == 359
    )


@pytest.mark.parametrize(
    ("column", "values", "stops"),
    [
        ("Award", ["€600", "€1,000"], True),
        ("Bewilligt", [600, 1000], True),
        ("Award", [1000, 1000], False),
        ("Rank", [1, 2], False),
        ("Year", [999, 999], False),
    ],
)
def test_a_smaller_award_beside_a_decision_stops(column, values, stops):
    fitted = rc.fit(rc.example(), model="platt-burges")
    details = pd.DataFrame({"paper": fitted.reviews.paper_ids, "cost": 1000})
    decided = pd.DataFrame({"paper": ["P001", "P002"], "decision": "accept", column: values})
    rule = {"budget": 9000, "cost": "cost", "details": details, "decided": decided}
    if stops:
        with pytest.raises(rc.InputError, match=f'"{column}" seems to award "P001" another'):
            fitted.papers(**rule)
        details.loc[0, "cost"] = 600
    assert fitted.decision(**rule)["budget"]["spent"] == 9000 - 400 * stops


@pytest.mark.parametrize(
    ("column", "value"), [("Award", "0.6k"), ("Funded", "60%"), ("Notes", "reduced to 600")]
)
def test_a_smaller_award_in_other_words_stops(column, value):
    fitted = rc.fit(rc.example(), model="platt-burges")
    details = pd.DataFrame({"paper": fitted.reviews.paper_ids, "cost": 1000})
    decided = pd.DataFrame({"paper": ["P001"], "decision": "accept", column: value})
    with pytest.raises(rc.InputError, match=f'"{column}" seems to award "P001" another'):
        fitted.papers(budget=9000, cost="cost", details=details, decided=decided)


def test_a_total_beside_each_reviewer_is_no_score(table, refusal):
    table["score"] = table.groupby("paper")["score"].transform("sum")
    assert "may be its total" in refusal(table.to_csv(index=False))


@pytest.mark.parametrize("top", [2, 3, 5, 10, 20, 100])
def test_ordinary_juries_raise_no_doubt(top):
    for seed in range(10):
        rng = np.random.default_rng([top, seed])
        level = (
            rng.normal(0.55, 0.18, (40, 1)) + rng.normal(0, 0.06, 5) + rng.normal(0, 0.1, (40, 5))
        )
        wide = pd.DataFrame(
            np.clip(np.ceil(top * level), 1, top), columns=[f"Judge {n}" for n in range(1, 6)]
        )
        wide = wide.rename_axis("Team").reset_index()
        for frame in (wide, wide.melt("Team", var_name="Judge", value_name="Score")):
            assert "Check" not in repr(rc.read_reviews(frame))
