//! The kernels that move replicas and particles.

use credible_core::Lanes;

use crate::hamiltonian::NutsKernel;
use crate::kernel::Kernel;
use crate::metropolis::WalkKernel;

/// Lanes wait for each other between moves, so one long trajectory holds up seven more.
const MAXIMUM_DEPTH: usize = 7;

/// A kernel that needs no settings: NUTS where there is a gradient, and a random walk elsewhere.
pub(crate) trait Mover: Kernel {
    fn blank(dimension: usize) -> Self;

    /// How many transitions make one move, which about halves the memory of the start.
    fn transitions_per_move(dimension: usize) -> usize;
}

impl Mover for NutsKernel {
    fn blank(dimension: usize) -> Self {
        Self::new(vec![Lanes::ZERO; dimension]).with_maximum_depth(MAXIMUM_DEPTH)
    }

    fn transitions_per_move(_: usize) -> usize {
        1
    }
}

impl Mover for WalkKernel {
    fn blank(dimension: usize) -> Self {
        Self::new(vec![Lanes::ZERO; dimension])
    }

    fn transitions_per_move(dimension: usize) -> usize {
        dimension + 2
    }
}
