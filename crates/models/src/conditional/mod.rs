//! Ready-made models with closed-form full conditionals, for Gibbs sampling.
