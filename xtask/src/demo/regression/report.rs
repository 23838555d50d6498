//! The page that shows the fits to a colleague.

use credible::prelude::*;

use super::{Fitted, legend, name};
use crate::Outcome;

/// The points at which a regression curve is drawn.
const STEPS: u32 = 60;

pub(super) fn describe(
    models: &[Fitted<'_>],
    table: &Table,
    comparison: Option<&Comparison>,
) -> Report {
    let mut report = match comparison {
        None => models[0].fit.report(models[0].text),
        Some(comparison) => {
            let page = comparison.report("A comparison of regressions");
            page.verdict(Tone::Answer, "The models", legend(models))
        }
    };
    for (model, number) in models.iter().zip(1..) {
        let owner = comparison.map_or("the model".into(), |_| name(number));
        report = report
            .section(format_args!("The priors of {owner}"))
            .printed(&model.regression);
        if let Ok(plot) = band(model, table) {
            report = report
                .section(format_args!("The curve of {owner}"))
                .plot(plot);
        }
    }
    table.notes().iter().fold(report, |page, note| {
        page.text(format_args!("The analysis {note}."))
    })
}

/// The mean response over the data, if it depends on one number only.
fn band(model: &Fitted<'_>, table: &Table) -> Outcome<Plot> {
    let ([_, predictor], false) = (model.formula.columns(), model.text.contains('|')) else {
        return Err("it is not a curve".into());
    };
    let (x, response) = (
        table.column(predictor)?.numbers()?,
        model.regression.response(),
    );
    let [low, high] = [f64::min, f64::max].map(|end| x.iter().copied().fold(x[0], end));
    let point = |step| low + (high - low) * f64::from(step) / f64::from(STEPS);
    let grid: Vec<f64> = (0..=STEPS).map(point).collect();
    let new = Table::default().with_numbers(predictor, grid.clone())?;
    let predicted = model.fit.predict_table(&model.regression, &new, 1)?;
    let y = model.regression.observed(response).unwrap_or_default();
    Ok(
        Plot::regression_band(&grid, predicted.vectors(&format!("mean({response})"))?)?
            .with_points("observed", x.iter().copied().zip(y.iter().copied()))
            .with_title(format!("The mean of {response}"))
            .with_axis_labels(predictor, response),
    )
}
