import csv
import json
import os
import stat
from pathlib import Path

import pandas as pd
import pytest
from helpers import contents, despite, quiet_fit

import reviewcal_stan as rc

SAMPLES = Path(__file__).parents[1] / "readers" / "samples"
CONFIDENTIAL = {"reviewers.csv", "calibrated-reviews.csv", "fit.nc"}


pytestmark = despite("Still competing", "The unequal weights")


@pytest.fixture(scope="module")
def hotcrp_fit():
    return quiet_fit(rc.read_reviews(SAMPLES / "hotcrp-scores/demo-scores.csv"))


def test_the_files_hold_what_the_methods_return(example_fit, tmp_path):
    example_fit.export(tmp_path, accept=30)
    for name, table in (("papers", example_fit.papers(30)), ("reviewers", example_fit.reviewers())):
        assert (tmp_path / f"{name}.csv").read_bytes().startswith(b"\xef\xbb\xbf")
        read = pd.read_csv(tmp_path / f"{name}.csv")
        assert list(read) == list(table)
        numbers = table.select_dtypes("number").astype(float)
        pd.testing.assert_frame_equal(read[numbers.columns].astype(float), numbers)
    assert json.loads((tmp_path / "summary.json").read_text("utf-8")) == example_fit.summary()
    assert json.loads((tmp_path / "decision.json").read_text("utf-8")) == example_fit.decision(30)
    if os.name == "posix":
        private = {p.name for p in tmp_path.iterdir() if stat.S_IMODE(p.stat().st_mode) == 0o600}
        assert private >= CONFIDENTIAL


def test_text_that_looks_like_a_formula_stays_text_and_numbers_stay_numbers(uneven, tmp_path):
    table = uneven.to_frame().replace({"p00": "=1+1", "p01": "-2", "p02": "@x", "who17": "+44"})
    table = table.assign(score=table["score"] - 20, title="=HYPERLINK(1)")
    fit = rc.fit(rc.read_reviews(table), model="platt-burges")
    fit.export(tmp_path)
    with (tmp_path / "papers.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {"'=1+1", "'-2", "'@x"} <= {row["paper"] for row in rows}
    assert all(row["title"] == "'=HYPERLINK(1)" and float(row["quality"]) < 0 for row in rows)
    assert "'+44" in (tmp_path / "reviewers.csv").read_text(encoding="utf-8")
    assert "=1+1" in set(fit.papers()["paper"])


@pytest.mark.parametrize(
    ("sample", "left_out"),
    [
        ("hotcrp-scores/demo-scores.csv", "k7q@example.org"),
        ("panel-matrix/votes.csv", None),
        ("openreview-v2/notes.json", None),
    ],
)
def test_no_shareable_file_holds_a_reviewers_id(sample, left_out, tmp_path):
    reviews = rc.read_reviews(SAMPLES / sample)
    fit = quiet_fit(reviews, without_reviewer=left_out or ())
    written = fit.export(tmp_path, accept=4, lottery=True, hotcrp_tags=bool(left_out))
    for path in written:
        text = path.read_bytes().decode(errors="ignore")
        found = [name for name in fit.reviews.reviewer_ids if name.split("@")[0] in text]
        assert bool(found) == (path.name in CONFIDENTIAL)
        assert path.name in CONFIDENTIAL or not left_out or "k7q" not in text


def test_the_report_does_not_break_down_a_paper_with_one_review(uneven, tmp_path):
    quiet_fit(uneven).export(tmp_path, accept=10)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    data = json.loads(page.split('type="application/json">')[1].split("</script>")[0])
    table = pd.DataFrame(data["rows"], columns=data["columns"])
    assert list(table["bias"].isna()) == list(table["n_reviews"] == 1)


def test_hotcrp_tags_clear_first_and_go_when_stale(hotcrp_fit, tmp_path):
    (tmp_path / "notes.txt").write_text("mine", "utf-8")
    hotcrp_fit.export(tmp_path, accept=4, hotcrp_tags=True)
    lines = (tmp_path / "hotcrp-tags.csv").read_text("utf-8").splitlines()
    assert lines[:3] == [
        "paper,action,tag",
        "all,cleartag,~~reviewcal_p",
        "all,cleartag,~~reviewcal_discuss",
    ]
    expected = set()
    for paper, chance, group in hotcrp_fit.papers(4)[["paper", "p_accept", "group"]].to_numpy():
        expected.add(f"{paper},tag,~~reviewcal_p#{round(100 * chance)}")
        expected |= {f"{paper},tag,~~reviewcal_discuss"} if group == "discuss" else set()
    assert set(lines[3:]) == expected
    hotcrp_fit.export(tmp_path, accept=5, hotcrp_tags=False)
    assert not (tmp_path / "hotcrp-tags.csv").exists()
    assert (tmp_path / "notes.txt").read_text("utf-8") == "mine"


def test_tags_need_hotcrps_numbers(example_fit, tmp_path):
    with pytest.raises(rc.InputError, match="paper numbers"):
        example_fit.export(tmp_path, accept=4, hotcrp_tags=True)
    assert not contents(tmp_path)


def test_a_file_of_the_users_with_one_of_our_names_is_never_replaced(hotcrp_fit, tmp_path):
    (tmp_path / "papers.csv").write_bytes(b"paper,authors\n")
    with pytest.raises(rc.InputError, match="was not written by reviewcal"):
        hotcrp_fit.export(tmp_path, accept=4)
    assert contents(tmp_path) == {"papers.csv": b"paper,authors\n"}


def test_our_own_file_is_not_replaced_when_it_was_the_input(hotcrp_fit, tmp_path):
    hotcrp_fit.export(tmp_path, accept=4)
    again = rc.fit(rc.read_reviews(tmp_path / "calibrated-reviews.csv"), model="mean")
    with pytest.raises(rc.InputError, match="is an input"):
        again.export(tmp_path)


def test_braces_in_a_tracks_name_stay_text(uneven, tmp_path):
    reviews = rc.read_reviews(uneven.to_frame().assign(track="{ML}"))
    quiet_fit(reviews, model="bpb").export(tmp_path, accept={"{ML}": 9})
    assert '"track": "{ML}"' in (tmp_path / "report.html").read_text(encoding="utf-8")
