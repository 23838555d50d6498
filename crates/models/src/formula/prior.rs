//! A prior that can be printed, read back and put on a regression's parameter.

use std::fmt;
use std::str::FromStr;

use credible_distributions::{Sampler, Univariate};

use super::FormulaError;
use super::family::letters;
use crate::prelude::*;

/// A prior for one of a regression's parameters. Each distribution here converts into it.
///
/// It prints as `normal(0, 2.5)` or `half_student_t(3, 1)`, and [`FromStr`] reads that form.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each holds the distribution of its name")]
pub enum Prior {
    Normal(Normal),
    StudentT(StudentT),
    Cauchy(Cauchy),
    DoubleExponential(DoubleExponential),
    HalfNormal(HalfNormal),
    HalfStudentT(HalfStudentT),
    HalfCauchy(HalfCauchy),
    Exponential(Exponential),
    Gamma(Gamma),
    InverseGamma(InverseGamma),
    LogNormal(LogNormal),
    /// The LKJ distribution of correlations, with this concentration.
    Lkj(f64),
}

/// The values that a parameter can take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Range {
    Real,
    Positive,
    Correlations,
}

const LKJ: &str = "lkj";
const NOT_UNIVARIATE: &str = "only correlations are given an LKJ prior";

macro_rules! univariate_priors {
    ($($variant:ident $name:literal ($($field:ident),*) on $range:ident,)*) => {
        $(impl From<$variant> for Prior {
            fn from(distribution: $variant) -> Self {
                Self::$variant(distribution)
            }
        })*

        impl Prior {
            const KNOWN: &[(&str, Range)] =
                &[$(($name, Range::$range),)* (LKJ, Range::Correlations)];

            fn parts(self) -> (&'static str, Vec<f64>, Range) {
                match self {
                    $(Self::$variant(d) => ($name, vec![$(d.$field),*], Range::$range),)*
                    Self::Lkj(concentration) => (LKJ, vec![concentration], Range::Correlations),
                }
            }

            fn from_parts(name: &str, arguments: &[f64]) -> Option<Self> {
                match *arguments {
                    $([$($field),*] if name == letters($name) => Some($variant::new($($field),*).into()),)*
                    [concentration] if name == LKJ => Some(Self::Lkj(concentration)),
                    _ => None,
                }
            }

            fn check(self) -> Result<(), String> {
                match self {
                    $(Self::$variant(d) => d.check().map_err(|error| error.to_string()),)*
                    Self::Lkj(concentration) if concentration > 0.0 && concentration.is_finite() => Ok(()),
                    Self::Lkj(_) => Err("its concentration must be positive and finite".into()),
                }
            }

            /// Declares a scalar parameter with this prior.
            pub(super) fn declare(self, m: &mut ModelBuilder, name: &str) -> Expr {
                match self {
                    $(Self::$variant(d) => m.param(name, d),)*
                    Self::Lkj(_) => unreachable!("{NOT_UNIVARIATE}"),
                }
            }

            pub(super) fn log_density(self, x: Expr) -> Expr {
                match self {
                    $(Self::$variant(d) => d.log_density(x),)*
                    Self::Lkj(_) => unreachable!("{NOT_UNIVARIATE}"),
                }
            }

            pub(super) fn sampler(&self) -> &dyn Sampler {
                match self {
                    $(Self::$variant(d) => d,)*
                    Self::Lkj(_) => unreachable!("{NOT_UNIVARIATE}"),
                }
            }

            pub(super) fn quantile(self, probability: f64) -> f64 {
                match self {
                    $(Self::$variant(d) => d.quantile(probability),)*
                    Self::Lkj(_) => unreachable!("{NOT_UNIVARIATE}"),
                }
            }
        }
    };
}

univariate_priors! {
    Normal "normal" (location, scale) on Real,
    StudentT "student_t" (degrees_of_freedom, location, scale) on Real,
    Cauchy "cauchy" (location, scale) on Real,
    DoubleExponential "double_exponential" (location, scale) on Real,
    HalfNormal "half_normal" (scale) on Positive,
    HalfStudentT "half_student_t" (degrees_of_freedom, scale) on Positive,
    HalfCauchy "half_cauchy" (scale) on Positive,
    Exponential "exponential" (rate) on Positive,
    Gamma "gamma" (shape, rate) on Positive,
    InverseGamma "inverse_gamma" (shape, scale) on Positive,
    LogNormal "lognormal" (location, scale) on Positive,
}

impl Prior {
    /// Refuses it for the parameter `name` unless it is valid and covers exactly `range`.
    pub(super) fn require(self, name: &str, range: Range) -> Result<Self, FormulaError> {
        let refuse = |problem: String| FormulaError::prior(&format!("{name} ~ {self}"), problem);
        self.check()
            .map_err(|cause| refuse(format!("is not valid: {cause}")))?;
        if self.parts().2 == range {
            return Ok(self);
        }
        let suitable = Self::KNOWN.iter().filter(|(_, own)| *own == range);
        let suitable: Vec<&str> = suitable.map(|(name, _)| *name).collect();
        Err(refuse(format!(
            "does not have the range of its parameter; choose among {}",
            suitable.join(", ")
        )))
    }

    /// The standard deviation of the normal that has the same quartiles.
    pub(super) fn spread(self) -> f64 {
        const NORMAL_QUARTILES_APART: f64 = 1.349;
        (self.quantile(0.75) - self.quantile(0.25)) / NORMAL_QUARTILES_APART
    }
}

impl fmt::Display for Prior {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, arguments, _) = self.parts();
        let number = |x: &f64| format!("{x:?}").trim_end_matches(".0").to_owned();
        let arguments: Vec<String> = arguments.iter().map(number).collect();
        write!(formatter, "{name}({})", arguments.join(", "))
    }
}

impl FromStr for Prior {
    type Err = FormulaError;

    fn from_str(text: &str) -> Result<Self, FormulaError> {
        let read = || {
            let (name, arguments) = text.trim().strip_suffix(')')?.split_once('(')?;
            let arguments = arguments
                .split(',')
                .map(|number| number.trim().parse().ok());
            Self::from_parts(&letters(name), &arguments.collect::<Option<Vec<f64>>>()?)
        };
        read().ok_or_else(|| {
            let names: Vec<&str> = Self::KNOWN.iter().map(|(name, _)| *name).collect();
            let problem = format!(
                "cannot be read; write it like `normal(0, 1)`, with all the arguments of one of {}",
                names.join(", ")
            );
            FormulaError::prior(text, problem)
        })
    }
}
