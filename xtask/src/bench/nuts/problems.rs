//! The posteriors, with their data.

use credible::prelude::*;
use serde_json::json;

use crate::Outcome;
use crate::bench::synthetic::Logistic;
use crate::bench::{Bench, reference};
use crate::posteriordb::{Data, Database, Posterior};

/// Whether to try a peer's correlated metric: first without it, and then with.
const BOTH: &[bool] = &[false, true];

/// For a posterior on which a diagonal metric saturates the trees, and takes minutes.
const ONLY_CORRELATED: &[bool] = &[true];

enum Source {
    /// The name of a data set of posteriordb.
    Database(&'static str),
    Logistic,
    TwoRates,
}

pub(super) struct Problem {
    /// Also the name of the peers' programs.
    pub(super) name: &'static str,
    source: Source,
    /// What the tools are scored and compared on, in the order in which the peers write it.
    pub(super) variables: &'static [&'static str],
    pub(super) correlated: &'static [bool],
    /// Whether the nuts-rs program can also reduce the rows to sufficient statistics, by hand.
    pub(super) reducible: bool,
}

const fn problem(
    name: &'static str,
    source: Source,
    variables: &'static [&'static str],
) -> Problem {
    Problem {
        name,
        source,
        variables,
        correlated: BOTH,
        reducible: false,
    }
}

pub(super) static PROBLEMS: [Problem; 12] = {
    use Source::{Database, Logistic, TwoRates};
    [
        problem(
            "eight_schools",
            Database("eight_schools"),
            &["mu", "tau", "z", "theta"],
        ),
        problem(
            "radon",
            Database("radon_mn"),
            &["beta", "mu_alpha", "sigma_alpha", "sigma_y", "z", "alpha"],
        ),
        problem("wells", Database("wells_data"), &["alpha", "beta"]),
        problem(
            "irt_2pl",
            Database("irt_2pl"),
            &[
                "mu_b",
                "sigma_theta",
                "sigma_a",
                "sigma_b",
                "theta",
                "a",
                "b",
            ],
        ),
        problem(
            "garch",
            Database("garch"),
            &["mu", "alpha0", "alpha1", "beta1"],
        ),
        problem(
            "hidden_markov",
            Database("hmm_example"),
            &["theta1", "theta2", "mu"],
        ),
        problem(
            "gaussian_mixture",
            Database("low_dim_gauss_mix"),
            &["mu", "sigma", "theta"],
        ),
        Problem {
            reducible: true,
            ..problem("kidiq", Database("kidiq"), &["beta", "sigma"])
        },
        Problem {
            correlated: ONLY_CORRELATED,
            reducible: true,
            ..problem(
                "diamonds",
                Database("diamonds"),
                &["b", "Intercept", "sigma"],
            )
        },
        problem(
            "gp_poisson",
            Database("gp_pois_regr"),
            &["rho", "alpha", "z", "f"],
        ),
        problem("logistic", Logistic, &["beta"]),
        problem("poisson_mixture", TwoRates, &["rate", "weight"]),
    ]
};

impl Problem {
    /// The data, in Stan's JSON.
    pub(super) fn data(&self, bench: &Bench) -> Outcome<Data> {
        match self.source {
            Source::Database(name) => Database::open(bench.posteriordb()?)?.data(name),
            Source::Logistic => Ok(Logistic::simulate(10_000, 25).data()),
            Source::TwoRates => {
                let counts = reference::two_rates()?;
                Ok(Data(json!({"N": counts.len(), "count": counts})))
            }
        }
    }

    pub(super) fn model(&self, data: &Data) -> Outcome<Model> {
        match self.source {
            Source::Database(name) => Posterior::of_data(name)?.model(data),
            Source::Logistic => Logistic::model(&data.matrix("X")?, &data.vector("y")?),
            Source::TwoRates => {
                let mixture = PoissonMixture::new(&data.vector("count")?, 2);
                Ok(mixture.rate_prior(1.0, 1.0).model()?)
            }
        }
    }
}
