//! How many Poisson components do some counts have?

use credible::prelude::*;

use crate::Outcome;

#[derive(clap::Args)]
pub(crate) struct Options {}

pub(super) fn run(_: &Options) -> Outcome {
    death_notices()
}

pub(super) fn death_notices() -> Outcome {
    let table = Csv::default().parse(include_str!("../../../data/death-notices.csv"))?;
    let counts = table.only_numeric_column()?.counts()?;
    for components in 1..=3 {
        println!("{:?}", PoissonMixture::new(&counts, components).model()?);
    }
    Ok(())
}
