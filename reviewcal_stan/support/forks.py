"""Loops of small NumPy steps on several cores. Threads would queue for the interpreter."""

import contextlib
import math
import mmap
import os
import signal
import sys
import time
import warnings
from collections.abc import Callable

import numpy as np
from numpy.typing import DTypeLike

# Windows cannot fork, and macOS's system libraries do not survive it.
CAN_FORK = sys.platform == "linux"

Work = Callable[[int, Callable[[], bool]], None]  # a task's number, and whether to give up


def shared_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> np.ndarray:
    """An array into which a forked child can write for its parent."""
    count = math.prod(shape)
    try:
        memory = mmap.mmap(-1, max(count, 1) * np.dtype(dtype).itemsize)
    except (OSError, OverflowError) as error:
        raise MemoryError from error
    return np.frombuffer(memory, dtype, count).reshape(shape)


def run_forked(work: Work, tasks: int, processes: int, watch: Callable[[], None]) -> list[int]:
    """Share out the tasks, and return those left undone for any reason, for the caller to run."""
    done, parent = shared_zeros((tasks,), bool), os.getpid()
    children: list[int] = []
    try:
        # The children inherit this mask: they are stopped by us alone.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals() - {signal.SIGTSTP})
        try:
            with contextlib.suppress(OSError), warnings.catch_warnings():
                warnings.filterwarnings("ignore", ".*fork", DeprecationWarning)  # they take no lock
                for first in range(processes):
                    if child := os.fork():
                        children.append(child)
                        continue
                    try:
                        for task in range(first, tasks, processes):
                            work(task, lambda: os.getppid() != parent)
                            done[task] = True
                    finally:
                        os._exit(0)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        while children := [child for child in children if not _has_ended(child, os.WNOHANG)]:
            watch()
            time.sleep(0.005)
    finally:
        for child in children:
            if not _has_ended(child, os.WNOHANG):
                os.kill(child, signal.SIGKILL)
                _has_ended(child, 0)
    return np.flatnonzero(~done).tolist()


def _has_ended(child: int, options: int) -> bool:
    try:
        return os.waitpid(child, options)[0] == child
    except ChildProcessError:
        return True
