//! An estimate of the free energy, with its error and its diagnostics.

use std::fmt;

/// The free energy F = −log marginal likelihood. Smaller is better.
///
/// The difference of two models' free energies is the logarithm of their Bayes factor.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FreeEnergy {
    /// The estimate of F.
    pub value: f64,
    /// Its Monte Carlo standard error.
    pub standard_error: f64,
    /// How it was estimated.
    pub method: Method,
    /// The mean of −log likelihood against β, from the prior to the posterior, whose integral is F.
    /// It is empty if no tempered run was made.
    pub curve: Vec<CurvePoint>,
    /// A second estimate by another method, if one was made.
    pub cross_check: Option<CrossCheck>,
    /// What stands against the estimate, if anything.
    pub doubts: Vec<Doubt>,
}

/// A way to estimate the free energy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// A closed form.
    Exact,
    /// Bridge sampling between the posterior and a mixture of normals fitted to it.
    BridgeSampling,
    /// Importance sampling between neighbouring rungs of a ladder of temperatures.
    SteppingStone,
    /// The integral of the mean of −log likelihood over β.
    ThermodynamicIntegration,
    /// The product of the mean weights of sequential Monte Carlo.
    SequentialMonteCarlo,
}

/// The moments of −log likelihood under likelihood^β × prior.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CurvePoint {
    /// β.
    pub inverse_temperature: f64,
    /// The mean, which at β = 1/log n is WBIC.
    pub mean: f64,
    /// The variance, which is minus the slope of the curve.
    pub variance: f64,
}

/// What another method made of the same free energy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CrossCheck {
    /// Its estimate of F.
    pub value: f64,
    /// The standard error of that.
    pub standard_error: f64,
    /// The method.
    pub method: Method,
}

/// A reason not to trust an estimate of the free energy, or its standard error.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Doubt {
    /// The chains have not settled on one distribution.
    ChainsDisagree {
        /// The R-hat of the quantity that the estimate averages, or of a variable.
        r_hat: f64,
    },
    /// A few draws carry the whole estimate.
    FewEffectiveDraws {
        /// How many independent draws they are worth.
        effective: f64,
    },
    /// Another sampler found posterior mass where the draws never went.
    MissedMass {
        /// How much, as a share of the posterior.
        share: f64,
    },
    /// The sampler diverged, so the draws may miss a narrow part of the posterior.
    Divergences {
        /// The share of the draws that diverged.
        share: f64,
    },
    /// No sampler could pass from the prior to the posterior, to look for other modes.
    ModesNotSought,
    /// Too few replicas of parallel tempering crossed the ladder to weigh separate modes.
    FewRoundTrips {
        /// How many did.
        trips: usize,
    },
    /// The cross-check is further off than the two standard errors allow.
    MethodsDisagree,
    /// The runs ended, as when the budget ran out, before the standard error fell to its target.
    TargetNotReached {
        /// The standard error that was asked for.
        target: f64,
    },
}

impl FreeEnergy {
    /// Two estimates disagree when they are more than this many standard errors apart.
    const AGREEMENT: f64 = 4.0;

    /// An estimate with no curve, cross-check or doubt.
    pub fn new(value: f64, standard_error: f64, method: Method) -> Self {
        Self {
            value,
            standard_error,
            method,
            curve: Vec::new(),
            cross_check: None,
            doubts: Vec::new(),
        }
    }

    /// The log marginal likelihood, −F, as R's bridgesampling and PyMC report it.
    pub fn log_evidence(&self) -> f64 {
        -self.value
    }

    /// Whether the value and its standard error can be trusted. An error that is merely above its
    /// target can be.
    pub fn is_reliable(&self) -> bool {
        let harmless = |doubt: &Doubt| matches!(doubt, Doubt::TargetNotReached { .. });
        self.standard_error.is_finite() && self.doubts.iter().all(harmless)
    }

    /// Whether Monte Carlo error can explain the difference from another estimate.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let error = self.standard_error.hypot(other.standard_error);
        let rounding = 1e-12 * (1.0 + self.value.abs());
        (self.value - other.value).abs() <= Self::AGREEMENT * error + rounding
    }

    /// Records `other` as the cross-check, and takes its curve if there is none yet.
    pub fn checked_by(mut self, other: &Self) -> Self {
        self.cross_check = Some(CrossCheck {
            value: other.value,
            standard_error: other.standard_error,
            method: other.method,
        });
        if self.curve.is_empty() {
            self.curve.clone_from(&other.curve);
        }
        self
    }
}

/// Writes an estimate to the second significant digit of its error.
fn write_estimate(
    formatter: &mut fmt::Formatter<'_>,
    value: f64,
    error: f64,
    method: Method,
) -> fmt::Result {
    let digits = (1.0 - error.log10().floor()).clamp(1.0, 6.0) as usize;
    write!(formatter, "{value:.digits$} ± {error:.digits$} ({method})")
}

impl fmt::Display for FreeEnergy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "free energy ")?;
        write_estimate(formatter, self.value, self.standard_error, self.method)?;
        if let Some(check) = &self.cross_check {
            write!(formatter, "\ncross-check ")?;
            write_estimate(formatter, check.value, check.standard_error, check.method)?;
        }
        self.doubts
            .iter()
            .try_for_each(|doubt| write!(formatter, "\nwarning: {doubt}"))
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Exact => "exact",
            Self::BridgeSampling => "bridge sampling",
            Self::SteppingStone => "stepping stone",
            Self::ThermodynamicIntegration => "thermodynamic integration",
            Self::SequentialMonteCarlo => "sequential Monte Carlo",
        })
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ChainsDisagree { r_hat } => write!(
                formatter,
                "the chains disagree (R-hat {r_hat:.2}): run them for longer"
            ),
            Self::FewEffectiveDraws { effective } => write!(
                formatter,
                "the estimate rests on {effective:.0} effective draws, so its error may be too \
                 small: take more draws"
            ),
            Self::MissedMass { share } => write!(
                formatter,
                "the draws miss about {:.0}% of the posterior, probably a mode: use tempering",
                100.0 * share
            ),
            Self::Divergences { share } => write!(
                formatter,
                "{:.1}% of the draws diverged, so they may miss a narrow part of the posterior: \
                 reparameterise the model",
                100.0 * share
            ),
            Self::ModesNotSought => write!(
                formatter,
                "no sampler got from the prior to the posterior to look for other modes: raise \
                 the budget, or narrow any very vague priors"
            ),
            Self::FewRoundTrips { trips } => write!(
                formatter,
                "replicas made only {trips} round trips between the prior and the posterior: run \
                 them for longer"
            ),
            Self::MethodsDisagree => write!(
                formatter,
                "the two methods disagree, so one has missed part of the posterior; a miss makes \
                 the free energy too large"
            ),
            Self::TargetNotReached { target } => write!(
                formatter,
                "the standard error is above its target of {target}"
            ),
        }
    }
}
