import json
import re

import pandas as pd
import pytest
from helpers import words_of

import reviewcal_stan as rc
from reviewcal_stan.cli.program import run
from reviewcal_stan.support.resources import bundled

EXAMPLE = bundled("data") / "example.csv"


@pytest.fixture
def reviewcal(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        status = run([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return call


def test_fit_then_decide_without_cmdstan_or_the_input(reviewcal, example_fit, tmp_path, request):
    out = tmp_path / "résultats 2026"
    status, said, notes = reviewcal("fit", EXAMPLE, "--accept", "25%", "--out", out)
    assert status == 0 and notes.startswith("Read 360 reviews of 120 papers by 45 reviewers")
    assert "higher is better" in notes and '"nuts"' in (out / "summary.json").read_text("utf-8")
    assert "P027, with scores of 10, 9, 9" in said and "Do not share the whole folder" in said
    assert not re.search(r"R0\d\d", said)
    assert list(pd.read_csv(out / "papers.csv")["p_accept"]) == pytest.approx(
        list(example_fit.papers(30)["p_accept"])
    )

    request.getfixturevalue("without_cmdstan")
    saved = (out / "fit.nc").read_bytes()
    (tmp_path / "settled.csv").write_text("paper,decision\nP027,reject\n", "utf-8")
    options = ("--accept", "A=5,B=6", "--lottery", "--decided", "settled.csv")
    assert reviewcal("decide", out / "fit.nc", *options)[0] == 0
    papers = pd.read_csv(out / "papers.csv")
    assert papers["p_accept"].sum() == pytest.approx(11) and papers["p_accept"][0] == 0
    assert (out / "fit.nc").read_bytes() == saved


def test_decide_keeps_out_of_another_fits_folder(reviewcal):
    for model in ("mean", "mean-field"):
        assert reviewcal("fit", EXAMPLE, "--model", model, "--out", model)[0] == 0
    status, _, error = reviewcal("decide", "mean/fit.nc", "--out", "mean-field")
    assert status == 2 and "another fit" in error


def test_an_unconverged_fit_is_written_with_status_3(reviewcal, tmp_path):
    options = ("--accept", 9, "--method", "gibbs", "--draws", 20, "--prior", "bias_sd=0,1")
    status, said, _ = reviewcal("fit", EXAMPLE, *options)
    summary = json.loads((tmp_path / "reviewcal-out/summary.json").read_text("utf-8"))
    assert status == 3 and "NOT CONVERGED" in said and not summary["converged"]
    assert summary["priors"]["bias_sd"]["numbers"] == [0, 1]
    assert reviewcal("decide", "reviewcal-out/fit.nc", "--accept", 5)[0] == 3


@pytest.mark.parametrize(
    ("rows", "flags", "message"),
    [
        ("paper,score\n1,3\n2,4", "--accept 1", "reviewer"),
        ("paper,reviewer,score\n1,a,3\n2,a,good?", "--accept 1", "row 3"),
        ("paper,reviewer,score\n1,a,3\n2,a,7", "--accept 1 --scale 1:5", "row 3"),
        ("paper,reviewer,score\n1,a,3\n2,a,4\n1,a,5", "--accept 1", "row"),
        ("paper,reviewer,score\n1,a,3\n2,a,3", "--accept 1", "nothing to rank"),
        ("paper,reviewer,score\n1,a,3\n2,a,4", "--accept 3", "Lower --accept"),
        ("paper,reviewer,score\n1,a,3\n2,a,4", "--accept 0.25", '"25%"'),
        ("paper,reviewer,score\n1,a,3\n2,a,4", "--model mean --method nuts", "does not support"),
        ("paper,reviewer,score\n1,a,3\n2,a,4", "--accept 1 --prior bias_sd", "bias_sd=0,1"),
        ("paper,reviewer,score\n1,a,3\n2,a,4", "--accept 1 --out in.csv/out", "Cannot write"),
        ("paper,reviewer,score\n1,a,3\n2,a,4", "--accept 1 --nonsense", "No such option"),
    ],
)
@pytest.mark.usefixtures("without_cmdstan")
def test_bad_input_gets_one_message_and_status_2(reviewcal, tmp_path, rows, flags, message):
    (tmp_path / "in.csv").write_text(rows, "utf-8")
    status, said, error = reviewcal("fit", "in.csv", *flags.split())
    assert (status, said, error.count("Error:")) == (2, "", 1)
    assert message in error.split("Error:")[1]
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


@pytest.mark.parametrize(("bias_sd", "finding"), [(0, "does not beat"), (1.5, "beats")])
@pytest.mark.slow
def test_compare_writes_its_table_and_says_whether_calibration_gains(reviewcal, bias_sd, finding):
    reviewcal("simulate", "--bias-sd", bias_sd)
    status, said, _ = reviewcal("compare", "simulated.csv", "--models", "bpb,mean", "--folds", 3)
    assert status == 0 and f"bpb {finding} uncalibrated" in said.splitlines()[-1]
    table = pd.read_csv("reviewcal-out/compare.csv")
    assert list(table["model"]) == ["bpb", "mean"] and set(table["n_test"]) == {450}
    if bias_sd:
        assert table["rmse_test"][0] < 0.85 * table["rmse_test"][1]


def test_the_documented_command_makes_the_example(reviewcal, tmp_path):
    command = re.search(
        r"^reviewcal (simulate .*)$", (bundled("data") / "README.md").read_text("utf-8"), re.M
    )
    assert reviewcal(*words_of(command[1]))[0] == 0
    for path in bundled("data").glob("*.csv"):
        assert (tmp_path / "data" / path.name).read_text("utf-8") == path.read_text("utf-8")


def test_simulate_never_replaces_real_reviews(reviewcal, tmp_path):
    (tmp_path / "real.csv").write_text("paper,reviewer,score\n", "utf-8")
    assert reviewcal("simulate", "--out", "real.csv")[0] == 2
    assert [reviewcal("simulate", "--seed", seed)[0] for seed in (1, 2)] == [0, 0]
    assert (
        rc.read_reviews("simulated.csv").to_frame().equals(rc.simulate(seed=2).reviews.to_frame())
    )


@pytest.mark.slow
@pytest.mark.usefixtures("compiled")
def test_doctor_reports_and_prepares(reviewcal, request):
    status, said, _ = reviewcal("doctor", "--prepare")
    assert status == 0 and "Everything is ready" in said
    request.getfixturevalue("without_cmdstan")
    assert "none found" in reviewcal("doctor")[1]
    status, _, error = reviewcal("doctor", "--prepare")
    assert status == 1 and "REVIEWCAL_OFFLINE forbids" in error


QUICK = ("fit", EXAMPLE, "--model", "bpb", "--method", "gibbs")


def test_with_no_rule_there_is_no_talk_of_places(reviewcal):
    status, said, _ = reviewcal(*QUICK)
    assert status == 0 and not re.search("place|accept|the cut", said)
    papers = pd.read_csv("reviewcal-out/papers.csv")
    assert papers["rank_high"].notna().all() and "selected" not in papers


def test_a_flag_given_twice_or_a_score_given_as_places_is_pointed_out(reviewcal):
    _, said, notes = reviewcal("fit", EXAMPLE, "--model", "mean", "--accept=9", "--accept", "4.0")
    assert "--accept was given as 9 and as 4.0" in notes
    assert "taken as 4 places" in said and "--threshold" in said


def test_explain_answers_an_appeal_and_names_no_reviewer(reviewcal, example_fit):
    example_fit.save("fit.nc")
    status, said, _ = reviewcal("explain", "fit.nc", "P027", "--accept", 30)
    assert status == 0 and "10, 9, 9" in said and "ranks it 1 of 120" in said
    assert "It is on the list" in said and not re.search(r"R0\d\d", said)
    start, *steps, end = map(float, re.findall(r"[-+]?\d+\.\d\d", said.split("The rule")[0]))
    assert start + sum(steps) == pytest.approx(end) and start == 9.33
    assert reviewcal("explain", "fit.nc", "P999")[0] == 2


def test_nothing_that_is_printed_can_steer_a_terminal(reviewcal, example_fit, tmp_path):
    evil = "\x1b]0;owned\x07\x9b2J"
    table = rc.example().to_frame()[:60].assign(title=f"T{evil}", track=f"A{evil}")
    table["paper"] += evil
    table.to_csv(tmp_path / "in.csv", index=False)
    paper = table["paper"][0]
    for status, *arguments in (
        (0, "read", "in.csv"),
        (0, "fit", "in.csv", "--model=mean", f"--accept=A{evil}=3"),
        (0, "explain", "reviewcal-out", paper),
        (2, "explain", "reviewcal-out", f"no{evil}"),
        (2, "decide", "reviewcal-out", "--accept=B=3", "--hotcrp-tags"),
    ):
        done, *printed = reviewcal(*arguments)
        assert done == status and not re.search("[\x1b\x07\x9b]", "".join(printed)), arguments
    with pytest.raises(rc.InputError, match=r"no\\x1b\]0"):
        example_fit.explain(f"no{evil}")
