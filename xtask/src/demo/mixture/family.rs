//! What differs between mixtures of Poisson and of normal components.

use credible::draws::text::rounded;
use credible::prelude::*;
use credible::table::Column;
use serde_json::{Value, json};

use super::{Method, Options};
use crate::Outcome;
use crate::demo::output;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Family {
    Poisson,
    Normal,
}

/// Observations, and the kind of mixture to fit to them.
pub(super) struct Data {
    pub(super) values: Vec<f64>,
    /// The shape and the rate of Poisson components' prior; `None` for normal components.
    rate_prior: Option<(f64, f64)>,
}

impl Data {
    pub(super) fn read(options: &Options) -> Outcome<Self> {
        if options.family == Family::Normal && options.rate_prior.is_some() {
            return Err("--rate-prior is for --family poisson".into());
        }
        let column = read_column(options)?;
        let rate_prior = match options.family {
            Family::Normal => None,
            Family::Poisson => {
                let scaled_to_data = PoissonMixture::new(&column.counts()?, 1);
                Some(
                    options
                        .rate_prior
                        .unwrap_or(scaled_to_data.rate_prior_parameters()),
                )
            }
        };
        let values = column.numbers()?.to_vec();
        Ok(Self { values, rate_prior })
    }

    /// The data's size and the priors, in words.
    pub(super) fn setting(&self) -> String {
        let count = self.values.len();
        match self.rate_prior {
            Some((shape, rate)) => format!(
                "{count} counts. Each rate has the prior Gamma(shape {shape}, rate {}), and the \
                 weights Dirichlet(1, …, 1).",
                rounded(rate, rate / 1000.0)
            ),
            None => format!(
                "{count} values. The means' prior spans their range, the variances share a learnt \
                 scale, and the weights are Dirichlet(1, …, 1)."
            ),
        }
    }

    pub(super) fn prior_as_json(&self) -> Option<Value> {
        self.rate_prior
            .map(|(shape, rate)| json!({ "shape": shape, "rate": rate }))
    }

    /// A fit, and how many observations are likeliest to come from each of its components.
    pub(super) fn fit(&self, components: usize, options: &Options) -> Outcome<(Fit, Vec<usize>)> {
        let values = &self.values;
        match self.rate_prior {
            Some((shape, rate)) => fit(
                &PoissonMixture::new(values, components).rate_prior(shape, rate),
                components,
                options,
            ),
            None => fit(&NormalMixture::new(values, components), components, options),
        }
    }
}

fn fit(
    mixture: &impl ReadyMadeMixture,
    components: usize,
    options: &Options,
) -> Outcome<(Fit, Vec<usize>)> {
    let seed = options.seed;
    let fit = output::watch(|bar| match options.method() {
        Method::Gibbs => mixture.sample(Gibbs::default().seed(seed).observer(bar)),
        Method::Nuts => mixture
            .model()?
            .sample(Nuts::default().seed(seed).observer(bar)),
        Method::Metropolis => mixture
            .model()?
            .sample(Metropolis::default().seed(seed).observer(bar)),
    })?;
    let mut members = vec![0; components];
    for component in fit.membership(mixture)?.likeliest() {
        members[component] += 1;
    }
    Ok((fit, members))
}

impl Family {
    /// The posterior predictive probability of `value` or less.
    pub(super) fn predictive_cdf(self, fit: &Fit, value: f64) -> Outcome<f64> {
        let weighted =
            |name| -> Outcome<_> { Ok(fit.vectors("weight")?.into_iter().zip(fit.vectors(name)?)) };
        let total: f64 = match self {
            Self::Poisson => weighted("rate")?
                .map(|(weights, rates)| {
                    Mixture::new(weights.to_vec(), rates.iter().copied().map(Poisson::new))
                        .cdf(value)
                })
                .sum(),
            Self::Normal => weighted("mean")?
                .zip(fit.vectors("sd")?)
                .map(|((weights, means), sds)| {
                    let components = means
                        .iter()
                        .zip(sds)
                        .map(|(&mean, &sd)| Normal::new(mean, sd));
                    Mixture::new(weights.to_vec(), components).cdf(value)
                })
                .sum(),
        };
        Ok(total / fit.len() as f64)
    }
}

fn read_column(options: &Options) -> Outcome<Column> {
    let mut name = options.column.as_deref();
    let csv = Csv::default()
        .columns(name)
        .drop_incomplete_rows(options.drop_incomplete);
    let table = match (&options.data, options.family) {
        (Some(path), _) => csv.read(path)?,
        (None, Family::Poisson) => {
            eprintln!("Daily death notices in the London Times, 1910-12 (Hasselblad 1969).");
            csv.parse(include_str!("../../../data/death-notices.csv"))?
        }
        (None, Family::Normal) => {
            let column = name.get_or_insert("eruptions");
            eprintln!("Old Faithful's `{column}`, in minutes (Azzalini and Bowman 1990).");
            csv.parse(include_str!("../../../data/old-faithful.csv"))?
        }
    };
    for note in table.notes() {
        eprintln!("note: {note}");
    }
    let column = name.map_or_else(|| table.only_numeric_column(), |name| table.column(name))?;
    Ok(column.clone())
}
