"""A person's changes survive, `~` means home, and a folder describes one fit."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from helpers import TIES, despite, quiet_fit

import reviewcal_stan as rc
from reviewcal_stan.support.resources import bundled

EXAMPLE = bundled("data") / "example.csv"


def reviewcal(*arguments, **options):
    command = [sys.executable, "-m", "reviewcal_stan", *map(str, arguments)]
    return subprocess.run(command, **{"capture_output": True, "encoding": "utf-8"} | options)


@pytest.fixture(scope="module")
def fit():
    return quiet_fit(rc.example(), model="bpb")


@pytest.fixture
def out(fit, tmp_path):
    fit.export(tmp_path / "out", accept=30)
    return tmp_path / "out"


def annotate(path):
    table = pd.read_csv(path).assign(decision="", notes="")
    table.loc[len(table) - 1, ["decision", "notes"]] = "accept", "championed"
    table.to_csv(path, index=False)
    return path.read_bytes()


def kept(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*edited*")}


def test_notes_in_papers_csv_survive_and_its_decisions_can_be_used(out):
    notes = annotate(out / "papers.csv")
    done = reviewcal("decide", out, "--accept", 30, "--decided", out / "papers.csv")
    assert done.returncode == 0 and "edited-papers.csv" in done.stdout
    assert kept(out) == {"edited-papers.csv": notes}
    # The new file carries the decisions, and being unchanged it is simply replaced.
    assert reviewcal("decide", out, "--accept", 31, "--decided", out / "papers.csv").returncode == 0
    assert json.loads((out / "decision.json").read_text("utf-8"))["already_accepted"] == 1
    assert kept(out) == {"edited-papers.csv": notes}


def test_a_table_of_details_is_never_replaced_since_its_successor_would_lack_them(fit, out):
    notes = annotate(out / "papers.csv")
    done = reviewcal("decide", out, "--accept", 30, "--details", out / "papers.csv")
    assert done.returncode == 2 and "is an input" in done.stderr
    with pytest.raises(rc.InputError, match="is an input"):
        fit.export(out, accept=30, details=out / "papers.csv")
    assert (out / "papers.csv").read_bytes() == notes


def test_saving_another_fit_among_results_is_pointed_out(fit, out):
    fit.save(out / "fit.nc")
    with pytest.warns(UserWarning, match="describe another fit"):
        rc.fit(rc.example(), model="mean").save(out / "fit.nc")


def test_every_version_is_kept_even_without_our_header(fit, out):
    for text in ("first", "second"):
        (out / "papers.csv").write_text(text, "utf-8")
        with pytest.warns(UserWarning, match="papers.csv had been changed"):
            fit.export(out, accept=20)
    assert kept(out) == {"edited-papers.csv": b"first", "edited-papers-2.csv": b"second"}


def test_a_stale_page_goes_unless_it_was_changed(fit, out):
    conflicts = pd.DataFrame({"paper": ["P001", "P002"], "person": ["a", "b"]})
    fit.export(out, accept=30, conflicts=conflicts, for_="all")
    (out / "report-a.html").write_text("mine", "utf-8")
    (out / "report-notes.html").write_text("never ours", "utf-8")
    with pytest.warns(UserWarning, match="report-a.html had been changed"):
        fit.export(out, forget="for_")
    assert kept(out) == {"edited-report-a.html": b"mine"}
    assert [path.name for path in out.glob("report-*")] == ["report-notes.html"]


def test_a_folder_with_no_ledger_loses_nothing(fit, out):
    notes = annotate(out / "papers.csv")
    (out / ".reviewcal.json").unlink()
    with pytest.warns(UserWarning, match="papers.csv had been changed"):
        fit.export(out, accept=30)
    assert kept(out) == {"edited-papers.csv": notes}


@pytest.mark.slow
def test_a_tilde_is_home_in_every_path(fit, tmp_path, monkeypatch):
    home, here = tmp_path / "home", tmp_path / "here"
    for folder in (home, here):
        folder.mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.chdir(here)
    shutil.copy(EXAMPLE, home / "reviews.csv")
    assert reviewcal("fit", "~/reviews.csv", "--model=mean", "--out=~/res").returncode == 0
    notes = annotate(home / "res/papers.csv")
    assert reviewcal("decide", "~/res", "--accept=9", "--decided=~/res/papers.csv").returncode == 0
    assert kept(home / "res") == {"edited-papers.csv": notes}
    refused = reviewcal("fit", "~/res/calibrated-reviews.csv", "--model=mean", "--out=~/res")
    assert refused.returncode == 2 and "is an input" in refused.stderr
    fit.save("~/saved.nc")
    assert rc.load("~/saved.nc").summary() == fit.summary()
    assert not list(here.iterdir())


@pytest.mark.skipif(os.name != "posix", reason="a named pipe makes `decide` wait")
@despite(TIES)
def test_decide_during_a_refit_leaves_the_refits_files(out, tmp_path):
    os.mkfifo(pipe := tmp_path / "decided.csv")
    command = [sys.executable, "-m", "reviewcal_stan", "decide", out, "--accept=9"]
    with subprocess.Popen([*command, "--decided", pipe], stderr=subprocess.PIPE) as deciding:
        with pipe.open("w", encoding="utf-8") as decisions:  # opens once it has loaded the old fit
            rc.fit(rc.example(), model="mean").export(out, accept=20)
            decisions.write("paper,decision\nP001,accept\n")
        _, error = deciding.communicate(timeout=120)
    assert (
        json.loads((out / "summary.json").read_text("utf-8")) == rc.load(out / "fit.nc").summary()
    )
    assert deciding.returncode == 2 and b"Another run has just replaced" in error


@pytest.mark.skipif(os.name != "posix", reason="uses POSIX limits")
def test_read_never_passes_off_part_of_the_table_as_the_whole(tmp_path):
    import resource

    with (tmp_path / "cut.csv").open("wb") as file:
        done = reviewcal(
            *("read", EXAMPLE),
            capture_output=False,
            stdout=file,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
        )
    assert done.returncode == 1 and done.stderr.endswith("The CSV is incomplete.\n")


def test_read_keeps_ids_as_text_and_they_read_back_the_same(tmp_path):
    rows = "=cmd(),@ann,1,=1+1,+A\n-2,@ann,2,x,B\n'tis,+44,3,'y,B\n"
    Path(source := tmp_path / "in.csv").write_text(
        "paper,reviewer,score,title,track\n" + rows, "utf-8"
    )
    printed = reviewcal("read", source).stdout
    cells = [cell for line in printed.splitlines() for cell in line.split(",")]
    assert "'=cmd()" in cells and not any(cell.startswith(tuple("=+-@")) for cell in cells)
    (tmp_path / "again.csv").write_text(printed, "utf-8")
    first, again = (rc.read_reviews(tmp_path / n).to_frame() for n in ("in.csv", "again.csv"))
    assert set(first["paper"]) == {"=cmd()", "-2", "'tis"}
    pd.testing.assert_frame_equal(first, again)
