//! Metropolis-Hastings, Gibbs, HMC, NUTS, tempering and SMC, with chains in SIMD lanes.

pub mod gibbs;
pub mod smc;
pub mod tempering;
