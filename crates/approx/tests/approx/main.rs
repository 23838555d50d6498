//! The optimisers and approximations, on densities given as closures.

mod hostile;
mod laplace;
mod optimisers;
mod targets;
mod variational;
