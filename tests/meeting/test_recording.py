"""`reviewcal record` and `rc.record`: a decision once recorded is never lost."""

import io

import pandas as pd
import pytest
from helpers import (
    contents,
    decided_in,
    despite,
    papers_in,
    quiet_fit,
    refusal_of,
    rows_of,
    run,
    said_by,
    words_of,
)

import reviewcal_stan as rc


@pytest.fixture(scope="module")
def fit():
    return quiet_fit(rc.example(), model="bpb")


@pytest.fixture
def out(fit, tmp_path):
    fit.export(tmp_path / "out", accept=30)
    return tmp_path / "out"


def log_of(folder):
    return pd.read_csv(folder / "meeting-log.csv", dtype=str, keep_default_na=False)


def test_recording_gives_what_a_table_of_decisions_would(fit, out):
    rc.record(out, {"P001": "accept", "P002": "Rejected"}, note="=1+1, said\nthe chair")
    rc.record(out, {"P003": "withdraw", "P004": "accept"})
    papers = rc.record(out, {"P004": "reopen"})
    said = {"P001": "accept", "P002": "reject", "P003": "withdrawn"}
    pd.testing.assert_frame_equal(papers, fit.papers(30, decided=said))
    assert decided_in(out) == said
    log = log_of(out)
    assert list(log) == ["time", "paper", "decision", "note", "login", "decided_as", "undoes"]
    assert list(log["decision"]) == ["accept", "reject", "withdraw", "accept", "reopen"]
    assert log["note"][0] == "'=1+1, said the chair"


def test_the_command_says_who_moved_and_what_is_left(out):
    ranked = papers_in(out).index
    done = run("record", out, "accept", ranked[40])
    assert done.stdout.strip().splitlines() == [
        f"Accepted: {ranked[40]}.",
        f"Onto the list: {ranked[40]}.",
        f"Off the list: {ranked[29]}.",
        "29 of 30 places left, for 119 undecided papers.",
    ]


@pytest.mark.parametrize(
    ("decisions", "message"),
    [
        ({"P002": "accept", "P999": "accept"}, 'no paper "P999"'),
        ({"P002": "maybe"}, "not accept, reject, waitlist, withdraw or reopen"),
        ({"P002": "undo"}, "no decision to take back"),
        ({"P002": "note"}, "nothing to note"),
        ({f"P{n:03}": "accept" for n in range(2, 32)}, "31 papers, for 30 places"),
        ({}, "at least one paper"),
    ],
)
def test_what_is_refused_changes_nothing(out, decisions, message):
    rc.record(out, {"P001": "accept"})
    before = contents(out)
    with pytest.raises(rc.InputError, match=message):
        rc.record(out, decisions)
    assert contents(out) == before


def test_a_moved_folder_refreshes_personal_pages_and_hotcrp_files_without_its_tables(tmp_path):
    table = rc.example().to_frame()
    table["paper"] = table["paper"].str.lstrip("P0")
    (conflicts := tmp_path / "conflicts.csv").write_text("paper,person\n7,Member A\n", "utf-8")
    fit = quiet_fit(rc.read_reviews(table), model="bpb")
    fit.export(tmp_path / "a", accept=30, hotcrp_tags=True, conflicts=conflicts, for_="all")
    conflicts.unlink()
    out = (tmp_path / "a").rename(tmp_path / "b")
    rc.record(out, {10: "accept", 9: "reject", 8: "withdraw"})
    assert (out / "hotcrp-decisions.csv").read_text("utf-8").splitlines() == [
        "paper,action,decision",
        "9,decision,no",
        "10,decision,yes",
    ]
    assert "\n10,tag,~~reviewcal_p#100\n" in (out / "hotcrp-tags.csv").read_text("utf-8")
    assert rows_of((out / "report-Member-A.html").read_text("utf-8"))["decided"]["8"] == "withdrawn"


def test_next_years_reviews_do_not_inherit_decisions_but_a_late_review_does(out):
    rc.record(out, {"P001": "accept"})
    before = contents(out)
    next_year = rc.example().to_frame()
    next_year["score"] = next_year["score"].sample(frac=1, random_state=0).to_numpy()
    with pytest.raises(rc.InputError, match="To start afresh"):
        rc.fit(rc.read_reviews(next_year), model="mean").export(out, accept=30)
    assert contents(out) == before
    quiet_fit(rc.read_reviews(rc.example().to_frame()[1:]), model="bpb").export(out, accept=30)
    assert decided_in(out) == {"P001": "accept"}


def test_a_folder_with_no_rule_names_the_command_that_gives_it_one(fit, out):
    fit.export(out, forget="accept")
    command = words_of(refusal_of(out, "record", out, "accept", "P002").split("as in: ")[1])
    said_by(*command[1:])
    said_by("record", out, "accept", "P002")


@pytest.mark.parametrize(
    ("separator", "encoding"), [(",", "utf-8"), (";", "utf-8-sig"), ("\t", "utf-16")]
)
@despite("meeting-log.csv had been changed")
def test_a_log_saved_by_a_spreadsheet_goes_on(out, separator, encoding):
    rc.record(out, {"P001": "accept"}, note="Très bien")
    text = log_of(out).to_csv(sep=separator, index=False).rstrip()
    (out / "meeting-log.csv").write_bytes(text.encode(encoding))
    rc.record(out, {"P002": "reject"})
    assert list(log_of(out)["note"]) == ["Très bien", ""]
    assert decided_in(out) == {"P001": "accept", "P002": "reject"}


def test_a_decision_is_safe_although_the_other_files_cannot_be_replaced(out, monkeypatch):
    def locked(*_):
        raise PermissionError("papers.csv is open in another program.")

    with monkeypatch.context() as patch:
        patch.setattr("reviewcal_stan.outputs.files.publish", locked)
        done = run("record", out, "accept", "P001")
    assert done.exit_code == 1 and "safe in round.sqlite" in done.stderr
    rc.record(out, {"P002": "reject"})
    assert decided_in(out) == {"P001": "accept", "P002": "reject"}


def test_explain_uses_the_folders_rule_and_log(out):
    best, second = papers_in(out).index[:2]
    rc.record(out, {best: "reject"})
    said = " ".join(run("explain", out, best).stdout.split())
    assert "The rule is 30 places." in said and "rejected by the committee" in said
    assert "deserves" not in said and "It is on the list" in run("explain", out, second).stdout


def test_explain_does_not_blame_the_reviews_when_the_places_have_gone(out):
    ranked = papers_in(out).index
    rc.record(out, dict.fromkeys(ranked[1:30], "accept"))
    assert "the decisions on other papers" in run("explain", out, ranked[30]).stdout
    rc.record(out, {ranked[31]: "accept"})
    said = run("explain", out, ranked[0]).stdout
    assert "the committee has given the room that it needs to others" in said


def test_undo_goes_back_one_step_and_a_note_is_no_step(out):
    rc.record(out, {"P001": "accept"}, as_="Oral")
    rc.record(out, {"P001": "reject", "P002": "reject"})
    rc.record(out, {"P001": "note"}, note="Ask the authors")
    assert decided_in(out) == {"P001": "reject", "P002": "reject"}
    assert "Back one step: P001." in said_by("record", out, "undo", "P001")
    assert papers_in(out).loc["P001", ["decided", "decided_as"]].tolist() == ["accept", "Oral"]
    said_by("record", out, "undo")
    assert decided_in(out) == {"P001": "accept"}
    rc.record(out, "undo")
    assert decided_in(out) == {} and "no decision" in refusal_of(out, "record", out, "undo")
    assert log_of(out).groupby("paper")["decision"].last().tolist() == ["reopen", "reopen"]


def test_names_notes_and_undos_survive_the_log_and_papers_csv(fit, out, tmp_path):
    fit.export(out, decided={"P001": "Accept (Oral)", "P002": "accepted as poster"})
    rc.record(out, {"P001": "accept", "P003": "waitlist", "P004": "reject"}, note="Agreed")
    rc.record(out, {"P004": "undo", "P005": "note"}, note="Late")
    ours = papers_in(out)[["decided", "decided_as"]]
    assert ours["decided_as"].dropna().to_dict() == {"P001": "Oral", "P002": "poster"}
    for name in ("meeting-log.csv", "papers.csv"):
        fit.export(other := tmp_path / name[:5], accept=30, decided=out / name)
        pd.testing.assert_frame_equal(papers_in(other)[list(ours)], ours)
        fit.export(out, decided=out / name)
    pd.testing.assert_frame_equal(log_of(tmp_path / "meeti"), log_of(out))
    assert "Agreed" not in (out / "report.html").read_text("utf-8")


def test_explain_with_no_paper_gives_a_letter_for_each(out):
    rc.settle(out, "rest", waitlist=2)
    letters = pd.read_csv(io.StringIO(run("explain", out).stdout)).set_index("paper")
    assert list(letters) == ["decided", "explanation"]
    assert letters["decided"].to_dict() == decided_in(out)
    for paper in letters.index[[0, 30, -1]]:
        assert letters["explanation"][paper].split() == run("explain", out, paper).stdout.split()
