//! Finding which parameters carry the labels of exchangeable mixture components.
//!
//! Users need not say. For each number of components, every way in which the labels could run
//! through the parameters is tried, and one is accepted if it leaves the prior and every
//! observation's likelihood unchanged at several random points.

use std::collections::BTreeSet;

use credible_core::{LANES, Lanes, stream};
use credible_graph::{Function, Machine, Recording};

use super::definition::inputs_of;
use super::relabel::{Axis, Member, Relabelling};
use super::{Definition, Parameter};
use crate::constraint::Constraint;

/// The most ways that are tried for one number of components, fewest parameters first.
const MAX_WAYS: usize = 4096;
const MAX_COMPONENTS: usize = 256;
const POINT_ATTEMPTS: usize = 25;
const TOLERANCE: f64 = 1e-10;

/// Whether the likelihood sums over components or states.
pub(super) fn has_components(definition: &Definition) -> bool {
    definition
        .outcomes
        .iter()
        .any(|outcome| match &outcome.family {
            Some(family) => match family.simulator.name() {
                // One component with its one weight is no mixture.
                "Mixture" => {
                    family
                        .domains
                        .iter()
                        .filter(|(name, _)| *name == "weights")
                        .count()
                        > 1
                }
                name => name == "HiddenMarkov",
            },
            None => adds_in_log_space(definition),
        })
}

fn adds_in_log_space(definition: &Definition) -> bool {
    definition
        .functions
        .pointwise
        .iter()
        .any(Function::adds_in_log_space)
}

pub(super) fn find(definition: &Definition) -> Vec<Relabelling> {
    let mut found = Vec::new();
    if !has_components(definition) && !adds_in_log_space(definition) {
        return found;
    }
    let Some(mut probe) = Probe::new(definition) else {
        return found;
    };
    let pointwise = definition.functions.pointwise.iter();
    let used: BTreeSet<usize> = pointwise.flat_map(Function::used_inputs).collect();
    let observed: BTreeSet<usize> = used
        .iter()
        .map(|&number| definition.parameters[number].values.start)
        .collect();

    // The best key to sort by comes first: a location before a scale, and a weight last.
    let mut free: Vec<&Parameter> = definition
        .parameters
        .iter()
        .filter(|p| !p.values.is_empty())
        .collect();
    free.sort_by_key(|p| {
        let unobserved = !observed.contains(&p.values.start);
        (
            unobserved,
            p.constraint != Constraint::Interval,
            p.bounds.upper.is_some(),
            p.bounds.lower.is_some(),
        )
    });
    let shapes = free
        .iter()
        .map(|parameter| definition.variable(parameter).shape);
    let sizes: BTreeSet<usize> = shapes
        .flat_map(|shape| [shape.rows(), shape.columns()])
        .collect();
    for &components in sizes.range(2..=MAX_COMPONENTS) {
        while let Some(relabelling) = ways(definition, &free, components)
            .find(|way| observed.contains(&way.members[0].start) && probe.is_unchanged_by(way))
        {
            free.retain(|p| {
                relabelling
                    .members
                    .iter()
                    .all(|member| member.start != p.values.start)
            });
            found.push(relabelling);
        }
    }
    found
}

fn ways(
    definition: &Definition,
    parameters: &[&Parameter],
    components: usize,
) -> impl Iterator<Item = Relabelling> + use<> {
    let mut ways: Vec<Vec<Member>> = vec![Vec::new()];
    for parameter in parameters {
        let members = memberships(definition, parameter, components);
        let extended = members
            .iter()
            .flat_map(|member| ways.iter().map(|way| [&way[..], &[*member]].concat()));
        let extended: Vec<_> = extended.take(MAX_WAYS - ways.len()).collect();
        ways.extend(extended);
    }
    ways.sort_by_key(Vec::len);
    ways.into_iter().skip(1).map(move |members| Relabelling {
        components,
        members,
    })
}

/// The ways in which the labels of this many components could run through a parameter.
fn memberships(definition: &Definition, parameter: &Parameter, components: usize) -> Vec<Member> {
    let shape = definition.variable(parameter).shape;
    let (rows, columns) = (shape.rows(), shape.columns());
    let symmetric = parameter.constraint.is_symmetric();
    let by_rows = rows == components && (symmetric || parameter.rows == components);
    let by_columns = columns == components && symmetric;
    let probability =
        shape.len() == 1 && parameter.bounds.lower.and(parameter.bounds.upper).is_some();
    let axes = [
        (Axis::Rows, by_rows),
        (Axis::Columns, by_columns),
        (Axis::Both, by_rows && by_columns),
        (Axis::Complement, probability && components == 2),
    ];
    let start = parameter.values.start;
    let possible = axes.into_iter().filter(|&(_, possible)| possible);
    possible
        .map(|(axis, _)| Member {
            start,
            rows,
            columns,
            axis,
        })
        .collect()
}

/// The log prior, and a checksum of the log likelihoods, at a point in each lane.
struct Probe {
    machine: Machine,
    points: Vec<Lanes>,
    expected: [Lanes; 2],
}

impl Probe {
    fn new(definition: &Definition) -> Option<Self> {
        let recording = Recording::start();
        let values = inputs_of(&definition.functions.terms, &recording);
        // Unequal weights tell a change of labels from a swap of two groups with the same data.
        let sums = definition.log_joint(&values, |row| 2.0 + (row as f64).sin());
        let mut probe = Self {
            machine: Function::new(&values, &sums).ok()?.compile().machine(),
            points: vec![Lanes::ZERO; definition.value_count()],
            expected: [Lanes::splat(f64::NAN); 2],
        };
        let (mut stream, mut position) = (stream(0), vec![0.0; definition.dimension()]);
        for attempt in 0..POINT_ATTEMPTS {
            let failed =
                (0..LANES).filter(|&lane| !probe.expected.iter().all(|sum| sum[lane].is_finite()));
            let failed: Vec<usize> = failed.collect();
            if failed.is_empty() {
                return Some(probe);
            }
            for lane in failed {
                let values = definition.propose_start(attempt, &mut stream, &mut position);
                Lanes::write_lane(&mut probe.points, lane, &values);
            }
            probe.expected = probe.sums(|_| {});
        }
        None
    }

    fn sums(&mut self, change: impl FnOnce(&mut [Lanes])) -> [Lanes; 2] {
        self.machine.inputs().copy_from_slice(&self.points);
        change(self.machine.inputs());
        self.machine.run();
        [0, 1].map(|sum| self.machine.output(sum)[0])
    }

    /// Even lanes swap two labels and odd ones rotate them all, which generates every permutation.
    fn is_unchanged_by(&mut self, relabelling: &Relabelling) -> bool {
        let found = self.sums(|values| {
            for lane in 0..LANES {
                let last = if lane % 2 == 0 {
                    1
                } else {
                    relabelling.components - 1
                };
                (1..=last).for_each(|other| relabelling.swap(values, lane, 0, other));
            }
        });
        let close = |a: f64, b: f64| (a - b).abs() <= TOLERANCE * (1.0 + b.abs());
        (0..2).all(|sum| (0..LANES).all(|lane| close(found[sum][lane], self.expected[sum][lane])))
    }
}
