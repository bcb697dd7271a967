"""A page for someone with a conflict of interest."""

import io
import re
from functools import cache

import numpy as np
import pandas as pd
import pytest
from helpers import data_of, despite, quiet_fit, quietly, rows_of
from hypothesis import Phase, given, settings, strategies as st

import reviewcal_stan as rc
from reviewcal_stan.decisions.results import Results
from reviewcal_stan.decisions.round import Entry, Round
from reviewcal_stan.decisions.settings import Settings
from reviewcal_stan.outputs.page import without
from reviewcal_stan.reviews.decision import Decision

HOTCRP = """paper,title,first,last,email,conflicttype
{0},Theirs,Zoë,Example,z@example.org,Author
P001,Another,Y,Example,y/../y@example.org,Pinned conflict
"""


def page_for(fit, folder, paper, **options):
    (folder / "conflicts.csv").write_text(HOTCRP.format(paper), encoding="utf-8")
    fit.export(folder / "out", **options, conflicts=folder / "conflicts.csv", for_="zoë example")
    return (folder / "out" / "report-z@example.org.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("lottery", [False, True])
def test_it_is_the_page_of_a_call_without_their_paper(example_fit, tmp_path, lottery):
    papers = example_fit.papers("A=25%,B=16", lottery=lottery).set_index("paper")
    theirs = papers[(papers["track"] == "A") & ~papers["title"].duplicated(keep=False)].iloc[10]
    page = page_for(example_fit, tmp_path, theirs.name, accept="A=25%,B=16", lottery=lottery)
    assert theirs.name not in page and theirs["title"] not in page and "example.org" not in page
    assert not re.search(r"\b(120|360) (papers|reviews)", page)
    rows = rows_of(page)
    assert list(rows["rank"]) == list(range(1, 120)) and "rank_low" not in rows
    assert list(rows["track_rank"]) == list(rows.groupby("track").cumcount() + 1)
    own, others = (rows[rows["track"] == track] for track in "AB")
    places = int(len(own) / 4 + 0.5)
    draws = example_fit.idata.posterior["quality"].sel(paper=list(own.index)).to_numpy()
    among_best = draws >= np.sort(draws)[..., -places, None]
    np.testing.assert_allclose(own["p_accept"], among_best.mean(axis=(0, 1)), atol=1e-4)
    assert list(own["selected"]) == [n < places for n in range(len(own))]
    assert list(others["selected"]) == list(papers["selected"][others.index])
    assert [pool["has_draw"] for pool in data_of(page)["pools"]] == [False, lottery]


THEIRS, RULES = ["P003", "P004"], ["places", "share", "budget"]
DECISIONS = st.sampled_from(list(Decision)[:4])


@cache
def small_fit():
    return quiet_fit(rc.simulate(papers=30, reviewers=12, tracks=2).reviews, model="bpb", draws=200)


@settings(max_examples=30, derandomize=True, deadline=None, database=None, phases=[Phase.generate])
@given(
    rule=st.sampled_from(RULES),
    by_track=st.booleans(),
    lottery=st.booleans(),
    others=st.dictionaries(st.sampled_from(["P001", "P007", "P012", "P020"]), DECISIONS),
    worlds=st.lists(
        st.tuples(
            st.lists(st.floats(2, 9), min_size=2, max_size=2),
            st.lists(st.integers(1, 30), min_size=2, max_size=2),
            st.dictionaries(st.sampled_from(THEIRS), DECISIONS),
        ),
        min_size=2,
        max_size=2,
    ),
)
@pytest.mark.slow
def test_the_page_owes_nothing_to_the_draws_costs_or_decisions_of_their_papers(
    rule, by_track, lottery, others, worlds
):
    amount, pages = {"places": 7, "share": "45%", "budget": 130}[rule], []
    small = small_fit()
    for qualities, costs, decisions in worlds:
        draws = small.idata.posterior["quality"].copy()
        draws.loc[{"paper": THEIRS}] += qualities - draws.sel(paper=THEIRS).mean().item() * np.ones(
            2
        )
        fit = quietly(rc.from_draws, small.reviews, draws)
        cost = pd.Series(np.resize([5, 20, 9], 30), fit.reviews.paper_ids)
        cost[THEIRS] = costs
        given = dict.fromkeys("AB", amount) if by_track else amount
        options = {"budget": given, "cost": "cost"} if rule == "budget" else {"accept": given}
        details = pd.DataFrame({"paper": cost.index, "cost": cost})
        round = Round().under(Settings.of(**options, details=details, lottery=lottery), "")
        round = Results(fit, round).round
        for paper, decision in (decisions | others).items():
            round = round.deciding([Entry("", paper, decision)])
        pages.append(without(Results(fit, round), THEIRS, "A member"))
    pd.testing.assert_frame_equal(*map(rows_of, pages), check_exact=True)
    assert len({re.sub(r"correlate only \S+", "", each) for each in pages}) == 1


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
