//! What the families with a fixed list of parameters share.
//!
//! A family states its formulas for valid parameters and points inside its support. [`family!`]
//! declares its type and wraps those formulas in guards, to give every public trait.

use credible_math::Real;
use rand::Rng;

use crate::{DistributionError, Moments, Support, Tail};

/// The formulas that run on every number type.
pub(crate) trait Formulas<T: Real>: Copy {
    /// What [`is_consistent`](Formulas::is_consistent) asks, for messages.
    const REQUIREMENT: &'static str = "";

    fn range(self) -> Support<T>;

    /// A textbook sum of terms, which a model's simplifier can reduce to sufficient statistics.
    fn log_density_inside(self, x: T) -> T;

    fn log_tail_inside(self, tail: Tail, x: T) -> T;

    /// The indicator that the parameters fit each other.
    fn is_consistent(self) -> T {
        1.0.into()
    }
}

/// The formulas for plain numbers.
pub(crate) trait PlainFormulas: Formulas<f64> {
    /// The log density, in a form whose terms do not cancel at extreme arguments.
    fn precise_log_density(self, x: f64) -> f64 {
        self.log_density_inside(x)
    }

    /// The point whose tail has this log probability, if no search is needed to find it.
    fn invert(self, _: Tail, _log_probability: f64) -> Option<f64> {
        None
    }

    fn exact_moments(self) -> Moments;

    fn generate<R: Rng + ?Sized>(self, rng: &mut R) -> Result<f64, DistributionError>;
}

/// Writes `log_cdf` and `log_survival` for a [`Density`](crate::Density) that has a `log_tail`.
macro_rules! both_tails {
    () => {
        fn log_cdf(&self, x: T) -> T {
            self.log_tail($crate::Tail::Lower, x)
        }

        fn log_survival(&self, x: T) -> T {
            self.log_tail($crate::Tail::Upper, x)
        }
    };
}

/// Gives a distribution of one number its combinators and rand's `Distribution`.
macro_rules! univariate_extras {
    ($name:ident<$($generic:ident),*>) => {
        impl<$($generic),*> $crate::Combinators for $name<$($generic),*> {}

        /// A draw is NaN where [`Univariate::draw`](crate::Univariate::draw) gives an error.
        impl<$($generic),*> rand::distr::Distribution<f64> for $name<$($generic),*>
        where
            Self: $crate::Univariate,
        {
            fn sample<G: rand::Rng + ?Sized>(&self, rng: &mut G) -> f64 {
                $crate::Univariate::draw(self, rng).unwrap_or(f64::NAN)
            }
        }
    };
}

/// Writes `draw_into` for a [`Sampler`](crate::Sampler) that is [`Univariate`](crate::Univariate).
macro_rules! draw_one {
    () => {
        fn draw_into(
            &self,
            rng: &mut dyn rand::Rng,
            value: &mut [f64],
        ) -> Result<(), $crate::DistributionError> {
            value.fill($crate::Univariate::draw(self, rng)?);
            Ok(())
        }
    };
}

/// Declares a family, which must have [`Formulas`] and [`PlainFormulas`].
macro_rules! family {
    (
        $(#[$documentation:meta])*
        $name:ident { $($(#[$meaning:meta])* $field:ident: $generic:ident in $domain:ident,)* }
    ) => {
        $(#[$documentation])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $name<$($generic = f64),*> {
            $($(#[$meaning])* pub $field: $generic,)*
        }

        const _: () = {
            use credible_math::Real;
            use $crate::family::{Formulas, PlainFormulas};
            use $crate::{
                Density, DistributionError, Domain, Moments, Parameter, Sampler, Support, Tail,
                Univariate, guard, univariate,
            };

            impl<$($generic),*> $name<$($generic),*> {
                /// Each parameter is a number or, in a model, an expression or a column of data.
                pub const fn new($($field: $generic),*) -> Self {
                    Self { $($field),* }
                }

                pub(crate) fn cast<T>(&self) -> $name<$($crate::family::same!($generic, T)),*>
                where
                    $($generic: Clone + Into<T>,)*
                {
                    $name { $($field: self.$field.clone().into()),* }
                }
            }

            impl<T: Real> $name<$($crate::family::same!($generic, T)),*> {
                fn listed(self) -> [Parameter<T>; [$(stringify!($field)),*].len()] {
                    [$(Parameter::new(stringify!($field), self.$field, Domain::$domain)),*]
                }

                fn guarded(self, value: T) -> T {
                    guard::if_valid(&self.listed(), self.is_consistent().select(value, f64::NAN))
                }

                fn on_plain_numbers(self, x: T) -> Option<T> {
                    let plain = $name { $($field: self.$field.plain()?),* };
                    Some(plain.precise_log_density(x.plain()?).into())
                }
            }

            impl<T: Real, $($generic: Clone + Into<T>),*> Density<T> for $name<$($generic),*> {
                type Plain = $name;

                fn log_density(&self, x: T) -> T {
                    let this = self.cast::<T>();
                    let inside = this.on_plain_numbers(x).unwrap_or_else(|| this.log_density_inside(x));
                    this.guarded(this.range().log_density(x, inside))
                }

                $crate::family::both_tails!();

                fn log_tail(&self, tail: Tail, x: T) -> T {
                    let this = self.cast::<T>();
                    this.guarded(this.range().log_tail(tail, x, |x| this.log_tail_inside(tail, x)))
                }

                fn support(&self) -> Support<T> {
                    self.cast::<T>().range()
                }

                fn parameters(&self) -> Vec<Parameter<T>> {
                    self.cast::<T>().listed().into()
                }

                fn template(&self) -> $name {
                    $name { $($field: f64::NAN),* }
                }
            }

            impl<$($generic: Clone + Into<f64>),*> Univariate for $name<$($generic),*> {
                fn check(&self) -> Result<(), DistributionError> {
                    let this = self.cast::<f64>();
                    guard::check_parameters(stringify!($name), &this.listed())?;
                    let requirement = <$name as Formulas<f64>>::REQUIREMENT;
                    guard::require(this.is_consistent() != 0.0, stringify!($name), requirement)
                }

                fn tail_quantile(&self, tail: Tail, log_probability: f64) -> f64 {
                    let this = self.cast::<f64>();
                    univariate::invert(&this, tail, log_probability, |tail, log_probability| {
                        this.invert(tail, log_probability)
                    })
                }

                fn moments(&self) -> Moments {
                    self.check().map_or(Moments::UNDEFINED, |()| self.cast::<f64>().exact_moments())
                }

                fn draw<G: rand::Rng + ?Sized>(&self, rng: &mut G) -> Result<f64, DistributionError> {
                    self.check()?;
                    self.cast::<f64>().generate(rng)
                }
            }

            impl Sampler for $name {
                fn name(&self) -> &'static str {
                    stringify!($name)
                }

                fn assign(&mut self, values: &mut dyn Iterator<Item = f64>) {
                    guard::assign_all([$(&mut self.$field),*], values);
                }

                $crate::family::draw_one!();
            }

            $crate::family::univariate_extras!($name<$($generic),*>);
        };
    };
}

/// The given type, once for each repetition of the ignored name.
macro_rules! same {
    ($ignored:ident, $type:ty) => {
        $type
    };
}

pub(crate) use {both_tails, draw_one, family, same, univariate_extras};
