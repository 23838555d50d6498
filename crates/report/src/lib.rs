//! SVG plots and self-contained HTML reports of Bayesian fits.
