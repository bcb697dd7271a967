"""Chains of Gibbs sweeps, side by side."""

import threading
from collections.abc import Callable
from functools import partial

import numpy as np

from ..support import InputError, forks
from ..support.progress import progress_bar
from ..support.workers import cores, thread_map
from .draws import Draws
from .target import Chain, Run, Target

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
    meanwhile: Callable[[], object] = lambda: None,
) -> Run:
    """Each chain has its own random stream, so the number of cores changes nothing.

    `meanwhile` is called again and again while other processes run the chains.
    """
    seeds, trial = seed.spawn(chains), target.chain(np.random.default_rng(0))
    _advance(trial, 1, adapting=True)  # also fills the caches that the chains share
    kept: Draws = {
        name: forks.shared_zeros((chains, draws, *np.shape(v)), np.float32 if np.ndim(v) else float)
        for name, v in trial.state().items()
    }
    done = forks.shared_zeros((chains,), int)

    def run(index: int, is_cancelled: Callable[[], bool]) -> None:
        chain = target.chain(np.random.Generator(np.random.SFC64(seeds[index])))
        for draw in range(-warmup, draws):
            if is_cancelled():
                return
            _advance(chain, thin, adapting=draw < 0)
            if draw >= 0:
                for name, value in chain.state().items():
                    kept[name][index, draw] = value
            done[index] = warmup + draw + 1

    with progress_bar("Sampling (Gibbs)", chains * (warmup + draws), progress) as bar:

        def show() -> None:
            bar.update(int(done.sum()) - bar.n)

        def wait() -> None:
            meanwhile()
            show()

        left, workers, cancelled = list(range(chains)), min(cores(), chains), threading.Event()
        if forks.CAN_FORK and workers > 1:
            left = forks.run_forked(run, chains, workers, wait)
        thread_map(
            partial(run, is_cancelled=cancelled.is_set),
            left,
            threads=workers if len(target.raw) >= REVIEWS_FOR_THREADS else 1,
            stop=cancelled.set,
            watch=show,
        )
    return Run(kept)


def _advance(chain: Chain, sweeps: int, adapting: bool) -> None:
    try:
        for _ in range(sweeps):
            chain.sweep(adapting)
    except (ArithmeticError, ValueError) as error:
        raise InputError(
            f"Gibbs sampling met numbers too extreme to compute with ({error}). If you set a "
            "--prior, bring it nearer to the default."
        ) from error
