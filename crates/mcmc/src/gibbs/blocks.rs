//! Full conditionals made of the user's closures.

use credible_core::{
    FullConditionals, Layout, Schedule, Shape, Stream, TargetError, Variable, stream,
};

use super::step::{Step, StepBlock, StepKind};

/// The sweeps that Metropolis and NUTS blocks get for tuning.
const TUNING_SWEEPS: usize = 1000;

/// One or more real numbers in a chain's state.
pub trait Coordinates: 'static {
    /// The numbers.
    fn coordinates(&mut self) -> &mut [f64];
}

impl Coordinates for f64 {
    fn coordinates(&mut self) -> &mut [f64] {
        std::slice::from_mut(self)
    }
}

impl<const N: usize> Coordinates for [f64; N] {
    fn coordinates(&mut self) -> &mut [f64] {
        self
    }
}

impl Coordinates for Vec<f64> {
    fn coordinates(&mut self) -> &mut [f64] {
        self
    }
}

type Start<'a, S> = Box<dyn Fn(&mut Stream) -> S + Sync + 'a>;
type Draw<'a, S> = Box<dyn Fn(&mut S, &mut Stream) + Sync + 'a>;
/// Appends a variable's elements.
type Read<'a, S> = Box<dyn Fn(&S, &mut Vec<f64>) + Sync + 'a>;

enum Block<'a, S> {
    Draw(Draw<'a, S>),
    /// With its place among the blocks that step.
    Step(StepBlock<'a, S>, usize),
}

/// A Gibbs sampler's blocks, over a state of your own type. A sweep takes them in the order given.
///
/// Here the mean of normal data has a conditional to draw from, and their log standard deviation
/// takes a Metropolis step:
///
/// ```
/// use credible_mcmc::gibbs::{Blocks, Gibbs};
/// use rand::RngExt;
/// use rand_distr::StandardNormal;
///
/// struct State {
///     mean: f64,
///     log_sd: f64,
/// }
///
/// let y = [4.1, 5.3, 4.8, 5.9, 4.4, 5.5, 5.2, 4.8];
/// let n = y.len() as f64;
/// let blocks = Blocks::new(|stream| State { mean: 0.0, log_sd: stream.random() })
///     .draw(|s, stream| {
///         let noise: f64 = stream.sample(StandardNormal);
///         s.mean = y.iter().sum::<f64>() / n + noise * s.log_sd.exp() / n.sqrt();
///     })
///     .metropolis(|s| &mut s.log_sd, |s| {
///         let squares: f64 = y.iter().map(|y| (y - s.mean).powi(2)).sum();
///         -n * s.log_sd - 0.5 * squares * (-2.0 * s.log_sd).exp()
///     })
///     .scalar("mean", |s| s.mean)
///     .scalar("sd", |s| s.log_sd.exp());
///
/// let draws = Gibbs::default().seed(1).run(&blocks)?;
/// assert!((draws.mean("mean")? - 5.0).abs() < 0.03);
/// # Ok::<(), credible_mcmc::McmcError>(())
/// ```
#[must_use]
pub struct Blocks<'a, S> {
    start: Start<'a, S>,
    blocks: Vec<Block<'a, S>>,
    variables: Vec<(Variable, Read<'a, S>)>,
}

/// One chain of a [`Blocks`] sampler.
pub struct BlocksState<S> {
    /// The state that the blocks work on.
    pub state: S,
    steps: Vec<Step>,
    values: Vec<f64>,
}

impl<'a, S: Send> Blocks<'a, S> {
    /// No blocks yet. Each chain begins at a state from `start`; the more those differ, the better
    /// R-hat can see a problem.
    pub fn new(start: impl Fn(&mut Stream) -> S + Sync + 'a) -> Self {
        Self {
            start: Box::new(start),
            blocks: Vec::new(),
            variables: Vec::new(),
        }
    }

    /// Adds a block that redraws part of the state from its distribution given the rest.
    pub fn draw(mut self, draw: impl Fn(&mut S, &mut Stream) + Sync + 'a) -> Self {
        self.blocks.push(Block::Draw(Box::new(draw)));
        self
    }

    /// Adds a block that moves the numbers in `part` by a random-walk Metropolis step, which tunes
    /// itself during the warm-up.
    ///
    /// `log_density` may leave out whatever does not depend on those numbers. It returns −∞
    /// outside their support.
    pub fn metropolis<P: Coordinates>(
        self,
        part: impl Fn(&mut S) -> &mut P + Sync + 'a,
        log_density: impl Fn(&S) -> f64 + Sync + 'a,
    ) -> Self {
        self.step(StepKind::Metropolis, part, move |state, _| {
            log_density(state)
        })
    }

    /// Like [`metropolis`](Self::metropolis), but the step is a NUTS trajectory, which is far
    /// better for many numbers. They should be unconstrained.
    ///
    /// `log_density` also writes its gradient in those numbers into its second argument, which
    /// starts at zero.
    pub fn nuts<P: Coordinates>(
        self,
        part: impl Fn(&mut S) -> &mut P + Sync + 'a,
        log_density: impl Fn(&S, &mut [f64]) -> f64 + Sync + 'a,
    ) -> Self {
        self.step(StepKind::Nuts, part, log_density)
    }

    /// Reports a number with every draw.
    pub fn scalar(mut self, name: &str, value: impl Fn(&S) -> f64 + Sync + 'a) -> Self {
        let read = move |state: &S, values: &mut Vec<f64>| values.push(value(state));
        let variable = Variable::new(name, Shape::Scalar);
        self.variables.push((variable, Box::new(read)));
        self
    }

    /// Reports a vector with every draw. Its length must not change.
    pub fn vector(mut self, name: &str, elements: impl Fn(&S) -> &[f64] + Sync + 'a) -> Self {
        let length = elements(&(self.start)(&mut stream(0))).len();
        let read = move |state: &S, values: &mut Vec<f64>| values.extend(elements(state));
        let variable = Variable::new(name, Shape::Vector(length));
        self.variables.push((variable, Box::new(read)));
        self
    }

    fn step<P: Coordinates>(
        mut self,
        kind: StepKind,
        part: impl Fn(&mut S) -> &mut P + Sync + 'a,
        log_density: impl Fn(&S, &mut [f64]) -> f64 + Sync + 'a,
    ) -> Self {
        let block = StepBlock {
            kind,
            number: self.blocks.len() + 1,
            part: Box::new(move |state| part(state).coordinates()),
            log_density: Box::new(log_density),
        };
        let place = self.step_blocks().count();
        self.blocks.push(Block::Step(block, place));
        self
    }

    fn step_blocks(&self) -> impl Iterator<Item = &StepBlock<'a, S>> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Draw(_) => None,
            Block::Step(block, _) => Some(block),
        })
    }

    fn read_values(&self, state: &S, values: &mut Vec<f64>) -> Result<(), TargetError> {
        values.clear();
        for (variable, read) in &self.variables {
            let before = values.len();
            read(state, values);
            let (expected, found) = (variable.shape.len(), values.len() - before);
            if found != expected {
                return Err(TargetError::Conditional {
                    block: format!("`{}`", variable.name),
                    reason: format!("its length changed from {expected} to {found}"),
                });
            }
        }
        Ok(())
    }

    /// A start at which every block that steps has a density.
    fn find_start(&self, stream: &mut Stream) -> Result<S, TargetError> {
        let mut first_reason = None;
        for _ in 0..credible_core::START_ATTEMPTS {
            let mut state = (self.start)(stream);
            match self.step_blocks().find_map(|block| block.fault(&mut state)) {
                None => return Ok(state),
                Some(fault) => first_reason.get_or_insert(fault.to_string()),
            };
        }
        Err(TargetError::NoStart {
            attempts: credible_core::START_ATTEMPTS,
            reason: first_reason.unwrap_or_default(),
        })
    }
}

impl<S: Send> FullConditionals for Blocks<'_, S> {
    type State = BlocksState<S>;

    fn layout(&self) -> Layout {
        let variables = self.variables.iter();
        variables.map(|(variable, _)| variable.clone()).collect()
    }

    fn start(&self, warmup: usize, stream: &mut Stream) -> Result<Self::State, TargetError> {
        let missing = if self.blocks.is_empty() {
            Some("there is no block: add one with `draw`, `metropolis` or `nuts`")
        } else if self.variables.is_empty() {
            Some("nothing is reported: name a value with `scalar` or `vector`")
        } else {
            None
        };
        if let Some(reason) = missing {
            let (block, reason) = ("the state".into(), reason.into());
            return Err(TargetError::Conditional { block, reason });
        }
        let mut state = self.find_start(stream)?;
        let steps = self.step_blocks();
        let steps = steps.map(|block| block.start(&mut state, warmup)).collect();
        let mut values = Vec::new();
        self.read_values(&state, &mut values)?;
        Ok(BlocksState {
            state,
            steps,
            values,
        })
    }

    fn sweep(&self, chain: &mut Self::State, stream: &mut Stream) -> Result<(), TargetError> {
        for block in &self.blocks {
            match block {
                Block::Draw(draw) => draw(&mut chain.state, stream),
                Block::Step(block, place) => {
                    block.advance(&mut chain.steps[*place], &mut chain.state, stream)?;
                }
            }
        }
        self.read_values(&chain.state, &mut chain.values)
    }

    fn report(&self, chain: &Self::State, values: &mut [f64]) {
        values.copy_from_slice(&chain.values);
    }

    fn divergences(&self, chain: &Self::State) -> Option<usize> {
        let counts = chain.steps.iter().filter_map(Step::divergences);
        counts.reduce(|total, count| total + count)
    }

    fn schedule(&self) -> Schedule {
        let mut schedule = Schedule::default();
        if self.step_blocks().next().is_some() {
            schedule.warmup = TUNING_SWEEPS;
        }
        schedule
    }
}
