//! The optimisers and approximations, on densities given as closures.

mod optimisers;
mod targets;
