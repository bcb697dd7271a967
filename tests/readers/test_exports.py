"""The traps of each review system's export."""

import json
import re

import pytest
from readers.dialects import delimited, xlsx

from reviewcal_stan import read_reviews
from reviewcal_stan.reviews.scale import Scale
from reviewcal_stan.support import Edge


def load(path):
    return json.loads(path.read_bytes())


def score_of(reviews, paper, reviewer):
    return reviews.to_frame().set_index(["paper", "reviewer"]).loc[(paper, reviewer), "score"]


@pytest.mark.parametrize(
    ("name", "skipped", "unreviewed"),
    [
        ("hotcrp-reviews/demo-reviews.csv", {"review with no score": 1}, []),
        ("hotcrp-api/reviews.json", {"draft or unstarted review": 1}, []),
        ("hotcrp-narrow/reviews.csv", {"draft or unstarted review": 1}, []),
        ("hotcrp-rqc/demo-rqc.json", {"withdrawn, deleted or desk-rejected paper": 1}, []),
        ("easychair-2021/review.csv", {"superseded version": 1}, []),
        (
            "openreview-v1/notes.json",
            {"withdrawn, deleted or desk-rejected paper": 1, "review of such papers": 1},
            [],
        ),
        ("pretalx-csv/demo_reviews.csv", {"abstention": 1}, []),
        ("indico/abstracts.json", {}, ["13"]),
        ("panel-matrix/votes.csv", {"score marked COI, NA or -": 1}, ["13"]),
    ],
)
def test_what_is_left_out_is_counted(name, skipped, unreviewed, samples):
    reviews = read_reviews(samples / name)
    assert reviews.source.skipped == skipped
    assert list(reviews.papers.index[12:]) == unreviewed


def test_hotcrp_json_states_its_scale_and_letters(samples, read):
    export = load(samples / "hotcrp-rqc/demo-rqc.json")
    export["reviewform"]["OveMer"]["values"].append("Award")
    assert read(export, score="OveMer").scale == Scale(1, 6, False, "file")
    export["reviewform"]["OveMer"] |= {"start": "A", "flip": True}
    for paper in export["papers"][:12]:
        for review in paper["reviews"]:
            review["OveMer"] = "FEDCB"[review["OveMer"] - 1]
    reviews = read(export)
    assert reviews.source.grades == {"F": 1, "E": 2, "D": 3, "C": 4, "B": 5, "A": 6}
    assert score_of(reviews, "1", "k7q@example.org") == 5


def test_hotcrp_token_reviewers_stay_apart(samples, read, refusal):
    export = load(samples / "hotcrp-api/reviews.json")
    for review in export["reviews"][:2]:
        del review["reviewer_email"]
    assert read(export).n_reviewers == 8
    for review in export["reviews"][2:]:
        del review["reviewer_email"]
    assert "as a chair" in refusal(export)


def test_hotcrp_with_a_second_merit_field_asks(rows_of, read, refusal):
    header, *rows = rows_of("hotcrp-scores/demo-scores.csv")
    file = delimited([[*header, "PosRebOveMer"], *([*row, "2"] for row in rows)])
    assert '"OveMer", "PosRebOveMer". Choose one with --score' in refusal(file)
    assert set(read(file, score="posrebovemer").to_frame()["score"]) == {2}


def test_hotcrp_desk_rejection_removes_its_reviews(rows_of, read):
    rows = rows_of("hotcrp-scores/demo-scores.csv")
    for row in rows[4:7]:
        row[2] = "Desk rejected"
    assert "2" not in read(delimited(rows)).papers.index


def test_grades_cannot_be_reversed(samples, refusal):
    path = samples / "hotcrp-letters/demo-scores.csv"
    assert "Drop --lower-is-better" in refusal(path, lower_is_better=True)


@pytest.mark.parametrize("folder", ["easychair-2018", "easychair-2021", "easychair-2024"])
def test_easychair_subreviewers(folder, samples, assert_expected):
    reviews = read_reviews(samples / folder / "review.csv", subreviewers=True)
    assert_expected(reviews, "easychair-2024", "expected-by-subreviewer.csv")


def test_easychair_with_a_stale_list_of_submissions(copy_of, rows_of, refusal):
    folder = copy_of("easychair-2024")
    (folder / "submission.csv").write_bytes(delimited(rows_of("easychair-2024/submission.csv")[:9]))
    assert 'submission "9" is not in submission.csv' in refusal(folder / "review.csv")


def test_easychair_does_not_lose_a_damaged_first_row(rows_of, refusal):
    rows = rows_of("easychair-2018/review.csv")
    rows[0][0] = "?"
    assert "row 1: this looks like data" in refusal(delimited(rows))


def cmt(*tracks):
    sheets = {}
    for track, (questions, answers) in enumerate(tracks):
        rows = [[f"{track}{n}", f"r{n % 2}@x.org", *answer] for n, answer in enumerate(answers)]
        sheets[f"T{track}"] = [["Paper ID", "Reviewer Email", *questions], *rows]
    return xlsx(sheets)


OVERALL = ["Q1 (Overall rating)", "Q1 (Overall rating - Value)"]


def test_cmt_labels_show_a_reversed_scale(read, refusal):
    file = cmt((OVERALL, [["Accept", "1"], ["Reject", "3"]]))
    assert "Add --lower-is-better" in refusal(file)
    assert 'Labels: 1 = "Accept", 3 = "Reject".' in read(file, lower_is_better=True).account(
        Edge.TERMINAL
    )


def test_cmt_tracks_that_value_a_label_differently(read, refusal):
    file = cmt((OVERALL, [["Accept", "4"]]), (OVERALL, [["Accept", "8"]]))
    assert '"Accept" is 4 in "T0" and 8 in "T1"' in refusal(file)
    assert read(file, sheet="T1").to_frame()["score"].tolist() == [8]


def test_cmt_question_numbers_differ_between_tracks(read, refusal):
    first = ["Q1 (How good? - Value)", "Q2 (How long? - Value)"]
    second = ["Q1 (How long? - Value)", "Q2 (How good? - Value)"]
    file = cmt((first, [["4", "9"]]), (second, [["9", "5"]]))
    assert "not the same question in every track" in refusal(file, score="Q1")
    assert read(file, score="how good").to_frame()["score"].tolist() == [4, 5]


def test_openreview_needs_a_group_for_every_signature(samples, write, refusal, assert_expected):
    notes = write((samples / "openreview-v2/notes.json").read_bytes(), "notes.json")
    assert "--groups FILE" in refusal(notes)
    groups = load(samples / "openreview-v2/groups.json")["groups"]
    assert_expected(read_reviews(notes, groups=write(groups, "people")), "openreview-v2")
    assert 'Reviewer_vUUE" has no group' in refusal(notes, groups=write(groups[1:], "people"))


def test_openreview_signed_reviews_need_no_groups(samples, read, assert_expected):
    export = load(samples / "openreview-v1/notes.json")
    groups = load(samples / "openreview-v1/groups.json")["groups"]
    members = {group["id"]: group["members"] for group in groups}
    for note in export["notes"][13:]:
        note["signatures"] = members[note["signatures"][0]]
    assert_expected(read(export), "openreview-v1")


def test_openreview_partial_downloads(samples, refusal):
    export = load(samples / "openreview-v2/notes.json")
    assert "13 of 2,000 notes" in refusal({**export, "count": 2000})
    for note in export["notes"]:
        del note["details"]
    assert "to_json() drops their replies" in refusal(export)


def on_a_second_form(samples, keep):
    """The export, with those of the first paper's reviews that `keep` selects on another form."""
    export = load(samples / "openreview-v2/notes.json")
    replies = export["notes"][0]["details"]["replies"]
    moved = [note for note in replies if note["invitations"][0].endswith("/Official_Review")][keep]
    for note in moved:
        note["invitations"][0] = note["invitations"][0].replace("Official_", "Position_Paper_")
    return export, moved


def test_openreview_reads_a_second_form_for_other_papers(samples, read, assert_expected):
    export, moved = on_a_second_form(samples, slice(None))
    reviews = read(export, groups=samples / "openreview-v2/groups.json")
    assert_expected(reviews, "openreview-v2")
    assert f'Also read: {len(moved)} reviews on the form "Position_Paper_Review"' in repr(reviews)


def test_openreview_warns_of_a_second_form_that_it_cannot_join(samples, read):
    same_paper, _ = on_a_second_form(samples, slice(1))
    other_score, moved = on_a_second_form(samples, slice(None))
    for note in moved:
        note["content"]["position"] = note["content"].pop("rating")
    for export in (same_paper, other_score):
        reviews = read(export, groups=samples / "openreview-v2/groups.json")
        assert reviews.n_reviews < 36 and "Check: Not read: " in repr(reviews)


def test_openreview_names_papers_that_are_already_rejected(samples, read, assert_expected):
    export = load(samples / "openreview-v2/notes.json")
    export["notes"][0]["content"]["venueid"] = {"value": "Demo/Rejected_Submission"}
    reviews = read(export, groups=samples / "openreview-v2/groups.json")
    assert_expected(reviews, "openreview-v2")
    assert 'Still competing: 1 paper marked "rejected"' in repr(reviews)


def test_pretalx_independent_categories_count_for_nothing(read):
    header = "Score,Score in “Fit”,Score in “Level”,Proposal ID,Reviewer email,Fit,Level\n"
    rows = (f"{2 * (n % 5)},,,A{n // 3},r{n % 3}@x.org,{n % 5},{n % 4 or ''}\n" for n in range(30))
    reviews = read(header + "".join(rows))
    assert reviews.n_reviews == 30 and "Check" not in repr(reviews)


def test_pretalx_zero_is_a_score(read):
    reviews = read("Score,Text,Proposal ID,Reviewer email\n0.00,,AB,a@x.org\n,,AB,b@x.org\n")
    assert reviews.to_frame()["score"].tolist() == [0]


def test_pretalx_totals_over_different_categories(refusal):
    header = "Score,Score in “Fit”,Score in “Depth”,Proposal ID,Reviewer email,Fit,Depth\n"
    one = "".join(f"{n % 3},,,A{n},r{n % 4}@x.org,{n % 3},\n" for n in range(15))
    two = "".join(f"{n % 3 + 2},,,B{n},r{n % 4}@x.org,{n % 3},2\n" for n in range(15))
    assert '"Fit" has scores from 0 to 2, and "Fit + Depth" from 2' in refusal(header + one + two)
    assert "writes it over the total" in refusal(header.replace("“Fit”", "“Score”") + one)


def test_indico_scores_are_means_of_the_scored_questions(samples, read):
    export = load(samples / "indico/abstracts.json")
    export["questions"].append({"id": 74, "no_score": False, "title": "Depth"})
    first, second = export["abstracts"][0]["reviews"][:2]
    first["ratings"] += [{"question": 74, "value": 2}, {"question": 99, "value": 1}]
    other_track = {**second, "ratings": [{"question": 71, "value": 1}]}
    export["abstracts"][0]["reviews"].append(other_track)
    export["abstracts"][1]["state"] = "merged"
    reviews = read(export)
    assert score_of(reviews, "1", "k7q@example.org") == (5 + 2) / 2
    assert score_of(reviews, "1", "m2x@example.org") == (4 + 1) / 2
    assert "2" not in reviews.papers.index
    assert score_of(read(export, score="Overall quality"), "1", "k7q@example.org") == 5


def test_a_flag_for_another_format_is_refused(samples, refusal):
    assert "Drop --subreviewers" in refusal(samples / "expected.csv", subreviewers=True)


def test_openreview_as_the_documented_script_saves_it(samples, write, assert_expected):
    """Bare lists, with the venue's other groups among the reviewers'."""
    groups = load(samples / "openreview-v2/groups.json")["groups"]
    write([{"id": "Venue/Submission1", "members": None}, *groups], "groups.json")
    notes = write(load(samples / "openreview-v2/notes.json")["notes"], "notes.json")
    assert_expected(read_reviews(notes), "openreview-v2")


def test_hotcrp_papers_that_a_conflicted_chair_cannot_see_stop_the_run(samples, write, refusal):
    export = json.loads((samples / "hotcrp-rqc/demo-rqc.json").read_bytes())
    theirs, *others = export["papers"]
    hidden = write(export | {"papers": [{"pid": theirs["pid"], "error": "No permission"}, *others]})
    assert f'withholds the papers "{theirs["pid"]}"' in refusal(hidden)
    assert str(theirs["pid"]) not in read_reviews(hidden, confirm="withheld").papers.index
    assert read_reviews([hidden, write(export | {"papers": [theirs]}, "rest")]).n_reviews == 36


@pytest.mark.parametrize(
    ("name", "unmarked"),
    [
        ("hotcrp-scores/demo-scores.csv", ["withdrawn", "metareviews"]),  # it has a decision column
        ("hotcrp-api/reviews.json", ["withdrawn"]),
        ("hotcrp-rqc/demo-rqc.json", []),
    ],
)
def test_hotcrp_says_what_an_export_does_not_mark(samples, name, unmarked):
    assert re.findall(r"does not mark (\w+)", repr(read_reviews(samples / name))) == unmarked
