import pickle
import subprocess
import sys

import pytest

from reviewcal_stan.models import MODELS
from reviewcal_stan.support.resources import bundled

HEAVY = {"matplotlib", "arviz_stats", "xarray", "cmdstanpy", "reviewcal_stan.sampling", "joblib"}


@pytest.mark.parametrize("arguments", [["--help"], ["read", bundled("data") / "example.csv"]])
def test_help_and_read_load_neither_plots_nor_samplers(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "reviewcal_stan", *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded and not HEAVY & loaded


def test_a_worker_needs_no_pandas():
    code = "import sys, reviewcal_stan.models; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_model_that_has_been_used_is_still_light_to_send_to_a_worker():
    prior = MODELS["bpb"].priors["quality"]
    assert prior.distribution.mean() == 5 and b"scipy" not in pickle.dumps(prior)
