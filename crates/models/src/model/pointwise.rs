//! Each observation's log likelihood at each draw, computed a few columns at a time.

use std::ops::Range;

use credible_core::{LANES, Lanes, PointwiseLikelihood};
use credible_graph::Function;

use super::{Definition, Model};
use crate::ModelError;

/// The work that does not depend on the rows is repeated for each block, so blocks grow with it.
const BLOCK_SIZES: Range<usize> = 128..2048;

/// The distinct observations of a model.
pub(super) struct Columns {
    runs: Vec<Run>,
    of_observation: Vec<usize>,
    count: usize,
}

struct Run {
    function: Function,
    first_column: usize,
    /// The row that stands for each column.
    rows: Vec<usize>,
}

impl Columns {
    fn new(definition: &Definition) -> Self {
        let mut columns = Self {
            runs: Vec::new(),
            of_observation: Vec::new(),
            count: 0,
        };
        for function in &definition.functions.pointwise {
            let function = function.simplified();
            let (distinct, first_column) = (function.row_classes(), columns.count);
            columns
                .of_observation
                .extend(distinct.classes.iter().map(|class| first_column + class));
            columns.count += distinct.representatives.len();
            columns.runs.push(Run {
                function,
                first_column,
                rows: distinct.representatives,
            });
        }
        columns
    }
}

/// A model's draws × observations table of log likelihoods, which is never held whole.
pub struct Pointwise<'a> {
    model: &'a Model,
    columns: &'a Columns,
    chain_lengths: Vec<usize>,
    /// The parameter values of eight draws at a time.
    values: Vec<Lanes>,
}

impl Model {
    /// The log likelihood of each observation at each of `draws`, which count as one chain.
    ///
    /// # Errors
    /// If a draw is not as long as the model's layout.
    pub fn pointwise(&self, draws: &[&[f64]]) -> Result<Pointwise<'_>, ModelError> {
        let definition = self.definition();
        let mut values = vec![Lanes::ZERO; draws.len().div_ceil(LANES) * definition.value_count()];
        for (group, values) in draws
            .chunks(LANES)
            .zip(values.chunks_mut(definition.value_count()))
        {
            definition.load_draws(group, values)?;
        }
        Ok(Pointwise {
            model: self,
            columns: self.shared.columns.get_or_init(|| Columns::new(definition)),
            chain_lengths: vec![draws.len()],
            values,
        })
    }
}

impl Definition {
    /// Puts the parameter values of up to eight draws into lanes.
    pub(super) fn load_draws(
        &self,
        draws: &[&[f64]],
        values: &mut [Lanes],
    ) -> Result<(), ModelError> {
        for (lane, draw) in draws.iter().enumerate() {
            self.check_draw(draw)?;
            values
                .iter_mut()
                .zip(self.values_in(draw))
                .for_each(|(lanes, value)| lanes[lane] = value);
        }
        Ok(())
    }
}

impl Pointwise<'_> {
    /// Says that the draws are those of chains with these lengths, one after the other.
    ///
    /// # Panics
    /// If the lengths do not add up to the number of draws.
    pub fn in_chains(self, chain_lengths: Vec<usize>) -> Self {
        assert_eq!(chain_lengths.iter().sum::<usize>(), self.draw_count());
        Self {
            chain_lengths,
            ..self
        }
    }

    fn draw_count(&self) -> usize {
        self.chain_lengths.iter().sum()
    }
}

impl PointwiseLikelihood for Pointwise<'_> {
    fn chain_lengths(&self) -> Vec<usize> {
        self.chain_lengths.clone()
    }

    fn column_count(&self) -> usize {
        self.columns.count
    }

    fn observation_columns(&self) -> Vec<usize> {
        self.model
            .kept_rows()
            .map(|row| self.columns.of_observation[row])
            .collect()
    }

    fn block_size(&self) -> usize {
        let operations: usize = self
            .columns
            .runs
            .iter()
            .map(|run| run.function.operation_count())
            .sum();
        let overhead = operations.max(self.model.definition().value_count());
        overhead.clamp(BLOCK_SIZES.start, BLOCK_SIZES.end)
    }

    fn fill(&self, columns: Range<usize>, table: &mut [f64]) {
        let draws = self.draw_count();
        for run in &self.columns.runs {
            let start = columns.start.max(run.first_column);
            let end = columns.end.min(run.first_column + run.rows.len());
            if start >= end {
                continue;
            }
            let rows = &run.rows[start - run.first_column..end - run.first_column];
            let mut machine = run.function.restricted(rows).compile().machine();
            let groups = self.values.chunks(self.model.definition().value_count());
            for (values, first) in groups.zip((0..draws).step_by(LANES)) {
                machine.inputs().copy_from_slice(values);
                machine.run();
                let targets = table.chunks_exact_mut(draws).skip(start - columns.start);
                for (column, lanes) in targets.zip(machine.output(0)) {
                    match column[first..].first_chunk_mut() {
                        Some(full) => *full = lanes.0,
                        None => column[first..].copy_from_slice(&lanes.0[..draws - first]),
                    }
                }
            }
        }
    }
}
