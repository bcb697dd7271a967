import os
import re
import socket
import subprocess
import sys
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cmdstanpy
import pytest
from helpers import quiet_fit

import reviewcal_stan as rc
from reviewcal_stan.fitting.inference import choose_method
from reviewcal_stan.models import MODELS
from reviewcal_stan.sampling import hosts, programs, toolchain


def fake_cmdstan(folder, version):
    folder.mkdir(parents=True)
    (folder / "makefile").write_text(f"CMDSTAN_VERSION := {version}\n", "utf-8")
    return folder


@pytest.mark.usefixtures("without_cmdstan")
class TestWithoutCmdStan:
    def test_importing_compiles_and_downloads_nothing(self, tmp_path, monkeypatch):
        monkeypatch.delenv("REVIEWCAL_OFFLINE")
        code = "import reviewcal_stan, sys; assert not {'rattler', 'cmdstanpy'} & set(sys.modules)"
        assert subprocess.run([sys.executable, "-c", code]).returncode == 0
        assert not (tmp_path / "cache").exists()

    def test_auto_falls_back_to_gibbs_and_an_explicit_method_never_does(self, uneven):
        summary = rc.fit(uneven, model="bpb").summary()
        assert summary["method"] == "gibbs"
        assert re.search("Gibbs sampling ran in place of NUTS.*OFFLINE", " ".join(summary["notes"]))
        for options in ({"method": "nuts"}, {"method": "map"}):
            with pytest.raises(rc.ToolchainError, match="reviewcal doctor --prepare"):
                rc.fit(uneven, **options)

    def test_ordinal_needs_no_cmdstan(self, uneven):
        assert quiet_fit(uneven, model="ordinal", method="auto", draws=20).draws["quality"].size

    def test_an_old_cmdstan_is_refused_if_named_and_otherwise_passed_over(
        self, tmp_path, monkeypatch
    ):
        old = fake_cmdstan(tmp_path / "home/.cmdstan/cmdstan-2.36.0", "2.36.0")
        assert toolchain.find() is None
        new = fake_cmdstan(old.with_name("cmdstan-2.100.0"), "2.100.0")
        fake_cmdstan(old.with_name("cmdstan-2.38.0"), "2.38.0")
        assert toolchain.find().path == new
        monkeypatch.setenv("CMDSTAN", str(old))
        with pytest.raises(rc.ToolchainError, match=r"is version 2\.36\.0.*unset it"):
            toolchain.find()

    def test_the_running_conda_prefix_is_used_without_activation(self, tmp_path):
        inside = "Library/bin/cmdstan" if hosts.WINDOWS else "bin/cmdstan"
        assert fake_cmdstan(tmp_path / "python" / inside, "2.37.0") == toolchain.find().path

    def test_a_half_finished_download_is_started_again(self, tmp_path, monkeypatch, capsys):
        inside = "Library/bin/cmdstan" if hosts.WINDOWS else "bin/cmdstan"
        fake_cmdstan(tmp_path / "cache/toolchain" / inside, "2.38.0")
        assert toolchain.find() is None

        async def download(prefix, _):
            assert f"into {prefix}" in capsys.readouterr().err
            fake_cmdstan(prefix / inside, "2.39.0")

        monkeypatch.delenv("REVIEWCAL_OFFLINE")
        monkeypatch.setattr(toolchain, "_download", download)
        assert toolchain.require().version == toolchain.find().version == (2, 39, 0)

    def test_no_network_gets_the_way_out(self, monkeypatch):
        monkeypatch.delenv("REVIEWCAL_OFFLINE")
        monkeypatch.setattr(toolchain, "SECONDS_TO_REACH_CHANNEL", 1)
        with socket.socket() as deaf:  # ours, and never listening
            deaf.bind(("127.0.0.1", 0))
            monkeypatch.setattr(toolchain, "CHANNEL", f"http://127.0.0.1:{deaf.getsockname()[1]}/c")
            with pytest.raises(rc.ToolchainError, match=r"Check the network.*or set CMDSTAN"):
                toolchain.require()

    def test_a_space_in_the_cache_is_refused_before_any_download(self, tmp_path, monkeypatch):
        monkeypatch.delenv("REVIEWCAL_OFFLINE")
        monkeypatch.setenv("REVIEWCAL_CACHE", str(tmp_path / "my cache"))
        with pytest.raises(rc.ToolchainError, match="Set REVIEWCAL_CACHE"):
            toolchain.require()


@pytest.mark.parametrize(
    ("model", "reviews", "cells", "expected"),
    [
        ("bpb", 1000, 10, "nuts"),
        ("bpb", 1001, 10, "gibbs"),
        pytest.param("ordinal", 500, 10, "nuts", marks=pytest.mark.slow),
        ("ordinal", 501, 10, "gibbs"),
        pytest.param("ordinal", 1000, 2, "nuts", marks=pytest.mark.slow),
        ("mean", 9, 10, "closed-form"),
    ],
)
def test_auto_chooses_by_cost_among_the_models_methods(model, reviews, cells, expected):
    assert choose_method(MODELS[model], "auto", reviews, cells) == (expected, [])


def test_a_fit_leaves_the_environment_and_the_temporary_folder_as_they_were(
    uneven, tmp_path, monkeypatch
):
    rc.fit(uneven, model="bpb", method="map")  # so that CmdStanPy has made its own empty folder
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    before, folder = dict(os.environ), Path.cwd()
    rc.fit(uneven, model="bpb", method="nuts")
    assert (dict(os.environ), Path.cwd(), list(tmp_path.iterdir())) == (before, folder, [])


def test_two_fits_in_threads_leave_the_environment_as_it_was(uneven, monkeypatch):
    """The first to start is the first to end, and the second ends long after."""
    before, seen, real_sample = dict(os.environ), [], cmdstanpy.CmdStanModel.sample
    second_is_in, first_is_out = threading.Event(), threading.Event()

    def sample(*arguments, **options):
        if options["iter_sampling"] == 21:
            second_is_in.set()
        assert (first_is_out if options["iter_sampling"] == 21 else second_is_in).wait(60)
        seen.append(os.environ.get("CXX"))
        return real_sample(*arguments, **options)

    monkeypatch.setattr(cmdstanpy.CmdStanModel, "sample", sample)
    options = {"model": "bpb", "method": "nuts", "chains": 1}
    with warnings.catch_warnings(action="ignore"), ThreadPoolExecutor(2) as pool:
        first = pool.submit(rc.fit, uneven, draws=20, **options)
        while "CMDSTAN" not in os.environ and not first.done():
            time.sleep(0.01)
        second = pool.submit(rc.fit, uneven, draws=21, **options)
        first.result()
        first_is_out.set()
        second.result()
    assert dict(os.environ) == before and seen == [before.get("CXX")] * 2


@pytest.mark.parametrize("content", [b"not a program", b"#!/bin/sh\nexit 127"])
def test_a_program_that_cannot_start_falls_back_on_gibbs(uneven, tmp_path, monkeypatch, content):
    cmdstan = toolchain.require()
    monkeypatch.setenv("CMDSTAN", str(cmdstan.path))
    monkeypatch.setenv("REVIEWCAL_CACHE", str(tmp_path))
    executable = programs.executable_of(programs.source_of("bpb"), cmdstan)
    executable.parent.mkdir()
    executable.write_bytes(content)
    executable.chmod(0o755)
    summary = rc.fit(uneven, model="bpb").summary()
    assert summary["method"] == "gibbs"
    assert re.search("in place of NUTS.*does not start", " ".join(summary["notes"]))
    with pytest.raises(rc.ToolchainError, match="does not start"):
        rc.fit(uneven, model="bpb", method="nuts")


@pytest.fixture
def pretend_compiler(tmp_path, monkeypatch):
    """It takes a moment, logs each run, and dies half-way while the file `die` exists."""
    monkeypatch.setenv("CMDSTAN", str(toolchain.require().path))
    monkeypatch.setenv("REVIEWCAL_CACHE", str(tmp_path / "caché with spaces"))
    script = f"""
import os, pathlib, sys, time
home = pathlib.Path({str(tmp_path)!r})
exe = pathlib.Path(sys.argv[1]).with_suffix(".exe" if os.name == "nt" else "")
exe.write_text("half")
print("run", file=(home / "log").open("a"), flush=True)
time.sleep(0.5)
if (home / "die").exists():
    os._exit(9)
exe.write_text("whole")
"""
    monkeypatch.setattr(programs, "COMPILE", script)
    return tmp_path


def test_two_callers_at_once_compile_once(pretend_compiler):
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(programs.compile_all, [[programs.source_of("bpb")]] * 2))
    assert [path.read_text("utf-8") for (path,) in results] == ["whole", "whole"]
    assert (pretend_compiler / "log").read_text("utf-8") == "run\n"


def test_a_compiler_killed_half_way_leaves_nothing_to_trip_over(pretend_compiler):
    (pretend_compiler / "die").touch()
    with pytest.raises(rc.ToolchainError, match="did not compile"):
        programs.compile_all([programs.source_of("bpb")])
    (pretend_compiler / "die").unlink()
    assert programs.compile_all([programs.source_of("bpb")])[0].read_text("utf-8") == "whole"


def test_the_lock_of_a_killed_process_is_free(pretend_compiler):
    held = pretend_compiler / "held"
    code = (
        "import pathlib, sys, time; from reviewcal_stan.sampling.toolchain import cache_lock\n"
        "with cache_lock('bpb', ''): pathlib.Path(sys.argv[1]).touch(); time.sleep(60)"
    )
    with subprocess.Popen([sys.executable, "-c", code, held]) as holder:
        while not held.exists() and holder.poll() is None:
            time.sleep(0.05)
        holder.kill()
    assert held.exists()
    assert programs.compile_all([programs.source_of("bpb")])[0].read_text("utf-8") == "whole"


def test_a_changed_program_or_cmdstan_gets_another_executable(tmp_path):
    source, names = tmp_path / "model.stan", set()
    for text, version in (("a", (2, 37, 0)), ("b", (2, 37, 0)), ("b", (2, 38, 0))):
        source.write_text(text, "utf-8")
        names.add(programs.executable_of(source, toolchain.CmdStan(tmp_path, version)))
    assert len(names) == 3
