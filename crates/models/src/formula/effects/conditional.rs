//! Sampling group effects as standardised deviations from their conditional posterior.
//!
//! Neither the centred nor the non-centred form suits all groups (Papaspiliopoulos, Roberts and
//! Sköld 2007). Here a group's coordinates are its effects less their conditional mean, over their
//! conditional spread, given the coefficients, the variances and the effects declared before. That
//! is the non-centred form where the data are weak and the centred one where they are strong, and
//! it moves between them with the variances. The conditional is exact for a Gaussian response with
//! one grouping; elsewhere it is approximate, which costs speed and never accuracy, since the
//! coordinates get the prior that the effects' prior implies.

use nalgebra::{DMatrix, DVector};

use super::information::cross_products;
use super::{Block, Information, Rows, contribution, inner};
use crate::formula::design::Cells;
use crate::formula::pilot::Pilot;
use crate::prelude::*;

/// Declares the effects of all `blocks`, and returns what they add to the linear predictor.
///
/// `factors` are those of the blocks' covariances, `fixed` holds some columns and their
/// coefficients, which are zero at the pilot fit, and `noise` is σ² over the pilot's.
pub(in crate::formula) fn declare_effects(
    m: &mut ModelBuilder,
    blocks: &[Block],
    factors: &[Rows],
    pilot: &Pilot,
    fixed: Option<(&DMatrix<f64>, Expr)>,
    noise: Expr,
) -> Expr {
    let sharpness = noise.recip();
    let mut declared: Vec<Vec<Expr>> = Vec::new();
    for (place, (block, factor)) in blocks.iter().zip(factors).enumerate() {
        let weighted = influence(blocks, place, pilot);
        let products = cross_products(&weighted, &block.matrix, &block.codes, block.group_count());
        let mut scores = scores_at_pilot(&products, &pilot.effects[place], &pilot.variances[place]);

        // What the other parameters explain beyond the pilot fit is no longer left to explain.
        if let Some((columns, coefficients)) = fixed {
            let shared = cross_products(&weighted, columns, &block.codes, block.group_count());
            for (k, score) in scores.iter_mut().enumerate() {
                let rows =
                    DMatrix::from_fn(shared.len(), columns.ncols(), |j, c| shared[j][(k, c)]);
                *score -= Expr::from(&rows).dot(coefficients);
            }
        }
        for ((earlier, effects), at_pilot) in blocks.iter().zip(&declared).zip(&pilot.effects) {
            let cells = Cells::new(&block.codes, &earlier.codes);
            let (own, theirs): (Vec<usize>, Vec<usize>) = cells.pairs.iter().copied().unzip();
            let shared = cross_products(&weighted, &earlier.matrix, &cells.codes, own.len());
            let change =
                |(l, &effect): (usize, &Expr)| (effect - &at_pilot.row(l).transpose()).at(&theirs);
            let changes: Vec<Expr> = effects.iter().enumerate().map(change).collect();
            for (score, shared) in scores.iter_mut().zip(entries(&shared)) {
                *score -= inner(&shared, &changes).sum_by(&own, block.group_count());
            }
        }

        let standard = declare_standard(m, block, factor, &entries(&products), &scores, sharpness);
        declared.push(factor.iter().map(|row| inner(row, &standard)).collect());
    }
    for (block, effects) in blocks.iter().zip(&declared) {
        let names = block.effects.names();
        for (name, effect) in names.iter().zip(block.effects.uncentred(effects.clone())) {
            m.derived(name, effect);
            m.label(name, &block.effects.labels);
        }
    }
    let parts = blocks.iter().zip(&declared);
    parts
        .map(|(block, effects)| contribution(effects, &block.codes, &block.matrix))
        .sum()
}

/// How each row's residual bears on its group's effects. The later blocks are not yet given, so
/// the one that can take over the most is integrated out.
fn influence(blocks: &[Block], place: usize, pilot: &Pilot) -> DMatrix<f64> {
    let block = &blocks[place];
    let later = blocks.iter().zip(&pilot.variances).skip(place + 1);
    let discounted = later.map(|(later, variances)| {
        Information::new(later, &pilot.weights, variances).discount(block, &pilot.weights)
    });
    let total = |weighted: &DMatrix<f64>| {
        weighted
            .component_mul(&block.matrix)
            .row_sum()
            .tr_dot(&pilot.variances[place])
    };
    let least = discounted.min_by(|a, b| total(a).total_cmp(&total(b)));
    least.unwrap_or_else(|| block.weighted(&pilot.weights))
}

/// For each effect, the scores of the groups that make the pilot's `effects` the conditional mean.
fn scores_at_pilot(
    products: &[DMatrix<f64>],
    effects: &DMatrix<f64>,
    variances: &DVector<f64>,
) -> Vec<Expr> {
    let score = |k: usize| {
        let groups = products.iter().zip(effects.column_iter());
        let scores =
            groups.map(|(product, own)| product.row(k).tr_dot(&own) + own[k] / variances[k]);
        Expr::from(scores.collect::<Vec<f64>>())
    };
    (0..variances.len()).map(score).collect()
}

/// One matrix whose entries are vectors, from matrices of one shape.
fn entries(matrices: &[DMatrix<f64>]) -> Rows {
    let (rows, columns) = matrices[0].shape();
    let entry = |k, l| Expr::from(matrices.iter().map(|m| m[(k, l)]).collect::<Vec<f64>>());
    (0..rows)
        .map(|k| (0..columns).map(|l| entry(k, l)).collect())
        .collect()
}

/// Declares the coordinates z, and returns e such that the effects are L·e, for the `factor` L.
///
/// A priori e is standard normal. With the groups' `information` A and `scores` b, both times
/// `sharpness`, its conditional precision is I + LᵀAL = C·Cᵀ, and z = Cᵀe − C⁻¹Lᵀb.
fn declare_standard(
    m: &mut ModelBuilder,
    block: &Block,
    factor: &Rows,
    information: &Rows,
    scores: &[Expr],
    sharpness: Expr,
) -> Vec<Expr> {
    let width = factor.len();
    let transposed =
        |k: usize, vector: &[Expr]| inner(factor[k..].iter().map(|row| &row[k]), &vector[k..]);
    let (mut root, mut shifts): (Rows, Vec<Expr>) = Default::default();
    for k in 0..width {
        let applied: Vec<Expr> = information.iter().map(|row| transposed(k, row)).collect();
        let gained = |l| sharpness * transposed(l, &applied);
        let mut row: Vec<Expr> = Vec::new();
        for (l, above) in root.iter().enumerate() {
            row.push((gained(l) - inner(&row, above)) / above[l]);
        }
        // The pivots are at least one, and `abs` keeps them so under rounding.
        let pivot = (1.0 + (gained(k) - inner(&row, &row)).abs()).sqrt();
        shifts.push((sharpness * transposed(k, scores) - inner(&row, &shifts)) / pivot);
        row.push(pivot);
        root.push(row);
    }

    // Cᵀ is upper triangular, so each z is normal given those after it.
    let mut standard = vec![Expr::from(0.0); width];
    for (k, name) in block.effects.names().iter().enumerate().rev() {
        let later = inner(root[k + 1..].iter().map(|row| &row[k]), &standard[k + 1..]);
        let (name, mean, pivot) = (format!("{name}__"), later - shifts[k], root[k][k]);
        standard[k] = (m.param(&name, Normal::new(mean, pivot)) - mean) / pivot;
        m.label(&name, &block.effects.labels);
    }
    standard
}
