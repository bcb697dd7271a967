"""Tables with a plausible wrong reading, and their ordinary neighbours."""

import numpy as np
import pytest

from reviewcal_stan import InputError
from reviewcal_stan.readers.decisions import read_decisions
from reviewcal_stan.readers.tables import open_document
from reviewcal_stan.support import Edge, as_word

HEADER = "paper,reviewer,score"
VOTES = ["4,5,3", "2,3,1", "5,4,4", "1,2,2", "3,3,5", "4,2,3"]
TITLES = ["a", "a twin", "none", "wild", "split", "=1+1"]


def table(header, *rows):
    return "\n".join([header, *rows, ""])


def criteria(names):
    cells = ",".join(map(str, range(1, names.count(",") + 2)))
    return table(f"paper,reviewer,{names}", f"1,ann,{cells}", f"1,bo,{cells}")


def matrix(*last, ids=None):
    ids = ids or [f"Grant {n}" for n in range(1, 7)]
    rows = map(",".join, zip(ids, VOTES, strict=True))
    return table("Proposal,Ann Lee,Bob Ray,Cy Fox", *rows, *last)


def with_column(name, cells, votes=VOTES):
    rows = (f"P{n},{row},{cell}" for n, (row, cell) in enumerate(zip(votes, cells, strict=True)))
    return table(f"Proposal,Ann,Bo,Cy,{name}", *rows)


def with_statuses(name, *statuses):
    pairs = ["1,ann", "1,bo", "2,ann", "2,bo"]
    rows = (f"{pair},3,{said}" for pair, said in zip(pairs, statuses, strict=True))
    return table(f"{HEADER},{name}", *rows)


@pytest.mark.parametrize(
    "names",
    [
        "Relevance score,Impact score,Team score,Total",
        "Overall Impact,Approach,Environment score",
        "Overall Impact,Significance,Budget recommendation",
        "Novelty score,Clarity score,Technical score",
        "Novelty,Team score (1-5)",
    ],
)
def test_one_criterion_is_not_the_score(names, refusal):
    assert "--score" in refusal(criteria(names))


@pytest.mark.parametrize(
    "names",
    [
        "Significance,Approach,Overall Impact",
        "Novelty score,Impact score,Total",
        "Soundness,Presentation,Rating",
        "Novelty,Total budget,Final score (1-5)",
        "Team score",
    ],
)
def test_the_whole_score_is_found_among_criteria(names, read):
    assert read(criteria(names)).source.columns["score"] == names.split(",")[-1]


@pytest.mark.parametrize("label", ["Reviews completed", "Mean score given", "Mittelwert"])
def test_a_labelled_footer_is_skipped(label, read):
    reviews = read(matrix(f"{label},6,6,6"))
    assert (reviews.n_reviews, reviews.source.skipped) == (18, {"row of totals or means": 1})


@pytest.mark.parametrize("ids", [None, TITLES])
@pytest.mark.parametrize("cells", ["6,6,6", "19,19,18", "3.2,3.2,3", "3.17,3.17,3.00"])
def test_an_unknown_footer_stops_the_run(cells, ids, refusal):
    assert 'row 8: "Yhteensä" holds the' in refusal(matrix(f"Yhteensä,{cells}", "x,1,1,1", ids=ids))


def test_a_last_proposal_may_match_by_chance(read):
    assert read(matrix("Grant 7,6,6,6")).n_reviews == 21
    assert read(matrix("Mean field games,1,5,2", ids=TITLES)).n_reviews == 21
    assert read(table("paper,x,y", "a,1,2", "b,3,4", "c,5,3", "wild,3,3")).n_reviews == 8


@pytest.mark.parametrize(
    ("name", "statuses", "papers", "count"),
    [
        ("status", ("submitted", "withdrawn", "submitted", "submitted"), "12", 3),
        ("status", ("submitted", "duplicate", "declined", "submitted"), "12", 2),
        ("status", ("Withdrawn by reviewer", "", "", ""), "12", 3),
        ("status", ("Withdrawn by author", "", "Active", ""), "2", 2),
        ("status", ("Declined", "Declined", "Awarded", "Awarded"), "12", 4),
        ("status", ("Not withdrawn", "", "Reinstated", ""), "12", 4),
        ("Submission Status", ("Withdrawn", "Withdrawn", "Active", "Active"), "2", 2),
        ("review status", ("declined", "not started", "deleted", "submitted"), "12", 1),
    ],
)
def test_statuses(name, statuses, papers, count, read):
    reviews = read(with_statuses(name, *statuses))
    assert ("".join(sorted(reviews.papers.index)), reviews.n_reviews) == (papers, count)
    assert bool(reviews.source.skipped) == (count < 4)


def test_unclear_statuses_stop_the_run(refusal):
    assert "same status" in refusal(with_statuses("paper status", "withdrawn", "active", "", ""))
    assert '"review status"' in refusal(with_statuses("status", "declined", "", "", ""))


def test_a_matrix_loses_its_withdrawn_proposals(read):
    assert (
        read(with_column("Submission status", ["Withdrawn by author", *["Active"] * 5])).n_reviews
        == 15
    )


def headed(scale):
    return table(f'paper,reviewer,"Score {scale}"', "1,ann,1", "2,ann,4")


@pytest.mark.parametrize(
    "scale",
    [
        "({0}=excellent, {1}=poor)",
        "from {0} (outstanding) to {1} (very weak)",
        "(best = {0}, worst = {1})",
        "{0}-{1} (best to worst)",
        "1-5 (best = {0})",
        "({1} = worst)",
        "that you would give this proposal, all things considered, on the panel's usual scale "
        "({0} - strong accept, {1} - strong reject)",
    ],
)
def test_a_header_states_the_direction(scale, read, refusal):
    down, up = headed(scale.format(1, 5)), headed(scale.format(5, 1))
    assert "Add --lower-is-better" in refusal(down)
    assert "Drop --lower-is-better" in refusal(up, lower_is_better=True)
    assert read(down, lower_is_better=True).n_reviews == read(up).n_reviews == 2


@pytest.mark.parametrize("worse", ["Poor", "Fair", "Good", "Unacceptable"])
def test_labels_state_the_direction(worse, read, refusal):
    down = table(HEADER, "1,ann,1 - Excellent", f"2,ann,4 - {worse}")
    assert "Add --lower-is-better" in refusal(down)
    assert read(down, lower_is_better=True).n_reviews == 2
    assert read(table(HEADER, "1,ann,5 - Excellent", f"2,ann,2 - {worse}")).n_reviews == 2


@pytest.mark.parametrize("name", ["Paper ID", "ID"])
def test_papers_with_one_title_are_not_merged(name, read, refusal):
    file = table(f"{name},Paper,Reviewer,Score", "1,X,a,5", "2,X,b,1", "3,Y,a,3", "3,Y,b,3")
    assert f"--paper {as_word(name)}" in refusal(file)
    assert len(read(file, paper=name).papers) == 3


@pytest.mark.parametrize("name", ["Reviewer Email", "Email"])
def test_namesakes_are_not_merged(name, read, refusal):
    rows = ["1,Wei,w@a.org,5", "2,Wei,w@b.org,1", "1,Bo,b@a.org,3", "2,Bo,B@a.org,3"]
    file = table(f"Paper,Reviewer,{name},Score", *rows)
    assert f"--reviewer {as_word(name)}" in refusal(file)
    assert read(file, reviewer=name).n_reviewers == 3
    assert read(file.replace("w@b.org", "")).n_reviewers == 2


def test_row_numbers_and_authors_tell_nobody_apart(read):
    rows = ["1,7,x@a.org,a,1", "2,7,x@a.org,b,2", "3,8,y@a.org,a,3", "4,8,y@a.org,b,4"]
    assert read(table("id,paper,email,reviewer,score", *rows)).n_reviews == 4


@pytest.mark.parametrize("name", ["Duration (years)", "Resubmission", "Diff", "Rounded"])
def test_details_are_not_assessors(name, read):
    assert read(with_column(name, "121122")).n_reviewers == 3


@pytest.mark.parametrize(
    ("name", "cells"),
    [("Round", "121122"), ("Mittelwert", "424243"), ("Ero", "221122")],
)
def test_doubtful_columns_need_confirming(name, cells, read, refusal):
    assert f'It is "{name}"' in refusal(with_column(name, cells))
    assert read(with_column(name, cells), confirm_reviewers=True).n_reviewers == 4


def test_a_rounded_mean_is_known_by_its_numbers(refusal):
    votes = np.random.default_rng(0).integers(1, 6, (30, 3))
    rows = [",".join(map(str, row)) for row in votes]
    assert "gives the mean" in refusal(with_column("Ka", votes.mean(axis=1).round(), rows))


def test_an_average_is_no_reviewer(read, refusal):
    file = table(HEADER, "1,ann,5", "1,bo,4", "1,Average,4.5")
    assert read(file).source.skipped == {"row of totals or means": 1}
    assert "--confirm-reviewers" in refusal(file.replace("Average", "Consensus"))
    assert read(file.replace("Average", "Max")).n_reviewers == 3


@pytest.mark.parametrize("ids", [None, TITLES])
@pytest.mark.parametrize("note", ["Note: Bob Ray has a conflict on Grant 3", "Ray left at 3"])
def test_a_footnote_is_no_paper(note, ids, read):
    unreviewed = "An idea" if ids else "Grant 7"
    reviews = read(matrix(f"{unreviewed},,,", f"{note},,,", ids=ids))
    assert len(reviews.papers) == 7
    assert unreviewed in reviews.papers.index
    assert "Ray" not in "".join([*reviews.papers.index, *reviews.account(Edge.TERMINAL)])


def test_decisions_may_be_headed_decided(write):
    file = table("paper,rank,group,decided", "1,1,accept,reject", "2,2,accept,")
    assert read_decisions(open_document(write(file))) == {"1": ("reject", "")}
    assert read_decisions(open_document(write("paper,decision,decided\n1,accept,May\n"))) == {
        "1": ("accept", "")
    }
    with pytest.raises(InputError, match="both accepted and rejected"):
        read_decisions(open_document(write("paper,decision,decided\n1,accept,reject\n")))


def test_messages_say_whose_manual_they_mean(refusal):
    assert "the project's docs/inputs.md" in refusal(table(HEADER, "1,ann,4"), format="cmt")
