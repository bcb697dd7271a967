"""The library is a guest in its caller's process, and its workers never outstay it."""

import importlib.metadata
import os
import signal
import subprocess
import sys
import time

import joblib
import psutil
import pytest
from helpers import have_ended

import reviewcal_stan as rc
from reviewcal_stan.support.workers import parallel_map


def mapped(function, tasks):
    return parallel_map(function, tasks, workers=2, label="", progress=False, cost=float)


def test_results_keep_their_order_and_the_workers_are_used_again(monkeypatch):
    mapped(abs, range(2))
    children, handler = psutil.Process().children(), signal.getsignal(signal.SIGINT)
    monkeypatch.setenv("REVIEWCAL_CACHE", "changed since they started")
    results = mapped(lambda n: (n, os.getpid(), os.environ["REVIEWCAL_CACHE"]), [1, 3, 2])
    numbers, processes, caches = zip(*results, strict=True)
    assert numbers == (1, 3, 2) and set(caches) == {"changed since they started"}
    assert set(processes) <= {child.pid for child in children}
    assert signal.getsignal(signal.SIGINT) == handler


def test_a_killed_worker_gets_a_sentence_and_the_next_map_new_workers():
    with pytest.raises(ChildProcessError, match=r"(?s)A worker process failed.*terminated"):
        mapped(lambda _: psutil.Process().kill(), range(2))
    idle = psutil.Process(mapped(lambda _: os.getpid(), range(2))[0])
    idle.kill()
    assert have_ended([idle])
    time.sleep(0.2)
    assert mapped(abs, [-1, 2]) == [1, 2]


def test_an_error_stops_the_other_tasks_but_not_the_callers_own_joblib(tmp_path):
    def task(number):
        (tmp_path / str(os.getpid())).touch()
        while number or len(list(tmp_path.iterdir())) < 2:
            time.sleep(0.01)
        raise KeyError

    theirs = joblib.Parallel(2, return_as="generator")(joblib.delayed(time.sleep)(1) for _ in "ab")
    with pytest.raises(KeyError):
        mapped(task, range(2))
    assert not any(psutil.pid_exists(int(path.name)) for path in tmp_path.iterdir())
    assert list(theirs) == [None, None]


def test_a_killed_parent_leaves_no_worker_and_no_scratch_folder(tmp_path):
    code = """
import time
from reviewcal_stan.support.workers import parallel_map
def task(_):
    print(flush=True)
    time.sleep(600)
parallel_map(task, range(2), workers=2, label="", progress=False)
"""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with psutil.Popen([sys.executable, "-c", code], env=environment, **options) as parent:
        assert parent.stdout.readline() and parent.stdout.readline()
        children = parent.children(recursive=True)
        parent.kill()
        assert len(children) >= 2 and have_ended(children)
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_gibbs_never_forks_a_caller_whose_other_thread_is_inside_openblas():
    code = """
import sys, threading, warnings
import numpy as np, scipy.linalg
import reviewcal_stan as rc
sys.addaudithook(lambda event, _: event == "os.fork" and sys.exit("It forked."))
warnings.simplefilter("ignore")
matrix, done = np.ones((400, 400)), threading.Event()
def multiply():
    while not done.wait(0.01):
        matrix @ matrix
(thread := threading.Thread(target=multiply)).start()
try:
    reviews = rc.simulate(papers=700, reviewers=200).reviews
    rc.fit(reviews, model="bpb", method="gibbs", draws=200, chains=2)
    scipy.linalg.lu(matrix)
finally:
    done.set()
"""
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "4"}
    assert (
        subprocess.run([sys.executable, "-c", code], env=environment, timeout=300).returncode == 0
    )


@pytest.mark.slow
def test_a_worker_that_grows_is_not_replaced(recwarn):
    def grow(megabytes):
        sys.kept_by_a_test = b"x" * (megabytes * 10**6)
        time.sleep(0.6)
        return os.getpid()

    tasks = [0, 0, 400, 400, 400, 400, 400, 400, 0, 0, 0, 0]
    assert len(set(parallel_map(grow, tasks, workers=2, label="", progress=False))) <= 2
    assert not recwarn


@pytest.mark.parametrize(
    "start", [["-P", "-c", "from reviewcal_stan.cli import main; main()"], ["-m", "reviewcal_stan"]]
)
@pytest.mark.slow
def test_no_code_in_the_users_folder_is_run(tmp_path, start):
    for name in ("random", "numpy", "joblib", "socket"):
        (tmp_path / f"{name}.py").write_text("open('ran', 'wb')", "utf-8")
    rc.simulate(papers=300, reviewers=90).reviews.to_frame().to_csv(
        tmp_path / "in.csv", index=False
    )
    command = [sys.executable, *start, "fit", "in.csv", "--method=gibbs", "--model=bpb"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert done.returncode == 0 and not (tmp_path / "ran").exists()


def test_a_task_that_a_worker_cannot_load_gets_its_real_error():
    class Unloadable:
        def __reduce__(self):
            return importlib.import_module, ("no_such_module",)

    before = dict(os.environ)
    with pytest.raises(ChildProcessError, match="No module named 'no_such_module'") as caught:
        mapped(lambda _, held=Unloadable(): held, range(2))  # noqa: B008
    assert "memory" not in str(caught.value) and dict(os.environ) == before


def test_no_joblib_that_forks_can_be_installed():
    assert "joblib>=1.5" in importlib.metadata.requires("reviewcal-stan")
