"""Running things side by side, and leaving no process or temporary file behind."""

import contextlib
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextvars import ContextVar
from pathlib import Path
from typing import TypeVar

import joblib
import numpy as np
import psutil

from . import interrupts
from .errors import InputError
from .progress import progress_bar

Task = TypeVar("Task")
Result = TypeVar("Result")

# Set inside a `parallel_map` worker: the folder that its parent removes even if it is killed.
_parent_scratch: ContextVar[Path | None] = ContextVar("parent_scratch", default=None)


def cores() -> int:
    """How many cores the caller may use: one inside a worker, whose siblings have the rest."""
    return 1 if _parent_scratch.get() else joblib.cpu_count()


@contextlib.contextmanager
def scratch_folder(inside: Path | None = None) -> Iterator[Path]:
    """An owner-only folder. On any exit it goes, with each child process that was given it."""
    inside = inside or _parent_scratch.get()
    with tempfile.TemporaryDirectory(prefix="reviewcal-", dir=inside) as name:
        try:
            yield Path(name)
        finally:
            stop_processes(Path(name))


def stop_processes(folder: Path) -> None:
    """Kill our children whose command line names this folder, and their own children."""
    doomed = []
    for child in psutil.Process().children():
        with contextlib.suppress(psutil.Error):
            if any(folder.name in word for word in child.cmdline()):
                doomed += [child, *child.children(recursive=True)]
    for process in doomed:
        with contextlib.suppress(psutil.Error):
            process.kill()


def thread_map(
    function: Callable[[Task], Result],
    tasks: Sequence[Task],
    *,
    threads: int,
    stop: Callable[[], None] = lambda: None,
    watch: Callable[[], None] = lambda: None,
) -> list[Result]:
    """Map in threads, calling `watch` now and then.

    After an error or Ctrl-C nothing new starts, and `stop` is called until the rest have ended.
    """
    with ThreadPoolExecutor(threads) as pool:
        futures = []
        try:
            futures += [pool.submit(function, task) for task in tasks]
            while True:
                done, running = wait(futures, timeout=0.2, return_when=FIRST_EXCEPTION)
                for future in done:
                    future.result()
                watch()
                if not running:
                    return [future.result() for future in futures]
        finally:
            started = [future for future in futures if not future.cancel()]
            while not all(future.done() for future in started):
                stop()
                wait(started, timeout=0.05)


def task_seed(seed: int, *place: int) -> int:
    """An independent seed for the task at this place in a study."""
    return int(np.random.SeedSequence(seed, spawn_key=place).generate_state(1)[0])


def parallel_map(
    function: Callable[[Task], Result],
    tasks: Sequence[Task],
    *,
    workers: int | None,
    label: str,
    progress: bool,
    cost: Callable[[Task], float] = lambda _: 1,
    meanwhile: Callable[[], object] = lambda: None,
) -> list[Result]:
    """Map in processes, in order. Each task carries its own seed, so `workers` changes nothing.

    The costliest tasks start first, and the time to go allows for what each costs.
    """
    if workers is not None and workers < 1:
        raise InputError(f"--workers must be 1 or more, not {workers}.")
    costs, results = list(map(cost, tasks)), {}
    order = sorted(range(len(tasks)), key=lambda index: -costs[index])
    count = min(workers or cores(), max(len(tasks), 1))
    with scratch_folder() as folder, progress_bar(label, sum(costs), progress) as bar:
        run = joblib.Parallel(count, return_as="generator_unordered", batch_size=1)
        job = joblib.delayed(_in_worker)
        with interrupts.ignored():
            finished = run(job(function, tasks[i], i, folder) for i in order)
        meanwhile()
        for index, result in finished:
            results[index] = result
            bar.set_description_str(f"{label} ({len(results)} of {len(tasks)})", refresh=False)
            bar.update(costs[index])
    return [results[index] for index in range(len(tasks))]


def _in_worker(
    function: Callable[[Task], Result], task: Task, index: int, folder: Path
) -> tuple[int, Result]:
    token = _parent_scratch.set(folder)
    try:
        return index, function(task)
    finally:
        _parent_scratch.reset(token)
