//! The likelihood of a hidden Markov model, by the scaled forward recursion (Rabiner 1989).

use credible_core::{Shape, Stream};
use credible_distributions::{Density, DistributionError, Domain, Parameter, Sampler, Support};
use credible_graph::Expr;
use credible_math::Real;
use rand::RngExt;

use super::{Description, Law, Range, Sequential, Simulator};

/// How far from one a total of probabilities may be.
const TOTAL_TOLERANCE: f64 = 1e-8;

/// A series whose distribution at each time depends on a hidden state, which is a Markov chain.
///
/// The states are summed out. The pointwise likelihood of a time is its density given the earlier
/// ones, so criteria judge forecasts one step ahead.
///
/// ```
/// use credible_models::prelude::*;
///
/// let mut m = Model::builder();
/// let transition = m.params("transition", 2, Dirichlet::new([1.0, 1.0]));
/// let level = m.params("level", 2, Ordered::new(Normal::new(0.0, 5.0)));
/// let emissions = level.iter().map(|level| Normal::new(level, 1.0));
/// m.observe("y", [0.1, -0.3, 4.2, 3.9], HiddenMarkov::new([0.5, 0.5], transition, emissions));
/// m.build()?;
/// # Ok::<(), credible_models::ModelError>(())
/// ```
#[derive(Clone, Debug)]
pub struct HiddenMarkov<D> {
    initial: Expr,
    transition: Expr,
    emissions: Vec<D>,
}

impl<D> HiddenMarkov<D> {
    /// `initial` holds the probabilities of the first state, and row i of `transition` those of
    /// the state after state i. Each state has one of the `emissions`, which may vary with time.
    pub fn new(
        initial: impl Into<Expr>,
        transition: impl Into<Expr>,
        emissions: impl IntoIterator<Item = D>,
    ) -> Self {
        Self {
            initial: initial.into(),
            transition: transition.into(),
            emissions: emissions.into_iter().collect(),
        }
    }

    /// The initial probabilities, then each row of the transitions. Sizes that differ from the
    /// number of emissions make them faulty expressions, which name both.
    fn probabilities(&self) -> Vec<Vec<Expr>> {
        let states = self.emissions.len();
        let transition = self.transition.reshape(Shape::Matrix {
            rows: states,
            columns: states,
        });
        let initial = self.initial.reshape(Shape::Vector(states));
        let first = (0..states).map(|state| initial.at(state)).collect();
        let row = |from| (0..states).map(|to| transition.at((from, to))).collect();
        std::iter::once(first).chain((0..states).map(row)).collect()
    }
}

impl<D: Density<Expr>> Law<Sequential> for HiddenMarkov<D> {
    fn describe(&self) -> Result<Description, DistributionError> {
        let fault = |parameter, value, domain| DistributionError::InvalidParameter {
            distribution: HIDDEN_MARKOV,
            parameter,
            value,
            domain,
        };
        if self.emissions.is_empty() {
            return Err(fault("number of states", 0.0, Domain::Positive));
        }
        self.emissions
            .iter()
            .try_for_each(Density::check_structure)?;
        let probability = |value| Parameter {
            name: "probability of a state",
            value,
            domain: Domain::Probability,
        };
        let probabilities = self.probabilities().into_iter().flatten().map(probability);
        let emitted = self.emissions.iter().flat_map(Density::parameters);
        Ok(Description {
            simulator: Box::new(Path {
                emissions: self.emissions.iter().map(Density::template).collect(),
                state: 0,
            }),
            parameters: probabilities.chain(emitted).collect(),
            event: Shape::Scalar,
            range: Range::Interval(Support {
                lower: None,
                upper: None,
                discrete: self
                    .emissions
                    .iter()
                    .all(|emission| emission.support().discrete),
                has_atoms: true,
            }),
        })
    }

    fn log_densities(&self, columns: &[Expr]) -> Expr {
        let series = columns[0];
        let logarithms: Vec<Expr> = self
            .emissions
            .iter()
            .map(|state| state.log_density(series))
            .collect();
        // Each time is scaled by its likeliest state, so that the recursion needs no logarithms.
        let shift = logarithms[1..]
            .iter()
            .fold(logarithms[0], |largest, &next| largest.max(next));
        let scaled = |&logarithm: &Expr| (logarithm - shift).exp().broadcast(series.shape());
        let densities: Vec<Expr> = logarithms.iter().map(scaled).collect();

        let probabilities = self.probabilities();
        let forecasts = Expr::from_columns(&densities)
            .rescaled_recurrence(&probabilities[0], Expr::from_rows(&probabilities[1..]));
        let joint = |(state, &density): (usize, &Expr)| {
            forecasts.column(state).reshape(series.shape()) * density
        };
        let pointwise = densities.iter().enumerate().map(joint).sum::<Expr>().ln() + shift;
        let excess = probabilities
            .iter()
            .map(|row| (row.iter().copied().sum::<Expr>() - 1.0).abs());
        pointwise
            + excess
                .sum::<Expr>()
                .less_than(TOTAL_TOLERANCE)
                .select(0.0, f64::NAN)
    }
}

const HIDDEN_MARKOV: &str = "HiddenMarkov";

/// Draws a series, remembering its state from one row to the next.
#[derive(Clone)]
struct Path<S> {
    emissions: Vec<S>,
    state: usize,
}

impl<S: Sampler + Clone> Simulator for Path<S> {
    fn name(&self) -> &'static str {
        HIDDEN_MARKOV
    }

    fn is_proper(&self) -> bool {
        true
    }

    fn duplicate(&self) -> Box<dyn Simulator> {
        Box::new(self.clone())
    }

    fn draw(
        &mut self,
        time: usize,
        parameters: &mut dyn Iterator<Item = f64>,
        stream: &mut Stream,
        value: &mut [f64],
    ) -> Result<(), DistributionError> {
        let states = self.emissions.len();
        let probabilities: Vec<f64> = parameters.take(states * (states + 1)).collect();
        let row = if time == 0 { 0 } else { self.state + 1 };
        let mut rest: f64 = stream.random();
        let passed = probabilities[row * states..][..states - 1]
            .iter()
            .take_while(|&&share| {
                rest -= share;
                rest >= 0.0
            });
        self.state = passed.count();
        for emission in &mut self.emissions {
            emission.assign(parameters);
        }
        self.emissions[self.state].draw_into(stream, value)
    }
}
