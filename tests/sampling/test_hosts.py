"""The compiler's environment, on invented trees laid out as conda-forge's recipes describe."""

import os
import shutil
from pathlib import Path

import pytest

import reviewcal_stan as rc
from reviewcal_stan.sampling import hosts, programs, toolchain

pytestmark = pytest.mark.usefixtures("without_cmdstan")
needs_sh = pytest.mark.skipif(os.name != "posix", reason="Apple's tools are played by scripts")


def tree(root, *files, text=""):
    for name in files:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")
        (root / name).chmod(0o755)


def conda_prefix(root, tools, *programs):
    tree(root, "conda-meta/history", *programs)
    tree(root, f"{tools}/cmdstan/makefile", text="CMDSTAN_VERSION := 2.39.0")


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(hosts, "WINDOWS", True)
    monkeypatch.setattr(hosts, "MACOS", False)


@pytest.fixture
def mac(monkeypatch, tmp_path):
    """With no command line tools, until a test adds them to this folder."""
    monkeypatch.setattr(hosts, "WINDOWS", False)
    monkeypatch.setattr(hosts, "MACOS", True)
    monkeypatch.setenv("PATH", str(tmp_path / "usr/bin"))
    monkeypatch.delenv("SDKROOT", raising=False)
    tree(tmp_path / "usr/bin", "xcode-select", text="#!/bin/sh\nexit 2")
    return tmp_path / "usr/bin"


def test_on_windows_make_and_its_helpers_come_first_on_the_path(windows, tmp_path, monkeypatch):
    needed = [f"Library/usr/bin/{name}.exe" for name in ("make", "sed", "cut")]
    needed.append("Library/bin/x86_64-w64-mingw32-g++.exe")
    conda_prefix(tmp_path / "python", "Library/bin", *needed)
    tree(tmp_path / "rtools", "make.exe", "other.exe")
    monkeypatch.setenv("PATH", str(tmp_path / "rtools"))
    variables = toolchain.find().variables()

    def which(name):
        return Path(shutil.which(name, path=variables["PATH"])).relative_to(tmp_path).as_posix()

    assert [which(Path(each).name) for each in needed] == [f"python/{each}" for each in needed]
    assert which("other.exe") == "rtools/other.exe"
    assert (variables["MAKE"], variables["CXX"]) == ("make", "x86_64-w64-mingw32-g++.exe")


def test_on_windows_a_model_for_cmdstanpy_can_find_its_libraries(windows, tmp_path, monkeypatch):
    conda_prefix(tmp_path / "python", "Library/bin", "Library/bin/tbb12.dll")
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.setattr(programs, "frozen", lambda path: path)
    monkeypatch.setattr(programs, "declared", lambda *_: {})
    monkeypatch.setattr(programs, "compile_all", lambda sources: sources)
    monkeypatch.setattr("cmdstanpy.CmdStanModel", lambda exe_file: None)
    rc.stan_model("mine.stan")
    once = os.environ["PATH"]
    rc.stan_model("mine.stan")
    assert os.environ["PATH"] == once
    assert str(tmp_path / "python/Library/bin") in os.environ["PATH"].split(os.pathsep)


@pytest.mark.parametrize(("user", "moves"), [("First Last", True), ("Zoë", True), ("chair", False)])
def test_on_windows_the_cache_suits_make_whatever_the_name(
    windows, tmp_path, monkeypatch, user, moves
):
    usual = tmp_path / "Users" / user / "AppData/Local/reviewcal/Cache"
    (tmp_path / "ProgramData").mkdir()
    monkeypatch.delenv("REVIEWCAL_CACHE")
    monkeypatch.setenv("PROGRAMDATA", str(tmp_path / "ProgramData"))
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: usual)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "Users" / user / "Temp"))
    cache = toolchain.cache_folder()
    assert cache.parent == tmp_path / "ProgramData" if moves else cache == usual
    assert toolchain.cache_folder() == cache
    assert programs._place_to_compile() == (cache if moves else None)


@needs_sh
def test_a_mac_without_apples_tools_is_told_before_any_download(mac, monkeypatch):
    monkeypatch.delenv("REVIEWCAL_OFFLINE")
    monkeypatch.setattr(toolchain, "_install", lambda: pytest.fail("It began to download."))
    with pytest.raises(rc.ToolchainError, match="xcode-select --install"):
        toolchain.require()


@needs_sh
def test_a_mac_compiles_with_condas_clang_and_apples_sdk(mac, tmp_path, monkeypatch):
    tree(mac, "xcode-select", "xcrun", text="#!/bin/sh\necho /Library/MacOSX.sdk")
    conda_prefix(tmp_path / "python", "bin", "bin/make", "bin/arm64-apple-darwin20.0.0-clang++")
    report = (
        "import os, pathlib, shutil, sys; pathlib.Path(sys.argv[1]).with_suffix('').write_text("
        "' '.join([shutil.which('make'), os.environ['CXX'], os.environ['SDKROOT']]))"
    )
    monkeypatch.setattr(programs, "COMPILE", report)
    (executable,) = programs.compile_all([programs.source_of("bpb")])
    assert executable.read_text("utf-8").split() == [
        str(tmp_path / "python/bin/make"),
        "arm64-apple-darwin20.0.0-clang++",
        "/Library/MacOSX.sdk",
    ]


@pytest.mark.parametrize("on_windows", [False, True])
def test_a_tilde_suits_only_windows(monkeypatch, on_windows):
    monkeypatch.setattr(hosts, "WINDOWS", on_windows)
    assert hosts.suits_make(Path("/Users/RUNNER~1/Temp")) == on_windows
