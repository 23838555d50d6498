//! The posteriors of posteriordb, written with the public builder.

mod latent;
mod regressions;
mod series;

use credible::prelude::*;

use super::{Data, Database};
use crate::Outcome;

/// A model with its data set.
pub(crate) struct Posterior {
    /// `DATA-MODEL`, as posteriordb names it.
    pub(crate) name: &'static str,
    write: fn(&mut ModelBuilder, &Data) -> Outcome,
}

const fn posterior(
    name: &'static str,
    write: fn(&mut ModelBuilder, &Data) -> Outcome,
) -> Posterior {
    Posterior { name, write }
}

/// The posteriors that have reference draws.
pub(crate) const WITH_REFERENCE: [Posterior; 12] = [
    posterior(
        "eight_schools-eight_schools_noncentered",
        latent::eight_schools,
    ),
    posterior("kidiq-kidscore_interaction", regressions::kidiq),
    posterior("earnings-logearn_interaction", regressions::earnings),
    posterior("kilpisjarvi_mod-kilpisjarvi", regressions::kilpisjarvi),
    posterior("diamonds-diamonds", regressions::diamonds),
    posterior("sblrc-blr", regressions::correlated),
    posterior("arK-arK", series::autoregression),
    posterior("garch-garch11", series::garch),
    posterior("hmm_example-hmm_example", series::hidden_markov),
    posterior(
        "low_dim_gauss_mix-low_dim_gauss_mix",
        latent::gaussian_mixture,
    ),
    posterior("gp_pois_regr-gp_pois_regr", latent::gaussian_process),
    posterior("hudson_lynx_hare-lotka_volterra", series::lotka_volterra),
];

/// The posteriors that only the benchmarks use.
pub(crate) const WITHOUT_REFERENCE: [Posterior; 3] = [
    posterior("radon_mn-radon", latent::radon),
    posterior("wells_data-wells", regressions::wells),
    posterior("irt_2pl-irt_2pl", latent::item_response),
];

impl Posterior {
    /// The posterior of the data set with this name, such as `radon_mn`.
    pub(crate) fn of_data(name: &str) -> Outcome<&'static Self> {
        let found = WITH_REFERENCE
            .iter()
            .chain(&WITHOUT_REFERENCE)
            .find(|known| known.data_name() == name);
        found.ok_or_else(|| format!("there is no model of the data set `{name}`").into())
    }

    fn data_name(&self) -> &'static str {
        self.name
            .split_once('-')
            .map_or(self.name, |(data, _)| data)
    }

    pub(crate) fn data(&self, database: &Database) -> Outcome<Data> {
        database.data(self.data_name())
    }

    pub(crate) fn model(&self, data: &Data) -> Outcome<Model> {
        let mut m = Model::builder();
        (self.write)(&mut m, data)?;
        Ok(m.build()?)
    }
}
