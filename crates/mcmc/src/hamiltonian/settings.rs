//! The setters that HMC and NUTS share.

/// The setters of a sampler that has a field `tuning: Tuning`. Use it inside the `impl`.
macro_rules! hamiltonian_setters {
    () => {
        /// Tunes the step to this mean acceptance rate. A higher one gives smaller steps.
        ///
        /// By default it is 0.8, or 0.9 on a posterior that is far from normal. If more than one
        /// draw in a thousand then diverges, the run tunes again to 0.93 and starts afresh, and
        /// once more to 0.99. Setting this, [`warmup`](Self::warmup) or
        /// [`step_size`](Self::step_size) rules out starting afresh.
        pub fn target_acceptance(mut self, rate: f64) -> Self {
            self.tuning.acceptance = Some(rate);
            self
        }

        /// Which correlations the warm-up may learn. By default it chooses.
        pub fn metric(mut self, kind: $crate::MetricKind) -> Self {
            self.tuning.metric = kind;
            self
        }

        /// Uses exactly this step on the unconstrained coordinates, and tunes neither it nor the
        /// metric. The warm-up is then a plain burn-in, of 1,000 iterations by default.
        pub fn step_size(mut self, step_size: f64) -> Self {
            self.tuning.step = Some(step_size);
            self
        }
    };
}

pub(super) use hamiltonian_setters;
