//! One multivariate normal of a proposal, fitted to weighted points and evaluated in lanes.

use credible_core::{LANES, Lanes};
use credible_math::{HALF_LN_TWO_PI, Vector};
use nalgebra::DMatrix;

use super::points::Points;

/// Whether a component has correlations.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Covariance {
    Diagonal,
    Dense,
}

/// A normal distribution with its share of a mixture.
#[derive(Clone)]
pub(super) struct Component {
    pub weight: f64,
    /// The logarithm of the weight times the density at the mean.
    pub log_height: f64,
    mean: Vec<f64>,
    scales: Vec<f64>,
    correlation: Option<Correlation>,
}

/// The lower Cholesky factor of a correlation matrix and its inverse, each packed by rows.
#[derive(Clone)]
struct Correlation {
    factor: Vec<f64>,
    inverse: Vec<f64>,
    log_determinant: f64,
}

impl Component {
    /// The normal with the moments of `points` under `memberships`, which has one entry for each
    /// group. There is none if the members are too few, or lie in a subspace.
    pub(super) fn fit<V: Vector>(
        points: &Points,
        memberships: &[Lanes],
        covariance: Covariance,
    ) -> Option<Self> {
        let dimension = points.dimension();
        let members: f64 = memberships.iter().map(sum).sum();
        let dense = covariance == Covariance::Dense;
        if members < (LANES + if dense { 2 * dimension } else { 0 }) as f64 {
            return None;
        }
        let average = |totals: Vec<Lanes>| totals.iter().map(|t| sum(t) / members).collect();
        let mean: Vec<f64> = average(weighted_sums::<V>(points, memberships));
        let products: Vec<f64> = average(weighted_products::<V>(points, memberships, &mean, dense));
        let variance = |j| products[if dense { row_start(j) + j } else { j }];
        let scales: Vec<f64> = (0..dimension).map(|j| variance(j).sqrt()).collect();
        let correlation = match covariance {
            Covariance::Dense => Some(Correlation::of(&products, &scales)?),
            Covariance::Diagonal => None,
        };
        let weight = members / points.len() as f64;
        let log_height = weight.ln()
            - scales.iter().map(|s| s.ln() + HALF_LN_TWO_PI).sum::<f64>()
            - correlation.as_ref().map_or(0.0, |c| c.log_determinant);
        log_height.is_finite().then_some(Self {
            weight,
            log_height,
            mean,
            scales,
            correlation,
        })
    }

    pub(super) fn scale_weight(&mut self, factor: f64) {
        self.weight *= factor;
        self.log_height += factor.ln();
    }

    /// Writes the coordinates in which the component is standard normal, and returns their squared
    /// length.
    #[inline(always)]
    pub(super) fn whiten<V: Vector>(&self, position: &[Lanes], white: &mut [Lanes]) -> V {
        for (j, (white, x)) in white.iter_mut().zip(position).enumerate() {
            *white = ((V::load(x) - self.mean[j]) * self.scales[j].recip()).store();
        }
        if let Some(correlation) = &self.correlation {
            multiply_by_lower::<V>(&correlation.inverse, white);
        }
        let mut length = V::from(0.0);
        for white in white.iter() {
            length = V::load(white).mul_add(V::load(white), length);
        }
        length
    }

    /// The inverse of [`whiten`](Self::whiten), in place.
    #[inline(always)]
    pub(super) fn colour<V: Vector>(&self, position: &mut [Lanes]) {
        if let Some(correlation) = &self.correlation {
            multiply_by_lower::<V>(&correlation.factor, position);
        }
        for (j, x) in position.iter_mut().enumerate() {
            *x = V::load(x).mul_add(self.scales[j], self.mean[j]).store();
        }
    }
}

impl Correlation {
    /// From a covariance matrix packed by rows.
    fn of(covariance: &[f64], scales: &[f64]) -> Option<Self> {
        let order = scales.len();
        let matrix = DMatrix::from_fn(order, order, |i, j| {
            covariance[row_start(i.max(j)) + i.min(j)] / (scales[i] * scales[j])
        });
        let factor = matrix.cholesky()?.unpack();
        let inverse = factor.solve_lower_triangular(&DMatrix::identity(order, order))?;
        let pack = |lower: &DMatrix<f64>| {
            let entries = (0..order).flat_map(|i| (0..=i).map(move |j| lower[(i, j)]));
            entries.collect()
        };
        Some(Self {
            factor: pack(&factor),
            inverse: pack(&inverse),
            log_determinant: (0..order).map(|j| factor[(j, j)].ln()).sum(),
        })
    }
}

/// The sum over the lanes.
pub(super) fn sum(lanes: &Lanes) -> f64 {
    lanes.0.iter().sum()
}

/// Where a row begins in a lower triangle packed by rows.
#[inline(always)]
fn row_start(row: usize) -> usize {
    row * (row + 1) / 2
}

#[inline(always)]
fn multiply_by_lower<V: Vector>(lower: &[f64], vector: &mut [Lanes]) {
    for row in (0..vector.len()).rev() {
        let mut total = V::from(0.0);
        for (&entry, x) in lower[row_start(row)..].iter().zip(&vector[..=row]) {
            total = V::load(x).mul_add(entry, total);
        }
        vector[row] = total.store();
    }
}

#[inline(always)]
fn accumulate<V: Vector>(totals: &mut [Lanes], factor: V, terms: &[Lanes]) {
    for (total, term) in totals.iter_mut().zip(terms) {
        *total = V::load(term).mul_add(factor, V::load(total)).store();
    }
}

fn weighted_sums<V: Vector>(points: &Points, weights: &[Lanes]) -> Vec<Lanes> {
    let mut totals = vec![Lanes::ZERO; points.dimension()];
    V::vectorize(
        #[inline(always)]
        || {
            for (group, weight) in weights.iter().enumerate() {
                accumulate(&mut totals, V::load(weight), points.group(group));
            }
        },
    );
    totals
}

/// The sums of products about `mean`: a lower triangle if `dense`, and otherwise its diagonal.
fn weighted_products<V: Vector>(
    points: &Points,
    weights: &[Lanes],
    mean: &[f64],
    dense: bool,
) -> Vec<Lanes> {
    let dimension = mean.len();
    let mut totals = vec![
        Lanes::ZERO;
        if dense {
            row_start(dimension)
        } else {
            dimension
        }
    ];
    let mut centred = vec![Lanes::ZERO; dimension];
    V::vectorize(
        #[inline(always)]
        || {
            for (group, weight) in weights.iter().enumerate() {
                for (j, x) in points.group(group).iter().enumerate() {
                    let deviation = V::load(x) - mean[j];
                    centred[j] = deviation.store();
                    let (start, first) = if dense { (row_start(j), 0) } else { (j, j) };
                    let factor = deviation * V::load(weight);
                    accumulate(&mut totals[start..], factor, &centred[first..=j]);
                }
            }
        },
    );
    totals
}
