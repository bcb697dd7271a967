"""The peer to beat: `bpb`, non-centred, in PyMC with nutpie. It runs in its own environment.

Arguments: the Stan data as JSON, a seed, the number of cores, and the .npz file to write.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import nutpie
import pymc as pm

data = json.loads(Path(sys.argv[1]).read_text())
paper, reviewer = np.array(data["paper"]) - 1, np.array(data["reviewer"]) - 1

began = time.perf_counter()
with pm.Model() as model:
    bias_inverse_sd = pm.Gamma("bias_inverse_sd", 1, 1)
    base_precision = pm.Gamma("base_precision", 1, 1)
    quality = pm.Normal("quality", 5, 2, shape=data["n_papers"])
    bias = pm.Normal("bias_z", 0, 1, shape=data["n_reviewers"]) / bias_inverse_sd
    pm.Normal("score", quality[paper] + bias[reviewer], tau=base_precision, observed=data["score"])
compiled = nutpie.compile_pymc_model(model)
compiling = time.perf_counter() - began

began = time.perf_counter()
settings = {"seed": int(sys.argv[2]), "cores": int(sys.argv[3]), "progress_bar": False}
posterior = nutpie.sample(compiled, chains=4, draws=1000, **settings).posterior
draws = {n: posterior[n].to_numpy() for n in ("quality", "bias_inverse_sd", "base_precision")}
np.savez(sys.argv[4], seconds=time.perf_counter() - began, compiling=compiling, **draws)
