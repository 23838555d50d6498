//! The full conditionals of a Gaussian mixture, in one dimension or with full covariance matrices.
//!
//! Means and covariances are independent in the prior, as in Richardson and Green (1997), so a
//! narrow cluster may lie far from the centre without being widened for it.

mod labels;
mod prior;
#[cfg(test)]
mod tests;

use credible_core::{FullConditionals, Layout, Shape, Stream, TargetError, Variable};
use credible_distributions::Univariate;
use credible_math::linear::{
    cholesky_in_place, dot, solve_lower_in_place, solve_lower_transposed_in_place,
};
use credible_math::{Lanes, SimdLevel};

use self::labels::{Gaussian, Label, Tally};
pub(crate) use self::prior::{GaussianPrior, SCALE_SHAPE, Scale, ScalePrior};
use super::membership::locate;
use super::start::{Centres, best_start};
use super::{Membership, Rows, order_by};
use crate::conditional::ConditionalError;
use crate::conditional::draw::{fill, gamma, log_dirichlet, standard_normal};

/// The full conditionals of a Gaussian mixture.
#[derive(Clone, Debug)]
pub(crate) struct GaussianConditionals {
    pub(crate) rows: Rows,
    pub(crate) components: usize,
    pub(crate) prior: GaussianPrior,
    pub(crate) form: Form,
}

/// How the components are reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// As vectors `mean`, `variance`, `weight` and `sd`.
    Univariate,
    /// As matrices `mean` and `covariance` with a row for each component, and a vector `weight`.
    Multivariate,
}

impl Form {
    /// The shape of one number for each of `order` coordinates.
    pub(crate) fn coordinates(self, order: usize) -> Shape {
        match self {
            Self::Univariate => Shape::Scalar,
            Self::Multivariate => Shape::Vector(order),
        }
    }

    fn spread_name(self) -> &'static str {
        match self {
            Self::Univariate => "variance",
            Self::Multivariate => "covariance",
        }
    }
}

/// One chain of a Gaussian mixture.
#[derive(Clone, Debug)]
pub(crate) struct GaussianState {
    components: Vec<Gaussian>,
    /// The scale matrix of the covariances' prior.
    scale: Vec<f64>,
    tallies: Vec<Tally>,
    log_likelihood: f64,
    terms: Vec<Lanes>,
    log_weights: Vec<f64>,
    matrix: Vec<f64>,
    vector: Vec<f64>,
}

impl GaussianState {
    fn new(components: Vec<Gaussian>, scale: Vec<f64>) -> Self {
        let (count, order) = (components.len(), components[0].mean.len());
        Self {
            components,
            scale,
            tallies: vec![Tally::new(order); count],
            log_likelihood: f64::NEG_INFINITY,
            terms: vec![Lanes::ZERO; count],
            log_weights: vec![0.0; count],
            matrix: vec![0.0; order * order],
            vector: vec![0.0; order],
        }
    }
}

/// A rough clustering: rows that lie far apart, and in each coordinate the mean squared offset of
/// a row from the nearest of them.
fn rough_clusters(rows: &Rows, count: usize, stream: &mut Stream) -> (Vec<usize>, Vec<f64>) {
    let order = rows.dimension;
    let average =
        |term: &dyn Fn(usize) -> f64| (0..rows.len).map(term).sum::<f64>() / rows.len as f64;
    let precision = |j: usize| {
        let mean = average(&|row| rows.value(row, j));
        average(&|row| (rows.value(row, j) - mean).powi(2))
            .max(f64::MIN_POSITIVE)
            .recip()
    };
    let precisions: Vec<f64> = (0..order).map(precision).collect();
    let square = |a: usize, b: usize, j: usize| (rows.value(a, j) - rows.value(b, j)).powi(2);
    let distance = |a, b| (0..order).map(|j| square(a, b, j) * precisions[j]).sum();
    let Centres {
        rows: centres,
        nearest,
    } = Centres::spread(rows, count, distance, stream);
    let scatter = (0..order).map(|j| average(&|row| square(row, centres[nearest[row]], j)));
    let scatter = scatter.collect();
    (centres, scatter)
}

impl GaussianConditionals {
    pub(crate) fn membership(
        &self,
        layout: &Layout,
        draws: &[&[f64]],
    ) -> Result<Membership, ConditionalError> {
        let (count, order) = (self.components, self.rows.dimension);
        let means = locate(layout, draws, "mean", count * order)?;
        let covariances = locate(
            layout,
            draws,
            self.form.spread_name(),
            count * order * order,
        )?;
        let weights = locate(layout, draws, "weight", count)?;
        let draws = draws.iter().map(|draw| {
            let component = |k: usize| {
                let row = |matrix: &[f64]| matrix[k..].iter().step_by(count).copied().collect();
                Gaussian::new(
                    draw[weights.start + k],
                    row(&draw[means.clone()]),
                    row(&draw[covariances.clone()]),
                )
            };
            (0..count).map(component).collect::<Vec<_>>()
        });
        Membership::average(
            &self.rows,
            0..self.rows.len,
            count,
            &draws.collect::<Vec<_>>(),
        )
    }

    /// Equal components, each on one of some well spread observations.
    fn seed(&self, stream: &mut Stream) -> GaussianState {
        let order = self.rows.dimension;
        let (centres, scatter) = rough_clusters(&self.rows, self.components, stream);
        let mut covariance = self.prior.scale.least();
        for (variance, squares) in covariance.iter_mut().step_by(order + 1).zip(scatter) {
            // A centre is itself an observation, which doubles the squared offsets.
            *variance += 0.5 * squares;
        }
        let component = |row: usize| {
            let mean = (0..order).map(|j| self.rows.value(row, j)).collect();
            Gaussian::new(1.0, mean, covariance.clone())
        };
        GaussianState::new(
            centres.into_iter().map(component).collect(),
            self.prior.scale.least(),
        )
    }

    fn redraw_scale(
        &self,
        state: &mut GaussianState,
        stream: &mut Stream,
    ) -> Result<(), TargetError> {
        let order = self.rows.dimension;
        for (j, prior) in self.prior.scale.learnt().iter().enumerate() {
            let columns = state
                .components
                .iter()
                .map(|gaussian| &gaussian.whitener[j * order..][..order]);
            let precision = columns.map(|column| dot(column, column)).sum();
            let conditional = prior.given(self.prior.freedom * self.components as f64, precision);
            state.scale[j * (order + 1)] = conditional.draw(stream).map_err(|_| self.singular())?;
        }
        Ok(())
    }

    fn singular(&self) -> TargetError {
        TargetError::Conditional {
            block: format!("`{}`", self.form.spread_name()),
            reason: "it is singular to working precision; drop any column that the others \
                     determine, or give it a prior with a larger scale"
                .into(),
        }
    }

    /// Draws the whitener of an inverse Wishart covariance directly: it is B·C⁻¹, where CCᵀ is the
    /// scale matrix and BᵀB is a standard Wishart matrix in the triangular form of Bartlett (1933).
    fn redraw_covariance(&self, k: usize, state: &mut GaussianState, stream: &mut Stream) {
        let GaussianState {
            components,
            scale,
            tallies,
            matrix: factor,
            vector: row,
            ..
        } = state;
        let (gaussian, tally, order) = (&mut components[k], &tallies[k], row.len());
        fill(
            factor,
            tally
                .scatter()
                .zip(&*scale)
                .map(|(data, prior)| data + prior),
        );
        cholesky_in_place(factor, order);
        for i in 0..order {
            let freedom = self.prior.freedom + tally.size() - (order - 1 - i) as f64;
            row[..i].fill_with(|| standard_normal(stream));
            row[i] = (2.0 * gamma(0.5 * freedom, stream)).sqrt();
            row[i + 1..].fill(0.0);
            solve_lower_transposed_in_place(factor, row);
            for (entry, &value) in gaussian.whitener[i..].iter_mut().step_by(order).zip(&*row) {
                *entry = value;
            }
        }
        gaussian.update_height();
    }

    fn redraw_mean(&self, k: usize, state: &mut GaussianState, stream: &mut Stream) {
        let GaussianState {
            components,
            tallies,
            matrix: precision,
            vector: shift,
            ..
        } = state;
        let (gaussian, tally, order) = (&mut components[k], &tallies[k], shift.len());
        let columns = || gaussian.whitener.chunks_exact(order);
        let size = tally.size();
        for (j, (column, &(centre, sd))) in precision
            .chunks_exact_mut(order)
            .zip(&self.prior.means)
            .enumerate()
        {
            let own = &gaussian.whitener[j * order..][..order];
            fill(column, columns().map(|other| dot(own, other)));
            let from_data: f64 = tally
                .offsets()
                .zip(&*column)
                .map(|(offset, entry)| offset * entry)
                .sum();
            shift[j] = from_data + (centre - gaussian.mean[j]) / (sd * sd);
            column.iter_mut().for_each(|entry| *entry *= size);
            column[j] += (sd * sd).recip();
        }
        cholesky_in_place(precision, order);
        solve_lower_in_place(precision, shift);
        shift
            .iter_mut()
            .for_each(|entry| *entry += standard_normal(stream));
        solve_lower_transposed_in_place(precision, shift);
        for (mean, shift) in gaussian.mean.iter_mut().zip(shift) {
            *mean += *shift;
        }
    }
}

impl FullConditionals for GaussianConditionals {
    type State = GaussianState;

    fn layout(&self) -> Layout {
        let (rows, order) = (self.components, self.rows.dimension);
        let univariate = self.form == Form::Univariate;
        let shape = |columns| {
            if univariate {
                Shape::Vector(rows)
            } else {
                Shape::Matrix { rows, columns }
            }
        };
        let variables = [
            Variable::new("mean", shape(order)),
            Variable::new(self.form.spread_name(), shape(order * order)),
            Variable::new("weight", Shape::Vector(rows)),
        ];
        let scale = matches!(self.prior.scale, Scale::Learnt(_));
        let scale = scale.then(|| Variable::new("prior_scale", self.form.coordinates(order)));
        let sd = univariate.then(|| Variable::new("sd", shape(1)));
        scale.into_iter().chain(variables).chain(sd).collect()
    }

    fn start(&self, _warmup: usize, stream: &mut Stream) -> Result<GaussianState, TargetError> {
        best_start(
            self,
            stream,
            |stream| self.seed(stream),
            |state| state.log_likelihood,
        )
    }

    fn sweep(&self, state: &mut GaussianState, stream: &mut Stream) -> Result<(), TargetError> {
        state.log_likelihood = SimdLevel::best().run(Label {
            rows: &self.rows,
            components: &state.components,
            tallies: &mut state.tallies,
            terms: &mut state.terms,
            stream,
        });
        let shapes = state
            .tallies
            .iter()
            .map(|tally| self.prior.concentration + tally.size());
        log_dirichlet(shapes, stream, &mut state.log_weights);
        self.redraw_scale(state, stream)?;
        for k in 0..self.components {
            state.components[k].log_weight = state.log_weights[k];
            self.redraw_covariance(k, state, stream);
            self.redraw_mean(k, state, stream);
            if !state.components[k].mean.iter().all(|mean| mean.is_finite()) {
                return Err(self.singular());
            }
        }
        Ok(())
    }

    fn report(&self, state: &GaussianState, values: &mut [f64]) {
        let (scales, values) = values.split_at_mut(self.prior.scale.learnt().len());
        fill(
            scales,
            state.scale.iter().step_by(self.rows.dimension + 1).copied(),
        );
        let mut covariance = vec![0.0; state.matrix.len()];
        let order = order_by(self.components, |k| state.components[k].mean[0]);
        for (place, k) in order.into_iter().enumerate() {
            let gaussian = &state.components[k];
            gaussian.covariance(&mut covariance);
            let rest = [
                gaussian.log_weight.exp().max(f64::MIN_POSITIVE),
                covariance[0].sqrt(),
            ];
            let row = gaussian.mean.iter().chain(&covariance).chain(&rest);
            // The variables together form one matrix, which ends before `sd` if that is not wanted.
            for (slot, &value) in values[place..].iter_mut().step_by(self.components).zip(row) {
                *slot = value;
            }
        }
    }
}
