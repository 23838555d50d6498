//! Eight numbers per instruction, on the best instruction set that the CPU has.

mod elementary;
mod level;
mod wide;

pub use level::{SimdLevel, SimdTask};

use crate::{LaneMask, Lanes, Real};

/// Eight numbers in SIMD registers. [`SimdLevel::run`] supplies the type.
///
/// Arithmetic is fast only inside [`vectorize`](Vector::vectorize), in closures and functions
/// marked `#[inline(always)]`. Elsewhere it is still right, but up to 40 times slower.
pub trait Vector: Real + Send + Sync {
    /// How many values of this type fit in the registers at once.
    const REGISTERS: usize;

    /// Runs `work` with this type's instructions enabled.
    fn vectorize<R>(work: impl FnOnce() -> R) -> R;

    /// Reads from plain storage.
    fn load(lanes: &Lanes) -> Self;

    /// Converts to plain storage.
    fn store(self) -> Lanes;

    /// The lanes that are not zero, such as those where an indicator holds.
    fn mask(self) -> LaneMask;

    /// `inside` in the lanes of `mask`, and `outside` in the others.
    fn blend(mask: LaneMask, inside: Self, outside: Self) -> Self;

    /// Like [`Real::exp`] but cheaper, for arguments that are not positive. Results below 1e-307
    /// come out as about that value, not smaller.
    fn decay(self) -> Self;
}
