//! Reduced-rank regression (Anderson 1951), the best understood of the singular models.

use nalgebra::DMatrix;

use crate::ModelError;
use crate::prelude::*;

/// The regression y = B·A·x + noise, whose coefficient matrix B·A has at most a given rank.
///
/// The variables are `a` (rank × inputs), `b` (outputs × rank), their product `coefficient` and,
/// unless it is known, `noise_sd`. The data determine only the product, so `a` and `b` may not mix,
/// and their summaries mean nothing. Each row of `y` is one observation.
///
/// ```
/// use credible_models::ready_made::ReducedRank;
/// use nalgebra::DMatrix;
///
/// let x = DMatrix::from_fn(50, 4, |row, column| ((row * (column + 1)) as f64).sin());
/// let y = DMatrix::from_fn(50, 3, |row, column| x[(row, 0)] * column as f64);
/// let model = ReducedRank::new(&x, &y, 2).noise_sd(0.1).model()?;
/// assert!(model.is_singular());
/// # Ok::<(), credible_models::ModelError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct ReducedRank {
    inputs: DMatrix<f64>,
    outputs: DMatrix<f64>,
    rank: usize,
    prior_sd: f64,
    noise_sd: Option<f64>,
}

impl ReducedRank {
    /// A regression of the rows of `outputs` on those of `inputs`, with no intercept.
    ///
    /// The priors are scaled to the data: a product of an element of A and one of B is about the
    /// size of an output over that of an input, and the noise is half-normal on the outputs' scale.
    pub fn new(inputs: &DMatrix<f64>, outputs: &DMatrix<f64>, rank: usize) -> Self {
        Self {
            prior_sd: (size(outputs) / size(inputs)).sqrt(),
            inputs: inputs.clone(),
            outputs: outputs.clone(),
            rank,
            noise_sd: None,
        }
    }

    /// The standard deviation of the normal prior on each element of A and B.
    pub fn prior_sd(self, prior_sd: f64) -> Self {
        Self { prior_sd, ..self }
    }

    /// Takes the standard deviation of the noise as known.
    pub fn noise_sd(self, noise_sd: f64) -> Self {
        let noise_sd = Some(noise_sd);
        Self { noise_sd, ..self }
    }

    /// The model.
    ///
    /// # Errors
    /// If the numbers of rows differ, a value is not finite, or a standard deviation is not
    /// positive.
    pub fn model(&self) -> Result<Model, ModelError> {
        let (inputs, outputs) = (self.inputs.ncols(), self.outputs.ncols());
        let mut m = Model::builder();
        let a = m.matrix("a", self.rank, inputs, Normal::new(0.0, self.prior_sd));
        let b = m.matrix("b", outputs, self.rank, Normal::new(0.0, self.prior_sd));
        let coefficient = m.derived("coefficient", b.dot(a));
        let noise_sd = match self.noise_sd {
            Some(known) => known.into(),
            None => m.param("noise_sd", HalfNormal::new(size(&self.outputs))),
        };
        let x = Expr::from(&self.inputs);
        let means: Vec<Expr> = (0..outputs).map(|j| x.dot(coefficient.row(j))).collect();
        let entry = |k: usize| {
            if k.is_multiple_of(outputs + 1) {
                noise_sd
            } else {
                0.0.into()
            }
        };
        let factor: Vec<Expr> = (0..outputs * outputs).map(entry).collect();
        m.observe(
            "y",
            &self.outputs,
            MultivariateNormal::from_cholesky(means, factor),
        );
        m.singular();
        m.build()
    }
}

/// The root mean square of the elements, or 1 if that is no usable scale.
fn size(matrix: &DMatrix<f64>) -> f64 {
    let size = matrix.norm() / (matrix.len() as f64).sqrt();
    if size.is_normal() { size } else { 1.0 }
}
