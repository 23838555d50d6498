//! The full conditionals of a Poisson mixture with gamma rates and Dirichlet weights.
//!
//! Equal counts have the same label probabilities, so each distinct count's multiplicity is split
//! among the components by one multinomial draw. A sweep's cost depends on how many distinct
//! counts there are, not on how many rows.

mod binomial;
#[cfg(test)]
mod tests;

use credible_core::{Layout, Shape, Stream, TargetError, Variable};
use credible_distributions::log_gamma_draw;
use credible_math::{Lanes, Real, SimdLevel, SimdTask, Vector};

use self::binomial::binomial;
use super::centres::Centres;
use super::chain::Family;
use super::membership::locate;
use super::{Components, Membership, Rows, lane_sum, log_dirichlet_term, sort_by};
use crate::conditional::ConditionalError;
use crate::conditional::draw::{fill, log_dirichlet};

/// The full conditionals of a Poisson mixture.
#[derive(Clone, Debug)]
pub(crate) struct PoissonConditionals {
    /// The distinct counts, in rising order.
    distinct: Rows,
    components: usize,
    /// The shape and the rate.
    rate_prior: (f64, f64),
    concentration: f64,
}

/// One chain of a Poisson mixture.
#[derive(Clone, Debug)]
pub(crate) struct PoissonState {
    components: Vec<Component>,
    /// How many observations each component was last given, and their sum.
    tallies: Vec<(f64, f64)>,
    terms: Vec<Lanes>,
}

#[derive(Clone, Copy, Debug)]
struct Component {
    rate: f64,
    /// Finite even where a small prior shape makes the rate underflow.
    log_rate: f64,
    log_weight: f64,
}

fn components_of(rates: &[f64], weights: &[f64]) -> Vec<Component> {
    let log = |value: f64| value.max(f64::MIN_POSITIVE).ln();
    let component = |(&rate, &weight)| Component {
        rate,
        log_rate: log(rate),
        log_weight: log(weight),
    };
    rates.iter().zip(weights).map(component).collect()
}

impl Components for Vec<Component> {
    #[inline(always)]
    fn log_terms<V: Vector>(&self, block: &[Lanes], terms: &mut [Lanes]) {
        let counts = V::load(&block[0]);
        for (term, component) in terms.iter_mut().zip(self) {
            let offset = component.log_weight - component.rate;
            *term = counts.mul_add(component.log_rate, offset).store();
        }
    }
}

impl PoissonState {
    fn new(components: Vec<Component>) -> Self {
        let count = components.len();
        Self {
            components,
            tallies: vec![(0.0, 0.0); count],
            terms: vec![Lanes::ZERO; count],
        }
    }
}

/// The distinct counts in rising order, each with its multiplicity.
fn distinct(counts: &[f64]) -> Vec<(f64, f64)> {
    let mut multiplicities = rustc_hash::FxHashMap::default();
    for &count in counts {
        *multiplicities.entry(count as u64).or_insert(0.0) += 1.0;
    }
    let mut pairs: Vec<(u64, f64)> = multiplicities.into_iter().collect();
    pairs.sort_unstable_by_key(|&(count, _)| count);
    pairs
        .into_iter()
        .map(|(count, times)| (count as f64, times))
        .collect()
}

fn rows_of(distinct: &[(f64, f64)]) -> Rows {
    Rows::new(
        distinct.len(),
        1,
        |row, _| distinct[row].0,
        |row| distinct[row].1,
    )
}

/// The membership of `counts`, under draws that hold `rate` and `weight`.
pub(crate) fn membership(
    counts: &[f64],
    components: usize,
    layout: &Layout,
    draws: &[&[f64]],
) -> Result<Membership, ConditionalError> {
    let rates = locate(layout, draws, "rate", components)?;
    let weights = locate(layout, draws, "weight", components)?;
    let draws = draws
        .iter()
        .map(|draw| components_of(&draw[rates.clone()], &draw[weights.clone()]));
    let distinct = distinct(counts);
    let places = counts
        .iter()
        .map(|&count| distinct.partition_point(|&(other, _)| other < count));
    Membership::average(
        &rows_of(&distinct),
        places,
        components,
        &draws.collect::<Vec<_>>(),
    )
}

impl PoissonConditionals {
    pub(crate) fn new(
        counts: &[f64],
        components: usize,
        rate_prior: (f64, f64),
        concentration: f64,
    ) -> Self {
        Self {
            distinct: rows_of(&distinct(counts)),
            components,
            rate_prior,
            concentration,
        }
    }

    fn redraw_components(&self, state: &mut PoissonState, stream: &mut Stream) {
        let (shape, rate) = self.rate_prior;
        let shapes = state
            .tallies
            .iter()
            .map(|(size, _)| self.concentration + size);
        let given = state.tallies.iter().zip(log_dirichlet(shapes, stream));
        for (component, ((size, sum), log_weight)) in state.components.iter_mut().zip(given) {
            let log_rate = log_gamma_draw(shape + sum, stream) - (rate + size).ln();
            *component = Component {
                rate: log_rate.exp(),
                log_rate,
                log_weight,
            };
        }
    }
}

impl Family for PoissonConditionals {
    type State = PoissonState;

    /// Overlapping components mix slowly, and these sweeps are cheap.
    const MOST_THINNING: usize = 256;

    fn layout(&self) -> Layout {
        let variable = |name| Variable::new(name, Shape::Vector(self.components));
        ["rate", "weight"].into_iter().map(variable).collect()
    }

    /// Gives each count to the nearest of some well spread centres, and draws the components.
    fn seed(&self, candidates: usize, stream: &mut Stream) -> PoissonState {
        let (rows, ones) = (&self.distinct, vec![1.0; self.components]);
        let mut state = PoissonState::new(components_of(&ones, &ones));
        // Square roots of Poisson counts have about the same variance at every rate.
        let roots: Vec<f64> = (0..rows.len).map(|row| rows.value(row, 0).sqrt()).collect();
        let distance = |a: usize, b: usize| (roots[a] - roots[b]).powi(2);
        let nearest = Centres::spread(rows, self.components, candidates, distance, stream).nearest;
        for (row, component) in nearest.into_iter().enumerate() {
            let (size, sum) = &mut state.tallies[component];
            *size += rows.multiplicity(row);
            *sum += rows.multiplicity(row) * rows.value(row, 0);
        }
        self.redraw_components(&mut state, stream);
        state
    }

    fn label(&self, state: &mut PoissonState, stream: &mut Stream) -> f64 {
        let rows = &self.distinct;
        SimdLevel::best().run(Split {
            rows,
            state,
            stream,
        })
    }

    fn redraw(&self, state: &mut PoissonState, stream: &mut Stream) -> Result<(), TargetError> {
        self.redraw_components(state, stream);
        Ok(())
    }

    fn log_density(&self, state: &PoissonState, anchor: Option<&PoissonState>) -> f64 {
        let terms = state.components.iter().enumerate().map(|(k, component)| {
            let (size, sum) = anchor.map_or((0.0, 0.0), |anchor| anchor.tallies[k]);
            let (shape, rate) = (self.rate_prior.0 + sum, self.rate_prior.1 + size);
            shape * rate.ln() - shape.log_gamma() + (shape - 1.0) * component.log_rate
                - rate * component.rate
                + log_dirichlet_term(self.concentration + size, component.log_weight)
        });
        terms.sum()
    }

    fn sort(state: &mut PoissonState) -> bool {
        sort_by(&mut state.components, |component| component.log_rate)
    }

    fn report(&self, state: &PoissonState, values: &mut [f64]) {
        let rates = state.components.iter().map(|component| component.rate);
        let weights = state
            .components
            .iter()
            .map(|component| component.log_weight.exp());
        // An empty component's rate or weight can underflow, which would leave the support.
        let both = rates.chain(weights);
        fill(values, both.map(|value| value.max(f64::MIN_POSITIVE)));
    }
}

/// Splits every distinct count's multiplicity among the components. Returns the log likelihood, up
/// to a constant.
struct Split<'a> {
    rows: &'a Rows,
    state: &'a mut PoissonState,
    stream: &'a mut Stream,
}

impl SimdTask for Split<'_> {
    type Output = f64;

    fn run<V: Vector>(self) -> f64 {
        let PoissonState {
            components,
            tallies,
            terms,
        } = self.state;
        tallies.fill((0.0, 0.0));
        let last = tallies.len() - 1;
        V::vectorize(
            #[inline(always)]
            || {
                let mut total = V::from(0.0);
                for (block, multiplicities) in self.rows.blocks() {
                    let logs = components.probabilities::<V>(block, terms);
                    total = logs.mul_add(V::load(multiplicities), total);
                    // Each component takes a binomial share of what the earlier ones left.
                    let mut remaining = V::from(0.0);
                    for term in terms.iter_mut().rev() {
                        remaining = remaining + V::load(term);
                        *term = (V::load(term) / remaining).store();
                    }
                    let mut left = V::load(multiplicities);
                    for (k, (size, sum)) in tallies.iter_mut().enumerate() {
                        let taken = if k == last {
                            left
                        } else {
                            binomial(left, V::load(&terms[k]), self.stream)
                        };
                        left = left - taken;
                        *size += lane_sum(taken.store());
                        *sum += lane_sum((taken * V::load(&block[0])).store());
                    }
                }
                lane_sum(total.store())
            },
        )
    }
}
