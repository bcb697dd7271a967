"""The peer to beat: our models, non-centred, in PyMC with nutpie. It runs in its own environment.

Arguments: the model, its Stan data as JSON, a seed, the number of cores, and the .npz to write.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import nutpie
import pymc as pm

name, source, seed, cores, out = sys.argv[1:]
data = json.loads(Path(source).read_text("utf-8"))
paper, reviewer = np.array(data["paper"]) - 1, np.array(data["reviewer"]) - 1


def bpb():
    bias_inverse_sd = pm.Gamma("bias_inverse_sd", 1, 1)
    base_precision = pm.Gamma("base_precision", 1, 1)
    quality = pm.Normal("quality", 5, 2, shape=data["n_papers"])
    bias = pm.Normal("bias_z", 0, 1, shape=data["n_reviewers"]) / bias_inverse_sd
    pm.Normal("score", quality[paper] + bias[reviewer], tau=base_precision, observed=data["score"])
    return "quality", "bias_inverse_sd", "base_precision"


def within():
    """Stage 1, without confidence. The peer is spared stage 2."""
    bias_sd = pm.HalfNormal("bias_sd", 0.5)
    base_precision = pm.Gamma("base_precision", 1, 0.1)
    shape = pm.Truncated("reviewer_similarity", pm.LogNormal.dist(2.3, 1), lower=10, upper=500)
    quality = pm.Flat("quality", shape=data["n_papers"])
    bias = bias_sd * pm.Normal("bias_z", 0, 1, shape=data["n_reviewers"])
    log_factor = pm.Flat("precision_z", shape=data["n_reviewers"]) / pm.math.sqrt(shape)
    factor = pm.math.exp(log_factor)
    jacobian = log_factor - pm.math.log(shape) / 2
    pm.Potential("factors", (pm.logp(pm.Gamma.dist(shape, shape), factor) + jacobian).sum())
    panel = np.array(data["panel"]) - 1
    members = np.eye(data["n_panels"])[panel]
    stretch_sd, leniency_sd = pm.HalfNormal("stretch_sd", 0.2), pm.HalfNormal("leniency_sd", 0.25)
    z = pm.Normal("stretch_z", 0, 1, shape=data["n_reviewers"])
    log_stretch = pm.math.tanh(stretch_sd * (z - (z @ (members / members.sum(axis=0)))[panel]))
    z = pm.Normal("leniency_z", 0, 1, shape=data["n_panels"])
    leniency, stretch = leniency_sd * (z - z @ members.mean(axis=0)), pm.math.exp(log_stretch)
    pm.Potential("flat", log_stretch @ np.bincount(reviewer, 1 / np.bincount(paper)[paper]))
    mean = (bias + stretch * leniency[panel])[reviewer] + stretch[reviewer] * quality[paper]
    precision = (base_precision * factor / stretch**2)[reviewer]
    pm.Normal("score", mean, tau=precision, observed=data["score"])
    spreads = "bias_sd", "stretch_sd", "leniency_sd"
    return "quality", *spreads, "base_precision", "reviewer_similarity"


began = time.perf_counter()
with pm.Model() as model:
    names = {"bpb": bpb, "within": within}[name]()
compiled = nutpie.compile_pymc_model(model)
compiling = time.perf_counter() - began

began = time.perf_counter()
settings = {"seed": int(seed), "cores": int(cores), "progress_bar": False}
posterior = nutpie.sample(compiled, chains=4, draws=1000, **settings).posterior
draws = {n: posterior[n].to_numpy() for n in names}
np.savez(out, seconds=time.perf_counter() - began, compiling=compiling, **draws)
