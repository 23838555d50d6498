//! The special functions behind the densities and their tails, all on the log scale.

mod elementary;
mod incomplete;
mod normal;
mod quadrature;
mod saddle_point;

pub(crate) use elementary::*;
pub(crate) use incomplete::{log_beta_tail, log_gamma_tail};
pub(crate) use normal::{log_normal_tail, normal_quantile};
pub(crate) use quadrature::{derivative, integrate_half_line};
pub(crate) use saddle_point::{log_beta_kernel, log_binomial_term, log_poisson_term};
