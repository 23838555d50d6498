//! Tests that span several crates are in `tests/`. This library only holds the manual's.

/// The programs in the README and the manual, which run as tests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../README.md")]
    mod readme {}
    #[doc = include_str!("../../docs/tutorial.md")]
    mod tutorial {}
    #[doc = include_str!("../../docs/models.md")]
    mod models {}
    #[doc = include_str!("../../docs/comparing.md")]
    mod comparing {}
    #[doc = include_str!("../../docs/formulas.md")]
    mod formulas {}
    #[doc = include_str!("../../docs/files.md")]
    mod files {}
    #[doc = include_str!("../../docs/plots.md")]
    mod plots {}
    #[doc = include_str!("../../docs/free-energy.md")]
    mod free_energy {}
    #[doc = include_str!("../../docs/samplers.md")]
    mod samplers {}
    #[doc = include_str!("../../docs/distributions.md")]
    mod distributions {}
    #[doc = include_str!("../../docs/calibration.md")]
    mod calibration {}
    #[doc = include_str!("../../docs/approximations.md")]
    mod approximations {}
    #[doc = include_str!("../../docs/gibbs.md")]
    mod gibbs {}
    #[doc = concat!("```\n", include_str!("../../crates/credible/examples/censored_survival.rs"), "```")]
    mod censored_survival {}
    #[doc = concat!("```\n", include_str!("../../crates/credible/examples/sales_forecast.rs"), "```")]
    mod sales_forecast {}
}
