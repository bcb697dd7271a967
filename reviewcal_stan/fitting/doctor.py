"""The state of this installation."""

import platform
from importlib.metadata import version

from ..sampling import programs, toolchain
from ..support import bundled

PACKAGES = ("reviewcal_stan", "cmdstanpy", "arviz-stats", "numpy", "scipy")


def versions() -> dict[str, str]:
    return {name: version(name) for name in PACKAGES} | {"python": platform.python_version()}


def doctor(*, prepare: bool = False) -> str:
    """A report on CmdStan and the compiled models. `prepare` first readies them for offline use.

    Parameters
    ----------
    prepare : bool
        Install CmdStan and compile every model now.

    Examples
    --------
    >>> "Cache:" in rc.doctor()
    True
    """
    sources = programs.all_sources()
    if prepare:
        programs.compile_all(sources)
    cmdstan = toolchain.find()
    ready = [s for s in sources if cmdstan and programs.executable_of(s, cmdstan).exists()]
    lines = [
        f"{platform.system()}; " + ", ".join(map(" ".join, versions().items())),
        f"Cache: {toolchain.cache_folder()}",
        f"Downloads: {'forbidden by REVIEWCAL_OFFLINE' if toolchain.offline() else 'allowed'}",
        str(cmdstan or "CmdStan: none found. Gibbs sampling and closed forms work without it."),
        *(f"  {s.name:28}{'compiled' if s in ready else 'not compiled'}" for s in sources),
        f"Plain programs, to start your own from: {bundled('stan')}",
        "rc.stan_model(path) compiles one with this CmdStan and its own C++ compiler.",
        "Everything is ready for offline use."
        if ready == sources
        else "`reviewcal doctor --prepare` gets everything ready for offline use.",
    ]
    return "\n".join(lines)
