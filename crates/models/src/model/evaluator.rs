//! Running a model's programs on eight positions at once.

use credible_core::{Evaluator, LaneMask, Lanes, Terms};
use credible_graph::{Machine, Program};

use super::Model;

/// Each machine is made when it is first needed.
pub(super) struct ModelEvaluator<'a> {
    model: &'a Model,
    density: Option<Machine>,
    gradient: Option<Machine>,
    constrain: Option<Machine>,
    report: Option<Machine>,
    values: Vec<Lanes>,
    lane_values: Vec<f64>,
}

fn ready<'a>(machine: &'a mut Option<Machine>, program: &Program) -> &'a mut Machine {
    machine.get_or_insert_with(|| program.machine())
}

fn terms(machine: &Machine) -> Terms {
    Terms {
        prior: machine.output(0)[0],
        jacobian: machine.output(1)[0],
        likelihood: machine.output(2)[0],
    }
}

impl<'a> ModelEvaluator<'a> {
    pub(super) fn new(model: &'a Model) -> Self {
        let values = model.definition().value_count();
        Self {
            model,
            density: None,
            gradient: None,
            constrain: None,
            report: None,
            values: vec![Lanes::ZERO; values],
            lane_values: vec![0.0; values],
        }
    }

    /// Sets the parameter values, with components sorted. Returns the lanes that were relabelled.
    fn sorted_values(&mut self, positions: &[Lanes], active: LaneMask) -> LaneMask {
        let unsorted = self.unsorted(positions, active);
        for lane in unsorted.lanes() {
            for relabelling in &self.model.shared.relabellings {
                relabelling.sort(&mut self.values, lane);
            }
        }
        unsorted
    }
}

impl Evaluator for ModelEvaluator<'_> {
    fn density(&mut self, positions: &[Lanes], _: LaneMask) -> Terms {
        let posterior = &self.model.posterior;
        let program = posterior.density.get_or_init(|| posterior.terms.compile());
        let machine = ready(&mut self.density, program);
        machine.inputs().copy_from_slice(positions);
        machine.run();
        terms(machine)
    }

    fn gradient(
        &mut self,
        positions: &[Lanes],
        weights: &Terms,
        _: LaneMask,
        gradient: &mut [Lanes],
    ) -> Terms {
        let machine = ready(&mut self.gradient, &self.model.posterior.gradient);
        let (coordinates, rest) = machine.inputs().split_at_mut(positions.len());
        coordinates.copy_from_slice(positions);
        rest.copy_from_slice(&[weights.prior, weights.jacobian, weights.likelihood]);
        machine.run();
        machine.read_outputs(3, gradient);
        terms(machine)
    }

    fn report(&mut self, positions: &[Lanes], active: LaneMask, values: &mut [Lanes]) {
        self.sorted_values(positions, active);
        let machine = ready(&mut self.report, &self.model.shared.report);
        machine.inputs().copy_from_slice(&self.values);
        machine.run();
        machine.read_outputs(0, values);
    }

    /// Also sets the parameter values.
    fn unsorted(&mut self, positions: &[Lanes], active: LaneMask) -> LaneMask {
        let shared = &self.model.shared;
        let machine = ready(&mut self.constrain, &shared.constrain);
        machine.inputs().copy_from_slice(positions);
        machine.run();
        machine.read_outputs(0, &mut self.values);
        let each = shared
            .relabellings
            .iter()
            .map(|relabelling| relabelling.unsorted(&self.values));
        active & each.fold(LaneMask::NONE, |all, lanes| all | lanes)
    }

    fn sort_labels(&mut self, positions: &mut [Lanes], active: LaneMask) -> LaneMask {
        if self.model.shared.relabellings.is_empty() {
            return LaneMask::NONE;
        }
        let moved = self.sorted_values(positions, active);
        let mut position = vec![0.0; positions.len()];
        for lane in moved.lanes() {
            Lanes::read_lane(&self.values, lane, &mut self.lane_values);
            self.model
                .definition()
                .release(&self.lane_values, &mut position);
            Lanes::write_lane(positions, lane, &position);
        }
        moved
    }
}
