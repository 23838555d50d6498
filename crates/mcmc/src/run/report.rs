//! Turning recorded positions into the values that users see.

use credible_core::{Evaluator, LANES, LaneMask, Lanes};
use credible_draws::Chain;

/// Appends the `width` reported values of every position that the chains hold but have not
/// reported yet.
///
/// A sampler's loop thus records only positions and statistics, lane by lane as they come, and
/// the reports still run with all eight lanes busy.
pub(crate) fn report_positions(evaluator: &mut dyn Evaluator, width: usize, chains: &mut [Chain]) {
    let mut values = vec![Lanes::ZERO; width];
    let mut positions = Vec::new();
    for chain in chains {
        while let Some(first) = chain.position(chain.len()) {
            positions.resize(first.len(), Lanes::ZERO);
            let mut filled = LaneMask::NONE;
            for lane in 0..LANES {
                if let Some(position) = chain.position(chain.len() + lane) {
                    Lanes::write_lane(&mut positions, lane, position);
                    filled = filled | LaneMask::only(lane);
                }
            }
            evaluator.report(&positions, filled, &mut values);
            for lane in filled.lanes() {
                chain.push_lane(&values, lane);
            }
        }
    }
}
