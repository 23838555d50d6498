"""The models in PyMC. Each function is called inside a model context."""

import designs
import numpy as np
import pymc as pm
import pytensor
import pytensor.tensor as pt
from pymc.distributions import transforms


def bernoulli_logit(outcomes, logits):
    """Cheaper than `pm.Bernoulli`, which takes the logarithm of a probability on two branches."""
    pm.Potential("likelihood", -pt.softplus((1.0 - 2.0 * outcomes) * logits).sum())


def log_add_exp(first, second):
    return first + pt.softplus(second - first)


def eight_schools(data):
    z = pm.Normal("z", shape=data["J"])
    theta = pm.Deterministic("theta", pm.Normal("mu", 0, 5) + pm.HalfCauchy("tau", 5) * z)
    pm.Normal("y", theta, data["sigma"], observed=data["y"])


def radon(data):
    z = pm.Normal("z", shape=data["J"])
    beta = pm.Normal("beta", 0, 10, shape=2)
    alpha = pm.Normal("mu_alpha", 0, 10) + pm.HalfNormal("sigma_alpha", 1) * z
    pm.Deterministic("alpha", alpha)
    mean = alpha[data["county_idx"] - 1] + beta[0] * data["log_uppm"]
    mean += beta[1] * data["floor_measure"]
    pm.Normal("log_radon", mean, pm.HalfNormal("sigma_y", 1), observed=data["log_radon"])


def wells(data):
    logits = pm.Flat("alpha") + pt.dot(designs.wells(data), pm.Flat("beta", shape=4))
    bernoulli_logit(data["switched"], logits)


def irt_2pl(data):
    theta = pm.Normal("theta", 0, pm.HalfCauchy("sigma_theta", 2), shape=data["J"])
    a = pm.LogNormal("a", 0, pm.HalfCauchy("sigma_a", 2), shape=data["I"])
    b = pm.Normal("b", pm.Normal("mu_b", 0, 5), pm.HalfCauchy("sigma_b", 2), shape=data["I"])
    bernoulli_logit(data["y"], a[:, None] * (theta - b[:, None]))


def garch(data):
    y, first = data["y"], pt.constant(data["sigma1"] ** 2, dtype="float64")
    mu, alpha0, alpha1 = pm.Flat("mu"), pm.HalfFlat("alpha0"), pm.Uniform("alpha1", 0, 1)
    beta1 = pm.Deterministic("beta1", pm.Uniform("share", 0, 1) * (1 - alpha1))
    pm.Potential("jacobian", pt.log1p(-alpha1))
    later = pytensor.scan(
        lambda shock, variance, beta1: shock + beta1 * variance,
        sequences=alpha0 + alpha1 * (y[:-1] - mu) ** 2,
        outputs_info=first,
        non_sequences=beta1,
        return_updates=False,
    )
    pm.Normal("y", mu, pt.sqrt(pt.concatenate([first[None], later])), observed=y)


def hidden_markov(data):
    to_first = [pm.Uniform(f"to_first{state}", 0, 1) for state in (1, 2)]
    for state, chance in enumerate(to_first, 1):
        pm.Deterministic(f"theta{state}", pt.stack([chance, 1 - chance]))
    positive_ordered = transforms.Ordered(positive=True)
    mu = pm.Normal("mu", [3, 10], 1, default_transform=positive_ordered, initval=[1, 2])
    first, second = (-0.5 * (data["y"] - mu[state]) ** 2 for state in (0, 1))

    # The forward algorithm on scalars: the chance of the first state, given the earlier rows.
    def step(odds, chance, from_first, from_second):
        filtered = chance / (chance + (1 - chance) * odds)
        return from_second + filtered * (from_first - from_second)

    odds, even = pt.exp(second - first), pt.constant(0.5, dtype="float64")
    later = pytensor.scan(
        step, sequences=odds[:-1], outputs_info=even, non_sequences=to_first, return_updates=False
    )
    chances = pt.concatenate([even[None], later])
    pm.Potential("likelihood", (first + pt.log(chances + (1 - chances) * odds)).sum())


def gaussian_mixture(data):
    mu = pm.Normal("mu", 0, 2, shape=2, default_transform=transforms.ordered, initval=[0, 1])
    sigma, theta = pm.HalfNormal("sigma", 2, shape=2), pm.Beta("theta", 5, 5)
    terms = (
        pt.log(weight / sigma[k]) - 0.5 / sigma[k] ** 2 * (data["y"] - mu[k]) ** 2
        for k, weight in enumerate([theta, 1 - theta])
    )
    pm.Potential("likelihood", log_add_exp(*terms).sum())


def kidiq(data):
    mean = pt.dot(designs.kidiq(data), pm.Flat("beta", shape=4))
    pm.Normal("kid_score", mean, pm.HalfCauchy("sigma", 2.5), observed=data["kid_score"])


def diamonds(data):
    b = pm.Normal("b", shape=data["K"] - 1)
    mean = pm.StudentT("Intercept", nu=3, mu=8, sigma=10) + pt.dot(designs.diamonds(data), b)
    pm.Normal("Y", mean, pm.HalfStudentT("sigma", nu=3, sigma=10), observed=data["Y"])


def gp_poisson(data):
    rho, alpha = pm.Gamma("rho", 25, 4), pm.HalfNormal("alpha", 2)
    covariance = alpha**2 * pt.exp(-0.5 / rho**2 * designs.squared_distances(data))
    factor = pt.linalg.cholesky(covariance + 1e-10 * np.eye(data["N"]))
    f = pm.Deterministic("f", factor @ pm.Normal("z", shape=data["N"]))
    pm.Potential("likelihood", (data["k"] * f - pt.exp(f)).sum())


def logistic(data):
    beta = pm.Normal("beta", shape=data["K"])
    bernoulli_logit(data["y"], pt.dot(designs.columns(data["X"]), beta))


def poisson_mixture(data):
    values, frequencies = designs.merged_counts(data)
    positive_ordered = transforms.Ordered(positive=True)
    rate = pm.Exponential("rate", 1, shape=2, default_transform=positive_ordered, initval=[1, 2])
    share = pm.Uniform("share", 0, 1)
    weight = pm.Deterministic("weight", pt.stack([share, 1 - share]))
    terms = (pt.log(weight[k]) - rate[k] + pt.log(rate[k]) * values for k in (0, 1))
    pm.Potential("likelihood", (frequencies * log_add_exp(*terms)).sum())
