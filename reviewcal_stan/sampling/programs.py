"""Compiling each Stan program once, into the cache."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..support import FloatArray, InputError, ToolchainError, bundled
from ..support.progress import say
from ..support.workers import cores
from . import hosts, toolchain
from .children import wait_on, working_folder
from .draws import Draws
from .toolchain import CmdStan

if TYPE_CHECKING:
    from cmdstanpy import CmdStanModel

FAST = bundled("stan") / "collapsed"
# Run in a child process, since CmdStanPy changes folder and reads the global environment.
COMPILE = (
    "import sys, cmdstanpy; cmdstanpy.compile_stan_file(sys.argv[1], stanc_options={'O1': True})"
)


def source_of(program: str) -> Path:
    """The fast form that the package runs, not the plain program beside it."""
    return FAST / f"{program}.stan"


def all_sources() -> list[Path]:
    return sorted(FAST.glob("*.stan"))


def executable_of(source: Path, cmdstan: CmdStan) -> Path:
    """Where the compiled program belongs; the name changes with all that went into it."""
    key = hashlib.sha256(f"{COMPILE} {cmdstan}".encode(errors="replace"))
    for path in (source, *sorted((FAST / "functions").glob("*.stan"))):
        key.update(path.read_bytes())
    name = f"{source.stem}-{key.hexdigest()[:16]}{'.exe' if hosts.WINDOWS else ''}"
    return toolchain.cache_folder() / "models" / name


def compile_all(sources: Sequence[Path]) -> list[Path]:
    """The executables of these programs, compiling side by side those not yet in the cache."""
    cmdstan = toolchain.require()
    executables = [executable_of(source, cmdstan) for source in sources]
    if missing := [s for s, exe in zip(sources, executables, strict=True) if not exe.exists()]:
        with working_folder(_place_to_compile()) as folder:
            shutil.copytree(FAST / "functions", folder / "functions", copy_function=shutil.copyfile)
            (folder / "functions").chmod(0o700)  # the package may be read-only
            threads = min(cores(), 4)  # a compiler takes over 1 GB
            wait_on(lambda source: _compile(source, cmdstan, folder), missing, threads, folder)
    return executables


def _place_to_compile() -> Path | None:
    """None for the temporary folder, unless make could not work there."""
    if hosts.suits_make(Path(tempfile.gettempdir())):
        return None
    if not hosts.suits_make(toolchain.cache_folder()):
        raise ToolchainError(
            f"Models cannot be compiled in {tempfile.gettempdir()} or the cache, because make "
            "fails on spaces and some punctuation. Set REVIEWCAL_CACHE to a folder without them."
        )
    with toolchain.cache_lock("programs", "copying a program"):  # makes the cache, or says why not
        return toolchain.cache_folder()


@contextlib.contextmanager
def running(source: Path) -> Iterator[tuple[CmdStanModel, Path]]:
    """The compiled program and a scratch folder; CmdStan's failures become ToolchainError."""
    from cmdstanpy import CmdStanModel

    (executable,) = compile_all([source])
    with toolchain.require().activated(), working_folder() as folder:
        try:
            yield CmdStanModel(exe_file=executable), folder
        except (RuntimeError, ValueError) as error:
            if source.parent != FAST:
                raise InputError(
                    f"{source.name} did not run: {_last_words(folder, error)}"
                ) from error
            raise ToolchainError(
                f"CmdStan failed while running {source.name}: {_last_words(folder, error)} "
                "Try the default priors or the method gibbs, and check that the temporary folder "
                f"has room. If the cache is damaged, delete {executable.parent}."
            ) from error


def require_starts(source: Path) -> None:
    """A program may compile and still not start, for lack of a library or of leave to run."""
    (executable,) = compile_all([source])
    variables = toolchain.require().running_variables()
    try:
        _run([executable, "info"], variables, executable.parent).check_returncode()
    except (OSError, subprocess.CalledProcessError) as error:
        cause = error.strerror if isinstance(error, OSError) else f"status {error.returncode}"
        raise ToolchainError(
            f"The compiled {source.name} does not start ({cause}). Delete {executable} to have it "
            "compiled again, or set REVIEWCAL_CACHE to a folder from which programs may run."
        ) from error


def _run(
    command: Sequence[object], variables: dict[str, str], folder: Path
) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        list(map(str, command)),
        env=os.environ | variables,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )


def stanc(source: Path, *flags: str) -> str:
    """What Stan's own compiler prints of a program. A mistake in it gets Stan's own message."""
    cmdstan = toolchain.require()
    command = [cmdstan.path / "bin" / "stanc", "--include-paths=.", *flags, f"./{source.name}"]
    done = _run(command, cmdstan.variables(), source.parent)
    if done.returncode:
        raise InputError(f"{source} did not compile. Stan says:\n{done.stderr.strip()}")
    return done.stdout


def frozen(source: Path) -> Path:
    """A copy of a user's program, includes and all, filed in the cache by its text."""
    if not source.is_file():
        raise InputError(f"There is no Stan program at {source}. Check the path.")
    includes = json.loads(stanc(source, "--info"))["included_files"]
    text = (
        stanc(source, "--auto-format", "--canonicalize=includes").encode()
        if includes
        else source.read_bytes()
    )
    name = re.sub(r"[^A-Za-z0-9_]", "_", source.stem)[:40] + ".stan"
    copy = toolchain.cache_folder() / "programs" / hashlib.sha256(text).hexdigest()[:16] / name
    with toolchain.cache_lock("programs", "copying a program"):
        if not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.with_suffix(".partial").write_bytes(text)
            copy.with_suffix(".partial").replace(copy)
    return copy


@cache
def declared(source: Path, block: str = "parameters") -> dict[str, int]:
    """A block's variables in the program's own order, with the number of dimensions of each."""
    variables = json.loads(stanc(source, "--info"))[block]
    return {name: each["dimensions"] for name, each in variables.items()}


def shaped(source: Path, values: Draws) -> dict[str, float | FloatArray]:
    """One value of some parameters, each as the number or the vector that the program declares."""
    flat = {name: np.ravel(value).astype(float) for name, value in values.items()}
    return {name: value if declared(source)[name] else value[0] for name, value in flat.items()}


def _last_words(folder: Path, error: Exception) -> str:
    """The end of the failed run's console, which the error names but does not quote."""
    for path in folder.rglob("*stdout*"):
        if str(path) in str(error):
            return " ".join(path.read_text("utf-8", "replace").strip().splitlines()[-4:])
    return " ".join(str(error).split())[:300]


def _compile(source: Path, cmdstan: CmdStan, folder: Path) -> None:
    executable = executable_of(source, cmdstan)
    with toolchain.cache_lock(source.stem, f"compiling {source.name}"):
        if executable.exists():
            return
        variables = cmdstan.variables() | hosts.sdk_variables()
        variables |= dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(folder))
        say(f"Compiling {source.name}. This happens once, and takes up to a minute.")
        copy = Path(shutil.copyfile(source, folder / f"{executable.stem}.stan"))
        done = _run([sys.executable, "-P", "-X", "utf8", "-c", COMPILE, copy], variables, folder)
        if done.returncode:
            raise ToolchainError(
                f"{source.name} did not compile with {cmdstan}. Check that make and a C++ compiler "
                f"are installed and that the disk has room. It ended:\n{done.stderr[-1200:]}"
            )
        # The final name appears only once the file is whole.
        executable.parent.mkdir(exist_ok=True)
        partial = executable.with_suffix(".partial")
        shutil.copy(copy.with_suffix(executable.suffix), partial)
        partial.replace(executable)
