"""Usage: criteria.py FILE JOB DRAWS CHAINS CORES, where FILE holds one column of draws after another.

Prints the seconds that the job took and its answer: the elpd, or the smallest ESS.
"""

import json
import sys

import arviz as az
import numpy as np
from protocol import timed


def diagnose(data):
    az.rhat(data)
    return min(az.ess(data, method=method)["x"].min() for method in ("bulk", "tail"))


def prepare(job, values):
    """The job as a function of no arguments, on values by chain, draw and column."""
    if job == "diagnostics":
        data = az.convert_to_dataset({"x": values})
        return lambda: diagnose(data)
    data = az.from_dict(log_likelihood={"x": values})
    if job == "waic":
        return lambda: az.waic(data).elpd_waic
    return lambda: az.loo(data, reff=1.0).elpd_loo


path, job = sys.argv[1:3]
draws, chains = map(int, sys.argv[3:5])
values = np.fromfile(path).reshape(-1, chains, draws // chains).transpose(1, 2, 0)
# A small first run keeps imports and just-in-time compilation out of the time.
prepare(job, values[..., :2])()
answer, seconds = timed(prepare(job, values))
print(json.dumps([seconds, float(answer)]))
