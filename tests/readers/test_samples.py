"""Every sample reads as its expected file, also after being saved again in another form."""

import csv
from pathlib import Path

import pandas as pd
import pytest
from readers.dialects import DIALECTS, WORKBOOKS, delimited, zipped

import reviewcal_stan as rc
from reviewcal_stan.readers.tables.documents import open_document
from reviewcal_stan.support import Edge

EXPORTS = {
    "cmt-xls/Reviews.xls": "cmt",
    "easychair-2018/review.csv": "easychair",
    "easychair-2021/review.csv": "easychair",
    "easychair-2024/review.csv": "easychair",
    "easychair-xlsx/demo_data.xlsx": "easychair",
    "hotcrp-api/reviews.json": "hotcrp",
    "hotcrp-cli/reviews.csv": "hotcrp",
    "hotcrp-letters/demo-scores.csv": "hotcrp",
    "hotcrp-narrow/reviews.csv": "hotcrp",
    "hotcrp-reviews/demo-reviews.csv": "hotcrp",
    "hotcrp-rqc/demo-rqc.json": "hotcrp",
    "hotcrp-scores/demo-scores.csv": "hotcrp",
    "indico/abstracts.json": "indico",
    "openreview-v1/notes.json": "openreview",
    "openreview-v2/notes.json": "openreview",
    "panel-matrix/votes.csv": "matrix",
    "pretalx-csv/demo_reviews.csv": "pretalx",
    "pretalx-german/demo_reviews.csv": "pretalx",
    "pretalx-json/demo_reviews.json": "pretalx",
}
WAYS_OUT = {
    "cmt-ReviewRatings.txt": "Reviews.xls",
    "hotcrp-author-view.csv": "Scores (CSV)",
    "hotcrp-data.json": "Scores (CSV)",
    "indico-abstracts.csv": "abstracts.json",
    "openreview-console.csv": "notes.json and groups.json",
    "openreview-docs-recipe.csv": "notes.json and groups.json",
}


def test_every_sample_is_listed(samples):
    folders = {path.name for path in samples.iterdir() if path.is_dir()}
    assert folders == {Path(name).parent.name for name in EXPORTS} | {"refuse"}
    assert {path.name for path in (samples / "refuse").iterdir()} == set(WAYS_OUT)


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_is_recognised_by_content_alone(name, copy_of, assert_expected):
    folder, file = name.split("/")
    copy = copy_of(folder)
    path = (copy / file).rename(copy / "download.dat")
    reviews = rc.read_reviews(path)
    assert_expected(reviews, folder)
    assert reviews.source.format.lower().startswith(EXPORTS[name])
    assert_expected(rc.read_reviews(path, format=EXPORTS[name]), folder)


@pytest.mark.parametrize("name", EXPORTS)
def test_the_shareable_record_names_no_reviewer(name, samples):
    reviews = rc.read_reviews(samples / name)
    shared = repr({**vars(reviews.source), "notices": (), "sha256": ""}).casefold()
    shared += "\n".join(reviews.account(Edge.TERMINAL)).casefold()
    assert not any(word in shared for word in ("k7q", "m2x", "v5c", "assessor1", "@", "~member"))


@pytest.mark.parametrize("name", WAYS_OUT)
def test_an_unusable_export_is_refused_with_the_one_to_get(name, samples, refusal):
    assert WAYS_OUT[name] in refusal(samples / "refuse" / name)


@pytest.mark.parametrize(
    ("name", "way_out"),
    [
        ("easychair-2018/review_score.csv", "review.csv"),
        ("easychair-2024/submission.csv", "review.csv"),
        ("openreview-v2/groups.json", "Read notes.json"),
    ],
)
def test_a_companion_file_points_to_the_main_one(name, way_out, samples, refusal):
    assert way_out in refusal(samples / name)


def test_the_wrong_format_is_refused(samples, refusal):
    assert "Drop --format" in refusal(samples / "indico/abstracts.json", format="cmt")


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(
    "name",
    [
        "hotcrp-letters/demo-scores.csv",
        "hotcrp-reviews/demo-reviews.csv",
        "easychair-2024/review.csv",
        "pretalx-csv/demo_reviews.csv",
        "panel-matrix/votes.csv",
    ],
)
def test_an_export_saved_again_reads_the_same(name, dialect, rows_of, read, assert_expected):
    assert_expected(read(DIALECTS[dialect](rows_of(name))), Path(name).parent)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_example_saved_again_reads_the_same(dialect, read):
    original = rc.example().to_frame()
    rows = list(csv.reader(original.to_csv(index=False, float_format="%g").splitlines()))
    pd.testing.assert_frame_equal(read(DIALECTS[dialect](rows)).to_frame(), original)


@pytest.mark.parametrize("kind", WORKBOOKS)
def test_cmt_saved_again_keeps_its_tracks(kind, samples, read, assert_expected):
    sheets = open_document(samples / "cmt-xls/Reviews.xls").sheets
    reviews = read(WORKBOOKS[kind]({sheet.name: sheet.cells.tolist() for sheet in sheets}))
    assert_expected(reviews)
    assert reviews.papers.loc[["1", "9"], "track"].tolist() == ["Main", "Short"]


def test_the_easychair_zip_brings_its_submissions(rows_of, read, assert_expected):
    names = ("easychair-2024/review.csv", "easychair-2024/submission.csv")
    files = {name: delimited(rows_of(name)) for name in (*names, "easychair-2018/review_score.csv")}
    reviews = read(zipped({**files, "__MACOSX/._review.csv": b"\0\5", "empty.csv": b""}))
    assert_expected(reviews, "easychair-2024")
    assert reviews.source.skipped["withdrawn, deleted or desk-rejected papers"] == 2
    assert reviews.papers.loc["3", "title"] == 'Sample 3: commas, "quotes" & <tags>'
