//! The conditional of one Gaussian component, given the observations that carry its label.

use std::f64::consts::LN_2;

use credible_core::Stream;
use credible_math::Real;
use credible_math::linear::{
    add_multiple, cholesky_in_place, dot, solve_lower_in_place, solve_lower_transposed_in_place,
};

use super::GaussianPrior;
use super::labels::{Gaussian, Tally};
use crate::conditional::draw::{fill, gamma, standard_normal};

/// The covariance is drawn given the mean `origin`, and a new mean given that covariance.
pub(super) struct Conditional<'a> {
    pub(super) prior: &'a GaussianPrior,
    /// The scale matrix of the covariance's prior.
    pub(super) scale: &'a [f64],
    pub(super) tally: &'a Tally,
    /// The mean about which the tally was taken.
    pub(super) origin: &'a [f64],
}

impl Conditional<'_> {
    /// The whitener of an inverse Wishart covariance is B·C⁻¹, where CCᵀ is the scale matrix and
    /// BᵀB is a standard Wishart matrix in the triangular form of Bartlett (1933).
    pub(super) fn draw(&self, log_weight: f64, stream: &mut Stream) -> Gaussian {
        let order = self.origin.len();
        let (freedom, factor) = self.of_covariance();
        let (mut whitener, mut row) = (vec![0.0; order * order], vec![0.0; order]);
        for i in 0..order {
            row[..i].fill_with(|| standard_normal(stream));
            row[i] = (2.0 * gamma(0.5 * (freedom - (order - 1 - i) as f64), stream)).sqrt();
            solve_lower_transposed_in_place(&factor, &mut row);
            for (entry, &value) in whitener[i..].iter_mut().step_by(order).zip(&row) {
                *entry = value;
            }
        }
        let (factor, mut mean) = self.of_mean(&whitener);
        mean.iter_mut()
            .for_each(|entry| *entry += standard_normal(stream));
        solve_lower_transposed_in_place(&factor, &mut mean);
        add_multiple(&mut mean, 1.0, self.origin);
        Gaussian::whitened(log_weight, mean, whitener)
    }

    /// The log density of a draw's mean and covariance, but for a constant that depends only on
    /// the dimension.
    pub(super) fn log_density(&self, gaussian: &Gaussian) -> f64 {
        let order = self.origin.len();
        let (freedom, factor) = self.of_covariance();
        let mut total = (freedom + order as f64 + 1.0) * gaussian.log_height;
        for (j, column) in factor.chunks_exact(order).enumerate() {
            total +=
                freedom * (column[j].ln() - 0.5 * LN_2) - (0.5 * (freedom - j as f64)).log_gamma();
            for i in j..order {
                let entry: f64 = (j..=i)
                    .map(|k| gaussian.whitener[k * order + i] * column[k])
                    .sum();
                total -= 0.5 * entry * entry;
            }
        }
        let (factor, pull) = self.of_mean(&gaussian.whitener);
        for (j, column) in factor.chunks_exact(order).enumerate() {
            let white: f64 = (j..order)
                .map(|i| column[i] * (gaussian.mean[i] - self.origin[i]))
                .sum();
            total += column[j].ln() - 0.5 * (white - pull[j]).powi(2);
        }
        total
    }

    /// The inverse Wishart's degrees of freedom, and the Cholesky factor of its scale.
    fn of_covariance(&self) -> (f64, Vec<f64>) {
        let mut factor: Vec<f64> = self.tally.scatter().collect();
        add_multiple(&mut factor, 1.0, self.scale);
        cholesky_in_place(&mut factor, self.origin.len());
        (self.prior.freedom + self.tally.size(), factor)
    }

    /// The Cholesky factor L of the mean's precision, and the expectation of Lᵀ·(mean − origin).
    fn of_mean(&self, whitener: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let (order, size) = (self.origin.len(), self.tally.size());
        let mut precision = vec![0.0; order * order];
        let mut pull = Vec::with_capacity(order);
        let columns = precision
            .chunks_exact_mut(order)
            .zip(whitener.chunks_exact(order));
        for (j, ((column, own), &(centre, sd))) in columns.zip(&self.prior.means).enumerate() {
            fill(
                column,
                whitener.chunks_exact(order).map(|other| dot(own, other)),
            );
            let from_data = self
                .tally
                .offsets()
                .zip(&*column)
                .map(|(offset, entry)| offset * entry);
            pull.push(from_data.sum::<f64>() + (centre - self.origin[j]) / (sd * sd));
            column.iter_mut().for_each(|entry| *entry *= size);
            column[j] += (sd * sd).recip();
        }
        cholesky_in_place(&mut precision, order);
        solve_lower_in_place(&precision, &mut pull);
        (precision, pull)
    }
}
