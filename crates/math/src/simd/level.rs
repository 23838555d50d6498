//! Finding the CPU's instruction sets and running generic code on one of them.

use std::fmt;
use std::sync::LazyLock;

use fearless_simd::Level;

use super::Vector;
use super::wide::{Portable, Wide};

/// Work that is generic over the vector type.
///
/// A task may return a boxed trait object that keeps the type for later calls, so that the choice
/// is paid for once.
pub trait SimdTask {
    /// What the work returns.
    type Output;

    /// Does the work, with its loops inside [`Vector::vectorize`].
    fn run<V: Vector>(self) -> Self::Output;
}

/// An instruction set that this CPU is known to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SimdLevel(InstructionSet);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum InstructionSet {
    /// What every CPU of the architecture has: SSE2, NEON, or plain loops.
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl SimdLevel {
    /// Every level that this CPU has, fastest first.
    pub fn available() -> Vec<Self> {
        #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
        let detected = Level::new();
        let sets = [
            #[cfg(target_arch = "x86_64")]
            detected.as_avx512().map(|_| InstructionSet::Avx512),
            #[cfg(target_arch = "x86_64")]
            detected.as_avx2().map(|_| InstructionSet::Avx2),
            Some(InstructionSet::Portable),
        ];
        sets.into_iter().flatten().map(Self).collect()
    }

    /// The fastest level, or the one that the environment variable `CREDIBLE_SIMD` names (`avx2`
    /// or `portable`, say) if the CPU has it.
    pub fn best() -> Self {
        static BEST: LazyLock<SimdLevel> = LazyLock::new(|| {
            let wanted = std::env::var("CREDIBLE_SIMD").unwrap_or_default();
            let levels = SimdLevel::available();
            let named = levels
                .iter()
                .find(|level| level.to_string().eq_ignore_ascii_case(&wanted));
            *named.unwrap_or(&levels[0])
        });
        *BEST
    }

    /// Runs `task` with this level's vector type.
    pub fn run<T: SimdTask>(self, task: T) -> T::Output {
        match self.0 {
            InstructionSet::Portable => task.run::<Wide<Portable>>(),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => task.run::<Wide<fearless_simd::x86::Avx2>>(),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => task.run::<Wide<fearless_simd::x86::Avx512>>(),
        }
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self.0 {
            InstructionSet::Portable if cfg!(target_arch = "aarch64") => "NEON",
            InstructionSet::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => "AVX2",
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => "AVX512",
        })
    }
}
