//! The full conditionals of a Gaussian mixture, in one dimension or with full covariance matrices.
//!
//! Means and covariances are independent in the prior, as in Richardson and Green (1997), so a
//! narrow cluster may lie far from the centre without being widened for it.

mod align;
mod component;
mod labels;
mod prior;
#[cfg(test)]
mod tests;

use credible_core::{Layout, Shape, Stream, TargetError, Variable};
use credible_distributions::Univariate;
use credible_math::linear::dot;
use credible_math::{Lanes, SimdLevel};

use self::align::align;
use self::component::Conditional;
use self::labels::{Gaussian, Label, Tally};
pub(crate) use self::prior::{GaussianPrior, SCALE_SHAPE, Scale, ScalePrior};
use super::centres::Centres;
use super::chain::Family;
use super::membership::locate;
use super::{Membership, Rows, log_dirichlet_term, sort_by};
use crate::conditional::ConditionalError;
use crate::conditional::draw::{fill, log_dirichlet};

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
    terms: Vec<Lanes>,
}

impl GaussianState {
    fn new(components: Vec<Gaussian>, scale: Vec<f64>) -> Self {
        let (count, order) = (components.len(), components[0].mean.len());
        Self {
            components,
            scale,
            tallies: vec![Tally::new(order); count],

            terms: vec![Lanes::ZERO; count],
        }
    }
}

/// A rough clustering: rows that lie far apart, and in each coordinate the mean squared offset of
/// a row from the nearest of them.
fn rough_clusters(
    rows: &Rows,
    count: usize,
    candidates: usize,
    stream: &mut Stream,
) -> (Vec<usize>, Vec<f64>) {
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
    } = Centres::spread(rows, count, candidates, distance, stream);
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
        let mut draws: Vec<_> = draws.collect();
        align(&mut draws);
        Membership::average(&self.rows, 0..self.rows.len, count, &draws)
    }

    fn conditional<'a>(
        &'a self,
        scale: &'a [f64],
        tally: &'a Tally,
        origin: &'a Gaussian,
    ) -> Conditional<'a> {
        Conditional {
            prior: &self.prior,
            scale,
            tally,
            origin: &origin.mean,
        }
    }

    fn singular(&self) -> TargetError {
        TargetError::Conditional {
            block: format!("`{}`", self.form.spread_name()),
            reason: "it is singular to working precision; drop any column that the others \
                     determine, or give it a prior with a larger scale"
                .into(),
        }
    }
}

impl Family for GaussianConditionals {
    type State = GaussianState;

    const MOST_THINNING: usize = 64;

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

    fn seed(&self, candidates: usize, stream: &mut Stream) -> GaussianState {
        let order = self.rows.dimension;
        let (centres, scatter) = rough_clusters(&self.rows, self.components, candidates, stream);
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

    fn label(&self, state: &mut GaussianState, stream: &mut Stream) -> f64 {
        SimdLevel::best().run(Label {
            rows: &self.rows,
            components: &state.components,
            tallies: &mut state.tallies,
            terms: &mut state.terms,
            stream,
        })
    }

    fn redraw_prior(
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

    fn visit(anchor: &GaussianState, state: &GaussianState) -> GaussianState {
        GaussianState {
            scale: state.scale.clone(),
            ..anchor.clone()
        }
    }

    fn redraw(&self, state: &mut GaussianState, stream: &mut Stream) -> Result<(), TargetError> {
        let shapes = state
            .tallies
            .iter()
            .map(|tally| self.prior.concentration + tally.size());
        let given = state.tallies.iter().zip(log_dirichlet(shapes, stream));
        for (gaussian, (tally, log_weight)) in state.components.iter_mut().zip(given) {
            *gaussian = self
                .conditional(&state.scale, tally, gaussian)
                .draw(log_weight, stream);
            if !gaussian.mean.iter().all(|mean| mean.is_finite()) {
                return Err(self.singular());
            }
        }
        Ok(())
    }

    fn log_density(&self, state: &GaussianState, anchor: Option<&GaussianState>) -> f64 {
        let empty = Tally::new(self.rows.dimension);
        let terms = state.components.iter().enumerate().map(|(k, gaussian)| {
            let (tally, origin) = anchor.map_or((&empty, gaussian), |anchor| {
                (&anchor.tallies[k], &anchor.components[k])
            });
            self.conditional(&state.scale, tally, origin)
                .log_density(gaussian)
                + log_dirichlet_term(self.prior.concentration + tally.size(), gaussian.log_weight)
        });
        terms.sum()
    }

    fn sort(state: &mut GaussianState) -> bool {
        sort_by(&mut state.components, |gaussian| gaussian.mean[0])
    }

    fn report(&self, state: &GaussianState, values: &mut [f64]) {
        let (scales, values) = values.split_at_mut(self.prior.scale.learnt().len());
        fill(
            scales,
            state.scale.iter().step_by(self.rows.dimension + 1).copied(),
        );
        let mut covariance = vec![0.0; state.scale.len()];
        for (place, gaussian) in state.components.iter().enumerate() {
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
