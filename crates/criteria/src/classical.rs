//! AIC (Akaike 1974) and BIC (Schwarz 1978), which hold for regular models only.

use std::fmt;

use crate::{CriteriaError, LearningCoefficient};

/// AIC and BIC, from the maximum of the likelihood.
///
/// ```
/// use credible_criteria::Classical;
///
/// let criteria = Classical::new(-120.0, 3, 100)?;
/// assert_eq!(criteria.aic(), 1.23);
/// assert_eq!(criteria.aic_deviance(), 246.0);
/// assert!(!criteria.singular(true).is_valid());
/// # Ok::<(), credible_criteria::CriteriaError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Classical {
    log_likelihood: f64,
    parameters: usize,
    observations: usize,
    singular: bool,
}

impl Classical {
    /// The criteria of a regular model with this maximum log likelihood.
    ///
    /// # Errors
    /// If there is no observation, or the maximum is not finite.
    pub fn new(
        log_likelihood: f64,
        parameters: usize,
        observations: usize,
    ) -> Result<Self, CriteriaError> {
        CriteriaError::require(1, "observation", observations)?;
        if !log_likelihood.is_finite() {
            return Err(CriteriaError::Invalid(format!(
                "AIC and BIC need a finite maximum log likelihood, not {log_likelihood}"
            )));
        }
        Ok(Self {
            log_likelihood,
            parameters,
            observations,
            singular: false,
        })
    }

    /// Says whether the model is singular, as mixtures and low-rank models are.
    pub fn singular(self, singular: bool) -> Self {
        Self { singular, ..self }
    }

    /// Whether the theory behind both criteria applies, which it does not to a singular model.
    pub fn is_valid(&self) -> bool {
        !self.singular
    }

    /// The maximum log likelihood, log L.
    pub fn log_likelihood(&self) -> f64 {
        self.log_likelihood
    }

    /// The number of free parameters, d.
    pub fn parameter_count(&self) -> usize {
        self.parameters
    }

    /// (d − log L)/n, a loss per observation like WAIC.
    pub fn aic(&self) -> f64 {
        -self.aic_elpd() / self.observations as f64
    }

    /// log L − d, on the scale of elpd.
    pub fn aic_elpd(&self) -> f64 {
        self.log_likelihood - self.parameters as f64
    }

    /// 2d − 2 log L, as R's `AIC` gives it.
    pub fn aic_deviance(&self) -> f64 {
        -2.0 * self.aic_elpd()
    }

    /// (d/2) log n − log L, on the scale of the free energy.
    pub fn bic(&self) -> f64 {
        LearningCoefficient::regular(self.parameters)
            .free_energy(self.log_likelihood, self.observations)
    }

    /// d log n − 2 log L, as R's `BIC` gives it.
    pub fn bic_deviance(&self) -> f64 {
        2.0 * self.bic()
    }
}

impl fmt::Display for Classical {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (aic, bic) = (self.aic_deviance(), self.bic_deviance());
        write!(
            formatter,
            "AIC {:.4} as loss per observation, BIC {:.2} as free energy; \
             as deviances {aic:.2} and {bic:.2}",
            self.aic(),
            self.bic()
        )?;
        if self.singular {
            write!(
                formatter,
                "\n  warning: Neither is valid, as the model is singular."
            )?;
        }
        Ok(())
    }
}
