//! Binomial counts whose probability is itself a beta variable.

use std::f64::consts::LN_2;

use credible_math::{Differentiable, Real};
use rand::Rng;

use crate::family::{Formulas, PlainFormulas, family};
use crate::random::log_gamma_draw;
use crate::special::{
    derivative, integrate_half_line, log_beta_kernel, log_beta_tail, log_choose, log_one_minus_exp,
    log_rising,
};
use crate::univariate::least_where;
use crate::{Beta, BinomialLogit};
use crate::{DistributionError, Moments, Support, Tail};

family! {
    /// The successes in trials that share a probability drawn from [`Beta`].
    BetaBinomial {
        /// The number of trials.
        trials: N in Count,
        /// The first parameter of the beta distribution.
        a: A in Positive,
        /// The second.
        b: B in Positive,
    }
}

impl<T: Real> Formulas<T> for BetaBinomial<T, T, T> {
    fn range(self) -> Support<T> {
        Support::counts(Some(self.trials))
    }

    fn log_density_inside(self, x: T) -> T {
        let Self { trials, a, b } = self;
        log_rising(a, x) + log_rising(b, trials - x) - log_rising(a + b, trials)
            + log_choose(trials, x)
    }

    fn log_tail_inside(self, tail: Tail, x: T) -> T {
        T::apply(LogTail(tail), &[self.trials, self.a, self.b, x])
    }
}

impl PlainFormulas for BetaBinomial {
    /// Likelihood × prior / posterior, taken at the posterior mean, where none of them is extreme.
    fn precise_log_density(self, x: f64) -> f64 {
        let Self { trials, a, b } = self;
        let (after_a, after_b) = (a + x, b + (trials - x));
        let logit = after_a.ln() - after_b.ln();
        let log_ratio = log_beta_kernel(a, b, logit) - log_beta_kernel(after_a, after_b, logit);
        BinomialLogit::new(trials, logit).precise_log_density(x) + log_ratio
    }

    fn exact_moments(self) -> Moments {
        let Self { trials, a, b } = self;
        let chance = Beta::new(a, b).exact_moments();
        Moments::new(
            trials * chance.mean,
            trials * (a + b + trials) * chance.variance,
        )
    }

    fn generate<R: Rng + ?Sized>(self, rng: &mut R) -> Result<f64, DistributionError> {
        let logit = log_gamma_draw(self.a, rng) - log_gamma_draw(self.b, rng);
        BinomialLogit::new(self.trials, logit).generate(rng)
    }
}

impl BetaBinomial {
    /// ln P(X ≤ x), for x from zero to one less than the trials.
    fn log_at_most(self, x: f64) -> f64 {
        /// About where a sum costs as much as the integral.
        const MOST_TERMS: f64 = 1e4;

        if x > MOST_TERMS {
            return self.integrated_at_most(x);
        }
        let Self { trials, a, b } = self;
        let mut log_term = self.precise_log_density(x);
        let mut log_sum = log_term;
        for count in (0..x as u32).rev().map(f64::from) {
            let rest = trials - count;
            log_term += ((count + 1.0) / rest * ((b + (rest - 1.0)) / (a + count))).ln();
            log_sum = log_sum.log_add_exp(log_term);
        }
        log_sum
    }

    /// X ≤ x just when the probability of success lies below a Beta(x + 1, trials − x) variable.
    /// On the logit scale, the narrower one's density times the other's tail is log-concave.
    fn integrated_at_most(self, x: f64) -> f64 {
        const WIDEST_LOGIT: f64 = 750.0;

        let (chance, threshold) = ((self.a, self.b), (x + 1.0, self.trials - x));
        let width = |(a, b): (f64, f64)| (a.recip() + b.recip()).sqrt();
        let (narrow, wide, tail) = if width(chance) < width(threshold) {
            (chance, threshold, Tail::Upper)
        } else {
            (threshold, chance, Tail::Lower)
        };
        let log_height = |logit| {
            log_beta_kernel(narrow.0, narrow.1, logit) + log_beta_tail(tail, wide.0, wide.1, logit)
        };
        let step = 0.1 * width(narrow).min(1.0);
        let is_falling = |logit| log_height(logit + step) < log_height(logit - step);
        let mode = least_where(-WIDEST_LOGIT, WIDEST_LOGIT, is_falling);
        let peak = log_height(mode);
        let side = |sign: f64| {
            integrate_half_line(
                |distance| (log_height(mode + sign * distance) - peak).exp(),
                10.0 * step,
            )
        };
        peak + (side(-1.0) + side(1.0)).ln()
    }

    fn log_beyond(self, tail: Tail, x: f64) -> f64 {
        let Self { trials, a, b } = self;
        if !(a > 0.0 && b > 0.0 && (a + b + trials).is_finite() && (0.0..trials).contains(&x)) {
            return f64::NAN;
        }
        let direct = |tail| match tail {
            Tail::Lower => self.log_at_most(x),
            Tail::Upper => Self::new(trials, b, a).log_at_most(trials - x - 1.0),
        };
        // The larger tail is the complement of the smaller, so that quantiles invert both.
        match direct(tail) {
            likely if likely > -LN_2 => log_one_minus_exp(direct(tail.opposite())),
            value => value,
        }
    }
}

struct LogTail(Tail);

impl Differentiable for LogTail {
    fn value(&self, arguments: &[f64]) -> f64 {
        BetaBinomial::new(arguments[0], arguments[1], arguments[2]).log_beyond(self.0, arguments[3])
    }

    fn partial(&self, arguments: &[f64], index: usize) -> f64 {
        let [trials, a, b, x] = [0, 1, 2, 3].map(|position| arguments[position]);
        let spread = (1.0 + a.min(b).min(trials)).sqrt().recip();
        match index {
            1 => derivative(|a| self.value(&[trials, a, b, x]), a, a * spread),
            2 => derivative(|b| self.value(&[trials, a, b, x]), b, b * spread),
            _ => 0.0,
        }
    }
}
