//! The distributions that a response can have, and their links.

use std::fmt;
use std::str::FromStr;

use super::FormulaError;
use super::response::Response;
use crate::prelude::*;

/// The distribution of a regression's response. [`FromStr`] reads the names that [`Display`]
/// writes, such as `negative-binomial`.
///
/// [`Display`]: fmt::Display
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Family {
    /// Normal, with standard deviation `sigma`.
    #[default]
    Gaussian,
    /// Student's t, with scale `sigma` and `nu` degrees of freedom. It resists outliers.
    Student,
    /// 0 or 1, or one of two labels, with the logit link.
    Bernoulli,
    /// Successes among trials, with the logit link.
    Binomial,
    /// Counts, with the log link.
    Poisson,
    /// Counts with the log link, and variance mean + mean² / `shape`.
    NegativeBinomial,
    /// Positive numbers whose logarithm is normal, with standard deviation `sigma`.
    LogNormal,
}

pub(super) const SIGMA: &str = "sigma";
pub(super) const NU: &str = "nu";
pub(super) const SHAPE: &str = "shape";

impl Family {
    /// Every family.
    pub const ALL: [Self; 7] = [
        Self::Gaussian,
        Self::Student,
        Self::Bernoulli,
        Self::Binomial,
        Self::Poisson,
        Self::NegativeBinomial,
        Self::LogNormal,
    ];

    /// The names of its own parameters, which are positive.
    pub(super) fn parameters(self) -> &'static [&'static str] {
        match self {
            Self::Gaussian | Self::LogNormal => &[SIGMA],
            Self::Student => &[SIGMA, NU],
            Self::NegativeBinomial => &[SHAPE],
            Self::Bernoulli | Self::Binomial | Self::Poisson => &[],
        }
    }

    /// Whether its first parameter is `sigma`.
    pub(super) fn has_sigma(self) -> bool {
        self.parameters().first() == Some(&SIGMA)
    }

    /// Declares the response, given the linear predictor and the family's `own` parameters.
    pub(super) fn observe(
        self,
        m: &mut ModelBuilder,
        response: &Response,
        linear: Expr,
        own: &[Expr],
    ) {
        let (name, data) = (&response.name, response.values.as_ref());
        match self {
            Self::Gaussian => m.observe(name, data, Normal::new(linear, own[0])),
            Self::Student => m.observe(name, data, StudentT::new(own[1], linear, own[0])),
            Self::Bernoulli => m.observe(name, data, BernoulliLogit::new(linear)),
            Self::Binomial => m.observe(name, data, BinomialLogit::new(&response.trials, linear)),
            Self::Poisson => m.observe(name, data, PoissonLog::new(linear)),
            Self::NegativeBinomial => {
                m.observe(name, data, NegativeBinomialLog::new(linear, own[0]))
            }
            Self::LogNormal => m.observe(name, data, LogNormal::new(linear, own[0])),
        };
    }

    /// The mean of the response. That of Student's t is taken to be its centre.
    pub(super) fn mean(self, response: &Response, linear: Expr, own: &[Expr]) -> Expr {
        match self {
            Self::Gaussian | Self::Student => linear,
            Self::Bernoulli | Self::Binomial => linear.logistic() * &response.trials,
            Self::Poisson | Self::NegativeBinomial => linear.exp(),
            Self::LogNormal => (linear + 0.5 * own[0].square()).exp(),
        }
    }

    /// A response on the scale of the linear predictor. Half a count keeps it finite.
    pub(super) fn link(self, value: f64, trials: f64) -> f64 {
        match self {
            Self::Gaussian | Self::Student => value,
            Self::Bernoulli | Self::Binomial => ((value + 0.5) / (trials - value + 0.5)).ln(),
            Self::Poisson | Self::NegativeBinomial => (value + 0.5).ln(),
            Self::LogNormal => value.ln(),
        }
    }
}

impl fmt::Display for Family {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Gaussian => "gaussian",
            Self::Student => "student",
            Self::Bernoulli => "bernoulli",
            Self::Binomial => "binomial",
            Self::Poisson => "poisson",
            Self::NegativeBinomial => "negative-binomial",
            Self::LogNormal => "lognormal",
        })
    }
}

impl FromStr for Family {
    type Err = FormulaError;

    fn from_str(name: &str) -> Result<Self, FormulaError> {
        let key = letters(name);
        let known = Self::ALL
            .into_iter()
            .find(|f| letters(&f.to_string()) == key);
        let alias = match key.as_str() {
            "normal" => Some(Self::Gaussian),
            "studentt" => Some(Self::Student),
            "negbinomial" => Some(Self::NegativeBinomial),
            _ => None,
        };
        let unknown = || FormulaError::UnknownFamily { name: name.into() };
        known.or(alias).ok_or_else(unknown)
    }
}

/// A name without its letter case, hyphens, underscores and spaces.
pub(super) fn letters(name: &str) -> String {
    name.replace(['-', '_', ' '], "").to_lowercase()
}
