//! The full conditionals of a Poisson mixture with gamma rates and Dirichlet weights.
//!
//! Equal counts have the same label probabilities, so each distinct count's multiplicity is split
//! among the components by one multinomial draw. A sweep's cost depends on how many distinct
//! counts there are, not on how many rows.

use credible_core::{FullConditionals, Layout, Schedule, Shape, Stream, TargetError, Variable};
use credible_distributions::{binomial_draw, log_gamma_draw};
use credible_math::{Lanes, SimdLevel, SimdTask, Vector};

use super::membership::locate;
use super::start::{Centres, best_start};
use super::{Components, Membership, Rows, lane_sum, order_by};
use crate::conditional::ConditionalError;
use crate::conditional::draw::{fill, log_dirichlet};

/// Overlapping components mix slowly, and these sweeps are cheap.
const MOST_THINNING: usize = 256;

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
    components: PoissonComponents,
    /// How many observations each component was last given, and their sum.
    tallies: Vec<(f64, f64)>,
    /// That of the components which those observations were given to.
    log_likelihood: f64,
    terms: Vec<Lanes>,
}

#[derive(Clone, Debug)]
struct PoissonComponents {
    rates: Vec<f64>,
    /// Finite even where a small prior shape makes the rate underflow.
    log_rates: Vec<f64>,
    log_weights: Vec<f64>,
}

impl PoissonComponents {
    fn new(rates: &[f64], weights: &[f64]) -> Self {
        let logs = |values: &[f64]| {
            values
                .iter()
                .map(|value| value.max(f64::MIN_POSITIVE).ln())
                .collect()
        };
        Self {
            rates: rates.to_vec(),
            log_rates: logs(rates),
            log_weights: logs(weights),
        }
    }
}

impl Components for PoissonComponents {
    #[inline(always)]
    fn log_terms<V: Vector>(&self, block: &[Lanes], terms: &mut [Lanes]) {
        let counts = V::load(&block[0]);
        for (k, term) in terms.iter_mut().enumerate() {
            let offset = self.log_weights[k] - self.rates[k];
            *term = counts.mul_add(self.log_rates[k], offset).store();
        }
    }
}

impl PoissonState {
    fn new(components: PoissonComponents) -> Self {
        let count = components.rates.len();
        Self {
            components,
            tallies: vec![(0.0, 0.0); count],
            log_likelihood: f64::NEG_INFINITY,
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
        .map(|draw| PoissonComponents::new(&draw[rates.clone()], &draw[weights.clone()]));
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

    /// Gives each count to the nearest of some well spread centres, and draws the components.
    fn seed(&self, stream: &mut Stream) -> PoissonState {
        let (rows, ones) = (&self.distinct, vec![1.0; self.components]);
        let mut state = PoissonState::new(PoissonComponents::new(&ones, &ones));
        // Square roots of Poisson counts have about the same variance at every rate.
        let roots: Vec<f64> = (0..rows.len).map(|row| rows.value(row, 0).sqrt()).collect();
        let distance = |a: usize, b: usize| (roots[a] - roots[b]).powi(2);
        let nearest = Centres::spread(rows, self.components, distance, stream).nearest;
        for (row, component) in nearest.into_iter().enumerate() {
            let (size, sum) = &mut state.tallies[component];
            *size += rows.multiplicity(row);
            *sum += rows.multiplicity(row) * rows.value(row, 0);
        }
        self.redraw_components(&mut state, stream);
        state
    }

    fn redraw_components(&self, state: &mut PoissonState, stream: &mut Stream) {
        let ((shape, rate), components) = (self.rate_prior, &mut state.components);
        for (k, (size, sum)) in state.tallies.iter().enumerate() {
            components.log_rates[k] = log_gamma_draw(shape + sum, stream) - (rate + size).ln();
            components.rates[k] = components.log_rates[k].exp();
        }
        let shapes = state
            .tallies
            .iter()
            .map(|(size, _)| self.concentration + size);
        log_dirichlet(shapes, stream, &mut components.log_weights);
    }
}

impl FullConditionals for PoissonConditionals {
    type State = PoissonState;

    fn layout(&self) -> Layout {
        let variable = |name| Variable::new(name, Shape::Vector(self.components));
        ["rate", "weight"].into_iter().map(variable).collect()
    }

    fn start(&self, _warmup: usize, stream: &mut Stream) -> Result<PoissonState, TargetError> {
        best_start(
            self,
            stream,
            |stream| self.seed(stream),
            |state| state.log_likelihood,
        )
    }

    fn sweep(&self, state: &mut PoissonState, stream: &mut Stream) -> Result<(), TargetError> {
        let rows = &self.distinct;
        SimdLevel::best().run(Split {
            rows,
            state,
            stream,
        });
        self.redraw_components(state, stream);
        Ok(())
    }

    fn report(&self, state: &PoissonState, values: &mut [f64]) {
        let components = &state.components;
        let order = order_by(self.components, |k| components.log_rates[k]);
        let rates = order.iter().map(|&k| components.rates[k]);
        let weights = order.iter().map(|&k| components.log_weights[k].exp());
        // An empty component's rate or weight can underflow, which would leave the support.
        fill(
            values,
            rates
                .chain(weights)
                .map(|value| value.max(f64::MIN_POSITIVE)),
        );
    }

    fn schedule(&self) -> Schedule {
        Schedule {
            most_thinning: MOST_THINNING,
            ..Schedule::default()
        }
    }
}

/// Splits every distinct count's multiplicity among the components.
struct Split<'a> {
    rows: &'a Rows,
    state: &'a mut PoissonState,
    stream: &'a mut Stream,
}

impl SimdTask for Split<'_> {
    type Output = ();

    fn run<V: Vector>(self) {
        let PoissonState {
            components,
            tallies,
            log_likelihood,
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
                *log_likelihood = lane_sum(total.store());
            },
        );
    }
}

#[inline(always)]
fn binomial<V: Vector>(trials: V, probability: V, stream: &mut Stream) -> V {
    let (mut counts, probabilities) = (trials.store(), probability.store());
    for (count, probability) in counts.0.iter_mut().zip(probabilities.0) {
        *count = binomial_draw(*count as u64, probability, stream) as f64;
    }
    V::load(&counts)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand_distr::{Gamma, Poisson};

    use super::*;
    use crate::conditional::geweke::{Joint, assert_invariant, categorical, dirichlet};

    struct Counts {
        rows: usize,
        rate_prior: (f64, f64),
    }

    impl Joint for Counts {
        type Parameters = PoissonState;
        type Data = Vec<f64>;

        fn prior(&self, stream: &mut Stream) -> PoissonState {
            let (shape, rate) = self.rate_prior;
            let rates = [(); 3].map(|()| stream.sample(Gamma::new(shape, 1.0 / rate).unwrap()));
            PoissonState::new(PoissonComponents::new(&rates, &dirichlet(0.7, 3, stream)))
        }

        fn data(&self, state: &PoissonState, stream: &mut Stream) -> Vec<f64> {
            let PoissonComponents {
                rates, log_weights, ..
            } = &state.components;
            let count = |_| {
                let label = categorical(log_weights.iter().map(|log| log.exp()), stream);
                stream.sample(Poisson::new(rates[label]).unwrap())
            };
            (0..self.rows).map(count).collect()
        }

        fn sweep(&self, state: &mut PoissonState, counts: &Vec<f64>, stream: &mut Stream) {
            let conditionals = PoissonConditionals::new(counts, 3, self.rate_prior, 0.7);
            conditionals.sweep(state, stream).unwrap();
        }

        fn features(&self, state: &PoissonState, counts: &Vec<f64>) -> Vec<f64> {
            let PoissonComponents {
                rates,
                log_rates,
                log_weights,
            } = &state.components;
            let expected: f64 = rates
                .iter()
                .zip(log_weights)
                .map(|(rate, log)| rate * log.exp())
                .sum();
            let miss = (counts.iter().sum::<f64>() - expected * self.rows as f64)
                / (expected * self.rows as f64).sqrt();
            [log_rates.as_slice(), log_weights, &[miss]].concat()
        }
    }

    #[test]
    fn geweke_on_few_counts() {
        assert_invariant(&Counts {
            rows: 12,
            rate_prior: (2.0, 0.4),
        });
    }

    #[test]
    fn geweke_on_counts_that_repeat_often() {
        assert_invariant(&Counts {
            rows: 150,
            rate_prior: (0.8, 1.0),
        });
    }
}
