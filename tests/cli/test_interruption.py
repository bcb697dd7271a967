"""Ctrl-C, a kill and a full disk, against the real command."""

import os
import signal
import subprocess
import sys
import textwrap
import time

import psutil
import pytest
from helpers import have_ended

from reviewcal_stan.support.resources import bundled
from reviewcal_stan.support.workers import cores

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals and limits")
EXAMPLE = bundled("data") / "example.csv"


@pytest.fixture
def earlier(example_fit, tmp_path, monkeypatch):
    """Earlier results, and a check that they and the temporary folder are untouched."""
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    example_fit.export(tmp_path / "out", accept=9)
    before = {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    yield tmp_path / "out"
    assert {path: path.read_bytes() for path in (tmp_path / "out").iterdir()} == before
    assert not [path for path in (tmp_path / "tmp").rglob("*") if path.is_file()]


def as_in_a_terminal(arguments):
    return psutil.Popen(
        [sys.executable, "-m", "reviewcal_stan", *arguments],
        stderr=subprocess.PIPE,
        encoding="utf-8",
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def samplers(process):
    found = []
    for child in process.children(recursive=True):
        try:
            found += [child] * ("method=sample" in child.cmdline())
        except psutil.Error:
            continue
    return found


@pytest.mark.parametrize(
    ("command", "sent"),
    [
        ("fit --accept 30", signal.SIGINT),
        ("fit --accept 30", signal.SIGTERM),
        ("compare --models hierarchical:nuts --workers 2", signal.SIGINT),
    ],
)
@pytest.mark.slow
def test_an_interruption_leaves_no_sampler_and_no_file(earlier, command, sent):
    arguments = [*command.split(), EXAMPLE, "--draws", "200000", "--out", earlier]
    with as_in_a_terminal(arguments) as process:
        while not (running := samplers(process)):
            assert process.poll() is None
            time.sleep(0.05)
        (os.killpg if sent == signal.SIGINT else os.kill)(process.pid, sent)  # as a terminal does
        _, error = process.communicate(timeout=60)
    assert process.returncode == 1 and "Interrupted" in error and "Traceback" not in error
    assert "leaked" not in error and have_ended(running, seconds=0)


@pytest.mark.skipif(cores() < 2, reason="one core starts no worker")
@pytest.mark.parametrize("command", ["compare --workers 2", "fit --method gibbs"])
@pytest.mark.slow
def test_ctrl_c_while_the_workers_start_is_not_lost_and_prints_no_traceback(earlier, command):
    """With so many draws, only the interruption can end it."""
    arguments = [*command.split(), EXAMPLE, "--draws", "1000000", "--out", earlier]
    with as_in_a_terminal(arguments) as process:
        while not (children := process.children()):
            assert process.poll() is None
            time.sleep(0.002)
        os.killpg(process.pid, signal.SIGINT)
        _, error = process.communicate(timeout=60)
    assert process.returncode == 1 and error.endswith(("Interrupted.\n", "intact.\n")), error
    assert "Traceback" not in error and have_ended(children)


def test_a_full_disk_leaves_the_earlier_results(earlier):
    import resource

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))

    arguments = ["fit", EXAMPLE, "--accept", "30", "--method", "gibbs", "--out", earlier]
    command = [sys.executable, "-m", "reviewcal_stan", *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", preexec_fn=little_room)
    assert done.returncode == 1 and "earlier results are intact" in done.stderr
    assert "Traceback" not in done.stderr


def pressing_ctrl_c(prelude, *arguments):
    """Run the command after some code that arranges for `press()` to be called."""
    code = (
        "import os, pathlib, re, runpy, shutil, signal, sys\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "def press(): signal.raise_signal(signal.SIGINT)\n"
        f"{textwrap.dedent(prelude)}\n"
        "runpy.run_module('reviewcal_stan', run_name='__main__')"
    )
    command = [sys.executable, "-c", code, *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == 1 and done.stderr.count("Interrupted") == 1, done.stderr
    assert "Traceback" not in done.stderr
    return done.stderr


@pytest.mark.parametrize("module", ["numpy", "pandas"])
def test_ctrl_c_while_importing_prints_no_traceback(module, earlier):
    prelude = f"sys.addaudithook(lambda e, a: e == 'import' and a[0] == '{module}' and press())"
    assert pressing_ctrl_c(prelude, "fit", EXAMPLE, "--out", earlier).count("\n") <= 2


def test_ctrl_c_once_the_files_are_swapped_says_that_they_are(tmp_path):
    prelude = """
        remove = shutil.rmtree
        def rmtree(path, **options):
            if pathlib.Path(path).with_name("papers.csv").exists():
                press()
            remove(path, **options)
        shutil.rmtree = rmtree
    """
    error = pressing_ctrl_c(prelude, "fit", EXAMPLE, "--model=mean", "--out", tmp_path)
    assert "intact" not in error and f"already written to {tmp_path}" in error
    assert (tmp_path / "fit.nc").exists() and not list(tmp_path.glob(".reviewcal-*"))


def test_ctrl_c_again_and_again_leaves_no_folder(earlier):
    prelude = """
        pressed = []
        def at_every_step(event, arguments):
            if event == "open" and re.search("reviewcal-.*summary.json", str(arguments[0])):
                pressed.append(event)
            if pressed and event in ("open", "os.remove", "os.rmdir", "shutil.rmtree"):
                press()
        sys.addaudithook(at_every_step)
    """
    assert "intact" in pressing_ctrl_c(prelude, "fit", EXAMPLE, "--model=mean", "--out", earlier)
