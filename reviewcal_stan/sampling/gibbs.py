"""Chains of Gibbs sweeps, side by side."""

import threading

import numpy as np

from ..support.progress import progress_bar
from ..support.workers import cores, thread_map
from .draws import Draws
from .target import Run, Target

WARMUP = 150
# With fewer reviews, threads spend longer waiting for the interpreter than they save.
REVIEWS_FOR_THREADS = 15_000


def sample(
    target: Target,
    seed: np.random.SeedSequence,
    *,
    chains: int,
    draws: int,
    thin: int = 1,
    warmup: int = WARMUP,
    progress: bool = False,
) -> Run:
    """Each chain has its own random stream, so the number of cores changes nothing."""
    started = [target.chain(np.random.Generator(np.random.SFC64(s))) for s in seed.spawn(chains)]
    kept: Draws = {
        name: np.empty((chains, draws, *np.shape(value)), np.float32 if np.ndim(value) else float)
        for name, value in started[0].state().items()
    }
    cancelled = threading.Event()
    done = [0] * chains

    def run(index: int) -> None:
        chain = started[index]
        for draw in range(-warmup, draws):
            if cancelled.is_set():
                return
            for _ in range(thin):
                chain.sweep(adapting=draw < 0)
            if draw >= 0:
                for name, value in chain.state().items():
                    kept[name][index, draw] = value
            done[index] += 1

    with progress_bar("Sampling (Gibbs)", chains * (warmup + draws), progress) as bar:
        threads = cores() if len(target.raw) >= REVIEWS_FOR_THREADS else 1
        thread_map(
            run,
            range(chains),
            threads=threads,
            stop=cancelled.set,
            watch=lambda: bar.update(sum(done) - bar.n),
        )
    return Run(kept)
