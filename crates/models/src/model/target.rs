//! A model as inference methods see it.

use credible_core::{Evaluator, Layout, Stream, Target, TargetError};

use super::Model;
use super::evaluator::ModelEvaluator;

impl Target for Model {
    fn dimension(&self) -> usize {
        self.definition().dimension()
    }

    fn evaluator(&self) -> Box<dyn Evaluator + '_> {
        Box::new(ModelEvaluator::new(self))
    }

    fn layout(&self) -> Layout {
        self.definition().layout.clone()
    }

    fn coordinate_name(&self, coordinate: usize) -> String {
        let definition = self.definition();
        let owner = definition
            .parameters
            .partition_point(|p| p.coordinates.end <= coordinate);
        let Some(parameter) = definition.parameters.get(owner) else {
            return format!("coordinate {coordinate}");
        };
        let (variable, offset) = (
            definition.variable(parameter),
            coordinate - parameter.coordinates.start,
        );
        if parameter.coordinates.len() == parameter.values.len() {
            return variable.element_name(offset);
        }
        format!("{} (coordinate {offset})", variable.name)
    }

    fn locate(&self, values: &[f64], position: &mut [f64]) {
        let values: Vec<f64> = self.definition().values_in(values).collect();
        self.definition().release(&values, position);
    }

    fn observation_count(&self) -> Option<usize> {
        Some(self.kept_rows().count())
    }

    fn propose_start(&self, attempt: usize, stream: &mut Stream, position: &mut [f64]) {
        self.definition().propose_start(attempt, stream, position);
    }

    fn draw_prior(&self, stream: &mut Stream, position: &mut [f64]) -> Result<(), TargetError> {
        let values = self.definition().draw_prior(stream);
        let values = values.map_err(|reason| TargetError::NoPriorDraws { reason })?;
        self.definition().release(&values, position);
        Ok(())
    }

    fn log_relabellings(&self) -> f64 {
        self.shared
            .relabellings
            .iter()
            .map(|relabelling| relabelling.log_count())
            .sum()
    }

    fn explain(&self, position: &[f64]) -> Option<String> {
        self.definition().explain(position, &self.posterior.kept)
    }
}
