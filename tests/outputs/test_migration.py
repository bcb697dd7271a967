"""The folders that earlier versions wrote go on as they were."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from helpers import (
    contents,
    decided_in,
    listed_in,
    papers_in,
    refusal_of,
    rows_of,
    said_by,
    summary_in,
)

import reviewcal_stan as rc

FIXTURES = Path(__file__).parents[1] / "fixtures"
DRAW = ["title", "cost", "lottery_order", "selected"]


@pytest.fixture
def copy_of(tmp_path):
    return lambda name: shutil.copytree(FIXTURES / name, tmp_path / "out")


@pytest.mark.parametrize("name", ["folder-0.3", "round-1"])
def test_a_folder_keeps_its_list_order_notes_and_page_after_one_more_decision(copy_of, name):
    out = copy_of(name)
    before, files, log = papers_in(out), contents(out), pd.read_csv(out / "meeting-log.csv")
    draw, decided = summary_in(out)["lottery"], decided_in(out)
    assert "It is on the list" in said_by("explain", out, "P011") and contents(out) == files
    said_by("record", out, "accept", "P011")
    pd.testing.assert_frame_equal(papers_in(out)[DRAW], before[DRAW])
    assert decided_in(out) == decided | {"P011": "accept"}
    now = summary_in(out)["lottery"]
    assert now["seed"] == draw["seed"] and now["draws"][0]["drawn"] == draw["draws"][0]["drawn"]
    assert len(pd.read_csv(out / "meeting-log.csv").merge(log.dropna(subset="note"))) == 2
    assert "P001" not in rows_of((out / "report-Member-A.html").read_text("utf-8")).index
    assert not (out / "report-Member-B.html").exists()
    assert not {".reviewcal.rule.json", "meeting-log-backup.csv"} & contents(out).keys()
    assert name == "round-1" or not list(out.glob("edited-*"))


@pytest.mark.parametrize("name", ["folder-0.1", "folder-0.3", "round-1"])
def test_a_refit_as_the_first_change_keeps_the_direction_the_model_and_the_awards(
    copy_of, name, tmp_path
):
    out = copy_of(name)
    listed, decided = listed_in(out), decided_in(out)
    table = rc.load(out / "fit.nc").reviews.to_frame().dropna(axis=1)
    table.loc[:2, "score"] = 10
    table.to_csv(tmp_path / "late.csv", index=False)
    said = said_by("fit", tmp_path / "late.csv", "--method=gibbs", "--draws=1000", "--out", out)
    assert (
        "--lower-is-better" in said.split("Kept:")[1]
        and summary_in(out, "summary")["model"] == "bpb"
    )
    assert listed_in(out) == listed and decided_in(out) == decided


def test_the_first_rule_file_goes_on(copy_of):
    out = copy_of("meeting-1")
    before = papers_in(out)
    said_by("record", out, "reopen", before.index[-1])
    same = [*DRAW, "decided", "quality", "lottery_result"]
    pd.testing.assert_frame_equal(papers_in(out)[same], before[same])
    assert summary_in(out)["withdrawn"] == 2 and (out / "report-Member-A.html").exists()


@pytest.mark.parametrize(
    "damage",
    [lambda log: b"", lambda log: log.rsplit(b"\n", 2)[0], lambda log: log.replace(b"else", b"\0")],
)
def test_what_the_old_log_lost_is_in_the_store(copy_of, damage):
    out = copy_of("folder-0.3")
    decided, log = decided_in(out), out / "meeting-log.csv"
    log.write_bytes(damage(log.read_bytes()))
    said_by("decide", out)
    assert decided_in(out) == decided


def test_a_table_that_an_old_folder_did_not_keep_is_asked_for(copy_of, tmp_path):
    out = copy_of("folder-0.1")
    shutil.copy(FIXTURES / "folder-0.3/report-Member-A.html", out)
    assert "had --conflicts, and did not keep" in refusal_of(out, "record", out, "accept", "P002")
    said_by("explain", out, "P002")
    (table := tmp_path / "c.csv").write_text("paper,person\nP001,Member A\n", "utf-8")
    said_by("decide", out, "--conflicts", table, "--for=all")
    assert decided_in(out) == {"P003": "reject", "P004": "accept"}
