//! Draws in rising order, with the quantiles and intervals that follow from it.

use crate::moments::extremes;

/// Values in rising order, each with the position that it came from.
pub(crate) struct Sorted {
    values: Vec<f64>,
    positions: Vec<usize>,
}

impl Sorted {
    pub(crate) fn new(values: &[f64]) -> Self {
        let positions = rising_order(values);
        let values = positions.iter().map(|&position| values[position]).collect();
        Self { values, positions }
    }

    pub(crate) fn values(&self) -> &[f64] {
        &self.values
    }

    pub(crate) fn positions(&self) -> &[usize] {
        &self.positions
    }

    /// The quantile by linear interpolation, R's type 7; NaN if there are no values.
    pub(crate) fn quantile(&self, probability: f64) -> f64 {
        let Some(last) = self.values.len().checked_sub(1) else {
            return f64::NAN;
        };
        let place = probability * last as f64;
        let low = self.values[place.floor() as usize];
        let high = self.values[place.ceil() as usize];
        if low == high {
            return low;
        }
        (1.0 - place.fract()) * low + place.fract() * high
    }

    /// The shortest interval that holds a share `probability` of the values.
    pub(crate) fn shortest_interval(&self, probability: f64) -> Option<(f64, f64)> {
        let count = self.values.len();
        let span = ((probability * count as f64) as usize).min(count.checked_sub(1)?);
        let intervals = self.values.iter().zip(&self.values[span..]);
        let (&low, &high) = intervals.min_by(|a, b| (a.1 - a.0).total_cmp(&(b.1 - b.0)))?;
        Some((low, high))
    }
}

/// The positions of `values` from the smallest to the largest; ties stay in their order.
///
/// Two counting passes sort the values into many more equal bins than there are values, and a
/// comparison sort then has only the few shared bins to settle. Heavy tails crowd the bins, which
/// at worst leaves all the work to that sort.
fn rising_order(values: &[f64]) -> Vec<usize> {
    let digit_bits = (values.len().max(1).ilog2() / 2 + 4).min(15);
    let radix = 1_usize << digit_bits;
    let (low, high) = extremes(values);
    let last_bin = (radix * radix - 1) as u32;
    let scale = f64::from(last_bin) / (high - low);
    let bin_of = |value: &f64| (((value - low) * scale) as u32).min(last_bin);
    let bins: Vec<u32> = values.iter().map(bin_of).collect();

    let mut order: Vec<usize> = (0..values.len()).collect();
    let mut spare = vec![0; values.len()];
    for shift in [0, digit_bits] {
        let digit = |bin: u32| (bin >> shift) as usize & (radix - 1);
        let mut next = vec![0; radix];
        bins.iter().for_each(|&bin| next[digit(bin)] += 1);
        next.iter_mut()
            .fold(0, |start, count| start + std::mem::replace(count, start));
        for &position in &order {
            let slot = &mut next[digit(bins[position])];
            spare[*slot] = position;
            *slot += 1;
        }
        std::mem::swap(&mut order, &mut spare);
    }
    let shared_bins = order.chunk_by_mut(|&a, &b| bins[a] == bins[b]);
    for shared in shared_bins.filter(|bin| bin.len() > 1) {
        shared.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    }
    order
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::Sorted;

    #[test]
    fn sorting_agrees_with_the_standard_library() {
        let shapes: [fn(f64) -> f64; 6] = [
            |u| u,
            |u| (u * 5.0).floor(),
            |u| (700.0 * u).exp(),
            |u| (u - 0.5) * f64::MAX * 2.0,
            |u| u * 1e-320,
            |u| if u < 0.1 { f64::INFINITY } else { -u },
        ];
        let mut stream = credible_core::stream(1);
        for (shape, count) in shapes.iter().flat_map(|s| [0, 1, 7, 3000].map(|n| (s, n))) {
            let mut values: Vec<f64> = (0..count).map(|_| shape(stream.random())).collect();
            let sorted = Sorted::new(&values);
            values.sort_by(f64::total_cmp);
            assert_eq!(sorted.values(), values);
        }
    }
}
