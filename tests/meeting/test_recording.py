"""`reviewcal record` and `rc.record`: a decision once recorded is never lost."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from helpers import quiet_fit, rows_of, run, words_of

import reviewcal_stan as rc

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(scope="module")
def fit():
    return quiet_fit(rc.example(), model="bpb")


@pytest.fixture
def out(fit, tmp_path):
    fit.export(tmp_path / "out", accept=30)
    return tmp_path / "out"


def papers_in(folder):
    return pd.read_csv(folder / "papers.csv", dtype={"paper": str}).set_index("paper")


def decided_in(folder):
    return papers_in(folder).get("decided", pd.Series()).dropna().to_dict()


def log_of(folder):
    return pd.read_csv(folder / "meeting-log.csv", dtype=str, keep_default_na=False)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".lock"}


def test_recording_gives_what_a_table_of_decisions_would(fit, out):
    rc.record(out, {"P001": "accept", "P002": "Rejected"}, note="=1+1, said\nthe chair")
    rc.record(out, {"P003": "withdraw", "P004": "accept"})
    papers = rc.record(out, {"P004": "reopen"})
    said = {"P001": "accept", "P002": "reject", "P003": "withdrawn"}
    pd.testing.assert_frame_equal(papers, fit.papers(30, decided=said))
    assert decided_in(out) == said
    log = log_of(out)
    assert list(log) == ["time", "paper", "decision", "note"]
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
        ({"P002": "maybe"}, "not accept, reject, withdraw or reopen"),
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


def test_several_at_once_lose_nothing(out):
    command = [sys.executable, "-m", "reviewcal_stan", "record", str(out), "accept"]
    ids = ["P001", "P002", "P003"]
    processes = [subprocess.Popen([*command, paper], stdout=subprocess.DEVNULL) for paper in ids]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert sorted(log_of(out)["paper"]) == ids and decided_in(out) == dict.fromkeys(ids, "accept")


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
        "9,decision,Rejected",
        "10,decision,Accepted",
    ]
    assert "\n10,tag,~~reviewcal_p#100\n" in (out / "hotcrp-tags.csv").read_text("utf-8")
    assert rows_of((out / "report-Member-A.html").read_text("utf-8"))["decided"]["8"] == "withdrawn"
    if sys.platform != "win32":
        assert (out / ".reviewcal.rule.json").stat().st_mode & 0o077 == 0


def test_decide_keeps_the_log_which_wins_over_a_table(out, tmp_path):
    rc.record(out, {"P001": "accept", "P002": "accept"})
    (table := tmp_path / "decided.csv").write_text(
        "paper,decision\nP001,reject\nP003,reject\n", "utf-8"
    )
    done = run("decide", out, "--accept", 20, "--decided", table)
    assert 'disagree on "P001"' in " ".join(done.stdout.split())
    assert decided_in(out) == {"P001": "accept", "P002": "accept", "P003": "reject"}
    assert rc.record(out, {"P004": "reject"})["selected"].sum() == 20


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


def test_a_folder_that_kept_no_rule_names_the_one_command_that_gives_it_one(fit, out):
    fit.export(out, accept="A=14,B=16", lottery=True, lottery_seed=3, decided={"P001": "reject"})
    (out / ".reviewcal.rule.json").unlink()
    before = (out / "papers.csv").read_bytes()
    refusal = run("record", out, "accept", "P002")
    assert refusal.exit_code == 2 and not (out / "meeting-log.csv").exists()
    assert run(*words_of(refusal.stderr.split("`")[1])[1:]).exit_code == 0
    assert (out / "papers.csv").read_bytes() == before
    assert run("record", out, "accept", "P002").exit_code == 0
    assert decided_in(out) == {"P001": "reject", "P002": "accept"}


@pytest.mark.parametrize(
    ("separator", "encoding"), [(",", "utf-8"), (";", "utf-8-sig"), ("\t", "utf-16")]
)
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
    assert done.exit_code == 1 and "safe in meeting-log.csv" in done.stderr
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
    assert "given all the places to other papers" in said and "chance" not in said


def test_a_new_draw_in_a_meeting_names_who_loses_and_how_to_keep_the_winners(fit, tmp_path):
    fit.export(tmp_path, accept=30, lottery=True)
    papers = rc.record(tmp_path, {"P027": "withdraw"})
    again = ["decide", tmp_path, "--accept", 30, "--lottery", "--lottery-seed", 5]
    said = run(*again).stdout
    flag = words_of(said.split("was announced, repeat the command with")[1].split(".\n")[0])
    assert "These had an award" in said and run(*again, *flag).exit_code == 0
    assert list(papers_in(tmp_path)["selected"]) == list(papers["selected"])


def test_a_cheap_paper_far_below_the_cut_is_flagged_and_explained(fit, tmp_path):
    ranked, out = list(fit.papers()["paper"]), tmp_path
    details = pd.DataFrame({"paper": ranked, "cost": [100] * 119 + [5]})
    fit.export(out, budget=1010, cost="cost", details=details)
    papers = papers_in(out)
    assert list(papers.index[papers["flags"].str.contains("leftover", na=False)]) == [ranked[-1]]
    said = " ".join(run("explain", out, ranked[-1]).stdout.split())
    assert "a budget of 1,010" in said and "not for its rank" in said
    assert "deserve" not in said


def test_a_saved_meeting_goes_on(tmp_path):
    out = shutil.copytree(FIXTURES / "meeting-1", tmp_path / "out")
    before = papers_in(FIXTURES / "meeting-1")
    rc.record(out, {before.index[-1]: "reopen"})
    pd.testing.assert_frame_equal(papers_in(out), before)
    assert json.loads((out / "decision.json").read_text("utf-8"))["withdrawn"] == 2
    assert (out / "report-Member-A.html").exists()


SPREADSHEETS = {
    "older copy": lambda log: log[:1],
    "sorted": lambda log: log[::-1],
    "rewritten id": lambda log: log.replace("P002", "P020"),
    "id as a date": lambda log: log.replace("P002", "03-Feb"),
}


@pytest.mark.parametrize("change", SPREADSHEETS)
def test_a_log_that_has_lost_a_decision_stops_every_command_until_it_is_restored(out, change):
    said = {"P001": "accept", "P002": "withdrawn", "P003": "reject"}
    rc.record(out, said)
    SPREADSHEETS[change](log_of(out)).to_csv(out / "meeting-log.csv", index=False)
    before = contents(out)
    for name, *more in (
        ["record", "accept", "P004"],
        ["decide", "--accept", 30],
        ["explain", "P001"],
    ):
        refusal = run(name, out, *more)
        assert refusal.exit_code == 2 and "copy meeting-log-backup.csv" in refusal.stderr
    assert contents(out) == before
    shutil.copy(out / "meeting-log-backup.csv", out / "meeting-log.csv")
    rc.record(out, {"P004": "accept"})
    assert decided_in(out) == said | {"P004": "accept"}


def test_a_change_that_was_meant_counts_once_the_backup_is_deleted(out):
    rc.record(out, {"P001": "accept", "P002": "accept"})
    log_of(out)[1:].to_csv(out / "meeting-log.csv", index=False)
    (out / "meeting-log-backup.csv").unlink()
    rc.record(out, {"P003": "reject"}, note=None)
    assert decided_in(out) == {"P002": "accept", "P003": "reject"}


def test_the_decisions_of_a_deleted_log_are_kept_aside(out):
    rc.record(out, {"P001": "accept"})
    (out / "meeting-log.csv").unlink()
    with pytest.warns(UserWarning, match="earlier-meeting-log.csv"):
        rc.record(out, {"P002": "reject"})
    assert decided_in(out) == {"P002": "reject"}
    assert list(pd.read_csv(out / "earlier-meeting-log.csv")["paper"]) == ["P001"]
