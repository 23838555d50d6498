"""The models in NumPyro."""

import designs
import jax
import jax.numpy as jnp
import numpy as np
import numpyro.distributions as dist
from numpyro import deterministic, factor, sample
from numpyro.distributions import constraints


def flat(name, support=constraints.real, shape=()):
    return sample(name, dist.ImproperUniform(support, (), shape))


def eight_schools(data):
    z = sample("z", dist.Normal().expand([data["J"]]))
    theta = sample("mu", dist.Normal(0, 5)) + sample("tau", dist.HalfCauchy(5)) * z
    sample("y", dist.Normal(deterministic("theta", theta), data["sigma"]), obs=data["y"])


def radon(data):
    z = sample("z", dist.Normal().expand([data["J"]]))
    beta = sample("beta", dist.Normal(0, 10).expand([2]))
    alpha = sample("mu_alpha", dist.Normal(0, 10)) + sample("sigma_alpha", dist.HalfNormal(1)) * z
    mean = deterministic("alpha", alpha)[data["county_idx"] - 1]
    mean += beta[0] * data["log_uppm"] + beta[1] * data["floor_measure"]
    sigma_y = sample("sigma_y", dist.HalfNormal(1))
    sample("log_radon", dist.Normal(mean, sigma_y), obs=data["log_radon"])


def wells(data):
    logits = flat("alpha") + designs.wells(data) @ flat("beta", shape=(4,))
    sample("switched", dist.BernoulliLogits(logits), obs=data["switched"])


def irt_2pl(data):
    sigma_theta, sigma_a, sigma_b = (
        sample(name, dist.HalfCauchy(2)) for name in ("sigma_theta", "sigma_a", "sigma_b")
    )
    theta = sample("theta", dist.Normal(0, sigma_theta).expand([data["J"]]))
    a = sample("a", dist.LogNormal(0, sigma_a).expand([data["I"]]))
    b = sample("b", dist.Normal(sample("mu_b", dist.Normal(0, 5)), sigma_b).expand([data["I"]]))
    sample("y", dist.BernoulliLogits(a[:, None] * (theta - b[:, None])), obs=data["y"])


def garch(data):
    mu, alpha0 = flat("mu"), flat("alpha0", constraints.positive)
    alpha1 = flat("alpha1", constraints.unit_interval)
    beta1 = deterministic("beta1", flat("share", constraints.unit_interval) * (1 - alpha1))
    factor("jacobian", jnp.log1p(-alpha1))
    _, variances = jax.lax.scan(
        lambda variance, shock: (shock + beta1 * variance, variance),
        data["sigma1"] ** 2,
        alpha0 + alpha1 * (data["y"] - mu) ** 2,
    )
    sample("y", dist.Normal(mu, jnp.sqrt(variances)), obs=data["y"])


def hidden_markov(data):
    theta1, theta2 = (flat(name, constraints.simplex, (2,)) for name in ("theta1", "theta2"))
    mu = flat("mu", constraints.positive_ordered_vector, (2,))
    factor("prior", dist.Normal(np.array([3, 10]), 1).log_prob(mu))
    first, second = (-0.5 * (data["y"] - mu[state]) ** 2 for state in (0, 1))

    # The forward algorithm on scalars: the chance of the first state, given the earlier rows.
    def step(chance, odds):
        total = chance + (1 - chance) * odds
        return theta2[0] + chance / total * (theta1[0] - theta2[0]), total

    _, totals = jax.lax.scan(step, 0.5, jnp.exp(second - first))
    factor("likelihood", first + jnp.log(totals))


def gaussian_mixture(data):
    mu = flat("mu", constraints.ordered_vector, (2,))
    factor("prior", dist.Normal(0, 2).log_prob(mu))
    sigma = sample("sigma", dist.HalfNormal(2).expand([2]))
    theta = sample("theta", dist.Beta(5, 5))
    first, second = (dist.Normal(mu[k], sigma[k]).log_prob(data["y"]) for k in (0, 1))
    factor("likelihood", jnp.logaddexp(jnp.log(theta) + first, jnp.log1p(-theta) + second))


def kidiq(data):
    mean = designs.kidiq(data) @ flat("beta", shape=(4,))
    sigma = sample("sigma", dist.HalfCauchy(2.5))
    sample("kid_score", dist.Normal(mean, sigma), obs=data["kid_score"])


def diamonds(data):
    b = sample("b", dist.Normal().expand([data["K"] - 1]))
    mean = sample("Intercept", dist.StudentT(3, 8, 10)) + designs.diamonds(data) @ b
    sigma = sample("sigma", dist.FoldedDistribution(dist.StudentT(3, 0, 10)))
    sample("Y", dist.Normal(mean, sigma), obs=data["Y"])


def gp_poisson(data):
    rho, alpha = sample("rho", dist.Gamma(25, 4)), sample("alpha", dist.HalfNormal(2))
    covariance = alpha**2 * jnp.exp(-0.5 / rho**2 * designs.squared_distances(data))
    z = sample("z", dist.Normal().expand([data["N"]]))
    f = deterministic("f", jnp.linalg.cholesky(covariance + 1e-10 * np.eye(data["N"])) @ z)
    factor("likelihood", data["k"] * f - jnp.exp(f))


def logistic(data):
    beta = sample("beta", dist.Normal().expand([data["K"]]))
    sample("y", dist.BernoulliLogits(data["X"] @ beta), obs=data["y"])


def poisson_mixture(data):
    values, frequencies = designs.merged_counts(data)
    rate = flat("rate", constraints.positive_ordered_vector, (2,))
    factor("prior", -rate)
    weight = flat("weight", constraints.simplex, (2,))
    terms = (jnp.log(weight[k]) - rate[k] + jnp.log(rate[k]) * values for k in (0, 1))
    factor("likelihood", frequencies * jnp.logaddexp(*terms))
