"""Computing side by side, chiefly by a map over joblib's reusable worker processes.

They start as fresh interpreters. Forking the caller would deadlock its OpenBLAS.
"""

import contextlib
import gc
import multiprocessing
import os
import shutil
import signal
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, BrokenExecutor, Future, ThreadPoolExecutor, wait
from importlib import import_module
from pathlib import Path
from typing import TypeVar

import joblib
import numpy as np
import psutil
from joblib.externals import loky

from . import interrupts
from .arguments import require_whole
from .arrays import FloatArray, IntArray
from .progress import progress_bar

Task = TypeVar("Task")
Result = TypeVar("Result")

IDLE_SECONDS = 300
FEWEST_FOR_THREADS = 500_000
SECONDS_BETWEEN_LOOKS = 0.1
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS"), "1")
SAFE_PATH = {"PYTHONSAFEPATH": "1"}

# Workers between two maps, by our process and their number. A map takes them for itself, so that
# stopping it harms neither another thread's map nor the caller's own use of joblib.
_idle: dict[tuple[int, int], loky.ProcessPoolExecutor] = {}
# In a worker: the folder of its present map, which goes even if either process is killed.
_shared_folder: Path | None = None
_environment = threading.Lock()


def cores() -> int:
    """How many cores the caller may use: one inside a worker, whose siblings have the rest."""
    return 1 if multiprocessing.parent_process() else joblib.cpu_count()


def task_seed(seed: int, *place: int) -> int:
    """An independent seed for the task at this place in a study."""
    return int(np.random.SeedSequence(seed, spawn_key=place).generate_state(1)[0])


@contextlib.contextmanager
def scratch_folder(inside: Path | None = None) -> Iterator[Path]:
    """An owner-only folder, which goes on any exit."""
    with tempfile.TemporaryDirectory(prefix="reviewcal-", dir=inside or _shared_folder) as name:
        yield Path(name)


def parallel_map(
    function: Callable[[Task], Result],
    tasks: Sequence[Task],
    *,
    workers: int | None,
    label: str,
    progress: bool,
    cost: Callable[[Task], float] = lambda _: 1,
) -> list[Result]:
    """`process_map` with a progress bar. The costliest tasks start first."""
    costs = np.array([cost(task) for task in tasks])
    order = np.argsort(-costs, kind="stable")
    with scratch_folder() as folder, progress_bar(label, costs.sum(), progress) as bar:

        def show(done: list[int]) -> None:
            bar.set_description_str(f"{label} ({len(done)} of {len(tasks)})", refresh=False)
            bar.update(costs[order[done]].sum() - bar.n)

        results = process_map(function, [tasks[index] for index in order], workers, folder, show)
    return [results[place] for place in np.argsort(order)]


def in_blocks(
    work: Callable[[slice], Result], values: FloatArray | IntArray, axis: int, size: int
) -> list[Result]:
    """For each block of `size` along an axis, in threads. It pays where NumPy has much to do."""
    if values.size < FEWEST_FOR_THREADS:
        return [work(slice(None))]
    blocks = [slice(start, start + size) for start in range(0, values.shape[axis], size)]
    with ThreadPoolExecutor(cores()) as pool:
        return list(pool.map(work, blocks))


def process_map(
    function: Callable[[Task], Result],
    tasks: Sequence[Task],
    workers: int | None,
    folder: Path,
    watch: Callable[[list[int]], object],
) -> list[Result]:
    """Map in processes, in order. Each task carries its own seed, so `workers` changes nothing.

    `folder` is the tasks' scratch folder. `watch` is told now and then which tasks are done.
    """
    if workers is not None:
        require_whole("workers", workers, 1)
    count = min(workers or cores(), len(tasks))
    if count < 2 or multiprocessing.parent_process():
        results = []
        for task in tasks:
            results.append(function(task))
            watch(list(range(len(results))))
        return results
    with _workers(count) as pool:
        with _starting() as environment:
            futures = [pool.submit(_run, function, task, folder, environment) for task in tasks]
        return results_of(futures, watch)


def results_of(
    futures: Sequence[Future[Result]], watch: Callable[[list[int]], object]
) -> list[Result]:
    """In order. The first error is raised at once."""
    while True:
        done, running = wait(futures, SECONDS_BETWEEN_LOOKS, FIRST_EXCEPTION)
        for future in done:
            future.result()
        if not running:
            return [future.result() for future in futures]
        watch([index for index, future in enumerate(futures) if future in done])


@contextlib.contextmanager
def started_ahead(most: int, module: str) -> Iterator[None]:
    """For a command: workers import this module while it reads, and end when it does."""
    if (count := min(most, cores())) > 1:
        with _workers(count) as pool, _starting():
            for _ in range(count):
                pool.submit(import_module, module)
    try:
        yield
    finally:
        while _idle:
            _kill(_idle.popitem()[1])


@contextlib.contextmanager
def _starting() -> Iterator[dict[str, str]]:
    """For whatever may start a process; it is given the caller's own environment.

    Python would put the current folder first on the new process's path, and so run a user's
    random.py. loky's trackers of resources take no other environment than ours.
    """
    with _environment:
        own = dict(os.environ)
        try:
            os.environ.update(SAFE_PATH)
            with interrupts.not_inherited():
                yield own
        finally:
            for name in SAFE_PATH.keys() - own.keys():
                del os.environ[name]
            os.environ.update({name: own[name] for name in SAFE_PATH.keys() & own.keys()})


@contextlib.contextmanager
def _workers(count: int) -> Iterator[loky.ProcessPoolExecutor]:
    """They are kept for the next map, or killed after any error or Ctrl-C."""
    key = os.getpid(), count
    pool = _idle.pop(key, None)
    if pool is None or pool._flags.broken:
        with _starting():
            pool = loky.ProcessPoolExecutor(
                count,
                timeout=IDLE_SECONDS,
                initializer=_begin,
                initargs=key[:1],
                env=ONE_THREAD | SAFE_PATH,
            )
    try:
        yield pool
    except BaseException as error:
        _kill(pool)
        if isinstance(error, BrokenExecutor):
            cause = str(error.__cause__ or error).strip('\n". ')
            raise ChildProcessError(f"A worker process failed: {cause}") from error
        raise
    _idle.clear()
    _idle[key] = pool


def _kill(pool: loky.ProcessPoolExecutor) -> None:
    pool._work_ids.queue.clear()  # or loky 3.6 trips over the tasks that it has just dropped
    pool.shutdown(kill_workers=True)


def _begin(parent: int) -> None:
    """A worker is stopped by its parent alone, and does not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(100_000)  # as in the command
    # loky replaces a worker that has grown by 300 MB, as ours do by importing and sampling. Its
    # warning of that, where warnings are errors, ends the thread that collects results.
    loky.process_executor._MAX_MEMORY_LEAK_SIZE = np.inf
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()


def _end_with(parent: int) -> None:
    with contextlib.suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(SECONDS_BETWEEN_LOOKS * 5)
    kill_all(psutil.Process().children(recursive=True))
    if _shared_folder:
        shutil.rmtree(_shared_folder, ignore_errors=True)
    os._exit(1)


def kill_all(processes: list[psutil.Process]) -> None:
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill()


def _run(
    function: Callable[[Task], Result], task: Task, folder: Path, environment: dict[str, str]
) -> Result:
    """In the caller's environment, which may have changed since this worker started."""
    global _shared_folder
    _shared_folder = folder
    os.environ.clear()
    os.environ.update(environment | ONE_THREAD)
    return function(task)
