"""A row for each proposal and a column for each assessor."""

import re

import pytest
from readers.dialects import xlsx

VOTES = [(1, 4, 2), (5, 3, 3), (2, 2, 5), (4, 1, 1), (3, 5, 3)]


def matrix(extra_header="", extra=lambda votes: "", header="proposal,Ann,Bo,Cy"):
    rows = [",".join(map(str, [f"P{n}", *votes, extra(votes)])) for n, votes in enumerate(VOTES)]
    return "\n".join([f"{header},{extra_header}", *rows, ""])


@pytest.mark.parametrize(
    ("header", "function"),
    [
        ("Mean", lambda votes: sum(votes) / 3),
        ("Total /15", sum),
        ("Final rank", min),
        ("Score", sum),
        ("Max", max),
        ("No. of reviews", len),
        ("Comments", lambda votes: "fine"),
    ],
)
def test_summaries_are_not_assessors(header, function, read):
    reviews = read(matrix(header, function) + "Average,3,3,3,3\n")
    assert list(reviews.reviewer_ids) == ["Ann", "Bo", "Cy"]
    assert reviews.n_reviews == 15
    assert re.search(f'(not read|a budget): "{re.escape(header)}".', repr(reviews))


def test_max_may_be_a_person(read):
    assert "Max" in read(matrix("Max", lambda votes: votes[0])).reviewer_ids


@pytest.mark.parametrize(
    ("header", "function", "doubt"),
    [
        ("Schnitt", lambda votes: round(sum(votes) / 3, 1), "gives the mean"),
        ("Summe", sum, "gives the sum"),
        ("Euros", lambda votes: 1000 * votes[0], "much larger"),
        ("Novelty", max, "criterion"),
        ("SD", lambda votes: votes[1], "initials"),
    ],
)
def test_a_doubtful_column_needs_confirming(header, function, doubt, read, refusal):
    assert doubt in refusal(matrix(header, function))
    assert read(matrix(header, function), confirm_reviewers=True, scale="0:5000").n_reviewers == 4


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("proposal,Ann,Bo\n1,AB,B\n2,C,BB\n", 'row 3, column "Bo": score "BB" is not one of'),
        ("proposal,Ann,Bo\n1,4,3\n2,5,x\n", 'row 3, column "Bo": score "x" is not a number'),
        ("proposal,Ann,Bo\n1,A,B\n2,C,D\n", "--grades"),
        (matrix(header="paper,Review 1,Review 2,Review 3"), "--confirm-reviewers"),
        (matrix(header="paper,score_a,score_b,score_c"), "--confirm-reviewers"),
        (matrix(header="paper,1st reviewer,2nd reviewer,3rd reviewer"), "--confirm-reviewers"),
        (matrix(header="paper,Ann,Bo,Ann"), "or the same as another"),
        (matrix(header="paper,Ann,,Cy"), "column 3 has entries but no header"),
        (matrix(header=",Ann,Bo,Cy"), "--format matrix"),
        ("paper,who,value\n1,ann,4\n2,bo,5\n", "If it names the reviewer"),
        ("paper,person,value\n1,1,4\n1,2,5\n", "--reviewer COLUMN"),
        (
            xlsx({"S": [["paper", "Ann", "Bo"], ["1", "4", "#DIV/0!"], ["2", "3", "3"]]}),
            '"#DIV/0!" is not a number',
        ),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "workbook",
)
def test_refusals(content, expected, refusal):
    assert expected in refusal(content)


def test_markers_titles_and_a_given_order(read):
    reviews = read("id,Title,Ann,Bo,Cy\n1,On x,A,coi,-\n2,On y,NA,C,B\n", grades="C,B,A")
    assert reviews.to_frame().drop(columns="confidence").to_numpy().tolist() == [
        ["1", "Ann", 3, "On x"],
        ["2", "Bo", 1, "On y"],
        ["2", "Cy", 2, "On y"],
    ]
    assert reviews.source.skipped == {"scores marked COI, NA or -": 3}


def test_an_unnamed_corner_is_read_on_request(read):
    assert read(matrix(header=",Ann,Bo,Cy"), format="matrix").n_reviews == 15
