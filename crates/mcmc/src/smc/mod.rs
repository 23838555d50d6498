//! Sequential Monte Carlo.
