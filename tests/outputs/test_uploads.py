"""The decisions, as the review system will read them."""

import csv
import io
from pathlib import Path

import pytest
from helpers import quiet_fit, quietly, refusal_of, said_by

import reviewcal_stan as rc

SAMPLES = Path(__file__).parents[1] / "readers" / "samples"


def decided(sample, folder, words):
    """The papers, in the order of their numbers, that get these decisions from a table."""
    fit = quiet_fit(quietly(rc.read_reviews, SAMPLES / sample), model="bpb", draws=200)
    papers = sorted(fit.reviews.paper_ids, key=int)
    quietly(fit.export, folder, accept=5, decided=dict(zip(papers, words, strict=False)))
    return papers


def test_openreview_gets_rows_that_its_client_parses(tmp_path):
    words = ["accept", "Accept (Oral)", "accepted as poster", "reject", "waitlist", "Desk rejected"]
    papers = decided("openreview-v2/notes.json", tmp_path, words)
    quietly(rc.record, tmp_path, {papers[6]: "accept"}, as_="oral")
    # As `Venue.post_decisions` in openreview-py reads it: no header, and no byte-order mark.
    rows = csv.reader(io.StringIO((tmp_path / "openreview-decisions.csv").read_bytes().decode()))
    assert {int(number): decision.strip() for number, decision in rows} == {
        int(papers[0]): "Accept (Poster)",
        int(papers[1]): "Accept (Oral)",
        int(papers[2]): "Accept (Poster)",
        int(papers[3]): "Reject",
        int(papers[6]): "Accept (Oral)",
    }
    quietly(rc.record, tmp_path, dict.fromkeys(papers[:7], "reopen"))
    assert not list(tmp_path.glob("*decisions.csv"))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_hotcrp_gets_no_name_of_ours_and_keeps_a_finer_decision(tmp_path):
    """`DecisionSet::match` takes `yes` and `no` as categories, and a name by its words."""
    words = ["Accepted", "Rejected", "Accepted, with shepherd", "Desk rejected", "waitlist"]
    papers = decided("hotcrp-scores/demo-scores.csv", tmp_path, words)
    rc.record(tmp_path, {papers[2]: "accept", papers[3]: "reject"})
    said_by("record", tmp_path, "accept", papers[5], "--as", "Accept")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "hotcrp-decisions.csv").read_text("utf-8"))))
    assert [row["decision"] for row in rows] == ["yes", "no", *words[2:4], "Accept"]
    for decision, name in (
        ("reject", "Accept (Oral)"),
        ("accept", "Desk rejected"),
        ("reject", "yes"),
    ):
        assert "another decision" in refusal_of(
            tmp_path, "record", tmp_path, decision, 1, "--as", name
        )
    said_by("record", tmp_path, "reject", papers[6], "--as", "Not accepted")
    assert "would run" in refusal_of(tmp_path, "record", tmp_path, "accept", papers[5], "--as==A1")
