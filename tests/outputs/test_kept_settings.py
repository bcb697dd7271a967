"""A folder remembers how its call was read, fitted and decided, and no other call inherits that."""

from pathlib import Path

import pandas as pd
import pytest
from helpers import (
    TIES,
    contents,
    decided_in,
    despite,
    listed_in,
    papers_in,
    quiet_fit,
    refusal_of,
    run,
    said_by,
    summary_in,
)

import reviewcal_stan as rc

OUT = Path("reviewcal-out")
QUICK = "--model=platt-burges"


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    """Lower is better in these files. The early one has a twelfth of the reviews."""
    monkeypatch.chdir(tmp_path)
    table = rc.example().to_frame()
    table["score"] = 11 - table["score"]
    table.to_csv("all.csv", index=False)
    table[:30].to_csv("early.csv", index=False)
    return table


def test_late_reviews_keep_the_direction_the_model_the_rule_and_who_was_left_out(table):
    flags = "--lower-is-better", "--accept=4", QUICK, f"--without-reviewer={table['reviewer'][0]}"
    assert "Kept" not in said_by("fit", "early.csv", *flags)
    said = said_by("fit", "all.csv")
    said_by("fit", "all.csv", *flags, "--out=afresh")
    assert (OUT / "papers.csv").read_bytes() == Path("afresh/papers.csv").read_bytes()
    assert "Kept: --lower-is-better, --model platt-burges, --without-reviewer R0" in said
    assert "Reviews since the last fit: 323 new." in said and "Onto the list: P027" in said
    said_by("fit", "all.csv", "--accept=18")
    assert len(listed_in(OUT)) == 18 and "P027" in listed_in(OUT)


def test_a_setting_goes_by_forget_or_for_one_that_excludes_it(table):
    table.assign(cost=10).to_csv("all.csv", index=False)
    said_by(
        "fit",
        "all.csv",
        "--lower-is-better",
        "--accept=9",
        "--threshold=5",
        QUICK,
        "--prior=ridge=2",
    )
    assert "Dropped: --accept 9." in said_by("decide", OUT, "--budget=70", "--cost=cost")
    assert summary_in(OUT)["flags"] == {"--threshold": "5", "--budget": "70", "--cost": "cost"}
    said_by("decide", OUT, "--accept=8", "--forget", "--threshold")
    assert summary_in(OUT)["flags"] == {"--accept": "8"}
    assert "only `reviewcal fit`" in refusal_of(OUT, "decide", OUT, "--forget=lower-is-better")
    assert "names no setting" in refusal_of(OUT, "decide", OUT, "--forget=tresh")
    assert "given and forgotten" in refusal_of(OUT, "decide", OUT, "--forget=accept", "--accept=3")
    said = said_by("fit", "all.csv", "--forget=lower-is-better", "--model=mean")
    assert "Dropped: --prior ridge=2." in said and "higher is better" in said


def test_decide_keeps_the_rule_and_the_side_tables_whose_files_are_gone(table):
    details = pd.DataFrame({"paper": table["paper"].unique(), "status": ""})
    details.replace({"status": {"": None}}).assign(
        status=lambda t: t["paper"].map({"P027": "withdrawn"})
    ).to_csv("d.csv", index=False)
    Path("c.csv").write_text("paper,person\nP001,Ann\n", "utf-8")
    said_by(
        "fit",
        "all.csv",
        "--lower-is-better",
        "--accept=30",
        QUICK,
        "--details=d.csv",
        "--conflicts=c.csv",
        "--for=Ann",
    )
    for name in ("d.csv", "c.csv"):
        Path(name).unlink()
    before = contents(OUT)
    for path in OUT.iterdir():
        if path.name not in ("fit.nc", "round.sqlite"):
            path.unlink()
    assert "The list is as it was" in said_by("decide", OUT) and contents(OUT) == before
    said = said_by("decide", OUT, "--accept=20")
    assert "Kept: the details, the conflicts, the personal pages." in said and "harsher" not in said
    assert "P027" not in listed_in(OUT) and (OUT / "report-Ann.html").exists()
    said_by("decide", OUT, "--forget=conflicts")
    assert not (OUT / "report-Ann.html").exists()


def test_a_history_is_kept_in_the_fit(table):
    rc.simulate(papers=40, reviewers=45, seed=5).reviews.to_frame().to_csv("past.csv", index=False)
    run("fit", "all.csv", "--history=past.csv", "--method=gibbs", "--draws=20")
    Path("past.csv").unlink()
    before = (OUT / "papers.csv").read_bytes()
    assert "the history" in run("fit", "all.csv").stderr
    assert (OUT / "papers.csv").read_bytes() == before


@pytest.mark.parametrize("columns", [{}, {"score": "Merit"}])
def test_another_call_inherits_nothing_and_stops_at_decisions(table, columns):
    table.rename(columns=columns).to_csv("all.csv", index=False)
    rc.simulate(papers=120, reviewers=45, seed=9).reviews.to_frame().to_csv(
        "other.csv", index=False
    )
    first = (
        "fit",
        "all.csv",
        "--lower-is-better",
        "--accept=9",
        QUICK,
        *(f"--score={c}" for c in columns.values()),
    )
    said_by(*first)
    said = said_by("fit", "other.csv", "--model=mean")
    assert "holds another call" in said and "Kept" not in said and "higher is better" in said
    assert "selected" not in papers_in(OUT)
    said_by(*first)
    said_by("record", OUT, "accept", "P001")
    assert "To start afresh" in refusal_of(OUT, "fit", "other.csv", "--model=mean")


@pytest.mark.parametrize(
    "change",
    [
        lambda table: table.assign(score=table["score"] * 10),
        lambda table: table.assign(reviewer="someone " + table["reviewer"]),
        lambda table: table.assign(score=table["score"].mask(table.index % 3 == 0, 6)),
        lambda table: table[:6],
    ],
    ids=["rescaled", "renamed", "revised", "fewer"],
)
def test_the_same_call_is_known_in_another_form(table, change):
    said_by("fit", "all.csv", "--lower-is-better", "--threshold=10", QUICK)
    change(table).to_csv("again.csv", index=False)
    assert "Kept: --lower-is-better" in said_by("fit", "again.csv")


def test_a_kept_flag_that_fails_on_a_later_file_is_named(table):
    table.assign(remark="x").to_csv("first.csv", index=False)
    said_by("fit", "first.csv", "--ignore=remark", QUICK)
    assert "read with --ignore remark, as" in refusal_of(OUT, "fit", "all.csv")
    said_by("fit", "all.csv", "--forget=ignore")


@despite(TIES)
def test_python_amends_the_rule_and_cannot_turn_the_list_over_by_an_oversight(table, capsys):
    def fitted(without=None, **reading):
        return rc.fit(
            rc.read_reviews(table, **reading), model="platt-burges", without_reviewer=without
        )

    fitted("R001", lower_is_better=True).export(OUT, accept=9, threshold=5)
    fitted("R001", lower_is_better=True).export(OUT, accept=8)
    assert "Kept: threshold=5." in capsys.readouterr().err and summary_in(OUT)["threshold"] == 5
    for fit, name in (
        (fitted("R001"), "lower_is_better"),
        (fitted(lower_is_better=True), "without_reviewer"),
    ):
        with pytest.raises(rc.InputError, match=f'forget="{name}"'):
            fit.export(OUT)
    assert "--lower-is-better, --model platt-burges" in said_by("fit", "all.csv")
    fitted().export(OUT, forget=["lower_is_better", "without_reviewer", "threshold"])
    assert summary_in(OUT)["flags"] == {"--accept": "8"}
    with pytest.raises(TypeError, match="forget"):
        fitted().papers(3, forget="accept")


def test_a_what_if_starts_from_the_folder_and_leaves_it_alone(table):
    quiet_fit(rc.example(), model="bpb").export(OUT, accept=30, lottery=True)
    said_by("record", OUT, "reject", "P027")
    before = contents(OUT)
    said_by("decide", OUT, "--accept=10", "--lottery-seed=3", "--out=other")
    assert decided_in(Path("other")) == {"P027": "reject"} and len(listed_in(Path("other"))) == 10
    assert "The rule is 5 places" in said_by("explain", OUT, "P001", "--accept=5")
    assert contents(OUT) == before and not Path("other/round.sqlite").exists()


def test_a_decided_paper_that_the_new_reviews_speak_against_is_named(table):
    said_by("fit", "all.csv", "--lower-is-better", "--accept=30", QUICK)
    ranked = papers_in(OUT).index
    said_by("record", OUT, "accept", ranked[9], ranked[60])
    table.loc[table["paper"] == ranked[9], "score"] = 8
    table.to_csv("all.csv", index=False)
    (check,) = (line for line in said_by("fit", "all.csv").splitlines() if "is accepted" in line)
    assert check.startswith(f"Check: Paper {ranked[9]} is accepted, but has fallen from rank 10 to")


def test_a_fit_of_another_call_that_is_saved_into_the_folder_takes_no_decisions():
    said_by("fit", "all.csv", "--accept=30", QUICK)
    said_by("record", OUT, "accept", "P001")
    with pytest.warns(UserWarning, match="describe another fit"):
        rc.fit(rc.simulate().reviews, model="mean").save(OUT / "fit.nc")
    for name, *more in (["decide"], ["explain", "P001"], ["record", "accept", "P002"]):
        assert "is not the fit that" in refusal_of(OUT, name, OUT, *more)
    said_by("fit", "all.csv")
    assert decided_in(OUT) == {"P001": "accept"}
