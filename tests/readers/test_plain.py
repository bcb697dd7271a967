"""Plain tables: headers, scores, ids, and the doubts that stop a run."""

import re

import numpy as np
import pandas as pd
import pytest
from readers.dialects import xlsx

from reviewcal_stan import InputError, read_reviews
from reviewcal_stan.reviews.scale import Scale
from reviewcal_stan.support import Edge

HEADER = "paper,reviewer,score\n"


def with_scores(*cells):
    return HEADER + "".join(f'{row},ann,"{cell}"\n' for row, cell in enumerate(cells))


def scores(reviews):
    return reviews.to_frame()["score"].tolist()


@pytest.mark.parametrize(
    "header",
    [
        "Submission,Referee,Rating,Expertise",
        "PROPOSAL,JUDGE,OVERALL,CONFIDENCE",
        "paper_id,Reviewer E-mail,Overall score (1-5),Reviewer's confidence",
    ],
)
def test_common_headers(header, read):
    assert read(f"{header}\n7,ann,4,2\n").to_frame().to_numpy().tolist() == [["7", "ann", 4, 2]]


def test_exact_names_beat_look_alikes(read):
    reviews = read("id,paper,email,reviewer,final_score,grade,score\n1,7,a@x.org,ann,1,A,4\n")
    assert reviews.to_frame().iloc[0, :3].tolist() == ["7", "ann", 4]


def test_flags_name_columns(read):
    flags = {"paper": "Werk", "reviewer": "wer", "score": "Note", "track": "Gruppe"}
    reviews = read("Liste\nNote;Wer;Werk;Gruppe\n2,5;ann;7;B\n", **flags)
    assert reviews.to_frame().drop(columns="confidence").iloc[0].tolist() == ["7", "ann", 2.5, "B"]


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("8: accept, good paper", 8),
        ("+2", 2),
        ("−1", -1),
        ("-3 (strong reject)", -3),
        ("4/5", 4),
        ("3,5", 3.5),
        ("4. Good", 4),
        ("2 - weak", 2),
        ("85%", 85),
        ("\u00a04\u200b", 4),
    ],
)
def test_ways_to_write_a_score(cell, number, read):
    assert scores(read(with_scores(cell))) == [number]


@pytest.mark.parametrize(
    "cell",
    [
        "N/A?",
        "3-4",
        "3 or 4",
        "4:30",
        "4+",
        "inf",
        "1e99",
        "1_0",
        "4-Mar",
        "4. Mai",
        "1,234",
    ],
)
def test_a_doubtful_score_is_refused_with_its_row(cell, refusal):
    assert f'input, row 3: score "{cell}"' in refusal(with_scores("2", cell))


def test_three_decimals_after_a_comma_are_settled_by_context(read):
    assert scores(read(with_scores("4,667", "3,5"))) == [4.667, 3.5]
    assert scores(read(with_scores("4,667"), scale="1:5")) == [4.667]


def test_fractions_give_the_top_of_the_scale(read, refusal):
    assert read(with_scores("3/10", "5/10")).scale == Scale(1, 10, False, "assumed")
    assert "row 3" in refusal(with_scores("4/5", "4/10"))


def test_grades_take_the_order_given(read, refusal):
    file = with_scores("Good", "poor", " EXCELLENT")
    assert "--grades" in refusal(file)
    reviews = read(file, grades="poor, fair,good,excellent")
    assert scores(reviews) == [3, 1, 4]
    assert reviews.scale == Scale(1, 4)
    assert 'row 4: score "EXCELLENT" is not one of' in refusal(file, grades=["poor", "good"])


def test_labels_and_headers_guard_the_direction(read, refusal):
    file = with_scores("1: accept", "5: reject")
    assert "Add --lower-is-better" in refusal(file)
    assert scores(read(file, lower_is_better=True)) == [1, 5]
    assert "Add --lower-is-better" in refusal("paper,reviewer,rating (1 = best)\n1,ann,2\n")


def test_missing_scores_are_counted_and_their_papers_kept(read):
    reviews = read(with_scores("4", "", "NA") + "3,,\nMean,,4\nChecked by the office\n")
    assert reviews.source.skipped == {
        "row of totals or means": 1,
        "review with no score": 1,
        "score marked COI, NA or -": 1,
        "row of other text": 1,
    }
    assert list(reviews.papers.index) == ["0", "1", "2", "3"]


def test_confidence(read):
    file = "paper,reviewer,score,confidence\n1,ann,4,High\n2,ann,3,low\n3,ann,2,\n"
    np.testing.assert_equal(read(file).to_frame()["confidence"].to_numpy(), [3, 1, np.nan])
    assert not read(file, no_confidence=True).has_confidence


def test_ids_stay_text_and_only_addresses_merge(read, refusal):
    text = HEADER + "007,Ann@X.org,1\n7, ann@x.org ,2\nNA,Bo Li,3\n7,bo li,4\n"
    assert re.search(r'Fill in "NA".*\n.*"Bo Li" and "bo li"', refusal(text))  # both at once
    reviews = read(text, confirm=["placeholders", "look-alike-ids"])
    assert list(reviews.paper_ids) == ["007", "7", "NA"]
    assert list(reviews.reviewer_ids) == ["Bo Li", "ann@x.org", "bo li"]
    assert "1 pair of reviewer ids" in "".join(reviews.account(Edge.TERMINAL))
    assert "bo li" not in "".join(reviews.account(Edge.TERMINAL)).casefold()


def test_ids_that_all_gained_a_point_lose_it(read):
    assert list(read(HEADER + "1.0,ann,1\n2.0,ann,2\n").paper_ids) == ["1", "2"]
    assert list(read(HEADER + "1.0,ann,1\n1.1,ann,2\n").paper_ids) == ["1.0", "1.1"]


def test_an_exact_repeat_counts_once(read):
    reviews = read(HEADER + "1,ann,4\n" + HEADER + "1,ann,4.0\n")
    assert (scores(reviews), reviews.source.skipped) == ([4], {"exact repeat of a review": 1})


def test_a_stray_score_is_pointed_out(refusal):
    assert "Far from all other scores: 55" in refusal(with_scores(1, 2, 4, 5, 55))


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("", {}, "is empty"),
        (HEADER, {}, "no review with a score"),
        ("1,ann,4\n2,bo,3\n", {}, "Add a header"),
        ("paper,score\n1,4\n", {}, "--reviewer COLUMN"),
        ("paper,reviewer,novelty score\n1,ann,4\n", {}, "--score COLUMN"),
        ("paper,reviewer,rating,overall\n1,ann,4,3\n", {}, "Choose one with --score"),
        ("paper,reviewer,score,score\n1,ann,4,3\n", {}, "Rename or delete"),
        ("paper,judge,score,expertise,familiarity\n1,a,4,3,2\n", {}, "--no-confidence"),
        ("paper,email,ann,bo,total score\n1,a@x.org,1,2,3\n2,b@x.org,2,2,4\n", {}, "an author's"),
        ("id,work,reviewer,score\n1,x,ann,4\n2,x,bo,3\n", {}, "may number the reviews"),
        (HEADER + "1,V/Paper1/Reviewer_a,4\n2,V/Paper2/Reviewer_b,4\n", {}, "signatures"),
        (HEADER + "1,ann,4\n", {"score": "mark"}, 'no column "mark" for --score'),
        (HEADER + "1,ann,4\n", {"confidence": "score"}, "--score COLUMN"),
        (HEADER + "1,ann,4\n", {"paper": "score", "score": "score"}, "two roles"),
        (HEADER + "1,ann,4\n\n1,ann,5\n", {}, 'row 4: reviewer "ann" has two different scores'),
        (HEADER + "1,ann,4\n,bo,5\n", {}, "row 3: there is a score but no paper"),
        (HEADER + "1,,4\n", {}, "row 2: there is a score but no reviewer"),
        (HEADER + "1,#N/A,4\n", {}, "a formula's error"),
        (HEADER + "1.23E+11,ann,4\n", {}, "has been rounded"),
        (HEADER + "1,ann,4\n2,ann,4,5\n", {}, "row 3: there are 4 cells"),
        (HEADER + '1,"ann,4\n2,"bo",5\n', {}, "row 2: a quotation mark"),
        (HEADER + "1,ann,4\n2,an", {}, "row 3: the file ends in the middle"),
        ("1,ann,4\n" + HEADER + "2,ann,5\n", {}, "row 1: this looks like data"),
        (HEADER + "1,ann,-4\n", {"scale": "-3:3"}, "row 2: score -4 is outside the scale -3 to 3"),
        (HEADER + "1,ann,4\n", {"scale": (5, 1)}, "--lower-is-better"),
        (HEADER + "1,ann,4\n", {"scale": "1-5"}, "such as 1:10"),
        (HEADER + "1,ann,A\n", {"grades": "A,a"}, "each grade once"),
        (HEADER + "1,ann,4\n", {"format": "csv"}, "Choose from"),
        ("paper,reviewer,score,title\n1,a,4,X\n1,b,4,Y\n", {}, "give each its own id"),
    ],
)
def test_refusals_name_the_cause_or_the_way_out(content, options, expected, refusal):
    assert expected in refusal(content, **options)


def test_a_column_can_be_ignored(read):
    assert read("paper,reviewer,score,title\n1,a,4,X\n1,b,4,Y\n", title="").papers.shape == (1, 0)


def numbered(label, papers):
    rows = (
        f"{p},{label.format(n)},{n + p % 3 * (n == 1) + 2 * (n == 3)}\n"
        for p in range(papers)
        for n in (1, 2, 3)
    )
    return HEADER + "".join(rows)


@pytest.mark.parametrize(
    ("label", "papers"),
    [("Review {}", 2), ("AnonReviewer{}", 2), ("Reviewer #{}", 2), ("R{}", 60), ("{}", 60)],
)
def test_slots_need_confirming(label, papers, read, refusal):
    assert "--confirm-reviewers" in refusal(numbered(label, papers))
    assert read(numbered(label, papers), confirm_reviewers=True).n_reviewers == 3


def test_numbered_people_are_not_slots(read):
    assert read(numbered("R{}", 10)).n_reviewers == 3
    rows = (f"{p},Reviewer {(p + n) % 6 + 1},3\n" for p in range(60) for n in range(3))
    assert read(HEADER + "".join(rows)).n_reviewers == 6
    assert read(HEADER + "1,Reviewer 1,3\n2,Reviewer 1,3\n").n_reviewers == 1


def two_tracks(first, second):
    rng = np.random.default_rng(0)
    score = [rng.integers(low, high + 1, 45) for low, high in (first, second)]
    row = np.arange(90)
    columns = {"paper": row // 3, "reviewer": row % 20, "track": row // 45}
    return pd.DataFrame({**columns, "score": np.concatenate(score)})


@pytest.mark.parametrize("other", [(1, 10), (-3, 3), (0, 100)])
def test_tracks_on_different_scales_need_a_stated_scale(other):
    with pytest.raises(InputError, match=r"different scales.*scale="):
        read_reviews(two_tracks((1, 5), other))
    assert read_reviews(two_tracks((1, 5), other), scale=(-3, 100)).n_reviews == 90


def test_a_stronger_track_is_not_another_scale():
    assert read_reviews(two_tracks((1, 8), (5, 10))).n_reviews == 90


def test_several_sheets(read, refusal):
    header = ["paper", "reviewer", "score"]
    first = {"Notes": [["Confidential"]], "Round 1": [header, ["12", "ann", "4"]]}
    assert list(read(xlsx(first)).paper_ids) == ["12"]
    both = xlsx({**first, "Round 2": [header, ["12", "ann", "5"]]})
    assert "--sheet NAME" in refusal(both)
    assert scores(read(both, sheet="round 2")) == [5]
    assert 'Choose from "Notes"' in refusal(both, sheet="Round 3")


FRAME = pd.DataFrame({"paper": [12.0, 13.0], "reviewer": ["ann", "bo"], "score": [4.1, None]})


@pytest.mark.parametrize(
    "frame",
    [
        FRAME,
        FRAME.convert_dtypes(),
        FRAME.astype(object),
        FRAME.astype({"reviewer": "category", "score": "float32"}),
        FRAME.set_index(["paper", "reviewer"]),
    ],
)
def test_a_data_frame_is_read_and_left_unchanged(frame):
    before = frame.copy(deep=True)
    reviews = read_reviews(frame)
    assert reviews.to_frame().iloc[:, :3].to_numpy().tolist() == [["12", "ann", 4.1]]
    assert list(reviews.papers.index) == ["12", "13"]
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize("orient", ["records", "columns", "split", "table"])
def test_json_as_pandas_writes_it(orient, read):
    assert scores(read(FRAME.to_json(orient=orient))) == [4.1]
