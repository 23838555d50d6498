//! How many observations fall in each bin, beside how many each fit expects there.

use credible::draws::text::rounded;
use credible::prelude::*;

use super::family::Family;
use crate::Outcome;

/// Counts that range more widely than this share their bins.
const MOST_COUNT_BINS: u64 = 24;

/// Real numbers are put into this many bins.
const REAL_BINS: u32 = 12;

/// A label, and the largest value that the bin takes. The first and last take in the tails.
type Bin = (String, f64);

/// A table, with its header first.
pub(super) fn observed_and_predicted(
    family: Family,
    values: &[f64],
    fits: &[(String, Fit)],
) -> Outcome<Vec<Vec<String>>> {
    let least = values.iter().copied().fold(f64::INFINITY, f64::min);
    let most = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let (heading, bins) = match family {
        Family::Poisson => ("count", count_bins(least as u64, most as u64)),
        Family::Normal => ("value", real_bins(least, most)),
    };
    let names = fits.iter().map(|(name, _)| name.clone());
    let mut table = vec![
        [heading.into(), "observed".into()]
            .into_iter()
            .chain(names)
            .collect(),
    ];
    let (mut start, mut below) = (f64::NEG_INFINITY, vec![0.0; fits.len()]);
    for (label, end) in bins {
        let observed = values
            .iter()
            .filter(|&&value| start < value && value <= end);
        let mut row = vec![label, observed.count().to_string()];
        for ((_, fit), below) in fits.iter().zip(&mut below) {
            let up_to_end = family.predictive_cdf(fit, end)?;
            let expected = (up_to_end - *below).max(0.0) * values.len() as f64;
            row.push(format!("{expected:.1}"));
            *below = up_to_end;
        }
        table.push(row);
        start = end;
    }
    Ok(table)
}

fn count_bins(least: u64, most: u64) -> Vec<Bin> {
    let width = (most - least) / MOST_COUNT_BINS + 1;
    let bin = |start: u64| {
        let (first, end) = (if start == least { 0 } else { start }, start + width - 1);
        match end {
            _ if end >= most => (format!("{first}+"), f64::INFINITY),
            _ if end > first => (format!("{first}-{end}"), end as f64),
            _ => (first.to_string(), end as f64),
        }
    };
    (least..=most).step_by(width as usize).map(bin).collect()
}

fn real_bins(least: f64, most: f64) -> Vec<Bin> {
    let width = (most - least) / f64::from(REAL_BINS);
    let mut ends: Vec<f64> = (1..REAL_BINS)
        .map(|bin| least + f64::from(bin) * width)
        .collect();
    ends.dedup();
    let last = (
        format!("over {}", rounded(ends[ends.len() - 1], width)),
        f64::INFINITY,
    );
    let bins = ends
        .into_iter()
        .map(|end| (format!("to {}", rounded(end, width)), end));
    bins.chain([last]).collect()
}
