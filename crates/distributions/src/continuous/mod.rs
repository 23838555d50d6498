//! Distributions of one real number.

mod beta;
mod flat;
mod gamma;
mod lifetime;
mod logistic;
mod normal;
mod student;
mod uniform;

pub use beta::Beta;
pub use flat::Flat;
pub use gamma::{Gamma, InverseGamma};
pub use lifetime::{Exponential, Lomax, Weibull};
pub use logistic::{DoubleExponential, Logistic};
pub use normal::{HalfNormal, LogNormal, Normal};
pub use student::{Cauchy, HalfCauchy, HalfStudentT, StudentT};
pub(crate) use student::{student_factor, student_inflation};
pub use uniform::Uniform;
