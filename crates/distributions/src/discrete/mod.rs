//! Distributions of one count.

mod bernoulli;
mod binomial;
mod poisson;

pub use bernoulli::{Bernoulli, BernoulliLogit};
pub use binomial::{Binomial, BinomialLogit};
pub use poisson::{Poisson, PoissonLog};
