//! Exact updating and sampling reach the same posterior and the same predictions.

use credible::draws::diagnostics::mcse_mean;
use credible::prelude::*;

#[test]
fn a_sampled_normal_is_the_conjugate_one() -> Result<(), credible::Error> {
    let (y, variance_prior) = ([-1.0, 0.0, 0.5, 1.0, 2.0], InverseGamma::new(4.0, 3.0));
    let mut exact =
        Conjugate::normal_inverse_gamma(NormalInverseGamma::new(1.0, 0.25, variance_prior))?;
    exact.observe_all(y)?;

    let mut m = Model::builder();
    let variance = m.param("variance", variance_prior);
    let mean = m.param("mean", Normal::new(1.0, (variance / 0.25).sqrt()));
    m.observe("y", y, Normal::new(mean, variance.sqrt()));
    let draws = m.build()?.sample(Nuts::default())?.predict(1)?;

    let (posterior, next) = (exact.posterior(), exact.predictive());
    let percentiles = [
        ("mean", posterior.marginal_mean().quantile(0.8)),
        ("variance", posterior.variance.quantile(0.8)),
        ("y[0]", next.quantile(0.8)),
    ];
    for (name, percentile) in percentiles {
        let mut below = draws.by_chain(name)?;
        (below.iter_mut().flatten()).for_each(|x| *x = f64::from(*x < percentile));
        let share = below.iter().flatten().sum::<f64>() / draws.len() as f64;
        let error = mcse_mean(&below).unwrap();
        assert!((share - 0.8).abs() < 4.0 * error, "{name}: {share}");
    }
    Ok(())
}
