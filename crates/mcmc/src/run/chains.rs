//! Independent chains of one kernel, eight to a group.

use credible_core::{Evaluator, LANES, LaneMask, Lanes, Phase, Stream, Target, TargetError};
use credible_draws::{Chain, Draws, Finding};

use super::{Archive, Group, Monitor, Run, RunSettings, TargetSettings, report_positions};
use crate::McmcError;
use crate::adapt::{Tuning, Warmup};
use crate::kernel::{Kernel, Outcome};

/// What a sampler's settings come to.
pub(crate) struct Sampler<'a> {
    pub(crate) method: &'static str,
    pub(crate) run: &'a RunSettings,
    pub(crate) target: &'a TargetSettings,
    pub(crate) tuning: Tuning,
    /// The thinning, unless the user has set it.
    pub(crate) thinning: usize,
    /// The kernel's own settings in words, which a resumed run must share.
    pub(crate) kernel_settings: String,
}

impl Sampler<'_> {
    /// Samples `target` with the kernels that `kernel` makes from starting positions.
    pub(crate) fn sample<K: Kernel>(
        &self,
        target: &dyn Target,
        kernel: impl Fn(Vec<Lanes>) -> K + Sync,
    ) -> Result<Draws, McmcError> {
        self.target.validate(target)?;
        self.tuning.validate(target.dimension())?;
        if K::USES_GRADIENT && !target.has_gradient() {
            return Err(TargetError::NoGradient.into());
        }
        if target.dimension() == 0 {
            return Err(McmcError::Unsuitable {
                method: self.method,
                reason: "it has no parameters".into(),
            });
        }
        let layout = target.layout();
        let width = layout.len();
        let run = Run {
            method: self.method,
            settings: self.run,
            layout,
            dimension: target.dimension(),
            group_size: LANES,
        };
        let draws = run.drive(|first_chain, mut streams| {
            let mut evaluator = target.evaluator();
            let starts =
                (self.target).find_starts(target, &mut *evaluator, first_chain, &mut streams);
            let mut kernel = kernel(starts?);
            kernel.set_weights(self.target.weights());
            let mut chains = LaneChains {
                lanes: LaneMask::first(streams.len()),
                kernel,
                evaluator,
                streams,
            };
            let may_restart = self.target.starts.is_empty();
            Ok(KernelGroup {
                sampler: self,
                target,
                warmup: Warmup::new(&mut chains, self.tuning, self.run.warmup, may_restart),
                chains,
                width,
                skipped: Skipped::default(),
            })
        })?;
        Ok(draws.with_inverse_temperature(self.target.inverse_temperature))
    }
}

/// A chain in each of `lanes`, with all that it needs to move.
pub(crate) struct LaneChains<'a, K> {
    pub(crate) kernel: K,
    pub(crate) evaluator: Box<dyn Evaluator + 'a>,
    pub(crate) streams: Vec<Stream>,
    pub(crate) lanes: LaneMask,
}

impl<K: Kernel> LaneChains<'_, K> {
    /// See [`Kernel::advance`].
    #[inline]
    pub(crate) fn advance(&mut self, active: LaneMask) -> LaneMask {
        (self.kernel).advance(&mut *self.evaluator, &mut self.streams, active)
    }

    pub(crate) fn refresh(&mut self) {
        self.kernel.refresh(&mut *self.evaluator, self.lanes);
    }
}

struct KernelGroup<'a, K> {
    sampler: &'a Sampler<'a>,
    target: &'a dyn Target,
    chains: LaneChains<'a, K>,
    warmup: Warmup,
    /// The number of reported values.
    width: usize,
    skipped: Skipped,
}

impl<K: Kernel> Group for KernelGroup<'_, K> {
    fn advance(
        &mut self,
        length: usize,
        records: &mut [Chain],
        monitor: &mut Monitor,
    ) -> Result<(), McmcError> {
        if !self.warmup.run(self.target, &mut self.chains, monitor) || monitor.stopped() {
            return Ok(());
        }
        let thinning = self.sampler.run.thinning.unwrap_or(self.sampler.thinning);
        let mut missing = [0; LANES];
        for (missing, record) in missing.iter_mut().zip(&*records) {
            *missing = length.saturating_sub(record.len());
        }
        let mut active = LaneMask::from_fn(|lane| missing[lane] > 0);
        let mut leaving = false;
        while active.any() {
            let ended = self.chains.advance(active);
            let kernel = &mut self.chains.kernel;
            let kept = match thinning {
                1 => ended,
                _ => (self.skipped).add(&mut kernel.state_mut().outcome, ended, thinning),
            };
            for lane in kept.lanes() {
                kernel.record(lane, &mut records[lane]);
                missing[lane] -= 1;
                if missing[lane] == 0 {
                    active = active & !LaneMask::only(lane);
                }
            }
            let divergent = kept & kernel.state().outcome.divergent;
            monitor.count(
                Phase::Sampling,
                kept.lanes().count(),
                divergent.lanes().count(),
            );
            // Trajectories under way are finished first, so that the state stays small.
            leaving = leaving || monitor.interrupted();
            if leaving {
                active = active & !ended;
            }
        }
        report_positions(&mut *self.chains.evaluator, self.width, records);
        Ok(())
    }

    fn findings(&self) -> Vec<Finding> {
        self.warmup.finding(self.chains.lanes).into_iter().collect()
    }

    fn retune(&mut self) -> bool {
        self.warmup.retune()
    }

    fn exchange(&mut self, archive: &mut Archive) {
        let sampler = self.sampler;
        let beta = sampler.target.inverse_temperature.to_string();
        archive.unchanged("`inverse_temperature`", &beta);
        archive.unchanged("`starts`", &sampler.target.describe_starts());
        archive.unchanged("the settings", &sampler.kernel_settings);
        archive.unchanged("the tuning", &format!("{:?}", sampler.tuning));

        let chains = &mut self.chains;
        chains
            .streams
            .iter_mut()
            .for_each(|stream| archive.stream(stream));
        archive.lanes(chains.kernel.position_mut());
        self.warmup.exchange(&mut chains.kernel, archive);
        self.skipped.exchange(archive);

        let mut saved = Lanes::from_fn(|lane| chains.kernel.state().log_density(lane));
        archive.lanes([&mut saved]);
        if archive.is_reading() {
            chains.refresh();
            let differs = |lane| chains.kernel.state().log_density(lane) != saved[lane];
            if chains.lanes.lanes().any(differs) {
                archive.refuse(
                    "the log density at its draws has changed, so it comes from another model, \
                     other data or another kind of CPU",
                );
            }
        }
    }
}

/// Sums over the transitions since each lane's last kept draw.
#[derive(Default)]
struct Skipped {
    transitions: Lanes,
    acceptance: Lanes,
    evaluations: Lanes,
    divergent: Lanes,
}

impl Skipped {
    /// Counts the transitions that have `ended`, and returns the lanes whose draw is to be kept.
    /// Their outcome then speaks for all of them, so that thinning hides no divergence.
    fn add(&mut self, outcome: &mut Outcome, ended: LaneMask, thinning: usize) -> LaneMask {
        let mut kept = LaneMask::NONE;
        for lane in ended.lanes() {
            self.transitions[lane] += 1.0;
            self.acceptance[lane] += outcome.acceptance[lane];
            self.evaluations[lane] += outcome.evaluations[lane];
            self.divergent[lane] += f64::from(outcome.divergent.contains(lane));
            if self.transitions[lane] >= thinning as f64 {
                let take = |sums: &mut Lanes| std::mem::take(&mut sums[lane]);
                outcome.acceptance[lane] = take(&mut self.acceptance) / take(&mut self.transitions);
                outcome.evaluations[lane] = take(&mut self.evaluations);
                if take(&mut self.divergent) > 0.0 {
                    outcome.divergent = outcome.divergent | LaneMask::only(lane);
                }
                kept = kept | LaneMask::only(lane);
            }
        }
        kept
    }

    fn exchange(&mut self, archive: &mut Archive) {
        archive.lanes([&mut self.transitions, &mut self.acceptance]);
        archive.lanes([&mut self.evaluations, &mut self.divergent]);
    }
}
