//! Learning coefficients that are known exactly.

use crate::CriteriaError;

/// The real log canonical threshold λ, with its multiplicity m.
///
/// −λ is the largest pole of the zeta function ∫ K(w)ᶻ φ(w) dw, for the divergence K from the
/// truth and the prior φ, and m is the order of that pole. λ takes the place of d/2: the free
/// energy grows as λ log n, and the generalisation error falls as λ/n.
///
/// ```
/// use credible_criteria::LearningCoefficient;
///
/// // Rank 5 where rank 3 would do: 60 parameters, which cost only as much as 32.
/// assert_eq!(LearningCoefficient::reduced_rank(6, 6, 5, 3)?.value, 16.0);
/// # Ok::<(), credible_criteria::CriteriaError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LearningCoefficient {
    /// λ.
    pub value: f64,
    /// m, where it is known.
    pub multiplicity: Option<usize>,
}

/// One coordinate u of a normal-crossing form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Monomial {
    /// The power of u in the divergence K.
    pub divergence: u32,
    /// The power of |u| in the prior, times the Jacobian of the resolution.
    pub prior: u32,
}

impl LearningCoefficient {
    fn known(value: f64, multiplicity: usize) -> Self {
        Self {
            value,
            multiplicity: Some(multiplicity),
        }
    }

    /// d/2, for a regular model of d parameters.
    pub fn regular(parameters: usize) -> Self {
        Self::known(parameters as f64 / 2.0, 1)
    }

    /// For y = B·A·x + noise of known size, where B·A has at most `rank` and the truth has
    /// `true_rank` (Aoyagi and Watanabe 2005). A model below the true rank is taken to have one
    /// best approximation.
    ///
    /// # Errors
    /// If the true rank exceeds the number of inputs or of outputs.
    pub fn reduced_rank(
        inputs: usize,
        outputs: usize,
        rank: usize,
        true_rank: usize,
    ) -> Result<Self, CriteriaError> {
        if true_rank > inputs.min(outputs) {
            return Err(CriteriaError::Invalid(format!(
                "a map of {inputs} inputs to {outputs} outputs cannot have rank {true_rank}"
            )));
        }
        let [m, n, h, r] = [inputs, outputs, rank, true_rank.min(rank)].map(|size| size as f64);
        Ok(if m + h < n + r {
            Self::known((h * (m - r) + n * r) / 2.0, 1)
        } else if n + h < m + r {
            Self::known((h * (n - r) + m * r) / 2.0, 1)
        } else if m + n < h + r {
            Self::known(m * n / 2.0, 1)
        } else {
            let odd = (m + n + h + r) % 2.0;
            let eighths = 2.0 * (h + r) * (m + n) - (m - n).powi(2) - (h + r).powi(2) + odd;
            Self::known(eighths / 8.0, 1 + odd as usize)
        })
    }

    /// For a mixture of Poisson components with uniform Dirichlet weights, where the truth has
    /// `true_components` distinct positive rates. Each spare component adds ¼ to the regular
    /// model's λ, and leaves the multiplicity unknown.
    ///
    /// # Errors
    /// If the model or the truth has no component.
    pub fn poisson_mixture(
        components: usize,
        true_components: usize,
    ) -> Result<Self, CriteriaError> {
        let needed = true_components.min(components);
        CriteriaError::require(1, "component", needed)?;
        let spare = components - needed;
        Ok(Self {
            value: needed as f64 - 0.5 + spare as f64 / 4.0,
            multiplicity: (spare == 0).then_some(1),
        })
    }

    /// For K = Π uⱼ^kⱼ and a prior Π |uⱼ|^hⱼ near the origin. The zeta function is a product of
    /// factors 1/(kⱼz + hⱼ + 1), so λ is the smallest (hⱼ + 1)/kⱼ, and m is how often it occurs.
    ///
    /// # Errors
    /// If K has no coordinate in it, and so no zero.
    pub fn normal_crossing(coordinates: &[Monomial]) -> Result<Self, CriteriaError> {
        let in_divergence = coordinates.iter().filter(|u| u.divergence > 0);
        // Division is correctly rounded, so equal fractions give equal numbers.
        let poles = in_divergence.map(|u| (f64::from(u.prior) + 1.0) / f64::from(u.divergence));
        CriteriaError::require(1, "coordinate with a positive power", poles.clone().count())?;
        let value = poles.clone().fold(f64::INFINITY, f64::min);
        Ok(Self::known(value, poles.filter(|&p| p == value).count()))
    }

    /// The asymptotic free energy, λ log n − (m − 1) log log n − log L, up to a bounded term.
    ///
    /// L is the likelihood at the truth or at its maximum. The middle term is left out where m is
    /// unknown, or n is below three.
    pub fn free_energy(&self, log_likelihood: f64, observations: usize) -> f64 {
        let log_n = (observations as f64).ln();
        let repeats = self.multiplicity.unwrap_or(1) as f64 - 1.0;
        self.value * log_n - repeats * log_n.max(1.0).ln() - log_likelihood
    }
}
