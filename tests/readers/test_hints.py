"""Warnings from the numbers, under headers in no language that we know, and none without cause."""

import numpy as np
import pandas as pd
import pytest

import reviewcal_stan as rc
from reviewcal_stan.support import Edge


def said(table, **keywords):
    """A stop counts as a check, so that a table with no "Check" has been read without a word."""
    try:
        return repr(rc.read_reviews(table, **keywords))
    except rc.InputError as error:
        return f"Check, and stop: {error}"


@pytest.fixture
def votes():
    rng = np.random.default_rng(0)
    scores = np.clip(rng.normal(5.5, 1.5, (12, 1)) + rng.normal(0, 1, (12, 4)), 1, 10).round()
    return pd.DataFrame(scores, columns=["Aa", "Bb", "Cc", "Dd"]).rename_axis("paper").reset_index()


@pytest.fixture
def long(votes):
    return votes.melt("paper", var_name="reviewer", value_name="score")


@pytest.mark.parametrize("method", ["min", "dense", "average"])
@pytest.mark.parametrize("ascending", [False, True])
def test_a_column_that_ranks_the_others(votes, method, ascending):
    votes["Sija"] = votes.iloc[:, 1:].sum(axis=1).rank(method=method, ascending=ascending)
    assert 'ranks or numbers the rows. It is "Sija"' in said(votes)
    confirmed = rc.read_reviews(votes, confirm=["odd-assessor", "stray-scores"])
    assert "Sija" not in " ".join(confirmed.account(Edge.TERMINAL))  # it may be a person
    assert "Check" not in said(votes, ignore="Sija")


@pytest.mark.parametrize("values", [(0, 1), (1, 2)])
def test_a_column_of_two_values(votes, values):
    assert 'the others have many. It is "Uusi"' in said(votes.assign(Uusi=values * 6))


def test_ids_that_restart_and_the_flags_that_part_them(long):
    others = long.assign(Sarja=2, reviewer=long["reviewer"] + "x")
    assert "Check" not in said(pd.concat([long.assign(Sarja=1), others]))  # who agree on each paper
    both = pd.concat([long.assign(Sarja=1), others.assign(paper=(long["paper"] + 5) % 12)])
    assert 'paper=["Sarja", "paper"]' in said(both)
    assert rc.read_reviews(both, paper=["Sarja", "paper"]).n_papers == 24
    assert "Check" not in said(both, paper=["Sarja", "paper"])


def test_a_column_that_describes_the_reviewers_of_named_papers_is_no_restart(long):
    named = long.assign(paper=[f"{'KLM'[n % 3]}{n}" for n in long["paper"]])
    assert "Check" not in said(named.assign(Maa=long["reviewer"] < "C"))


def test_reviewers_who_are_only_numbered_alike_on_each_paper(long):
    numbered = long.replace({"Aa": "T1", "Bb": "T2", "Cc": "T3", "Dd": "T4"})
    assert "Check" not in said(numbered)  # as a jury that scores everything
    numbered = numbered[:42]
    assert "places on each paper's list" in said(numbered)
    assert "Check" not in said(numbered, confirm_reviewers=True)


def test_a_forms_question_about_the_assessor_is_named_and_score_chooses_the_papers():
    form = pd.DataFrame({"Aika": "1.2.2026 9:00", "Kuka": ["Aa", "Bb"], "X: arvio": [3, 4]})
    form = form.assign(**{"Y: arvio": [5, 2], "Sarja": ["B", "C"], "Onko jano?": [1, 2]})
    assert '"Onko jano?" is unlike the other columns' in said(form, transpose=True)
    chosen = rc.read_reviews(form, transpose=True, score="arvio")
    assert list(chosen.paper_ids) == ["X: arvio", "Y: arvio"] and "Check" not in repr(chosen)


def test_placeholders_among_names(long):
    numbered = long.replace({"Aa": "Arvioija 1", "Bb": "Arvioija 2"})
    assert '"Arvioija 1", "Arvioija 2"' in said(numbered)
    assert "Check" not in said(numbered, confirm_reviewers=True)


def test_self_ratings_are_counted_but_equal_numbers_are_chance(long):
    peers = long.replace({"paper": {0: "Aa", 1: "Bb"}})
    assert "In 2 reviews the reviewer is the one reviewed" in said(peers)
    numbers = long.replace({"reviewer": {"Aa": 1, "Bb": 2, "Cc": 5, "Dd": 9}})
    assert "Check" not in said(numbers)


@pytest.mark.parametrize(
    ("weights", "slip", "warning"),
    [
        ([1, 1, 1], 0, None),
        ([0.5, 0.3, 0.2], 0, None),
        ([0, 1, 1], 0, 'leaves out "Xa"'),
        ([1, 1, 1], 3, 'In 1 row, "Yht" is not the sum'),
    ],
)
def test_a_total_against_its_criteria(long, weights, slip, warning):
    parts = np.random.default_rng(1).integers(1, 6, (len(long), 3))
    table = long.drop(columns="score").join(pd.DataFrame(parts, columns=["Xa", "Xb", "Xc"]))
    table["Yht"] = parts @ weights + slip * (table.index == 7)
    text = said(table, score="Yht")
    assert warning in text if warning else "Check" not in text
    assert 'Columns not read: "Xa", "Xb", "Xc".' in text


def test_weights_that_go_with_the_criteria_or_stand_in_their_headers(long):
    rows = pd.concat([long.assign(Osa="a", Paino=0.7), long.assign(Osa="b", Paino=0.3)])
    assert 'unequal weights in "Paino"' in said(rows, criterion="Osa")
    assert "weights" not in said(rows.assign(Paino=0.5), criterion="Osa")
    wide = long.assign(**{"Xa (70%)": 3, "Xb (30%)": long.pop("score")})
    assert "unequal weights" in said(wide, score=["Xa", "Xb"])


def test_honest_tables_get_no_warning(votes, long):
    yes_or_no = long.assign(score=(long["score"] > 5).astype(int))
    three_grades = long.assign(score=long["score"] // 4)
    narrow = votes.assign(Ee=(7, 8) * 6)
    for table in (votes, long, yes_or_no, three_grades, narrow, rc.example().to_frame()):
        assert "Check" not in said(table)


def test_a_frame_with_two_levels_of_columns(long):
    wide = long.assign(other=1).pivot(index="paper", columns="reviewer")
    for frame in (wide, wide.swaplevel(axis=1)):
        found = rc.read_reviews(frame, score="score").to_frame()
        assert found.groupby("reviewer")["score"].sum().to_dict() == (
            long.groupby("reviewer")["score"].sum().to_dict()
        )


@pytest.fixture
def pairs(votes):
    """Two reviews a row, whose reviewers take turns."""
    first, second = ["Aa", "Bb", "Cc"] * 4, ["Bb", "Cc", "Aa"] * 4
    columns = {"Kuka 1": first, "Arvio 1": votes["Aa"], "Kuka 2": second, "Arvio 2": votes["Bb"]}
    return votes[["paper"]].assign(**columns)


def test_a_column_of_scores_beside_the_pairs(votes, pairs):
    flags = {"reviewer": "Kuka", "score": "Arvio"}
    assert "Check" not in said(pairs, **flags)
    chair = pairs.assign(Puheenjohtaja=votes.iloc[:, 1:].mean(axis=1).round())
    assert 'ignore=["Puheenjohtaja"]' in said(chair, **flags)
    assert "Check" not in said(chair, ignore="Puheenjohtaja", **flags)
    paired = chair.rename(columns={"Puheenjohtaja": "Arvio 3"}).assign(**{"Kuka 3": "Dd"})
    assert rc.read_reviews(paired, **flags).n_reviews == 36
    assert 'ignore=["Chair score"]' in said(pairs[:3].assign(**{"Chair score": [9, 4, 5]}), **flags)


@pytest.mark.parametrize("figure", ["mean", "sum", "max"])
def test_a_summary_beside_the_pairs_is_no_further_score(votes, pairs, figure):
    pairs["Yhteensä"] = votes[["Aa", "Bb"]].agg(figure, axis=1)
    assert "Check" not in said(pairs, reviewer="Kuka", score="Arvio")


def test_slots_read_as_a_matrix_and_the_flag_that_finds_the_people(pairs):
    assert 'reviewer="Kuka"' in said(pairs, format="matrix", score="Arvio", confirm_reviewers=True)
    assert list(rc.read_reviews(pairs, reviewer="Kuka", score="Arvio").reviewer_ids) == [
        "Aa",
        "Bb",
        "Cc",
    ]
    comments = pairs.assign(**{f"Kuka {n}": [f"text {n} {i}" for i in range(12)] for n in (1, 2)})
    assert "who gave" not in said(comments, format="matrix", score="Arvio")


@pytest.mark.parametrize("names", [("OpeA", "OpeB", "OpeC"), ("Ope 1", "Ope 2", "Ope 3")])
def test_a_column_named_unlike_the_other_assessors(votes, names):
    votes.columns = ["paper", *names, "Koe"]
    assert 'no people, add ignore=["Koe"]' in said(votes)
    assert "named alike" not in said(votes, ignore="Koe")
    assert "Check" not in said(votes, confirm_reviewers=True)


def test_a_tick_box_is_no_group_in_which_ids_restart(long):
    assert "Check" not in said(long.assign(Rasti=np.where(long["reviewer"] < "C", "x", "")))
