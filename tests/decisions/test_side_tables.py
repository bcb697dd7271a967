"""--decided, --details and --conflicts never fail silently."""

import io

import pandas as pd
import pytest
from helpers import quiet_fit, rows_of, said_by, table_of

import reviewcal_stan as rc
from reviewcal_stan.readers.decisions import read_decisions

IDS = ["3.1", "3.10", "027", "5", "6"]


@pytest.fixture(scope="module")
def fit():
    rows = [(paper, f"r{n}", 2 + at + n) for at, paper in enumerate(IDS) for n in range(3)]
    return rc.fit(table_of(rows, scale="1:10"), model="mean")


def table(text):
    return pd.read_csv(io.StringIO(text), dtype=str)


def give(fit, folder, kind, ids):
    column = {"decided": "decision", "details": "title", "conflicts": "person"}[kind]
    given = {kind: pd.DataFrame({"paper": ids, column: "reject"})}
    fit.export(folder, accept=1, **given, for_="all" if kind == "conflicts" else None)


@pytest.mark.parametrize("kind", ["decided", "details", "conflicts"])
def test_an_id_that_only_a_spreadsheet_could_have_made_stops_the_run(fit, tmp_path, kind):
    with pytest.raises(rc.InputError, match='"27", where the reviews have "027"'):
        give(fit, tmp_path, kind, ["27", "5"])


@pytest.mark.parametrize("kind", ["decided", "details"])
def test_two_ids_that_became_one_stop_the_run(fit, tmp_path, kind):
    with pytest.raises(rc.InputError, match=r'"3\.1" twice, where the reviews have "3\.10"'):
        give(fit, tmp_path, kind, ["3.1", "3.1"])


@pytest.mark.parametrize("kind", ["decided", "conflicts"])
def test_an_id_that_could_be_another_papers_is_named_unless_the_table_shows_it_is_not(
    fit, tmp_path, kind
):
    with pytest.warns(UserWarning, match=r'"3\.1" or "3\.10"'):
        give(fit, tmp_path / "a", kind, ["3.1", "5"])
    give(fit, tmp_path / "b", kind, ["3.1", "027"])


@pytest.mark.parametrize("cell", ["Ann, Bob", "Bob and Ann", "Cy; Di", "c@x.org d@x.org"])
def test_two_people_in_one_cell_stop_the_run(fit, tmp_path, cell):
    conflicts = pd.DataFrame({"paper": ["5", "6"], "person": ["Ann", cell]})
    with pytest.raises(rc.InputError, match="is several people"):
        fit.export(tmp_path, conflicts=conflicts, for_="all")


def test_a_name_with_a_comma_is_one_person_with_a_warning(fit, tmp_path):
    with pytest.warns(UserWarning, match='"Lee, Ann" was taken as one person'):
        fit.export(tmp_path, conflicts=table('paper,person\n5,"Lee, Ann"'), for_="all")


@pytest.mark.parametrize(
    "text",
    [
        "paper,action,email,round,title\n5,primaryreview,a@x.org,R1,A title",
        "paper,title,review,reviewername,email,OveMer\n5,A title,5A,A,a@x.org,4",
        "paper,title,first,last,email,preference\n5,A title,A,B,a@x.org,20",
    ],
)
def test_hotcrps_other_downloads_are_not_conflicts(fit, tmp_path, text):
    with pytest.raises(rc.InputError, match="PC conflicts"):
        fit.export(tmp_path, conflicts=table(text), for_="all")


@pytest.mark.parametrize("status", ["Not funded", "Rejected"])
def test_a_status_that_leaves_a_paper_competing_is_named(fit, status):
    details = pd.DataFrame({"paper": IDS, "status": [status, "Submitted", "", "", "Accepted"]})
    hint = f'Still competing: 1 paper marked "{status}"'
    with pytest.warns(UserWarning, match=hint):
        fit.papers(1, details=details)
    with pytest.warns(UserWarning, match=hint):
        reviews = rc.read_reviews(fit.reviews.to_frame().merge(details), scale="1:10")
    for each, more in (
        (quiet_fit(reviews, model="mean", method="auto"), {}),
        (fit, {"details": details}),
    ):
        each.papers(1, decided={IDS[0]: "reject"}, **more)  # which settles it


def test_a_decision_may_say_more_but_not_leave_a_doubt():
    assert read_decisions({1: "Accepted as poster", 2: "Reject (late)"}) == {
        "1": ("accept", "Accepted as poster"),
        "2": ("reject", "Reject (late)"),
    }
    for said in ("Accept if revised", "accept/reject", "Accept?"):
        with pytest.raises(rc.InputError, match="is not accept, reject, waitlist"):
            read_decisions({1: said})


def test_decisions_are_kept_under_their_own_ids(fit, tmp_path):
    fit.export(tmp_path, accept=2, decided={"027": "accept", "6": "withdrawn"})
    said_by("decide", tmp_path, "--accept", 2)
    decided = rows_of((tmp_path / "report.html").read_text("utf-8"))["decided"]
    assert decided[decided != ""].to_dict() == {"027": "accept", "6": "withdrawn"}


def test_an_id_given_as_a_number_is_doubted_like_a_spreadsheets(fit, tmp_path):
    with pytest.warns(UserWarning, match=r'"3\.1" or "3\.10"'):
        fit.papers(2, decided={3.10: "accept"})
    fit.export(tmp_path, accept=2, decided={"3.1": "accept"})
    with pytest.warns(UserWarning, match=r'"3\.1" or "3\.10"'):
        rc.record(tmp_path, {3.10: "accept"})


@pytest.mark.parametrize("second", ["person", "Person 2", "Second person"])
def test_a_second_column_of_people_is_not_passed_over_in_silence(fit, tmp_path, second):
    conflicts = pd.DataFrame([["5", "Ann", "Bob"], ["6", "Bob", ""]])
    conflicts.columns = ["paper", "person", second]
    with pytest.warns(UserWarning, match="not safe to send"):
        fit.export(tmp_path, accept=1, conflicts=conflicts, for_="all")
