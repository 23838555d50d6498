//! Optimisers and Laplace and variational approximations that check themselves.
