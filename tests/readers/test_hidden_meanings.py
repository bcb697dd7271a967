"""Cells that mean something else than their place suggests, in any language. All are simulated."""

import numpy as np
import pandas as pd
import pytest
from helpers import listed_in
from scipy.stats import trim_mean

import reviewcal_stan as rc

JUDGES = ["Marta Ruiz", "Tom Beck", "Li Wei", "Sara Cohen", "Omar Ali"]


def jury(papers=14, judges=5, seed=0):
    rng = np.random.default_rng(seed)
    scores = rng.normal(6, 1.5, (papers, 1)) + rng.normal(0, 1.2, (papers, judges))
    entries = pd.Index([f"P{n:02}" for n in range(papers)], name="Entry")
    return pd.DataFrame(scores.round().clip(1, 10).astype(int), entries, JUDGES[:judges])


def long(matrix):
    return matrix.rename_axis(columns="Judge").stack().rename("Score").reset_index()


@pytest.mark.parametrize("layout", ["matrix", "long", "transposed"])
@pytest.mark.parametrize(
    "figure",
    [
        lambda votes: votes.mean(axis=1).round(),
        lambda votes: votes.mean(axis=1).round(1),
        lambda votes: votes.median(axis=1),
        lambda votes: trim_mean(votes, 0.2, axis=1).round(2),
    ],
)
def test_results_are_no_reviewer(figure, layout, read, refusal):
    table = jury().assign(Wertung=figure)
    options = {"transpose": layout == "transposed"}
    text = table.T.rename_axis("Judge").to_csv() if options["transpose"] else table.to_csv()
    if layout == "long":
        text = long(table).to_csv(index=False)
    assert "--ignore Wertung" in refusal(text, **options)
    if layout != "long":
        assert list(read(text, ignore="Wertung", **options).reviewer_ids) == sorted(JUDGES)


def test_a_judge_between_a_harsh_and_a_generous_one_is_a_person(read):
    middle = jury(30)["Li Wei"].clip(3, 8)
    table = pd.DataFrame({"Ann": middle - 2, "Bo": middle, "Cy": middle + 2})
    assert read(table.to_csv()).n_reviewers == 3


@pytest.mark.parametrize("weights", [(1, 1, 1), (0.5, 0.3, 0.2)])
def test_a_total_of_any_name_is_not_added_to_its_parts(weights, read):
    parts = pd.DataFrame({n: jury(seed=s).stack() for s, n in enumerate(["Idee", "Plan", "Ziel"])})
    table = parts.assign(Gesamt=parts @ weights).stack().rename_axis(["Entry", "Judge", "Teil"])
    reviews = read(table.rename("Score").to_csv(), criterion="Teil")
    assert reviews.to_frame()["score"].tolist() == parts.sum(axis=1).sort_index().tolist()


@pytest.mark.parametrize("suffix", [" (2)", "_2", ".1"])
def test_a_second_round_is_not_further_judges(suffix, read, refusal):
    text = jury().join(jury(seed=1).add_suffix(suffix)).to_csv()
    assert "second round" in refusal(text)
    assert read(text, ignore="*" + suffix).n_reviewers == 5


@pytest.mark.parametrize("header", ["Room", "Grade taught", "Berufsjahre"])
def test_a_judges_post_is_no_paper(header, refusal):
    table = jury(4).set_axis(["Aurora", "Beacon", "Cobalt", "Drift"]).T.rename_axis("Judge")
    table[header] = [4, 7, 3, 8, 5]
    assert f'"{header}" is unlike' in refusal(table.to_csv(), transpose=True)


def test_a_header_of_two_rows_offers_the_other_row(read, refusal):
    text = pd.concat({"Idee": jury(), "Ziel": jury(seed=1)}, axis=1).to_csv().splitlines()
    text = "\n".join([text[0], "Entry" + text[1], *text[3:]])
    assert "--score Idee --score Ziel" in refusal(text)
    assert list(read(text, score=["Idee", "Ziel"]).reviewer_ids) == sorted(JUDGES)


def test_judges_numbers_within_groups_are_no_paper(read, refusal):
    groups = {"Docentes": jury().T, "Alumnos": jury(seed=1).T}
    table = pd.concat({n: own.set_axis(range(1, 6)) for n, own in groups.items()})
    text = table.rename_axis(["Grupo", "Juez"]).to_csv()
    assert "--reviewer Grupo --reviewer Juez" in refusal(text, transpose=True)
    reviews = read(text, transpose=True, reviewer=["Grupo", "Juez"])
    assert (reviews.n_papers, reviews.n_reviewers) == (14, 10)


def test_comments_beside_a_matrixs_scores_are_passed_over(read):
    table = jury().assign(**{f"{judge} comments": "good" for judge in JUDGES})
    assert read(table.to_csv()).to_frame().equals(read(jury().to_csv()).to_frame())


@pytest.mark.parametrize("seed", range(1, 9))
def test_a_floor_that_half_the_scores_reach_is_no_code(seed):
    table = rc.simulate(papers=200, reviewers=25, confidence="none", seed=seed).reviews.to_frame()
    table["score"] = (table["score"] - table["score"].median()).clip(lower=0)
    assert rc.read_reviews(table).n_reviews == len(table)


def test_0_to_4_is_a_scale_unless_its_zeros_go_to_any_paper(read, refusal):
    weak, strong = [[0, 1, 2]] * 4 + [[1, 2, 2]] * 4, [[3, 3, 4]] * 8
    table = pd.DataFrame(weak + strong, columns=JUDGES[:3]).rename_axis("Entry")
    assert read(table.to_csv()).n_reviews == 48
    table.iloc[8:12, 0] = 0
    assert "--missing 0" in refusal(table.to_csv())


@pytest.mark.parametrize(("tick", "blank"), [("yes", "no"), ("x", ""), (True, False)])
def test_a_tick_under_withdrawn_takes_the_paper_out(tick, blank, read, tmp_path):
    votes = jury()
    best = votes.mean(axis=1).idxmax()
    ticks = pd.Series(np.where(votes.index == best, tick, blank), votes.index, name="Withdrawn?")
    for table in (votes.join(ticks).reset_index(), long(votes).join(ticks, on="Entry")):
        assert set(read(table.to_csv(index=False)).paper_ids) == set(votes.index) - {best}
    fit = rc.fit(rc.read_reviews(long(votes)), model="mean")
    fit.export(tmp_path / "out", accept=3, details=ticks.reset_index())
    assert best not in listed_in(tmp_path / "out")


@pytest.mark.parametrize(
    "person", ["Dr Tom Beck", "Beck, Tom", "T. Beck", "tom.beck@example.org", "Tóm Beck (Leeds)"]
)
def test_a_conflicted_score_cannot_count_under_another_spelling(person):
    conflicts = pd.DataFrame({"paper": ["P01"], "person": [person]})
    with pytest.raises(rc.InputError, match='which "Tom Beck" scored'):
        rc.fit(rc.read_reviews(long(jury())), model="mean", conflicts=conflicts)


@pytest.mark.parametrize("person", ["Ann Beck", "Tom Baker", "A. Beck"])
def test_a_namesake_is_another_person(person):
    conflicts = pd.DataFrame({"paper": ["P01"], "person": [person]})
    fit = rc.fit(rc.read_reviews(long(jury())), model="mean", conflicts=conflicts)
    assert fit.reviews.n_reviews == 70


@pytest.mark.parametrize("more", ["(WL)", "(Nachrücker)", "but declined", "at 6000"])
def test_an_acceptance_with_unknown_words_takes_no_place(more):
    fit = rc.fit(rc.read_reviews(long(jury())), model="mean")
    with pytest.raises(rc.InputError, match="decided_as"):
        fit.papers(accept=3, decided={"P01": f"Accepted {more}"})
    named = pd.DataFrame({"paper": ["P01"], "decision": "accept", "decided_as": "Vortrag"})
    assert fit.papers(accept=3, decided=named).set_index("paper")["decided_as"]["P01"] == "Vortrag"
