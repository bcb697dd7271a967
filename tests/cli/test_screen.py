"""What a chair reads, and where its advice leads."""

import json
import os
import re
import subprocess
import sys

import pandas as pd
import pytest
from helpers import said_by, words_of

import reviewcal_stan as rc
from reviewcal_stan.support import bundled

EXAMPLE = bundled("data") / "example.csv"
JARGON = re.compile(r"(?i)posterior|prior|r-hat|draws|chain|sampl|converg|nuts|gibbs|p_accept|_sd")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_example_takes_a_few_plain_lines_and_verbose_has_the_rest():
    said = said_by("fit", EXAMPLE, "--accept=25%", "--method=gibbs")
    assert len(said.splitlines()) <= 10 and "Check" not in said and not JARGON.search(said)
    assert "P027, with scores of 10, 9, 9" in said and "rerun with --lower-is-better" in said
    assert said.endswith("Next: reviewcal meet reviewcal-out\n")
    more = said_by("decide", "reviewcal-out", "--accept=25%", "--verbose")
    assert "R-hat" in more and "One more review" in more and "top paper" not in more


@pytest.mark.slow
def test_no_model_that_topics_would_fool_is_advised():
    said_by("simulate", "--mean=9", "--topic-sd=1.5")
    said = said_by("fit", "simulated.csv", "--method=gibbs", "--accept=25%", "--verbose")
    assert pd.read_csv("reviewcal-out/papers.csv")["quality_high"].max() == 10
    with open("reviewcal-out/report.html", encoding="utf-8") as page:  # noqa: PTH123
        assert not re.search("ordinal|--prior", said + page.read())


@pytest.mark.slow
def test_the_advice_on_separate_panels_is_whole_and_ends_the_check():
    table = rc.example().to_frame().rename(columns={"track": "section"})
    table.assign(reviewer=table["reviewer"] + table["section"]).to_csv("in.csv", index=False)
    command = "fit", "in.csv", "--method=gibbs"
    (check,) = re.findall("^Check: .*", said_by(*command, "--accept=30"), re.M)
    flags = words_of(check.rpartition(" give ")[2].removesuffix("."))
    assert flags[:3] == ["--track", "section", "--accept"]
    assert "Check" not in said_by(*command, *flags)
    assert pd.read_csv("reviewcal-out/papers.csv")["selected"].sum() == 30


@pytest.mark.parametrize("reviews", [3, 9])
def test_only_reviewers_who_are_flagged_are_said_to_be(reviews):
    table = rc.example().to_frame()
    table.loc[: 3 * reviews - 1 : 3, ["reviewer", "score"]] = "steady", 6
    table.to_csv("in.csv", index=False)
    said = said_by("fit", "in.csv", "--model=mean", "--verbose")
    flagged = (pd.read_csv("reviewcal-out/reviewers.csv")["flags"] == "same score").sum()
    assert flagged == (reviews > 3) == said.count('flags 1 reviewer as "same score"')


def test_a_cost_that_is_used_is_not_called_unread():
    rc.example().to_frame().assign(amount=10, pot=200, remark="x").to_csv("in.csv", index=False)
    said = said_by("fit", "in.csv", "--model=mean", "--budget=pot", "--cost=amount", "--verbose")
    assert 'Columns not read: "remark".' in said


def test_summary_json_keeps_the_checks_and_the_details_with_their_flags():
    table = rc.example().to_frame()
    table["status"] = table["paper"].map({"P003": "Rejected"})
    table.to_csv("in.csv", index=False)
    assert "\nCheck: Still competing: 1 paper" in said_by("fit", "in.csv", "--model=z-score")
    with open("reviewcal-out/summary.json", encoding="utf-8") as file:  # noqa: PTH123
        assert "--decided FILE" in json.load(file)["warnings"][0]


def test_redirected_output_is_utf_8_whatever_the_systems_encoding(tmp_path):
    reviews = rc.read_reviews(rc.example().to_frame().assign(title="Żółć ρ"))
    rc.fit(reviews, model="mean").save("fit.nc")
    command = [sys.executable, "-m", "reviewcal_stan", "explain", "fit.nc"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    for paper, stream in (("P001", "stdout"), ("Żółć ρ", "stderr")):
        done = subprocess.run([*command, paper], capture_output=True, env=environment)
        assert "Żółć ρ" in getattr(done, stream).decode()


def test_on_windows_only_the_input_files_are_expanded(tmp_path, monkeypatch):
    from reviewcal_stan.cli import program, shared

    class Windows:
        name = "nt"

        def __getattr__(self, name):
            return getattr(os, name)

    rc.example().to_frame().assign(remark="x").to_csv("remarkable.csv", index=False)
    for module in (shared, sys.modules["click.core"]):
        monkeypatch.setattr(module, "os", Windows())
    monkeypatch.setattr(sys, "argv", ["reviewcal", "read", "*.csv", "--ignore", "remark*"])
    assert program.run() == 0
