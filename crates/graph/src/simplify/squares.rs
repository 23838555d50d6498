//! Reducing the sum of squared residuals of a linear model to a few rows.
//!
//! Rotations leave a sum of squares unchanged, so the rows are rotated into triangles: one for each
//! group's own coefficients, a row at a time (Givens 1958), and one for the rest, by QR of a batch
//! at a time. Unlike XᵀX, this loses no digits when predictors are nearly collinear or the fit is
//! close.

use credible_math::linear::rotate_into;
use nalgebra::DMatrix;

use super::Simplifier;
use super::sum::WeightedSum;
use super::terms::Budget;
use crate::ir::{Data, Indices, NodeId, Op, Unary};

/// Rotating a row costs the square of the number of columns, and stops paying about here.
const MAX_COLUMNS: usize = 300;

/// The least number of rows in a batch.
const BATCH: usize = 128;

type Column = Box<dyn Fn(usize) -> f64>;

/// Residuals written as data columns times coefficients, plus an offset.
#[derive(Default)]
struct LinearModel {
    /// The group of each row, and how many there are.
    groups: Option<(Indices, usize)>,
    /// The columns whose coefficient differs by group.
    varying: Vec<(Column, NodeId)>,
    common: Vec<Column>,
    /// The coefficients of the common columns, in runs of the given lengths.
    coefficients: Vec<(NodeId, usize)>,
    offsets: Vec<Column>,
}

impl Simplifier {
    /// Σ weights × array², if the array is linear in few enough coefficients.
    pub(super) fn reduced_squares(&mut self, sum: WeightedSum) -> Option<NodeId> {
        let model = self.linear_model(sum)?;
        let (varying, common) = (model.varying.len(), model.common.len());
        let groups = model.groups.as_ref().map_or(0, |(_, count)| *count);
        let width = varying + common + 1;
        let worthwhile = width <= MAX_COLUMNS && 2 * (groups * varying + common + 1) <= sum.len;
        if !worthwhile || !self.bounds(sum.weights).is_not_negative() {
            return None;
        }

        let weight = self.reader(sum.weights);
        let mut by_group = vec![0.0; groups * varying * width];
        let mut pooled = Pool::new(common + 1);
        let mut entries = Vec::with_capacity(width);
        for row in (0..sum.len).filter(|&row| weight(row) > 0.0) {
            let root = weight(row).sqrt();
            let columns = model
                .varying
                .iter()
                .map(|(column, _)| column)
                .chain(&model.common);
            entries.clear();
            entries.extend(columns.map(|column| root * column(row)));
            entries.push(root * model.offsets.iter().map(|offset| offset(row)).sum::<f64>());
            if let Some((indices, _)) = &model.groups {
                let start = indices[row] as usize * varying * width;
                rotate_into(&mut by_group[start..][..varying * width], &mut entries);
            }
            pooled.push(&entries[varying..]);
        }
        let pooled = pooled.triangle();
        if !pooled
            .iter()
            .chain(&by_group)
            .all(|entry| entry.is_finite())
        {
            return None;
        }

        let entry = |row: usize, column: usize| pooled[(row, column)];
        let mut total = self.residual_squares(&model, &[], common + 1, entry);
        for rank in 0..varying {
            let entry =
                |group: usize, column: usize| by_group[(group * varying + rank) * width + column];
            let squares = self.residual_squares(&model, &model.varying, groups, entry);
            total = self.plus(total, squares);
        }
        Some(total)
    }

    fn linear_model(&mut self, sum: WeightedSum) -> Option<LinearModel> {
        let mut model = LinearModel::default();
        let one = self.constant(1.0);
        for term in self.terms(one, sum.array, &mut Budget::new()) {
            let weight = self.reader(term.weights);
            let node = self.graph[term.array].clone();
            // A row of weight zero must not be touched by a coefficient that is not finite.
            let source = node.arguments.first().filter(|_| node.len > 1);
            let coefficient = source.copied().unwrap_or(term.array);
            if !self.bounds(coefficient).is_finite() || !self.bounds(term.scale).is_finite() {
                return None;
            }
            match node.op {
                Op::Data(_) | Op::Constant(_) => {
                    let value = self.reader(term.array);
                    if let Some(scale) = self.as_constant(term.scale) {
                        model
                            .offsets
                            .push(Box::new(move |row| scale * weight(row) * value(row)));
                    } else {
                        model
                            .common
                            .push(Box::new(move |row| weight(row) * value(row)));
                        model.coefficients.push((term.scale, 1));
                    }
                }
                _ if node.len == 1 => {
                    model.common.push(Box::new(weight));
                    model
                        .coefficients
                        .push((self.times(coefficient, term.scale), 1));
                }
                Op::Linear(matrix) => {
                    for start in (0..matrix.len()).step_by(sum.len) {
                        let (matrix, weight) = (matrix.clone(), self.reader(term.weights));
                        model
                            .common
                            .push(Box::new(move |row| weight(row) * matrix[start + row]));
                    }
                    let len = self.len(coefficient);
                    model
                        .coefficients
                        .push((self.times(coefficient, term.scale), len));
                }
                Op::Gather(indices) => {
                    let groups = (indices, self.len(coefficient));
                    if *model.groups.get_or_insert_with(|| groups.clone()) != groups {
                        return None;
                    }
                    model
                        .varying
                        .push((Box::new(weight), self.times(coefficient, term.scale)));
                }
                _ => return None,
            }
        }
        Some(model)
    }

    /// The sum of squares of `rows` rotated rows. The columns of `entry` are those of `varying`,
    /// the common ones and the offset.
    fn residual_squares(
        &mut self,
        model: &LinearModel,
        varying: &[(Column, NodeId)],
        rows: usize,
        entry: impl Fn(usize, usize) -> f64,
    ) -> NodeId {
        let entry = &entry;
        let column = |column| (0..rows).map(move |row| entry(row, column));
        let common = varying.len()..varying.len() + model.common.len();
        let mut residuals = self.data(column(common.end).collect());
        if !common.is_empty() {
            let coefficients = self.concatenate(model.coefficients.iter().copied());
            let coefficients = self.spread(coefficients, common.len());
            let matrix = Data::new(common.flat_map(column).collect());
            let fitted = self.add(Op::Linear(matrix), &[coefficients], rows);
            residuals = self.plus(residuals, fitted);
        }
        for (position, &(_, coefficients)) in varying.iter().enumerate() {
            let factors = self.data(column(position).collect());
            let fitted = self.times(coefficients, factors);
            residuals = self.plus(residuals, fitted);
        }
        let squares = self.unary(Unary::Square, residuals);
        self.sum(squares, rows)
    }
}

/// A triangle, and below it the rows that are not yet rotated into it.
struct Pool {
    rows: DMatrix<f64>,
    filled: usize,
}

impl Pool {
    fn new(width: usize) -> Self {
        Self {
            rows: DMatrix::zeros(width + BATCH.max(4 * width), width),
            filled: width,
        }
    }

    fn push(&mut self, row: &[f64]) {
        if self.filled == self.rows.nrows() {
            let triangle = self.triangle();
            self.filled = triangle.nrows();
            self.rows.rows_mut(0, self.filled).copy_from(&triangle);
        }
        self.rows.row_mut(self.filled).copy_from_slice(row);
        self.filled += 1;
    }

    fn triangle(&self) -> DMatrix<f64> {
        self.rows.rows(0, self.filled).qr().unpack_r()
    }
}
