//! Student's t distribution, the Cauchy distribution that is its first case, and their halves.

use std::f64::consts::{FRAC_PI_2, LN_2, PI};

use credible_math::Real;
use credible_math::{Differentiable, HALF_LN_TWO_PI};
use rand::Rng;

use crate::family::{Formulas, PlainFormulas, family};
use crate::random::{log_gamma_draw, positive_exp, standard_normal, uniform};
use crate::special::{
    derivative, log_beta_tail, log_one_minus_exp, log_one_plus_square, log_rising_excess,
};
use crate::{DistributionError, Moments, Support, Tail};

family! {
    /// Student's t distribution, shifted and scaled.
    StudentT {
        /// The fewer they are, the heavier the tails.
        degrees_of_freedom: N in Positive,
        /// The centre.
        location: L in Finite,
        /// The width, which is less than the standard deviation.
        scale: S in Positive,
    }
}

fn standard_log_density<T: Real>(freedom: T, z: T) -> T {
    let constant = log_rising_excess(freedom * 0.5, 0.5.into()) - HALF_LN_TWO_PI;
    constant - log_one_plus_square(z, freedom) * ((freedom + 1.0) * 0.5)
}

/// A tail of the absolute value of a standard t variable, at the point with this logarithm.
fn log_absolute_tail<T: Real>(tail: Tail, freedom: T, log_z: T) -> T {
    log_beta_tail(tail, 0.5.into(), freedom * 0.5, log_z * 2.0 - freedom.ln())
}

/// The standard log CDF. It brings its own slope, since the chain rule through ln |z| fails at 0.
struct LogCdf;

impl Differentiable for LogCdf {
    fn value(&self, arguments: &[f64]) -> f64 {
        let (freedom, z) = (arguments[0], arguments[1]);
        let outer = log_absolute_tail(Tail::Upper, freedom, z.abs().ln()) - LN_2;
        if z < 0.0 {
            outer
        } else {
            log_one_minus_exp(outer)
        }
    }

    fn partial(&self, arguments: &[f64], index: usize) -> f64 {
        let (freedom, z) = (arguments[0], arguments[1]);
        match index {
            0 => derivative(|freedom| self.value(&[freedom, z]), freedom, freedom),
            _ => (standard_log_density(freedom, z) - self.value(arguments)).exp(),
        }
    }
}

/// A draw of what turns a normal variable into a t variable: √(ν / χ²).
pub(crate) fn student_factor<R: Rng + ?Sized>(freedom: f64, rng: &mut R) -> f64 {
    let shape = 0.5 * freedom;
    positive_exp(0.5 * (shape.ln() - log_gamma_draw(shape, rng)))
}

/// What turns a t variable's squared scale into its variance.
pub(crate) fn student_inflation(freedom: f64) -> f64 {
    match freedom {
        ..=1.0 => f64::NAN,
        ..=2.0 => f64::INFINITY,
        _ => freedom / (freedom - 2.0),
    }
}

impl<T: Real> Formulas<T> for StudentT<T, T, T> {
    fn range(self) -> Support<T> {
        Support::real()
    }

    fn log_density_inside(self, x: T) -> T {
        standard_log_density(self.degrees_of_freedom, (x - self.location) / self.scale)
            - self.scale.ln()
    }

    fn log_tail_inside(self, tail: Tail, x: T) -> T {
        let z = (x - self.location) / self.scale;
        T::apply(LogCdf, &[self.degrees_of_freedom, z * -tail.sign()])
    }
}

impl PlainFormulas for StudentT {
    fn invert(self, _: Tail, log_probability: f64) -> Option<f64> {
        (log_probability == -LN_2).then_some(self.location)
    }

    fn exact_moments(self) -> Moments {
        match student_inflation(self.degrees_of_freedom) {
            inflation if inflation.is_nan() => Moments::UNDEFINED,
            inflation => Moments::new(self.location, self.scale.square() * inflation),
        }
    }

    fn generate<R: Rng + ?Sized>(self, rng: &mut R) -> Result<f64, DistributionError> {
        let z = standard_normal(rng) * student_factor(self.degrees_of_freedom, rng);
        Ok(self.location + self.scale * z)
    }
}

family! {
    /// The absolute value of a [`StudentT`] variable centred on zero.
    HalfStudentT {
        /// The fewer they are, the heavier the tail.
        degrees_of_freedom: N in Positive,
        /// The width.
        scale: S in Positive,
    }
}

impl<T: Real> HalfStudentT<T, T> {
    fn whole(self) -> StudentT<T, T, T> {
        StudentT::new(self.degrees_of_freedom, 0.0.into(), self.scale)
    }
}

impl<T: Real> Formulas<T> for HalfStudentT<T, T> {
    fn range(self) -> Support<T> {
        Support::positive()
    }

    fn log_density_inside(self, x: T) -> T {
        self.whole().log_density_inside(x) + LN_2
    }

    fn log_tail_inside(self, tail: Tail, x: T) -> T {
        log_absolute_tail(tail, self.degrees_of_freedom, x.ln() - self.scale.ln())
    }
}

impl PlainFormulas for HalfStudentT {
    fn exact_moments(self) -> Moments {
        let freedom = self.degrees_of_freedom;
        if freedom <= 1.0 {
            return Moments::new(f64::INFINITY, f64::INFINITY);
        }
        let mean = 2.0 * standard_log_density(freedom, 0.0).exp() * freedom / (freedom - 1.0);
        let variance = student_inflation(freedom) - mean.square();
        Moments::new(self.scale * mean, self.scale.square() * variance)
    }

    fn generate<R: Rng + ?Sized>(self, rng: &mut R) -> Result<f64, DistributionError> {
        self.whole().generate(rng).map(f64::abs)
    }
}

family! {
    /// The Cauchy distribution, which has no mean.
    Cauchy {
        /// The median.
        location: L in Finite,
        /// Half the distance between the quartiles.
        scale: S in Positive,
    }
}

impl<T: Real> Formulas<T> for Cauchy<T, T> {
    fn range(self) -> Support<T> {
        Support::real()
    }

    fn log_density_inside(self, x: T) -> T {
        -log_one_plus_square((x - self.location) / self.scale, 1.0.into())
            - (self.scale.ln() + PI.ln())
    }

    fn log_tail_inside(self, tail: Tail, x: T) -> T {
        StudentT::new(T::from(1.0), self.location, self.scale).log_tail_inside(tail, x)
    }
}

impl PlainFormulas for Cauchy {
    fn invert(self, tail: Tail, log_probability: f64) -> Option<f64> {
        let probability = log_probability.exp();
        let distance = (PI * (0.5 - probability)).sin() / (PI * probability).sin();
        Some(self.location + tail.sign() * self.scale * distance)
    }

    fn exact_moments(self) -> Moments {
        Moments::UNDEFINED
    }

    fn generate<R: Rng + ?Sized>(self, rng: &mut R) -> Result<f64, DistributionError> {
        Ok(self.location + self.scale * (PI * (uniform(rng) - 0.5)).tan())
    }
}

family! {
    /// The absolute value of a [`Cauchy`] variable centred on zero.
    HalfCauchy {
        /// The median.
        scale: S in Positive,
    }
}

impl<T: Real> Formulas<T> for HalfCauchy<T> {
    fn range(self) -> Support<T> {
        Support::positive()
    }

    fn log_density_inside(self, x: T) -> T {
        Cauchy::new(T::from(0.0), self.scale).log_density_inside(x) + LN_2
    }

    fn log_tail_inside(self, tail: Tail, x: T) -> T {
        HalfStudentT::new(T::from(1.0), self.scale).log_tail_inside(tail, x)
    }
}

impl PlainFormulas for HalfCauchy {
    fn invert(self, tail: Tail, log_probability: f64) -> Option<f64> {
        let tangent = (FRAC_PI_2 * log_probability.exp()).tan();
        Some(self.scale * tail.choose(tangent, tangent.recip()))
    }

    fn exact_moments(self) -> Moments {
        Moments::new(f64::INFINITY, f64::INFINITY)
    }

    fn generate<R: Rng + ?Sized>(self, rng: &mut R) -> Result<f64, DistributionError> {
        Cauchy::new(0.0, self.scale).generate(rng).map(f64::abs)
    }
}
