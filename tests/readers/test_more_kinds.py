"""Further files of the kinds in kinds/, in other words. All are invented."""

import pandas as pd
import pytest
from helpers import command_in, run

from reviewcal_stan import InputError, read_reviews
from reviewcal_stan.support import Edge

PAIRS = ["1,Kim,4,Lou,5", "2,Lou,2,Ned,3", "3,Ned,1,Kim,2"]
SCORES = [
    row.split(",") for row in ["1,Kim,4", "1,Lou,5", "2,Lou,2", "2,Ned,3", "3,Kim,2", "3,Ned,1"]
]
EXPECTED = [",".join(row) for row in SCORES]


def each_review(header, *rows):
    """These rows for each review, where `rest` and `part` add up to its score `s`."""
    lines = (
        f"{paper},{who},{row.format(s=int(s), rest=int(s) - n % 2, part=n % 2, rank=n % 2 + 1)}"
        for n, (paper, who, s) in enumerate(SCORES)
        for row in rows
    )
    return [header, *lines]


FILES = {
    "second": ["Proposal,Reviewer,Score,Second reviewer,Second score", *PAIRS],
    "co": ["Proposal,Reviewer,Score,Co-reviewer,Co-reviewer score", *PAIRS],
    "lead": ["Proposal,Lead reviewer,Lead score,Secondary reviewer,Secondary score", *PAIRS],
    "average": ["Proposal,Judge 1,Score 1,Judge 2,Score 2,Score", *(f"{p},9" for p in PAIRS)],
    "rank-beside": each_review("Team,Judge,Idea,Demo,Rank", "{rest},{part},{rank}"),
    "sum-beside": each_review("Team,Judge,Idea,Plan,Result", "{rest},{part},{s}"),
    "total-row": each_review(
        "Application,Assessor,Part,Score", "Idea,{rest}", "Plan,{part}", "Total,{s}", "Confidence,3"
    ),
    "expertise": each_review("Proposal,Reviewer,Overall score,Applicant expertise", "{s},{rank}"),
    "alike": [
        "Proposal,Judge,Idea,Plan,Judge,Idea,Plan",
        "1,Kim,3,1,Lou,5,0",
        "2,Lou,1,1,Ned,2,1",
        "3,Ned,1,0,Kim,1,1",
    ],
    "beside": ["Proposal,Marker,Written,Marker,Viva,Total", *(f"{p},9" for p in PAIRS)],
    "score-first": [
        "Proposal,Try 1,Judge,Try 2,Judge",
        "1,4,Kim,5,Lou",
        "2,2,Lou,3,Ned",
        "3,1,Ned,2,Kim",
    ],
    "german": ["Antrag,Gutachter 1,Note 1,Gutachter 2,Note 2", *PAIRS],
    "two-rows": [
        "Proposal,Kim,,Lou,,Ned,",
        ",Score,Why,Score,Why,Score,Why",
        "1,4,a,5,b,,",
        "2,,,2,c,3,d",
        "3,2,e,,,1,f",
    ],
    "judges-below": [
        ",Idea,,,Plan,,",
        "Proposal,Kim,Lou,Ned,Kim,Lou,Ned",
        "1,3,4,,1,1,",
        "2,,1,2,,1,1",
        "3,1,,1,1,,0",
    ],
    "two-row-blocks": [",First,,Second,", "Proposal,Judge,Score,Judge,Score", *PAIRS],
    "survey": [
        "StartDate,ResponseId,Q1,Q2,Q3",
        "Start Date,Response ID,Project,Your name,Overall score",
        *(f"x,r{n},{row}" for n, row in enumerate(EXPECTED)),
    ],
    "form": [
        "Id,Sent,Who,1,2,3,Total,Remarks",
        "7,1.2.2026 9:00,Kim,4,,2,6,Fun",
        "8,1.2.2026 9:05,Lou,5,2,,7,",
        "9,1.2.2026 9:09,Ned,,3,1,4,",
    ],
    "form-twice": [
        "Sent,Who,1,2,3",
        "2026-02-01 9:30,Kim,4,,2",
        "2026-02-01 9:00,Kim,1,,1",
        "2026-02-01 9:05,Lou,5,2,",
        "2026-02-01 9:09,Ned,,3,1",
        "Total,,10,5,4",
    ],
    "grids": [
        "Name,Idea [1],Idea [2],Idea [3],Plan [1],Plan [2],Plan [3]",
        "Kim,3,,1,1,,1",
        "Lou,4,1,,1,1,",
        "Ned,,2,1,,1,0",
    ],
    "matrix-criteria": [
        "Proposal,Part,Kim,Lou,Ned",
        "1,Idea,3,4,",
        "1,Plan,1,1,",
        "2,Idea,,1,2",
        "2,Plan,,1,1",
        "3,Idea,1,,1",
        "3,Plan,1,,0",
    ],
}
CRITERIA = ["--score=Idea", "--score=Plan"]
FLAGS = {
    "rank-beside": ["--score=Idea", "--score=Demo"],
    "sum-beside": ["--score=Result"],
    "total-row": ["--criterion=Part"],
    "alike": CRITERIA,
    "score-first": ["--score=Try"],
    "german": ["--reviewer=Gutachter", "--score=Note", "--paper=Antrag"],
    "judges-below": CRITERIA,
    "form": ["--transpose"],
    "form-twice": ["--transpose", "--repeats=latest"],
    "grids": ["--transpose", *CRITERIA],
    "matrix-criteria": ["--format=matrix", "--criterion=Part"],
}


@pytest.fixture
def saved(tmp_path):
    def save(*lines, name="in.csv"):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_text("\n".join(lines), "utf-8")
        return path

    return save


def reading(*words):
    done = run("read", *words)
    assert done.exit_code == 0, done.stderr
    return [line.rstrip(",") for line in done.stdout.splitlines()[1:]]


@pytest.mark.parametrize("kind", FILES)
def test_each_gives_the_same_six_reviews(saved, kind):
    path, flags = saved(*FILES[kind]), FLAGS.get(kind, [])
    assert reading(path, *flags) == EXPECTED
    if flags:
        refusal = run("read", path).stderr
        assert flags[0].split("=")[0] in refusal
        assert not command_in(refusal) or reading(*command_in(refusal)[1:]) == EXPECTED


def test_files_of_one_name_are_told_apart_by_their_folders(saved):
    kim, lou = (saved("paper,score", f"{n},4", name=f"{n}/own.csv") for n in ("kim", "lou"))
    assert "--reviewer-from" in run("read", kim, lou).stderr
    assert reading(kim, lou, "--reviewer-from=file") == ["kim,kim/own,4", "lou,lou/own,4"]


def test_a_matrix_may_have_other_people_in_each_panel(saved):
    path = saved("Proposal,Panel,Member 1,Member 2", "1,N,4,3", "2,N,2,1", "3,S,3,5", "4,S,1,2")
    flags = "--reviewer Panel --format matrix"
    assert flags in run("read", path).stderr
    found = reading(path, *flags.split())
    assert found[::5] == ["1,N/Member 1,4", "3,S/Member 2,5"] and len(found) == 8


def test_a_criterion_called_talk_is_not_the_paper(saved):
    rows = "A,Kim,4,5,9", "A,Lou,3,4,7", "B,Kim,2,5,7", "B,Lou,1,1,2"
    found = reading(saved("Team,Judge,Demo,Talk,Total", *rows))
    assert found == ["A,Kim,9", "A,Lou,7", "B,Kim,7", "B,Lou,2"]


def test_a_later_conflict_takes_the_score_back(saved):
    rows = "2026-03-02 9:00,Kim,A,COI", "2026-03-01 9:00,Kim,A,2", "2026-03-01 9:00,Lou,A,3"
    assert reading(saved("Zeitstempel,Judge,Project,Score", *rows), "--repeats=latest") == [
        "A,Lou,3"
    ]


def test_the_last_acronym_may_look_like_a_total(saved):
    rows = "Proposal,Kim,Lou,Ned", "ALPHA,4,2,3", "BETA,5,1,3"
    assert read_reviews(saved(*rows, "SUM,2,4,1")).n_papers == 3
    assert read_reviews(saved(*rows, "SUM,9,3,6")).n_papers == 2


@pytest.mark.parametrize(
    ("lines", "options", "flag"),
    [
        (["Proposal,Kim,Lou", "A,1,2", "B,2,1", "C,3,3"], {}, "add --lower-is-better"),
        (["Team,Judge,Technical merit,Design", "A,Kim,2,5", "A,Lou,1,3"], {}, "--score Design"),
        (["Team,Judge,X,Y", "A,Kim,4,5", "A,Lou,3,-1"], {"score": ["X", "Y"]}, "--missing=-1"),
    ],
)
def test_a_doubt_names_its_flag(saved, lines, options, flag):
    with pytest.raises(InputError) as stop:
        read_reviews(saved(*lines), **options)
    assert flag in stop.value.text.worded(Edge.TERMINAL)


@pytest.mark.parametrize("header", ["Rater,Item A,Item B,Preferred", "judge,chosen,notChosen,n"])
def test_pairwise_choices_are_called_that(saved, header):
    with pytest.raises(InputError, match="pairwise"):
        read_reviews(saved(header, "Kim,1,2,1", "Kim,2,3,3", "Lou,1,3,1"))


def test_a_header_of_three_rows_keeps_the_names_in_its_first(saved):
    rows = ["Paper,Round 1,,,", ",First,,Second,", ",Judge,Score,Judge,Score", *PAIRS]
    assert reading(saved(*rows)) == EXPECTED


def test_rounds_side_by_side_are_named_and_one_can_be_left_out(saved):
    slots = ",First,,Second,,First,,Second,,Third,"
    header = ["Paper,Heat,,,,Final,,,,,", slots, ",Judge,Score" * 5]
    file = saved(*header, *(f"{row},Kim,9,Ned,8,Pia,7" for row in PAIRS))
    with pytest.raises(InputError, match=r'Final › First.*Heat › First.*read from "Paper"'):
        read_reviews(file)
    assert reading(file, "--ignore", "Final") == EXPECTED


def test_a_judge_under_two_rounds_is_one_person(saved):
    header = ["Paper,Heat,,,,Final,,,", ",Kim,,Lou,,Kim,,Lou,", ",Score,Note" * 4]
    reviews = read_reviews(saved(*header, "1,4,a,5,b,,,,", "2,,,,,2,c,3,d"), score="Score")
    assert list(reviews.reviewer_ids) == ["Kim", "Lou"] and reviews.n_reviews == 4


@pytest.mark.parametrize("comment", ["No.", "no"])
def test_a_comment_that_says_no_is_not_the_header(saved, comment):
    rows = [f"{row},{comment if at == 3 else 'fine'}" for at, row in enumerate(EXPECTED)]
    with pytest.raises(InputError, match="no column that is clearly the paper or the reviewer"):
        read_reviews(saved("Cake,Person,Rating,Notes", *rows))


def test_a_stray_separator_at_the_end_of_one_row_is_called_that(saved):
    with pytest.raises(InputError, match=r"row 3.*at the row's end"):
        read_reviews(saved("paper,reviewer,score", "1,Kim,4", "1,Lou,5,", "2,Kim,3"))


def test_a_workbook_that_is_not_understood_mentions_its_other_sheets(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "tasting.xlsx") as book:
        for sheet, header in (("Times", "Judge"), ("Liking", "Who")):
            table = pd.DataFrame(SCORES, columns=["Cake", header, sheet])
            table.to_excel(book, sheet_name=sheet, index=False)
    with pytest.raises(InputError, match="If another sheet holds the scores"):
        read_reviews(path)


def test_nested_json_is_called_that(saved):
    with pytest.raises(InputError, match="objects are nested"):
        read_reviews(saved('{"1": {"1": {"first": 7, "second": 8}}, "2": {"1": {"first": 5}}}'))
