"""What CmdStan's compiler needs on each operating system."""

import contextlib
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import platformdirs

from ..support import ToolchainError

WINDOWS, MACOS = sys.platform == "win32", sys.platform == "darwin"
UNSAFE_FOR_MAKE = re.compile(r"""[\s#$%&'"()*;<>?|=,]""")
COMPILERS = ("*-conda-*-g++", "*-apple-darwin*-clang++", "*-w64-mingw32-g++.exe")


def suits_make(path: Path) -> bool:
    """On Windows a short name has a `~`. Elsewhere CmdStanPy refuses one."""
    name = str(path)
    return not UNSAFE_FOR_MAKE.search(name) and (name.isascii() if WINDOWS else "~" not in name)


def default_cache() -> Path:
    """The user's own. On Windows that holds their name, so make may need one elsewhere."""
    usual = platformdirs.user_cache_path("reviewcal", appauthor=False)
    if WINDOWS and not suits_make(usual):
        note = usual / "moved-to.txt"
        with contextlib.suppress(OSError, KeyError):
            if not (note.is_file() and Path(note.read_text("utf-8")).is_dir()):
                usual.mkdir(parents=True, exist_ok=True)
                # A random name, so that no other user can have made it first.
                elsewhere = tempfile.mkdtemp("", "reviewcal-", os.environ["PROGRAMDATA"])
                note.write_text(elsewhere, "utf-8")
            return Path(note.read_text("utf-8"))
    return usual


def conda_tools(prefix: Path) -> Path:
    return prefix / ("Library/bin" if WINDOWS else "bin")


def conda_variables(prefix: Path) -> dict[str, str]:
    """The path that activating this environment would give, with its compiler and make.

    Its activation scripts are not run: their compiler flags would override Stan's.
    """
    from rattler import shell

    activation = shell.activate(
        prefix,
        shell.ActivationVariables(current_path=os.get_exec_path()),
        platform="win-64" if WINDOWS else None,
    )
    folders: Iterable[Path] = activation.path  # type: ignore[assignment]
    variables = {"PATH": os.pathsep.join(map(str, folders))}
    if compilers := sorted(path for each in COMPILERS for path in conda_tools(prefix).glob(each)):
        variables["CXX"] = compilers[0].name
    if WINDOWS and any(
        (each / "make.exe").exists() for each in folders if each.is_relative_to(prefix)
    ):
        variables["MAKE"] = "make"  # and not the mingw32-make of some other toolchain
    return variables


def sdk_variables() -> dict[str, str]:
    """On macOS a compiler needs Apple's headers, which conda may not ship."""
    if not MACOS:
        return {}
    try:
        # Asked first, since without the tools `xcrun` opens a dialog.
        subprocess.run(["xcode-select", "--print-path"], capture_output=True, check=True)
        found = subprocess.run(["xcrun", "--show-sdk-path"], capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise ToolchainError(
            "Compiling Stan programs on a Mac needs Apple's command line tools. "
            "Install them with `xcode-select --install`, and try again."
        ) from error
    return {"SDKROOT": os.environ.get("SDKROOT") or os.fsdecode(found.stdout.strip())}
