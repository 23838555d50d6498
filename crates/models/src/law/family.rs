//! A variable's distribution once recording is over: enough to draw from it and to find fault.

use std::ops::Range;

use credible_core::Stream;
use credible_distributions::{DistributionError, Domain, Sampler};

/// Draws the rows of a variable, in order, given the parameters of each.
pub(crate) trait Simulator: Send + Sync {
    fn name(&self) -> &'static str;

    fn is_proper(&self) -> bool;

    fn duplicate(&self) -> Box<dyn Simulator>;

    fn draw(
        &mut self,
        row: usize,
        parameters: &mut dyn Iterator<Item = f64>,
        stream: &mut Stream,
        value: &mut [f64],
    ) -> Result<(), DistributionError>;
}

impl<S: Sampler + Clone> Simulator for S {
    fn name(&self) -> &'static str {
        Sampler::name(self)
    }

    fn is_proper(&self) -> bool {
        Sampler::is_proper(self)
    }

    fn duplicate(&self) -> Box<dyn Simulator> {
        Box::new(self.clone())
    }

    fn draw(
        &mut self,
        _: usize,
        parameters: &mut dyn Iterator<Item = f64>,
        stream: &mut Stream,
        value: &mut [f64],
    ) -> Result<(), DistributionError> {
        self.assign(parameters);
        self.draw_into(stream, value)
    }
}

/// The distribution of `rows` values of `width` elements, stored as a matrix by columns.
pub(crate) struct Family {
    pub(crate) simulator: Box<dyn Simulator>,
    pub(crate) domains: Vec<(&'static str, Domain)>,
    /// Which outputs of the model's function of arguments are this distribution's parameters.
    pub(crate) outputs: Range<usize>,
    pub(crate) rows: usize,
    pub(crate) width: usize,
    pub(crate) has_censored_rows: bool,
}

impl Family {
    /// Fills `values` with a draw, given each parameter by its output and row.
    pub(crate) fn draw(
        &self,
        mut parameter: impl FnMut(usize, usize) -> f64,
        stream: &mut Stream,
        values: &mut [f64],
    ) -> Result<(), DistributionError> {
        let mut simulator = self.simulator.duplicate();
        let mut value = vec![0.0; self.width];
        for row in 0..self.rows {
            let mut parameters = self.outputs.clone().map(|output| parameter(output, row));
            simulator.draw(row, &mut parameters, stream, &mut value)?;
            for (column, &element) in value.iter().enumerate() {
                values[column * self.rows + row] = element;
            }
        }
        Ok(())
    }

    /// The first parameter that is outside its domain, given each by its output.
    pub(crate) fn fault(
        &self,
        mut parameter: impl FnMut(usize) -> f64,
    ) -> Option<DistributionError> {
        let mut parameters = self.outputs.clone().zip(&self.domains);
        parameters.find_map(|(output, &(name, domain))| {
            let value = parameter(output);
            (!domain.contains(value)).then(|| DistributionError::InvalidParameter {
                distribution: self.simulator.name(),
                parameter: name,
                value,
                domain,
            })
        })
    }
}
