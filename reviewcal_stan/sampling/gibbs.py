"""Chains of Gibbs sweeps, side by side."""

from pathlib import Path

import numpy as np

from ..support import stop
from ..support.progress import progress_bar
from ..support.workers import process_map, scratch_folder
from .diagnostics import arviz
from .draws import Draws
from .target import Chain, Run, Target

WARMUP = 150
# A chain of fewer sweeps times reviews is over before a worker has started.
WORK_FOR_WORKERS = 700_000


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
    """Each chain has its own random stream, so the number of cores changes nothing.

    Like CmdStan's, a chain writes its draws to a file.
    """
    trial = target.chain(np.random.default_rng(0))
    _advance(trial, 1, adapting=True)
    layout = np.dtype(
        [(n, np.float32 if np.ndim(v) else float, np.shape(v)) for n, v in trial.state().items()]
    )

    def run(task: tuple[np.random.SeedSequence, Path]) -> None:
        own_seed, path = task
        chain = target.chain(np.random.Generator(np.random.SFC64(own_seed)))
        _advance(chain, warmup * thin, adapting=True)
        with path.open("wb", buffering=2**19) as file:
            for _ in range(draws):
                _advance(chain, thin, adapting=False)
                file.write(np.array(tuple(chain.state().values()), layout).data)

    workers = None if (warmup + draws) * thin * len(target.raw) >= WORK_FOR_WORKERS else 1
    with (
        scratch_folder() as folder,
        progress_bar("Sampling (Gibbs)", chains * draws, progress) as bar,
    ):

        def show(_: object) -> None:
            arviz()  # imported while the chains run
            written = sum(path.stat().st_size for path in folder.iterdir())
            bar.update(written // layout.itemsize - bar.n)

        paths = [folder / f"chain-{number}" for number in range(chains)]
        process_map(run, list(zip(seed.spawn(chains), paths, strict=True)), workers, folder, show)
        return Run(_read(paths, layout, draws))


def _read(paths: list[Path], layout: np.dtype, draws: int) -> Draws:
    kept = {name: np.empty((len(paths), draws), layout[name]) for name in layout.names or ()}
    for chain, path in enumerate(paths):
        rows = np.memmap(path, layout, "r", shape=draws)
        for name, values in kept.items():
            values[chain] = rows[name]
    return kept


def _advance(chain: Chain, sweeps: int, adapting: bool) -> None:
    try:
        for _ in range(sweeps):
            chain.sweep(adapting)
    except (ArithmeticError, ValueError) as error:
        raise stop(
            "Gibbs sampling met numbers too extreme to compute with ({cause}). If you set a "
            "{--prior}, bring it nearer to the default.",
            cause=error,
        ) from error
