//! The beta distribution.

use credible_math::Real;
use rand::Rng;

use crate::family::{Formulas, PlainFormulas, family};
use crate::random::log_gamma_draw;
use crate::special::{log_beta, log_beta_kernel, log_beta_tail};
use crate::{DistributionError, Moments, Support, Tail};

family! {
    /// The beta distribution, with mean `a / (a + b)`.
    Beta {
        /// The density goes as x to the power `a − 1` near zero.
        a: A in Positive,
        /// The density goes as 1 − x to the power `b − 1` near one.
        b: B in Positive,
    }
}

impl<T: Real> Formulas<T> for Beta<T, T> {
    fn range(self) -> Support<T> {
        Support::continuous(Some(0.0.into()), Some(1.0.into()))
    }

    fn log_density_inside(self, x: T) -> T {
        let Self { a, b } = self;
        (a - 1.0).times_or_zero(x.ln()) + (b - 1.0).times_or_zero((-x).ln_1p()) - log_beta(a, b)
    }

    fn log_tail_inside(self, tail: Tail, x: T) -> T {
        log_beta_tail(tail, self.a, self.b, x.logit())
    }
}

impl PlainFormulas for Beta {
    fn precise_log_density(self, x: f64) -> f64 {
        if x == 0.0 || x == 1.0 {
            return self.log_density_inside(x);
        }
        log_beta_kernel(self.a, self.b, x.logit()) - x.ln() - (-x).ln_1p()
    }

    fn exact_moments(self) -> Moments {
        let total = self.a + self.b;
        Moments::new(
            self.a / total,
            self.a / total * (self.b / total) / (total + 1.0),
        )
    }

    fn generate<R: Rng + ?Sized>(self, rng: &mut R) -> Result<f64, DistributionError> {
        let logit = log_gamma_draw(self.a, rng) - log_gamma_draw(self.b, rng);
        Ok(logit
            .logistic()
            .clamp(f64::MIN_POSITIVE, 1.0_f64.next_down()))
    }
}
