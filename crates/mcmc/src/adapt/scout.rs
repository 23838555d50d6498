//! Looking for modes that no chain started near.
//!
//! The density is read along lines from a chain to far-off points. Where it rises again beyond a
//! valley, a scout sets off and climbs. One that ends in another place with a fair share of the
//! probability takes over a chain, for R-hat to see. A log-concave posterior has no valleys, and
//! so pays only for the lines.

use credible_core::{LANES, LaneMask, Lanes, Target};
use rand::RngExt;
use rand_distr::StandardNormal;

use super::climb::{climb, guess_scales};
use super::round::sweep;
use super::standing::{Standing, log_masses};
use crate::kernel::Kernel;
use crate::metric::Metric;
use crate::run::{LaneChains, Monitor};

/// How many lines are read. Half of them end at draws from the prior, if it has any.
const LINES: usize = 32;

/// The other lines move each coordinate by between these multiples of its scale.
const REACH: std::ops::Range<f64> = 8.0..500.0;

/// How far the log density must fall between two points for that to be a valley.
const VALLEY: f64 = 3.0;

/// The sweeps in each round of the scouts' climb. Those with no prospects give up between rounds.
const ROUNDS: [usize; 5] = [5, 5, 5, 5, 12];

/// A mode matters if it holds more than e to the minus this of the known one's probability.
const MINOR: f64 = 5.0;

/// Moves up to half of the chains to other modes, if it finds any. Returns `None` if the run was stopped.
pub(super) fn explore<K: Kernel>(
    target: &dyn Target,
    chains: &mut LaneChains<K>,
    monitor: &mut Monitor,
) -> Option<()> {
    let known = chains.kernel.state().clone();
    let by_density = |&a: &usize, &b: &usize| known.log_density(a).total_cmp(&known.log_density(b));
    let best = chains.lanes.lanes().max_by(by_density).unwrap_or(0);
    let home = lane_of(&known.point.position, best);
    let scales = lane_of(&known.dynamics.metric.scales, best);
    let mut leads: Vec<Lead> = (0..LINES)
        .filter_map(|line| {
            let end = far_point(target, chains, &home, &scales, line);
            beyond_valley(chains, &home, end)
        })
        .collect();
    if leads.is_empty() {
        return Some(());
    }

    // Lane 0 stays at home, so that the known mode is measured in the same way as the others.
    leads.sort_by(|a, b| b.log_density.total_cmp(&a.log_density));
    let state = chains.kernel.state_mut();
    state.point.position = Lanes::splat_vector(&home);
    for (lane, lead) in (1..chains.streams.len()).zip(&leads) {
        Lanes::write_lane(&mut state.point.position, lane, &lead.position);
    }
    state.dynamics.metric = Metric::diagonal(Lanes::splat_vector(&scales));
    chains.refresh();
    guess_scales(chains.kernel.state_mut());
    let mut scouts = chains.lanes & LaneMask::from_fn(|lane| (1..=leads.len()).contains(&lane));
    let mut record = Lanes::splat(f64::NEG_INFINITY);
    for (round, sweeps) in ROUNDS.into_iter().enumerate() {
        let length = sweeps * sweep::<K>(home.len());
        monitor.plan(length * chains.streams.len());
        chains.refresh();
        let climbed = climb(chains, monitor, 0, length)?;
        let standing = Standing::new(&climbed, &mut record, chains.lanes, home.len());
        scouts = still_apart(chains, scouts & !standing.left_behind(0));
        if round + 1 == ROUNDS.len() {
            let masses = log_masses(&climbed, chains.lanes);
            scouts = scouts & LaneMask::from_fn(|lane| masses[lane] > masses[0] - MINOR);
        }
        if !scouts.any() {
            break;
        }
    }

    let ends = std::mem::replace(chains.kernel.state_mut(), known)
        .point
        .position;
    let vacant = (chains.lanes & !LaneMask::only(best)).lanes().step_by(2);
    for (scout, lane) in scouts.lanes().zip(vacant) {
        Lanes::write_lane(chains.kernel.position_mut(), lane, &lane_of(&ends, scout));
    }
    Some(())
}

/// The `scouts` that a valley still parts from lane 0, once mixture components are sorted.
fn still_apart<K: Kernel>(chains: &mut LaneChains<K>, scouts: LaneMask) -> LaneMask {
    (chains.evaluator).sort_labels(chains.kernel.position_mut(), chains.lanes);
    let places = chains.kernel.position().to_vec();
    let home = lane_of(&places, 0);
    LaneMask::from_fn(|lane| {
        scouts.contains(lane) && beyond_valley(chains, &home, lane_of(&places, lane)).is_some()
    })
}

/// A point beyond a valley.
struct Lead {
    position: Vec<f64>,
    log_density: f64,
}

fn far_point<K: Kernel>(
    target: &dyn Target,
    chains: &mut LaneChains<K>,
    home: &[f64],
    scales: &[f64],
    line: usize,
) -> Vec<f64> {
    let (stream, mut end) = (&mut chains.streams[0], home.to_vec());
    if line.is_multiple_of(2) || target.draw_prior(stream, &mut end).is_err() {
        let reach = REACH.start * (REACH.end / REACH.start).powf(line as f64 / LINES as f64);
        for (end, (home, scale)) in end.iter_mut().zip(home.iter().zip(scales)) {
            *end = home + reach * scale * stream.sample::<f64, _>(StandardNormal);
        }
    }
    end
}

/// The highest of eight points on the way from `home` to `end` that comes after a valley.
fn beyond_valley<K: Kernel>(
    chains: &mut LaneChains<K>,
    home: &[f64],
    end: Vec<f64>,
) -> Option<Lead> {
    let along = |(from, to): (&f64, f64)| {
        Lanes::from_fn(|lane| from + (to - from) * lane as f64 / (LANES - 1) as f64)
    };
    let points: Vec<Lanes> = home.iter().zip(end).map(along).collect();
    let terms = chains.evaluator.density(&points, LaneMask::ALL);
    let heights = terms.weighted(&chains.kernel.state().dynamics.weights);
    let after_valley = |&lane: &usize| {
        let rim = heights[lane].min(heights[0]);
        heights[lane].is_finite() && (1..lane).any(|before| heights[before] < rim - VALLEY)
    };
    let lanes = (0..LANES).filter(after_valley);
    let highest = lanes.max_by(|&a, &b| heights[a].total_cmp(&heights[b]))?;
    Some(Lead {
        position: lane_of(&points, highest),
        log_density: heights[highest],
    })
}

fn lane_of(vectors: &[Lanes], lane: usize) -> Vec<f64> {
    vectors.iter().map(|coordinate| coordinate[lane]).collect()
}
