"""The outside estimator: ArviZ's effective sample sizes and Monte Carlo errors."""

import warnings

import numpy as np
from protocol import serve

with warnings.catch_warnings(action="ignore", category=FutureWarning):
    import arviz as az

# With Numba, ArviZ turns an array into a float in a way that new versions of NumPy refuse.
az.Numba.disable_numba()


def estimates(draws):
    return {
        "mean": draws.mean(),
        "mean_error": az.mcse(draws, method="mean").item(),
        "sd": draws.std(),
        "sd_error": az.mcse(draws, method="sd").item(),
        "ess_bulk": az.ess(draws, method="bulk"),
        "ess_tail": az.ess(draws, method="tail"),
    }


def assess(path, chains, width):
    draws = np.fromfile(path, "<f8").reshape(chains, -1, width)
    return [estimates(draws[:, :, value].copy()) for value in range(width)]


serve(assess)
