//! How often each count occurs, beside how often each fit expects it.

use credible::prelude::*;

use crate::Outcome;

/// Counts that range more widely than this are put into bins.
const MAX_BINS: u64 = 24;

/// A table, with its header first. The first and last bins take in the tails.
pub(super) fn observed_and_predicted(
    counts: &[u64],
    fits: &[(String, Fit)],
) -> Outcome<Vec<Vec<String>>> {
    let (least, most) = counts.iter().fold((u64::MAX, 0), |(low, high), &count| {
        (low.min(count), high.max(count))
    });
    let width = most.saturating_sub(least) / MAX_BINS + 1;
    let starts: Vec<u64> = (least..=most).step_by(width as usize).collect();
    let names = fits.iter().map(|(name, _)| name.clone());
    let mut table = vec![
        ["count".into(), "observed".into()]
            .into_iter()
            .chain(names)
            .collect(),
    ];
    let mut below = vec![0.0; fits.len()];
    for (bin, &start) in starts.iter().enumerate() {
        let end = starts.get(bin + 1).map(|next| next - 1);
        let label = match end {
            None => format!("{start}+"),
            Some(end) if bin == 0 && start > 0 => format!("0-{end}"),
            Some(end) if end > start => format!("{start}-{end}"),
            Some(_) => start.to_string(),
        };
        let observed = counts
            .iter()
            .filter(|count| (start..=end.unwrap_or(most)).contains(count));
        let mut row = vec![label, observed.count().to_string()];
        for ((_, fit), below) in fits.iter().zip(&mut below) {
            let up_to_end = end.map_or(Ok(1.0), |end| predictive_cdf(fit, end))?;
            row.push(format!(
                "{:.1}",
                (up_to_end - *below).max(0.0) * counts.len() as f64
            ));
            *below = up_to_end;
        }
        table.push(row);
    }
    Ok(table)
}

fn predictive_cdf(fit: &Fit, count: u64) -> Outcome<f64> {
    let draws = fit.vectors("weight")?.into_iter().zip(fit.vectors("rate")?);
    let cdf = |(weights, rates): (&[f64], &[f64])| {
        Mixture::new(weights.to_vec(), rates.iter().copied().map(Poisson::new)).cdf(count as f64)
    };
    Ok(draws.map(cdf).sum::<f64>() / fit.len() as f64)
}
