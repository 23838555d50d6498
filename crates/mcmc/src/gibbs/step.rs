//! A block that takes a Metropolis or NUTS step in place of an exact draw (Tierney 1994).

use std::sync::{Mutex, PoisonError};

use credible_core::{Evaluator, LaneMask, Lanes, LogDensity, Stream, Target, TargetError};

use crate::adapt::LaneTuner;
use crate::hamiltonian::{DEFAULT_HALVINGS, NutsKernel};
use crate::kernel::Kernel;
use crate::metropolis::WalkKernel;

/// The other blocks work on one chain at a time, so a kernel uses only its first lane.
const LANE: usize = 0;
const ACTIVE: LaneMask = LaneMask::only(LANE);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum StepKind {
    Metropolis,
    Nuts,
}

type Part<'a, S> = Box<dyn Fn(&mut S) -> &mut [f64] + Sync + 'a>;
type Density<'a, S> = Box<dyn Fn(&S, &mut [f64]) -> f64 + Sync + 'a>;

/// Which numbers of a state move, and under what density.
pub(super) struct StepBlock<'a, S> {
    pub(super) kind: StepKind,
    /// Its place among all blocks, counted from one.
    pub(super) number: usize,
    pub(super) part: Part<'a, S>,
    pub(super) log_density: Density<'a, S>,
}

/// One chain's kernel for a block, with its tuning.
pub(super) struct Step {
    kernel: Box<dyn Transition>,
    position: Vec<f64>,
    divergences: Option<usize>,
}

impl Step {
    /// Not generic, so that the kernels are compiled with this crate and not with the user's.
    fn new(kind: StepKind, position: Vec<f64>, warmup: usize) -> Self {
        let positions = Lanes::splat_vector(&position);
        Self {
            kernel: match kind {
                StepKind::Metropolis => tuned(WalkKernel::new(positions), warmup),
                // The other blocks change a conditional's scale, so no one step suits every sweep.
                StepKind::Nuts => tuned(
                    NutsKernel::new(positions).with_maximum_halvings(DEFAULT_HALVINGS),
                    warmup,
                ),
            },
            position,
            divergences: (kind == StepKind::Nuts).then_some(0),
        }
    }

    /// How many trajectories have diverged, if the kernel follows any.
    pub(super) fn divergences(&self) -> Option<usize> {
        self.divergences
    }
}

impl<S: Send> StepBlock<'_, S> {
    /// Why no step can be taken from `state`, if none can.
    pub(super) fn fault(&self, state: &mut S) -> Option<TargetError> {
        let mut gradient = vec![0.0; (self.part)(state).len()];
        let density = (self.log_density)(state, &mut gradient);
        let reason = if density.is_finite() {
            let steep = gradient.iter().position(|slope| !slope.is_finite())?;
            format!("element {steep} of its gradient is {}", gradient[steep])
        } else {
            format!("its log density is {density}")
        };
        Some(self.error(reason))
    }

    pub(super) fn start(&self, state: &mut S, warmup: usize) -> Step {
        Step::new(self.kind, (self.part)(state).to_vec(), warmup)
    }

    pub(super) fn advance(
        &self,
        step: &mut Step,
        state: &mut S,
        stream: &mut Stream,
    ) -> Result<(), TargetError> {
        let (expected, found) = (step.position.len(), (self.part)(state).len());
        if found != expected {
            return Err(self.error(format!("its length changed from {expected} to {found}")));
        }
        step.position.copy_from_slice((self.part)(state));
        let divergent = {
            // A target is shared between threads, so it can change the state only through a lock.
            let state = Mutex::new(&mut *state);
            let target = LogDensity::with_gradient(expected, |position, gradient| {
                let mut state = state.lock().unwrap_or_else(PoisonError::into_inner);
                (self.part)(&mut state).copy_from_slice(position);
                (self.log_density)(&state, gradient)
            });
            step.kernel
                .apply(&mut *target.evaluator(), &mut step.position, stream)
        };
        (self.part)(state).copy_from_slice(&step.position);
        let Some(divergent) = divergent else {
            return Err(self
                .fault(state)
                .unwrap_or_else(|| self.error("its log density is not finite".into())));
        };
        step.divergences = step.divergences.map(|count| count + usize::from(divergent));
        Ok(())
    }

    fn error(&self, reason: String) -> TargetError {
        let method = match self.kind {
            StepKind::Metropolis => "Metropolis",
            StepKind::Nuts => "NUTS",
        };
        let block = format!("block {} ({method})", self.number);
        TargetError::Conditional { block, reason }
    }
}

trait Transition: Send {
    /// Moves `position`, and says whether the move diverged. `None` if there is no density to
    /// move from.
    fn apply(
        &mut self,
        evaluator: &mut dyn Evaluator,
        position: &mut [f64],
        stream: &mut Stream,
    ) -> Option<bool>;
}

fn tuned(kernel: impl Kernel + 'static, warmup: usize) -> Box<dyn Transition> {
    Box::new((LaneTuner::new(&kernel, warmup), kernel))
}

impl<K: Kernel> Transition for (LaneTuner, K) {
    fn apply(
        &mut self,
        evaluator: &mut dyn Evaluator,
        position: &mut [f64],
        stream: &mut Stream,
    ) -> Option<bool> {
        let (tuner, kernel) = self;
        Lanes::write_lane(kernel.position_mut(), LANE, position);
        kernel.refresh(evaluator, ACTIVE);
        if !kernel.state().log_density(LANE).is_finite() {
            return None;
        }
        let outcome = kernel.transition(evaluator, std::slice::from_mut(stream), ACTIVE);
        tuner.update(kernel, evaluator, &outcome, ACTIVE);
        Lanes::read_lane(kernel.position(), LANE, position);
        Some(outcome.divergent.contains(LANE))
    }
}
