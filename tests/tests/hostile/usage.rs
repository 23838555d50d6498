//! Everything that a user may do with a model. Any of it may fail, but only with an explanation.

use std::fmt::Display;

use credible::prelude::*;

/// The value, having checked that an error in its place says something.
pub(crate) fn explained<T>(result: Result<T, impl Display>) -> Option<T> {
    result
        .map_err(|error| {
            assert!(
                error.to_string().contains(' '),
                "`{error}` explains nothing"
            )
        })
        .ok()
}

/// Displays the value, or checks the error.
pub(crate) fn shown(result: Result<impl Display, impl Display>) {
    assert!(explained(result).is_none_or(|value| !value.to_string().is_empty()));
}

pub(crate) fn use_fully(model: &Model) {
    shown(model.sample_prior(3, 1).map(|draws| draws.summary()));
    for value in [0.5, f64::NAN, f64::INFINITY] {
        let draw = vec![value; model.layout().len()];
        explained(model.log_joint(&draw));
        explained(model.simulate(&[&draw], 1));
    }
    explained(model.without_observations(&[0, 0]));
    shown(
        Optimiser::default()
            .iterations(20)
            .maximum_likelihood(model),
    );
    let hurried = Optimiser::default().iterations(50);
    shown(model.approximate(Laplace::default().optimiser(hurried).draws(100)));
    let nuts = Nuts::default()
        .chains(2)
        .warmup(10)
        .draws(8)
        .maximum_depth(3);
    if let Some(fit) = explained(model.sample(nuts)) {
        use_fit(&fit);
    }
}

fn use_fit(fit: &Fit) {
    assert!(!fit.summary().to_string().is_empty());
    shown(fit.predict(1).map(|draws| draws.summary()));
    explained(fit.predict_new(fit.model(), 1));
    explained(fit.predictive_density(fit.model(), 1));
    shown(fit.check("y", |y| y.iter().sum(), 1));
    shown(fit.waic());
    shown(Criteria::default().refits(0).loo(fit));
    assert!(fit.report("").to_string().ends_with("</html>\n"));
}
