"""Fixtures that many tests share. All data is simulated."""

import matplotlib
import pytest
from helpers import uneven_reviews

import reviewcal_stan as rc
from reviewcal_stan.sampling import programs

matplotlib.use("Agg")


@pytest.fixture(scope="session")
def compiled():
    """Every program, compiled side by side rather than one test at a time."""
    programs.compile_all(programs.all_sources())


@pytest.fixture(scope="session")
def example_fit():
    programs.compile_all([programs.source_of(name) for name in ("within", "bpb")])  # together
    return rc.fit(rc.example())


@pytest.fixture(scope="session")
def uneven():
    return uneven_reviews(papers=60, reviewers=18)


@pytest.fixture
def without_cmdstan(monkeypatch, tmp_path):
    """A machine with an empty cache, no CmdStan and no leave to download one."""
    for name in ("CMDSTAN", "CONDA_PREFIX"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.setattr("sys.prefix", str(tmp_path / "python"))
    monkeypatch.setenv("REVIEWCAL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("REVIEWCAL_OFFLINE", "1")
