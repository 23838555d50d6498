//! A hierarchical negative-binomial forecast of weekly sales that is saved, loaded and used.

use std::ops::Range;

use credible::prelude::*;

const SHOPS: usize = 12;

/// A row for each shop in each of `weeks`.
fn model(weeks: Range<usize>, sales: Option<&[f64]>) -> Result<Model, credible::Error> {
    let rows = weeks.flat_map(|week| (0..SHOPS).map(move |shop| (shop, week as f64 / 52.0)));
    let (shop, years): (Vec<usize>, Vec<f64>) = rows.unzip();

    let mut m = Model::builder();
    let typical = m.param("typical", Normal::new(3.0, 0.5));
    let spread = m.param("spread", LogNormal::new(-0.7, 0.3));
    let level = m.params("level", SHOPS, Normal::new(typical, spread));
    let growth = m.param("growth", Normal::new(0.0, 0.5));
    let dispersion = m.param("dispersion", LogNormal::new(2.0, 0.5));
    let log_mean = level.at(&shop) + growth * years;
    m.observe(
        "sales",
        sales,
        NegativeBinomialLog::new(log_mean, dispersion),
    );
    Ok(m.build()?)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A year of sales, made up by the model itself.
    let truth = model(0..52, None)?.sample_prior(1, 1)?;
    let history = model(0..52, Some(truth.vectors("sales")?[0]))?;

    let folder = tempfile::tempdir()?;
    let path = folder.path().join("sales.credible");
    history.sample(Nuts::default())?.save(&path)?;

    // A later program builds the same model, and loads the fit in place of sampling.
    let fit = Fit::load(&history, &path)?;
    assert!(fit.verdict().passed());
    assert!((fit.mean("growth")? - truth.mean("growth")?).abs() < 3.0 * fit.sd("growth")?);

    let forecast = fit.predict_new(&model(52..53, None)?, 1)?;
    for shop in 0..SHOPS {
        let (low, high) = forecast.interval(&format!("sales[{shop}]"), 0.9)?;
        println!("Shop {shop} will sell {low:.0} to {high:.0} next week, with 90% probability.");
    }
    Ok(())
}
