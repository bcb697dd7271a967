"""No confirmed decision is lost, whatever happens to the process, the disk or the files."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from helpers import contents, decided_in, quiet_fit, refusal_of, said_by

import reviewcal_stan as rc
from reviewcal_stan.decisions.round import Round
from reviewcal_stan.outputs import store

posix = pytest.mark.skipif(os.name != "posix", reason="uses fork and POSIX limits")
COMMANDS = [["decide"], ["explain", "P001"], ["record", "accept", "P009"], ["meet"]]


@pytest.fixture(scope="module")
def fit():
    return quiet_fit(rc.simulate(papers=80, reviewers=20).reviews, model="bpb", draws=250)


@pytest.fixture
def out(fit, tmp_path):
    fit.export(tmp_path / "out", accept=30)
    rc.record(tmp_path / "out", {"P001": "accept"}, note="Agreed")
    return tmp_path / "out"


def stored(folder):
    return [entry.paper for entry in Round(store.read(folder / "round.sqlite")).entries]


def sql(folder, statement):
    with closing(sqlite3.connect(folder / "round.sqlite", isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def python(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", env=environment, check=True
    ).stdout


def test_it_is_one_private_file_whose_rows_have_a_time_and_a_login(out, monkeypatch):
    monkeypatch.setenv("LOGNAME", "second chair")
    rc.record(out, {"P002": "reject"}, note="a\0b")
    assert sql(out, "PRAGMA user_version") == [(1,)] and [p.name for p in out.glob("*round*")] == [
        "round.sqlite"
    ]
    time, login = sql(out, "SELECT time, login FROM events")[-1]
    assert time.endswith("+00:00") and login == "second chair"
    assert os.name != "posix" or (out / "round.sqlite").stat().st_mode & 0o077 == 0
    said_by("record", out, "accept", "P003")  # a NUL has not locked it
    assert rb"P002,reject,a\x00b,second chair" in (out / "meeting-log.csv").read_bytes()


# Each child is killed just before another of its SQL statements or operations on files.
KILLED = """
import itertools, os, shutil, signal, sqlite3, sys
from reviewcal_stan.cli import decide, program, record
source, target, name, *arguments = sys.argv[1:]
def step(*_):
    if next(steps) == last:
        os.kill(os.getpid(), signal.SIGKILL)
def traced(*given, connect=sqlite3.connect, **options):
    (connection := connect(*given, **options)).set_trace_callback(step)
    return connection
for last in itertools.count():
    folder, steps = shutil.copytree(source, f"{target}/{last:03}"), itertools.count()
    if not os.fork():
        sqlite3.connect = traced
        if os.environ.get("FILES"):
            sys.addaudithook(lambda event, _: event in ("os.rename", "os.remove") and step())
        os._exit(program.run([name, folder, *arguments]))
    if not os.WIFSIGNALED(os.wait()[1]):
        break
"""


@posix
@pytest.mark.parametrize("files", ["", pytest.param("too", marks=pytest.mark.slow)])
def test_a_kill_at_any_point_leaves_an_action_whole_or_undone(out, tmp_path, monkeypatch, files):
    monkeypatch.setenv("FILES", files)
    python(KILLED, out, tmp_path / "killed", "record", "reject", "P002", "P003", "P004")
    folders = sorted((tmp_path / "killed").iterdir())
    found = [stored(folder) for folder in folders]
    assert {len(each) for each in found} == {1, 4} and found == sorted(found, key=len)
    for folder in folders if files else folders[-3:]:
        said_by("decide", folder)
        assert list(decided_in(folder)) and set(decided_in(folder)) == set(stored(folder))


@posix
@pytest.mark.slow
def test_a_kill_at_any_point_of_a_draw_never_shows_one_that_is_not_sealed(
    out, tmp_path, monkeypatch
):
    monkeypatch.setenv("FILES", "too")
    (table := tmp_path / "d.csv").write_text("paper,decision\nP002,reject\nP003,reject\n", "utf-8")
    python(KILLED, out, tmp_path / "killed", "decide", "--lottery", "--decided", table)
    states = set()
    for folder in (tmp_path / "killed").iterdir():
        said_by("decide", folder)  # which stops at an export that is ahead of the store
        states.add((len(decided_in(folder)), b'"drawn"' in (folder / "decision.json").read_bytes()))
    assert states == {(1, False), (3, True)}


FULL = """
import resource, signal, sys, warnings
import reviewcal_stan as rc
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
room = int(sys.argv[2])
resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
try:
    rc.record(sys.argv[1], {f"P{n:03}": "reject" for n in range(2, 42)}, note="x" * 2000)
except OSError as error:
    print(error)
"""


@posix
def test_a_full_disk_records_all_of_an_action_or_none(out):
    before = contents(out)
    assert "Nothing was recorded" in python(FULL, out, 40_000)
    assert stored(out) == ["P001"] and contents(out) == before


AT_ONCE = """
import os, sys
from reviewcal_stan.cli import program, record
from reviewcal_stan.meeting.recording import Meeting
folder, count = sys.argv[1], int(sys.argv[2])
gate, opener = os.pipe()
def record(self, *given, original=Meeting.act):
    os.read(gate, 1)
    return original(self, *given)
Meeting.act, children = record, {}
for paper in (f"P{n + 2:03}" for n in range(count)):
    if not (child := os.fork()):
        os.close(opener)
        sys.stdout = open(os.devnull, "w")
        os._exit(program.run(["record", folder, "accept", paper]))
    children[child] = paper
import time; time.sleep(count / 8)
os.close(opener)
for child, paper in children.items():
    print(paper, os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
"""


@posix
@pytest.mark.parametrize("count", [6, pytest.param(64, marks=pytest.mark.slow)])
def test_commands_at_once_lose_nothing_and_fill_no_place_twice(out, count):
    said_by("decide", out, "--accept", count // 2)
    statuses = dict(line.split() for line in python(AT_ONCE, out, count).splitlines())
    confirmed = {paper for paper, status in statuses.items() if status == "0"}
    assert set(statuses.values()) == {"0", "2"} and len(confirmed) == count // 2 - 1
    assert set(stored(out)) == set(decided_in(out)) == {"P001", *confirmed}


DAMAGE = {
    "emptied": lambda content: b"",
    "cut short": lambda content: content[:5000],
    "overwritten": lambda content: b"paper,decision\n" * 500,
    "zeroed": lambda content: content[:4096] + bytes(len(content) - 4096),
    "one digit": lambda content: content.replace(b"P001", b"P003"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_store_is_refused_and_left_alone(out, fit, damage):
    path = out / "round.sqlite"
    path.write_bytes(DAMAGE[damage](path.read_bytes()))
    for name, *more in COMMANDS:
        assert "round.sqlite is damaged" in refusal_of(out, name, out, *more)
    with pytest.raises(rc.InputError, match="is damaged"):
        fit.export(out)


def test_a_store_from_a_later_release_is_refused_and_left_alone(out):
    sql(out, "PRAGMA user_version = 2")
    for name, *more in COMMANDS:
        assert "from a later release" in refusal_of(out, name, out, *more)


def test_a_lost_store_is_built_again_as_advised(out):
    before = contents(out)
    (out / "round.sqlite").unlink()
    for name, *more in COMMANDS:
        assert f"--decided {out / 'meeting-log.csv'}" in refusal_of(out, name, out, *more)
    said_by("decide", out, "--decided", out / "meeting-log.csv")
    assert contents(out) | {"round.sqlite": b""} == before | {"round.sqlite": b""}


@pytest.fixture
def theirs(out, tmp_path):
    """Another chair's copy. Each has since decided a paper of their own, and P005, she last."""
    theirs = shutil.copytree(out, tmp_path / "theirs")
    rc.record(out, {"P002": "accept", "P005": "accept"})
    rc.record(theirs, {"P003": "withdraw", "P005": "reject"}, note="Très tôt")
    return theirs


MERGED = {"P001": "accept", "P002": "accept", "P003": "withdrawn", "P005": "reject"}


def test_two_chairs_merge_either_way_and_the_later_decision_counts(out, theirs):
    said = said_by("decide", theirs, "--decided", out / "meeting-log.csv")
    assert "the later ones stand" in said and "Accepted: P002.\n" in said
    assert "Rejected: P005" in said_by("decide", out, "--decided", theirs / "meeting-log.csv")
    assert decided_in(out) == decided_in(theirs) == MERGED
    assert (out / "meeting-log.csv").read_bytes() == (theirs / "meeting-log.csv").read_bytes()
    before = contents(out)
    assert "Check" not in said_by("decide", out, "--decided", theirs / "meeting-log.csv")
    assert contents(out) == before


def test_a_decision_that_a_merge_overrules_is_named(out, theirs):
    said = said_by("decide", out, "--decided", theirs / "meeting-log.csv")
    assert 'overrule earlier ones on "P005"' in said and decided_in(out) == MERGED


@pytest.mark.parametrize(
    "names", [("meeting-log.csv",) * 2, ("round.sqlite", "round (conflicted copy).sqlite")]
)
def test_another_copys_file_in_the_folder_stops_all_until_it_is_merged(out, theirs, names):
    copy = shutil.copy(theirs / names[0], out / names[1])
    for name, *more in COMMANDS:
        assert "--decided" in refusal_of(out, name, out, *more)
    said_by("decide", out, "--decided", copy)
    assert decided_in(out) == MERGED


@pytest.mark.parametrize("content", [b"", b"\0\0\0", b"time,paper,decision,note\n", None])
def test_a_log_that_is_emptied_or_deleted_loses_nothing(out, content):
    (out / "meeting-log.csv").unlink() if content is None else (
        out / "meeting-log.csv"
    ).write_bytes(content)
    said_by("record", out, "reject", "P002")
    assert decided_in(out) == {"P001": "accept", "P002": "reject"}
    assert b"P001,accept,Agreed" in (out / "meeting-log.csv").read_bytes()


def test_a_table_adds_decisions_but_given_again_undoes_no_later_one(out, tmp_path):
    (table := tmp_path / "d.csv").write_text("paper,decision\nP001,reject\nP002,accept\n", "utf-8")
    assert 'overrule earlier ones on "P001"' in said_by("decide", out, "--decided", table)
    rc.record(out, {"P002": "withdraw"})
    assert '"P002" have been changed since' in said_by("decide", out, "--decided", table)
    assert decided_in(out) == {"P001": "reject", "P002": "withdrawn"}
    table.write_text("paper,decision\nP003,accept\nP004,accept\n", "utf-8")
    assert "for 1 place" in refusal_of(out, "decide", out, "--accept=1", "--decided", table)
