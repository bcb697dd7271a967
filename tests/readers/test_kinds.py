"""Each kind of file is read right, or its flags are named. A printed command reads it right."""

import csv
import io
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from helpers import command_in, run, uneven_reviews
from readers.dialects import DIALECTS

import reviewcal_stan as rc

KINDS = Path(__file__).with_name("kinds")
ASIDE = ("expected.csv", "flags", "must", "groups.json", "english-twin.csv")
# Whether the run stops, and what it says, where `must` asks for words.
SAID = {
    "criterion-rows-papers-in-columns": (True, "--transpose"),
    "detail-as-paper": (True, "--ignore 'Years teaching'"),
    "numbered-reviewers-false-alarm": (False, "^(?!.*--reviewer)"),
    "repeat-not-offered": (True, "--repeats mean"),
    "results-sheet-as-reviewer": (True, "mean of the others.*--ignore Master"),
    "reviewer-ids-restart-transposed": (True, "^(?!.*--paper .the col).*judge --reviewer group"),
    "round-and-judge-in-header": (True, "2 by 3.*a judge and a round"),
    "criterion-weights": (True, '--criterion.*unequal weights in "Weight" are not used'),
    "german-labels": (True, "1 means gut.*--lower-is-better"),
    "headerless-yes-no": (True, "seems to have no header"),
    "hotcrp-csv-withdrawn": (False, "does not mark withdrawn.*--details"),
    "hotcrp-expmet-and-expertise": (False, 'confidence = "RevExp"'),
    "hotcrp-expmet-as-confidence": (False, 'score = "OveMer", title'),
    "hotcrp-metareview": (False, r"Skipped: \d+ metareviews"),
    "indico-default-scale": (False, "Scale: 0 to 5"),
    "indico-papers-json": (True, "Indico's export of paper peer reviewing"),
    "labels-restart-per-panel": (True, "--reviewer panel --reviewer assessor"),
    "look-alike-ids": (False, '"007" and "7"'),
    "missing-code-large": (True, r"0 is taken as the lowest score in \d+ reviews.*--missing 0"),
    "negated-label": (True, "5 is taken as the better.*--confirm"),
    "one-reviewer-on-100": (True, "1 reviewer seem to be on another scale"),
    "pairwise-choices": (True, "pairwise choices(?!.*--score)"),
    "per-paper-pseudonyms": (False, "made afresh for each paper"),
    "placeholder-reviewers": (True, '2 reviewers are only.*"Evaluator 1", "Evaluator 2"'),
    "pretalx-clash-unticked": (True, "may have overwritten the total"),
    "pretalx-german-clash": (True, "writes it over the total"),
    "pretalx-skipped-category": (False, "1 review left a category empty"),
    "pretalx-withdrawn": (False, "does not mark withdrawn or cancelled.*--details"),
    "rank-as-score": (True, "--lower-is-better.*piles of unequal size"),
    "scores-in-one-cell": (True, "several scores. Give each a row"),
    "self-ratings": (False, "In 9 reviews the reviewer is the one reviewed.*were kept"),
    "several-papers-per-row": (True, "several papers.*pandas recipe"),
    "stray-cell": (True, "reaches to AU1048576"),
    "total-omits-criterion": (False, '"Total" is not the sum.*leaves out "Demo".*--score'),
    "two-typos": (
        True,
        r"row \d+: score 77.*row \d+: score 88|row \d+: score 88.*row \d+: score 77",
    ),
}
# What its owner would give first, on our advice.
FOLLOWED = {
    "detail-as-paper": ["--transpose"],
    "results-sheet-as-reviewer": ["--reviewer-from=sheet"],
    "reviewer-ids-restart-transposed": ["--transpose", "--reviewer=judge"],
    "round-and-judge-in-header": ["--format=matrix"],
}
# The only ones in which nothing is left to guess.
COMMANDS = (
    "agreement-labels criterion-rows-with-timestamp german-labels pairs-under-one-header "
    "resubmitted-form row-per-criterion"
)


def input_of(kind):
    (path,) = (path for path in (KINDS / kind).iterdir() if path.name not in ASIDE)
    return path


def assert_reads(printed, kind):
    tables = [
        pd.read_csv(each, dtype={"paper": str, "reviewer": str})
        for each in (io.StringIO(printed), KINDS / kind / "expected.csv")
    ]
    ours, theirs = (
        t[tables[1].columns].sort_values(["paper", "reviewer"], ignore_index=True) for t in tables
    )
    pd.testing.assert_frame_equal(ours, theirs, check_dtype=False, atol=1e-4)


def having(name):
    return sorted({path.parent.name for path in KINDS.glob(f"*/{name}")})


def flags_of(kind):
    path = KINDS / kind / "flags"
    return shlex.split(path.read_text(encoding="utf-8")) if path.exists() else []


@pytest.mark.parametrize("kind", sorted(set(having("expected.csv")) - {"indico-papers-json"}))
def test_with_its_flags_it_reads_right(kind):
    done = run("read", input_of(kind), *flags_of(kind))
    assert done.exit_code == 0, done.stderr
    assert_reads(done.stdout, kind)


@pytest.mark.parametrize("kind", having("flags"))
def test_without_them_one_is_named_and_any_command_reads_right(kind):
    done = run("read", input_of(kind))
    doubts = done.stderr if done.exit_code else " ".join(re.findall("Check.*", done.stderr))
    assert any(flag in doubts for flag in flags_of(kind) if flag.startswith("--"))
    if kind in COMMANDS.split() or command_in(done.stderr):
        assert_reads(run(*command_in(done.stderr)).stdout, kind)


@pytest.mark.parametrize("kind", having("must"))
def test_what_must_be_said(kind):
    done, (stops, words) = run("read", input_of(kind), *FOLLOWED.get(kind, ())), SAID[kind]
    assert done.exit_code == 2 * stops and re.search(words, done.stderr, re.S), done.stderr
    assert bool(command_in(done.stderr)) == (kind in COMMANDS.split())


@pytest.mark.parametrize(
    "kind", [kind for kind in having("*.csv") if input_of(kind).suffix == ".csv" and kind != "gbk"]
)
@pytest.mark.slow
def test_it_reads_the_same_as_windows_and_spreadsheets_save_it(kind, tmp_path):
    def outcome(path):
        done = run("read", path, *flags_of(kind))
        return done.exit_code, done.stdout, len(re.findall("Check: (?!The file)", done.stderr))

    text, expected = input_of(kind).read_text(encoding="utf-8-sig"), outcome(input_of(kind))
    rows = list(csv.reader(io.StringIO(text)))
    for dialect in ("excel-utf8", "excel-unicode", "european", "untidy", "xlsx"):
        if dialect != "european" or kind != "matrix-chinese":  # which Windows-1252 cannot hold
            (tmp_path / dialect).write_bytes(DIALECTS[dialect](rows))
            assert outcome(tmp_path / dialect) == expected, dialect


def test_weights_are_named_when_the_criterion_is_given():
    done = run("read", input_of("criterion-weights"), "--criterion", "Criterion")
    assert done.exit_code == 0 and 'unequal weights in "Weight"' in done.stderr


def test_the_columns_are_shown_with_their_counts_and_an_example():
    said = run("read", input_of("detail-added-to-score")).stderr
    assert re.search(r'"Entry" +10 +"N1" \(the paper\)', said) and "--score COLUMN" in said


def test_fit_prints_its_own_command_and_python_gets_one_too(tmp_path):
    path = input_of("pairs-under-one-header")
    said = run("fit", path, "--model", "mean", "--out", tmp_path).stderr
    assert run(*command_in(said)).exit_code == 0 and (tmp_path / "papers.csv").exists()
    with pytest.raises(rc.InputError, match=r'read_reviews\(\.\.\., paper="Script"\)'):
        rc.read_reviews(path)


@pytest.mark.parametrize(("column", "slip"), [("score", 17), ("score", -7), ("confidence", 44)])
def test_a_lone_slip_is_named_with_its_row(column, slip):
    table = rc.example().to_frame()
    assert "Check" not in repr(rc.read_reviews(table))
    table.loc[40, column] = slip
    with pytest.raises(rc.InputError, match=f"row 41: {column} {slip}."):
        rc.read_reviews(table)


def test_the_latest_review_goes_by_time_and_not_by_row(read, refusal):
    text = "When submitted,paper,reviewer,score\n{},1,a,3\n{},1,a,5\n{},2,a,4\n"
    latest = read(text.format("13/03/2026", "02/03/2026", "01/03/2026"), repeats="latest")
    assert list(latest.to_frame()["score"]) == [3, 4]
    assert "do not say which" in refusal(
        text.format("02/03/2026", "03/02/2026", "01/03/2026"), repeats="latest"
    )


def test_a_total_is_never_made_of_fewer_criteria(refusal):
    assert "row 3" in refusal("paper,reviewer,A,B\n1,x,1,2\n2,x,3,\n", score=["A", "B"])
    assert "row 4" in refusal("paper,reviewer,Q,score\n1,x,A,2\n1,x,B,2\n2,x,A,3\n", criterion="Q")


def test_nan_is_an_empty_cell(read):
    assert "Skipped: 1 review with no score" in repr(
        read("paper,reviewer,score\n1,a,3\n2,a,NaN\n2,b,4\n")
    )


def laid_out(table, layout):
    """Frames by name, and the keywords that read them."""
    wide = table.pivot(index="paper", columns="reviewer", values="score").rename_axis(columns=None)
    halves = table.assign(
        Idea=table["score"] // 2, Build=table["score"] - table["score"] // 2
    ).drop(columns="score")
    slots = table.assign(n=table.groupby("paper").cumcount() + 1).pivot(index="paper", columns="n")
    slots.columns = [f"{role} {n}" for role, n in slots.columns]
    stale = table.assign(score=11 - table["score"])
    return {
        "criteria": ({"all": halves}, {"score": ["Idea", "Build"]}),
        "criterion rows": (
            {"all": halves.melt(["paper", "reviewer"], var_name="Q", value_name="score")},
            {"criterion": "Q"},
        ),
        "pairs": ({"all": slots.reset_index()}, {}),
        "matrix": ({"all": wide.assign(Age=40).reset_index()}, {"ignore": "age"}),
        "judges in rows": ({"all": wide.T.rename_axis("Judge").reset_index()}, {"transpose": True}),
        "stages": (
            {"all": pd.concat([stale.assign(Stage=1), table.assign(Stage=2)])},
            {"where": "stage=2"},
        ),
        "resubmitted": ({"all": pd.concat([stale, table])}, {"repeats": "latest"}),
        "codes": ({"all": wide.fillna(-1).reset_index()}, {"missing": -1}),
        "each their own": (
            {who: own.drop(columns="reviewer") for who, own in table.groupby("reviewer")},
            None,
        ),
    }[layout]


@pytest.mark.parametrize("saving", [",utf-8", ";cp1252", "\tutf-16", "xlsx"])
@pytest.mark.parametrize(
    "layout",
    [
        "criteria",
        "criterion rows",
        "pairs",
        "matrix",
        "judges in rows",
        "stages",
        "resubmitted",
        "codes",
        "each their own",
    ],
)
def test_random_tables_read_back_the_same_however_they_are_laid_out_and_saved(
    tmp_path, layout, saving
):
    for seed in range(3):
        table = (
            uneven_reviews(papers=10 + 5 * seed, reviewers=6, seed=seed)
            .to_frame()
            .drop(columns="confidence")
        )
        table["reviewer"] = table["reviewer"].map(
            {f"who0{n}": who for n, who in enumerate(["Ada", "Zoë", "Cy", "Éva", "Flo", "Gus"])}
        )
        frames, keywords = laid_out(table, layout)
        if saving == "xlsx":
            with pd.ExcelWriter(source := tmp_path / "all.xlsx") as book:
                for name, frame in frames.items():
                    frame.to_excel(book, sheet_name=name, index=False)
        else:
            source = [tmp_path / f"{name}.csv" for name in frames]
            for path, frame in zip(source, frames.values(), strict=True):
                frame.to_csv(path, sep=saving[0], encoding=saving[1:], index=False)
        keywords = (
            {"reviewer_from": "sheet" if saving == "xlsx" else "file"}
            if keywords is None
            else keywords
        )
        found = rc.read_reviews(source, **keywords).to_frame()[table.columns]
        assert set(map(tuple, found.to_numpy())) == set(map(tuple, table.to_numpy()))


@pytest.mark.parametrize(
    ("name", "encoding"), [("李明华", "gbk"), ("Иван", "cp1251"), ("Michał", "cp1250")]
)
def test_an_encoding_that_cannot_be_trusted_stops(read, refusal, name, encoding):
    content = f"paper,reviewer,score\n1,{name}a,4\n2,Bo,5\n".encode(encoding)
    assert "--encoding" in refusal(content)
    assert name[:3] in "".join(read(content, encoding=encoding).reviewer_ids)


def test_a_mix_of_encodings_stops_and_utf_8_is_never_taken_for_another(read, refusal):
    assert "--encoding" in refusal(b"paper,reviewer,score\n1,\xc3\xa9,4\n2,\xe9,5\n")
    assert list(read("paper,reviewer,score\n1,−1,4\n2,€5,5\n").reviewer_ids) == ["€5", "−1"]
