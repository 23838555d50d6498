//! Models with group effects, mixture components or a latent function.

use credible::prelude::*;

use super::Data;
use crate::Outcome;

pub(super) fn eight_schools(m: &mut ModelBuilder, data: &Data) -> Outcome {
    let z = m.params("z", data.count("J")?, Normal::standard());
    let mu = m.param("mu", Normal::new(0.0, 5.0));
    let tau = m.param("tau", HalfCauchy::new(5.0));
    let theta = m.derived("theta", mu + tau * z);
    m.observe(
        "y",
        data.vector("y")?,
        Normal::new(theta, data.vector("sigma")?),
    );
    Ok(())
}

pub(super) fn radon(m: &mut ModelBuilder, data: &Data) -> Outcome {
    let z = m.params("z", data.count("J")?, Normal::standard());
    let beta = m.params("beta", 2, Normal::new(0.0, 10.0));
    let mu_alpha = m.param("mu_alpha", Normal::new(0.0, 10.0));
    let sigma_alpha = m.param("sigma_alpha", HalfNormal::new(1.0));
    let sigma_y = m.param("sigma_y", HalfNormal::new(1.0));
    let alpha = m.derived("alpha", mu_alpha + sigma_alpha * z);
    let mean = alpha.at(&data.indices("county_idx")?)
        + beta.at(0) * data.vector("log_uppm")?
        + beta.at(1) * data.vector("floor_measure")?;
    m.observe(
        "log_radon",
        data.vector("log_radon")?,
        Normal::new(mean, sigma_y),
    );
    Ok(())
}

pub(super) fn item_response(m: &mut ModelBuilder, data: &Data) -> Outcome {
    let answers = data.matrix("y")?;
    let (items, people) = answers.shape();
    let sigma_theta = m.param("sigma_theta", HalfCauchy::new(2.0));
    let theta = m.params("theta", people, Normal::new(0.0, sigma_theta));
    let sigma_a = m.param("sigma_a", HalfCauchy::new(2.0));
    let a = m.params("a", items, LogNormal::new(0.0, sigma_a));
    let mu_b = m.param("mu_b", Normal::new(0.0, 5.0));
    let sigma_b = m.param("sigma_b", HalfCauchy::new(2.0));
    let b = m.params("b", items, Normal::new(mu_b, sigma_b));
    let (item, person): (Vec<usize>, Vec<usize>) =
        (0..answers.len()).map(|n| (n % items, n / items)).unzip();
    m.observe(
        "y",
        answers.as_slice(),
        BernoulliLogit::new(a.at(&item) * (theta.at(&person) - b.at(&item))),
    );
    Ok(())
}

pub(super) fn gaussian_mixture(m: &mut ModelBuilder, data: &Data) -> Outcome {
    let mu = m.params("mu", 2, Ordered::new(Normal::new(0.0, 2.0)));
    let sigma = m.params("sigma", 2, HalfNormal::new(2.0));
    let theta = m.param("theta", Beta::new(5.0, 5.0));
    let components = (0..2).map(|k| Normal::new(mu.at(k), sigma.at(k)));
    m.observe(
        "y",
        data.vector("y")?,
        Mixture::new([theta, 1.0 - theta], components),
    );
    Ok(())
}

pub(super) fn gaussian_process(m: &mut ModelBuilder, data: &Data) -> Outcome {
    let x = data.vector("x")?;
    let squared_distances = DMatrix::from_fn(x.len(), x.len(), |i, j| (x[i] - x[j]).square());
    let jitter = DMatrix::from_diagonal_element(x.len(), x.len(), 1e-10);
    let rho = m.param("rho", Gamma::new(25.0, 4.0));
    let alpha = m.param("alpha", HalfNormal::new(2.0));
    let z = m.params("z", x.len(), Normal::standard());
    let covariance = alpha.square() * (-0.5 / rho.square() * &squared_distances).exp() + &jitter;
    let f = m.derived("f", covariance.cholesky().dot(z));
    m.observe("k", data.vector("k")?, PoissonLog::new(f));
    Ok(())
}
