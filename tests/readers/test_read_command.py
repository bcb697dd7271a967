"""`reviewcal read`, and the flags that it shares with the other commands."""

import inspect
from pathlib import Path

from click.testing import CliRunner

from reviewcal_stan import read_reviews
from reviewcal_stan.cli.read import read

MANUAL = Path(__file__).parents[2] / "docs" / "inputs.md"


def test_every_flag_has_a_keyword_twin_and_is_documented():
    parameters = inspect.signature(read_reviews).parameters.values()
    keywords = {each.name for each in parameters if each.kind is each.KEYWORD_ONLY}
    assert {each.name for each in read.params} == keywords | {"file"}
    manual = MANUAL.read_text(encoding="utf-8")
    assert all(f"`--{name.replace('_', '-')}" in manual for name in keywords)


def test_numbers_stay_as_they_are_and_notes_go_to_stderr(write):
    path = write("paper,reviewer,score,title\n007,Zoë,−1,=1+1\n8,Zoë,2.123456789,x\n8,bo,,\n")
    result = CliRunner().invoke(read, [str(path), "--scale", "-3:3", "--lower-is-better"])
    assert result.stdout_bytes.decode().splitlines() == [
        "paper,reviewer,score,confidence,title",
        "007,Zoë,-1,,'=1+1",
        "8,Zoë,2.123456789,,x",
    ]
    assert "Scale: -3 to 3; lower is better." in result.stderr
    assert "Skipped: 1 review with no score." in result.stderr


def test_the_output_reads_back_the_same(samples, write, assert_expected):
    result = CliRunner().invoke(read, [str(samples / "panel-matrix/votes.csv")])
    assert "Grades: D = 1, C = 2, BC = 3, B = 4, AB = 5, A = 6." in result.stderr
    assert_expected(read_reviews(write(result.stdout_bytes)), "panel-matrix")
