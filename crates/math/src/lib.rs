//! SIMD lanes with run-time dispatch, and the special functions of statistics.
//!
//! A formula is written once, generic over [`Real`]. It then runs on `f64`, on eight numbers per
//! instruction (a [`Vector`]), and on the recorded expressions of `credible-graph`.
//!
//! ```
//! use credible_math::{Lanes, Real, SimdLevel, SimdTask, Vector};
//!
//! #[inline(always)]
//! fn bell<T: Real>(x: T) -> T {
//!     (x.square() * -0.5).exp()
//! }
//!
//! struct Bell(Lanes);
//!
//! impl SimdTask for Bell {
//!     type Output = Lanes;
//!
//!     fn run<V: Vector>(self) -> Lanes {
//!         V::vectorize(#[inline(always)] || bell(V::load(&self.0)).store())
//!     }
//! }
//!
//! let heights = SimdLevel::best().run(Bell(Lanes::from_fn(|lane| lane as f64)));
//! assert!((heights[2] - bell(2.0)).abs() < 1e-15);
//! ```

mod elements;
mod function;
mod lanes;
pub mod linear;
mod real;
mod scalar;
mod series;
mod shape;
mod simd;
mod sums;

pub use elements::Elements;
pub use function::Differentiable;
pub use lanes::{LANES, LaneMask, Lanes};
pub use real::Real;
pub use series::HALF_LN_TWO_PI;
pub use shape::Shape;
pub use simd::{SimdLevel, SimdTask, Vector};
pub use sums::{log_mean_exp, log_sum_exp};
