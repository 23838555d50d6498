//! Regression models from formulas.
