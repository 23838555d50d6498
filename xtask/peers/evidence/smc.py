"""Free energies by PyMC's sequential Monte Carlo."""

import logging

import numpy as np
import pymc as pm
from protocol import serve, timed

CHAINS = 4
PARTICLES = 1000

logging.getLogger("pymc").setLevel(logging.ERROR)


def mixture(K, value, frequency, **_):
    rate = pm.Exponential("rate", 1.0, shape=K)
    weight = pm.Dirichlet("weight", np.ones(K))
    count = pm.Mixture.dist(weight, pm.Poisson.dist(rate))
    pm.Potential("count", pm.logp(count, np.array(value, int)) @ np.array(frequency, float))


def logistic(K, X, y, **_):
    beta = pm.Normal("beta", 0.0, 10.0, shape=K)
    pm.Bernoulli("y", logit_p=np.array(X) @ beta, observed=y)


def estimate(model, data, seeds, cores):
    def sample(particles, chains, seed):
        return pm.sample_smc(
            particles,
            chains=chains,
            cores=min(cores, chains),
            random_seed=seed,
            progressbar=False,
            compute_convergence_checks=False,
            return_inferencedata=False,
        )

    def run(seed):
        trace, seconds = timed(lambda: sample(PARTICLES, CHAINS, seed))
        logs = [stages[-1] for stages in trace.report.log_marginal_likelihood]
        return {"value": np.log(CHAINS) - np.logaddexp.reduce(logs), "seconds": seconds}

    with pm.Model():
        {"mixture": mixture, "logistic": logistic}[model](**data)
        sample(100, 1, 0)  # Compiles the model.
        return [run(seed) for seed in seeds]


serve(estimate)
