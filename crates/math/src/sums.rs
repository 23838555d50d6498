//! Sums of numbers that are held as logarithms.

/// ln Σ eˣ, without overflow; −∞ for no terms.
pub fn log_sum_exp(terms: &[f64]) -> f64 {
    let largest = terms.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let shift = if largest.is_finite() { largest } else { 0.0 };
    shift
        + terms
            .iter()
            .map(|term| (term - shift).exp())
            .sum::<f64>()
            .ln()
}

/// The logarithm of the mean of eˣ, without overflow.
pub fn log_mean_exp(terms: &[f64]) -> f64 {
    log_sum_exp(terms) - (terms.len() as f64).ln()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn infinities_are_kept() {
        assert_eq!(log_sum_exp(&[f64::NEG_INFINITY, 0.0]), 0.0);
        assert_eq!(log_sum_exp(&[f64::NEG_INFINITY; 2]), f64::NEG_INFINITY);
        assert_eq!(log_sum_exp(&[f64::INFINITY, 0.0]), f64::INFINITY);
        assert!((log_mean_exp(&[1000.0; 3]) - 1000.0).abs() < 1e-12);
    }
}
