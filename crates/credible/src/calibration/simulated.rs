//! One draw from a model's prior, with data drawn given it.

use credible_core::Shape;
use credible_models::{Model, Simulation};
use nalgebra::DMatrix;

use crate::Error;

/// A simulated data set, with the parameters that gave it.
#[derive(Clone, Debug)]
pub struct Simulated(Simulation);

impl Simulated {
    pub(super) fn draw(model: &Model, seed: u64) -> Result<Self, Error> {
        Ok(Self(model.simulate_prior(1, seed)?))
    }

    /// The elements of a variable, column by column.
    ///
    /// # Errors
    /// If the model has no such variable, or cannot simulate it.
    pub fn values(&self, name: &str) -> Result<&[f64], Error> {
        Ok(self.find(name)?.1)
    }

    /// A variable as a matrix, with a row for each observation.
    ///
    /// # Errors
    /// As for [`values`](Self::values).
    pub fn matrix(&self, name: &str) -> Result<DMatrix<f64>, Error> {
        let (shape, values) = self.find(name)?;
        Ok(DMatrix::from_column_slice(
            shape.rows(),
            shape.columns(),
            values,
        ))
    }

    /// The first values, which are the parameters and derived quantities.
    pub(super) fn leading(&self, count: usize) -> &[f64] {
        &self.0.draws[0][..count]
    }

    fn find(&self, name: &str) -> Result<(Shape, &[f64]), Error> {
        let missing = || Error::NotObserved { name: name.into() };
        let (variable, range) = self.0.layout.find(name).ok_or_else(missing)?;
        Ok((variable.shape, &self.0.draws[0][range]))
    }
}
