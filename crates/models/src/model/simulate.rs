//! Drawing from the prior, and drawing outcomes given parameters.

use credible_core::{LANES, Lanes, Layout, Stream, TargetError, streams};
use credible_graph::Machine;
use rayon::prelude::*;

use super::{Model, Outcome, element};
use crate::ModelError;
use crate::law::Family;

/// The most numbers that one simulation may return: 4 GiB of them.
pub const MAX_SIMULATED: usize = 1 << 29;

/// Simulated draws: the model's parameters and derived quantities, and then its outcomes.
#[derive(Clone, Debug, PartialEq)]
pub struct Simulation {
    /// The names and shapes of the values in a draw.
    pub layout: Layout,
    /// The draws.
    pub draws: Vec<Vec<f64>>,
}

pub(super) fn check_size(draws: usize, width: usize) -> Result<(), ModelError> {
    match draws.saturating_mul(width.max(LANES)) {
        requested if requested > MAX_SIMULATED => Err(ModelError::TooLarge {
            what: "simulated numbers (draws times values in each)",
            requested,
            limit: MAX_SIMULATED,
        }),
        _ => Ok(()),
    }
}

/// A stream for each group of eight draws. Each `purpose` gets its own, and none is a chain's.
pub(super) fn group_streams(seed: u64, purpose: usize, draws: usize) -> Vec<Stream> {
    let shifted = |mut stream: Stream| {
        (0..=purpose).for_each(|_| stream.jump());
        stream
    };
    streams(seed)
        .take(draws.div_ceil(LANES))
        .map(shifted)
        .collect()
}

impl Model {
    /// `count` independent draws from the prior, each with outcomes drawn given it.
    ///
    /// # Errors
    /// If a prior is improper, a distribution's parameter leaves its domain, or the result would
    /// pass [`MAX_SIMULATED`].
    pub fn simulate_prior(&self, count: usize, seed: u64) -> Result<Simulation, ModelError> {
        check_size(count, self.simulated_layout().len())?;
        let draws = self.complete_draws(count, seed, |_, stream| {
            let values = self.definition().draw_prior(stream);
            Ok(values.map_err(|reason| TargetError::NoPriorDraws { reason })?)
        })?;
        self.simulate(&draws.iter().map(Vec::as_slice).collect::<Vec<_>>(), seed)
    }

    /// Each of `draws`, followed by outcomes drawn given it. Custom likelihoods are left out.
    ///
    /// # Errors
    /// If a draw is not one of this model, a distribution's parameter leaves its domain, or the
    /// result would pass [`MAX_SIMULATED`].
    pub fn simulate(&self, draws: &[&[f64]], seed: u64) -> Result<Simulation, ModelError> {
        let (definition, layout) = (self.definition(), self.simulated_layout());
        check_size(draws.len(), layout.len())?;
        let program = definition.functions.outcome_arguments.compile();
        let simulate_group = |machine: &mut Machine, (group, mut stream): (&[&[f64]], Stream)| {
            definition.load_draws(group, machine.inputs())?;
            machine.run();
            let extend = |(lane, draw): (usize, &&[f64])| {
                let mut extended = Vec::with_capacity(layout.len());
                extended.extend_from_slice(draw);
                for (outcome, family) in self.simulated_outcomes() {
                    let start = extended.len();
                    extended.resize(start + outcome.variable.shape.len(), 0.0);
                    let argument = |output, row| element(machine.output(output), row)[lane];
                    let drawn = family.draw(argument, &mut stream, &mut extended[start..]);
                    drawn.map_err(ModelError::distribution(&outcome.variable.name))?;
                }
                Ok(extended)
            };
            group.iter().enumerate().map(extend).collect()
        };
        let groups = draws
            .par_chunks(LANES)
            .zip(group_streams(seed, 0, draws.len()));
        let draws = flatten(
            groups
                .map_init(|| program.machine(), simulate_group)
                .collect(),
        )?;
        Ok(Simulation { layout, draws })
    }

    fn simulated_outcomes(&self) -> impl Iterator<Item = (&Outcome, &Family)> {
        let outcomes = self.definition().outcomes.iter();
        outcomes.filter_map(|outcome| Some((outcome, outcome.family.as_ref()?)))
    }

    fn simulated_layout(&self) -> Layout {
        let outcomes = self
            .simulated_outcomes()
            .map(|(outcome, _)| &outcome.variable);
        self.definition()
            .reported
            .iter()
            .chain(outcomes)
            .cloned()
            .collect()
    }

    /// `count` draws, with components sorted and derived quantities added, from the parameter
    /// values that `parameters` gives for each draw's number.
    pub(super) fn complete_draws(
        &self,
        count: usize,
        seed: u64,
        parameters: impl Fn(usize, &mut Stream) -> Result<Vec<f64>, ModelError> + Sync,
    ) -> Result<Vec<Vec<f64>>, ModelError> {
        let width = self.definition().layout.len();
        check_size(count, width)?;
        let complete_group = |machine: &mut Machine, (group, mut stream): (usize, Stream)| {
            let lanes = 0..LANES.min(count - group * LANES);
            for lane in lanes.clone() {
                Lanes::write_lane(
                    machine.inputs(),
                    lane,
                    &parameters(group * LANES + lane, &mut stream)?,
                );
                for relabelling in &self.shared.relabellings {
                    relabelling.sort(machine.inputs(), lane);
                }
            }
            machine.run();
            let mut reported = vec![Lanes::ZERO; width];
            machine.read_outputs(0, &mut reported);
            Ok(lanes
                .map(|lane| reported.iter().map(|lanes| lanes[lane]).collect())
                .collect())
        };
        let groups = group_streams(seed, 1, count).into_par_iter().enumerate();
        flatten(
            groups
                .map_init(|| self.shared.report.machine(), complete_group)
                .collect(),
        )
    }
}

/// All the groups' draws, or the first group's error whatever the threads did.
fn flatten(groups: Vec<Result<Vec<Vec<f64>>, ModelError>>) -> Result<Vec<Vec<f64>>, ModelError> {
    let groups: Vec<_> = groups.into_iter().collect::<Result<_, _>>()?;
    Ok(groups.into_iter().flatten().collect())
}
