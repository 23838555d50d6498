//! Climbing from many starts, and deciding what their endings say about the objective.

use super::{Ascent, Budget, Ending, Optimum, boundary, detours, newton};
use crate::ApproxError;
use crate::surface::Surface;

/// Newton's method finishes what L-BFGS began in at most this many steps.
const FINISHING_STEPS: usize = 200;
/// How often a climb may resume from a higher point found off a plateau.
const RESUMPTIONS: usize = 10;

/// The climbs from all the starts.
pub(crate) struct Search {
    /// Highest first, once settled.
    pub(crate) ascents: Vec<Ascent>,
    pub(crate) budget: Budget,
    /// Whether Newton's method is affordable.
    pub(crate) dense: bool,
}

impl Search {
    /// Adds the further climbs that a mixture needs, from its best point that is not a spike.
    pub(crate) fn take_detours(&mut self, surface: &mut Surface) {
        self.sort();
        let finite = self.ascents.iter().find(|ascent| !ascent.looks_unbounded());
        if let Some(best) = finite {
            self.ascents
                .extend(detours::climb(surface, best, self.budget));
        }
    }

    /// Finishes the climbs that matter: from the top down to the first true maximum, and any that
    /// may show the objective to be unbounded.
    pub(crate) fn settle(&mut self, surface: &mut Surface) {
        self.sort();
        let (mut found, mut unbounded) = (false, false);
        for k in 0..self.ascents.len() {
            let suspect = self.ascents[k].looks_unbounded();
            if suspect && unbounded {
                self.ascents[k].ending = Some(Ending::Unbounded);
            } else if suspect || !found {
                self.finish(surface, k);
                found |= self.ascents[k].has_converged();
                unbounded |= self.ascents[k].ending == Some(Ending::Unbounded);
            }
        }
        self.sort();
    }

    /// Takes one climb to a verified maximum, or to the reason why there is none.
    pub(crate) fn finish(&mut self, surface: &mut Surface, k: usize) {
        let ascent = &mut self.ascents[k];
        for _ in 0..RESUMPTIONS {
            let spare = self.budget.iterations.saturating_sub(ascent.steps());
            let budget = Budget {
                // A climb that has only just arrived still gets the steps that confirm it.
                iterations: spare.clamp(2 * usize::from(ascent.has_converged()), FINISHING_STEPS),
                ..self.budget
            };
            if !self.dense || ascent.ending == Some(Ending::Unbounded) {
                break;
            }
            newton::climb(surface, ascent, budget);
            if !ascent.has_converged() {
                break;
            }
            let Some(higher) = boundary::inspect(surface, ascent) else {
                break;
            };
            ascent.step_to(higher);
            ascent.ending = Some(Ending::OutOfIterations);
        }
        if !ascent.has_converged() && ascent.looks_unbounded() {
            ascent.ending = Some(Ending::Unbounded);
        }
    }

    /// The highest maximum that has been confirmed.
    pub(crate) fn best(&self) -> Option<&Ascent> {
        let confirmed = |a: &&Ascent| a.has_converged() && (a.curvature.is_some() || !self.dense);
        self.ascents.iter().find(confirmed)
    }

    pub(crate) fn sort(&mut self) {
        let height = |ascent: &Ascent| ascent.point.value.max(f64::NEG_INFINITY);
        self.ascents.sort_by(|a, b| height(b).total_cmp(&height(a)));
    }

    /// The highest maximum, unless a climb that did not converge got clearly higher or shows that
    /// the objective is unbounded.
    pub(crate) fn conclude(
        &self,
        surface: &mut Surface,
        objective: &'static str,
    ) -> Result<Optimum, ApproxError> {
        let ascents = &self.ascents;
        let describe = |surface: &mut Surface, ascent| Optimum::new(surface, ascent, ascents);
        let (top, best) = (&ascents[0], self.best());
        if let Some(spike) = ascents.iter().find(|a| a.ending == Some(Ending::Unbounded)) {
            return Err(ApproxError::Unbounded {
                objective,
                coordinate: surface.target.coordinate_name(spike.runaway()),
                local: best.map(|best| describe(surface, best)).transpose()?,
            });
        }
        let as_high =
            |best: &&Ascent| top.dead_end(top.point.value - best.point.value) == Ending::Converged;
        if let Some(best) = best.filter(as_high) {
            return Ok(*describe(surface, best)?);
        }
        if top.ending == Some(Ending::Stalled) {
            return Err(self.stalled(surface, top, objective));
        }
        let reached = describe(surface, top)?;
        Err(ApproxError::NotConverged { objective, reached })
    }

    /// The error for a climb that could go no further.
    pub(crate) fn stalled(
        &self,
        surface: &mut Surface,
        ascent: &Ascent,
        objective: &'static str,
    ) -> ApproxError {
        let steepest = ascent.point.gradient.iamax();
        match Optimum::new(surface, ascent, &self.ascents) {
            Ok(reached) => ApproxError::Stalled {
                objective,
                coordinate: surface.target.coordinate_name(steepest),
                slope: ascent.point.gradient[steepest],
                reached,
            },
            Err(error) => error,
        }
    }
}
