"""A page for someone with a conflict of interest."""

import io
import re
import warnings

import numpy as np
import pandas as pd
import pytest
from helpers import data_of, despite, quiet_fit, rows_of

import reviewcal_stan as rc

HOTCRP = """paper,title,first,last,email,conflicttype
{0},Theirs,Zoë,Example,z@example.org,Author
P001,Another,Y,Example,y/../y@example.org,Pinned conflict
"""


def page_for(fit, folder, paper, **options):
    (folder / "conflicts.csv").write_text(HOTCRP.format(paper), encoding="utf-8")
    fit.export(folder / "out", **options, conflicts=folder / "conflicts.csv", for_="zoë example")
    return (folder / "out" / "report-z@example.org.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("lottery", [False, True])
def test_no_trace_of_the_paper_is_left_and_other_chances_are_the_same(
    example_fit, tmp_path, lottery
):
    options = {"accept": "A=14,B=16", "lottery": lottery}
    papers = example_fit.papers(**options).set_index("paper")
    theirs = papers[(papers["track"] == "A") & ~papers["title"].duplicated(keep=False)].iloc[10]
    page = page_for(example_fit, tmp_path, theirs.name, **options)
    assert theirs.name not in page and theirs["title"] not in page and "example.org" not in page
    assert not re.search(r"\b(120|360) (papers|reviews)|\d places", page)
    data, rows = data_of(page), rows_of(page)
    assert list(rows["rank"]) == list(range(1, 120)) and "rank_low" not in rows
    assert list(rows["track_rank"]) == list(rows.groupby("track").cumcount() + 1)
    np.testing.assert_allclose(rows["p_accept"], papers["p_accept"][rows.index], atol=0.00501)
    assert data["pools"] == [
        {"track": "A", "hidden": True},
        {"track": "B", "places": 16, "budget": None},
    ]
    assert rows["selected"].isna().groupby(rows["track"]).mean().to_dict() == {"A": 1, "B": 0}


@despite("These qualities")
def test_the_page_is_the_same_whichever_side_of_the_cut_the_paper_lies(example_fit, tmp_path):
    """Its quality is moved from first to last, and the places with it, so that all else stands."""
    draws = example_fit.idata.posterior["quality"].copy()
    pages = []
    for quality, places in ((30, 31), (-20, 30)):
        draws.loc[{"paper": "P050"}] = quality + draws.sel(paper="P001") / 100
        with warnings.catch_warnings(action="ignore"):
            fit = rc.from_draws(example_fit.reviews, draws)
        assert fit.papers(places).set_index("paper").loc["P050", "selected"] == (quality > 0)
        page = page_for(fit, tmp_path, "P050", accept=places)
        pages.append(
            (
                re.sub(r'json">.*?</script>|correlate only \S+', "", page),
                data_of(page)["pools"],
                rows_of(page).drop(columns="review_priority"),
            )
        )
    assert pages[0][:2] == pages[1][:2]
    pd.testing.assert_frame_equal(pages[0][2], pages[1][2])


def test_all_get_a_safely_named_page_and_stale_ones_go(example_fit, tmp_path):
    conflicts = pd.read_csv(io.StringIO(HOTCRP.format("P002")))
    (tmp_path / "report-mine.html").write_text("my own", "utf-8")
    example_fit.export(tmp_path, accept=30, conflicts=conflicts, for_="all")
    names = {"report-z@example.org.html", "report-y-..-y@example.org.html", "report-mine.html"}
    assert {path.name for path in tmp_path.glob("report-*")} == names
    example_fit.export(tmp_path, forget="for")
    assert [path.name for path in tmp_path.glob("report-*")] == ["report-mine.html"]


@pytest.mark.parametrize(
    ("paper", "person", "message"),
    [
        ("P002", "nobody", '"nobody" has no row'),
        ("p002", "all", "Spell them alike"),
    ],
)
def test_an_unknown_person_or_a_misspelt_paper_writes_nothing(
    example_fit, tmp_path, paper, person, message
):
    conflicts = pd.read_csv(io.StringIO(HOTCRP.format(paper)))
    with pytest.raises(rc.InputError, match=message):
        example_fit.export(tmp_path, accept=30, conflicts=conflicts, for_=person)
    assert not list(tmp_path.iterdir())


def test_names_that_look_alike_get_their_own_pages_which_say_whose_they_are(example_fit, tmp_path):
    people = {"अमित": "P001", "अमृत": "P002", "Straße": "P003", "Strasse": "P004"}
    conflicts = pd.DataFrame({"paper": people.values(), "person": people.keys()})
    example_fit.export(tmp_path, accept=30, conflicts=conflicts, for_="all")
    for person, paper in people.items():
        (path,) = tmp_path.glob(f"report-{person}*.html")
        page = path.read_text(encoding="utf-8")
        assert f"<h1>Decision meeting: for {person}</h1>" in page
        assert set(people.values()) - set(rows_of(page).index) == {paper}


@despite("3 panels share")
def test_a_page_carries_the_chairs_warnings_and_speaks_of_no_flag(tmp_path):
    table = rc.example().to_frame()
    fit = quiet_fit(rc.read_reviews(table.assign(reviewer=table["reviewer"] + table["track"])))
    page = page_for(fit, tmp_path, "P002", accept=30)
    whole = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    notices = re.findall(r'<p class="notice">(.*?)</p>', whole.split("Agenda")[0])
    assert "share too few reviews" in notices[0] and notices[0] in page
    assert "--accept" not in whole.split("<h2>Agenda")[0] and "--accept" in whole


def test_the_moves_add_up_as_shown_and_scores_are_short(example_fit, tmp_path):
    table = example_fit.reviews.to_frame()
    quiet_fit(rc.read_reviews(table.assign(score=table["score"] / 3)), model="bpb+").export(
        tmp_path
    )
    rows = rows_of((tmp_path / "report.html").read_text(encoding="utf-8"))
    steps = rows[["raw_mean", "bias", "weighting", "shrinkage"]]
    np.testing.assert_allclose(steps.round(2).sum(axis=1), rows["quality"], atol=1e-9)
    assert not rows["scores"].str.contains(r"\.\d{3}").any()


@pytest.mark.parametrize("piled", [False, True])
def test_a_plain_misfit_is_put_into_words(tmp_path, piled):
    table = rc.simulate(papers=300).reviews.to_frame()
    table["score"] = table["score"].replace({4: 5, 6: 5} if piled else {})
    quiet_fit(rc.read_reviews(table), model="bpb").export(tmp_path, accept=30)
    assert (
        "far more often, or less" in (tmp_path / "report.html").read_text(encoding="utf-8")
    ) == piled
