//! The posterior probability that each observation came from each component.
//!
//! It is the probability given a draw's components, averaged over the draws. That has less noise
//! than counting sampled labels, and it works on any sampler's draws.

use credible_core::Layout;
use credible_math::{LANES, Lanes, SimdLevel, SimdTask, Vector};
use rayon::prelude::*;

use super::{Components, Rows};
use crate::conditional::ConditionalError;
use crate::conditional::error::require_room;

/// The consecutive batches of draws whose means give the Monte Carlo error.
const BATCHES: usize = 32;

/// For each observation, the probability of each component, in the order that draws report them.
///
/// Gaussian components whose order differs between draws are first matched by their means,
/// covariances and weights, so each keeps to one cluster.
#[derive(Clone, Debug, PartialEq)]
pub struct Membership {
    components: usize,
    probabilities: Vec<f64>,
    errors: Vec<f64>,
}

impl Membership {
    /// Each observation's probabilities, which sum to one.
    pub fn probabilities(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.probabilities.chunks_exact(self.components)
    }

    /// Their Monte Carlo standard errors, from batch means; NaN if there was only one draw.
    pub fn standard_errors(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.errors.chunks_exact(self.components)
    }

    /// Each observation's likeliest component.
    pub fn likeliest(&self) -> impl ExactSizeIterator<Item = usize> {
        self.probabilities().map(|row| {
            let likeliest = (0..row.len()).max_by(|&a, &b| row[a].total_cmp(&row[b]));
            likeliest.unwrap_or(0)
        })
    }

    /// Averages over `draws`. The observations are those of `rows` that `selection` lists.
    pub(super) fn average(
        rows: &Rows,
        selection: impl ExactSizeIterator<Item = usize> + Clone,
        components: usize,
        draws: &[impl Components],
    ) -> Result<Self, ConditionalError> {
        if draws.is_empty() {
            return Err(ConditionalError::NoData { what: "draws" });
        }
        require_room("probabilities", selection.len() as f64 * components as f64)?;
        let blocks: Vec<&[Lanes]> = rows.blocks().map(|(block, _)| block).collect();
        let average = |block| {
            SimdLevel::best().run(Average {
                block,
                components,
                draws,
            })
        };
        let (means, errors): (Vec<_>, Vec<_>) = blocks.into_par_iter().map(average).unzip();
        let by_row = |blocks: Vec<Vec<Lanes>>| {
            let row = |row: usize| {
                blocks[row / LANES]
                    .iter()
                    .map(move |lanes| lanes[row % LANES])
            };
            selection.clone().flat_map(row).collect()
        };
        Ok(Self {
            components,
            probabilities: by_row(means),
            errors: by_row(errors),
        })
    }
}

/// Where the variable `name`, of `length` elements, lies in a draw.
pub(super) fn locate(
    layout: &Layout,
    draws: &[&[f64]],
    name: &'static str,
    length: usize,
) -> Result<std::ops::Range<usize>, ConditionalError> {
    let range = layout.find(name).map(|(_, range)| range);
    let fits = draws.iter().all(|draw| draw.len() == layout.len());
    range
        .filter(|range| fits && range.len() == length)
        .ok_or(ConditionalError::ForeignDraws { name, length })
}

/// The means and standard errors for one block of observations.
struct Average<'a, C> {
    block: &'a [Lanes],
    components: usize,
    draws: &'a [C],
}

impl<C: Components> SimdTask for Average<'_, C> {
    type Output = (Vec<Lanes>, Vec<Lanes>);

    fn run<V: Vector>(self) -> Self::Output {
        let batches = self.draws.chunks(self.draws.len().div_ceil(BATCHES));
        let mut terms = vec![Lanes::ZERO; self.components];
        let sums = batches.map(|batch| {
            let mut sums = vec![Lanes::ZERO; self.components];
            V::vectorize(
                #[inline(always)]
                || {
                    for draw in batch {
                        draw.probabilities::<V>(self.block, &mut terms);
                        for (sum, term) in sums.iter_mut().zip(&terms) {
                            *sum = (V::load(sum) + V::load(term)).store();
                        }
                    }
                },
            );
            (batch.len() as f64, sums)
        });
        let sums: Vec<(f64, Vec<Lanes>)> = sums.collect();

        let (draws, batches) = (self.draws.len() as f64, sums.len() as f64);
        let summarise = |k: usize| {
            let mean = Lanes::from_fn(|lane| {
                sums.iter().map(|(_, sum)| sum[k][lane]).sum::<f64>() / draws
            });
            let error = Lanes::from_fn(|lane| {
                let misses = sums
                    .iter()
                    .map(|(size, sum)| (sum[k][lane] - size * mean[lane]).powi(2));
                (misses.sum::<f64>() * batches / (batches - 1.0)).sqrt() / draws
            });
            (mean, error)
        };
        (0..self.components).map(summarise).unzip()
    }
}
