"""Ctrl-C, a kill and a full disk, against the real command."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from reviewcal_stan.support.resources import bundled

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals and limits")
EXAMPLE = bundled("data") / "example.csv"


@pytest.fixture
def earlier(example_fit, tmp_path, monkeypatch):
    """Earlier results, and a check that they and the temporary folder are untouched."""
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    before = {path: path.read_bytes() for path in example_fit.export(tmp_path / "out", accept=9)}
    yield tmp_path / "out"
    assert {path: path.read_bytes() for path in (tmp_path / "out").iterdir()} == before
    assert not [path for path in (tmp_path / "tmp").rglob("*") if path.is_file()]


def samplers(process):
    found = []
    for child in process.children(recursive=True):
        try:
            found += [child] * ("method=sample" in child.cmdline())
        except psutil.Error:
            continue
    return found


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("command", "sent"),
    [
        ("fit --accept 30", signal.SIGINT),
        ("fit --accept 30", signal.SIGTERM),
        ("compare --models hierarchical:nuts", signal.SIGINT),
    ],
)
def test_an_interruption_leaves_no_sampler_and_no_file(earlier, command, sent):
    arguments = [*command.split(), EXAMPLE, "--draws", "200000", "--out", earlier]
    with psutil.Popen(
        [sys.executable, "-m", "reviewcal_stan", *arguments],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not (running := samplers(process)):
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(sent)
        _, error = process.communicate(timeout=60)
    assert process.returncode == 1 and "Interrupted" in error and "Traceback" not in error
    assert all(map(has_ended, running))


def test_a_full_disk_leaves_the_earlier_results(earlier):
    import resource

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))

    arguments = ["fit", EXAMPLE, "--accept", "30", "--method", "gibbs", "--out", earlier]
    command = [sys.executable, "-m", "reviewcal_stan", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=little_room)
    assert done.returncode == 1 and "earlier results are intact" in done.stderr
    assert "Traceback" not in done.stderr
