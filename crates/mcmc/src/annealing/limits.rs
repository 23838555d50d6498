//! The limits on a run's memory and work.

use crate::McmcError;

/// The most numbers that the particles or replicas of a run may hold: 32 GiB.
const MOST_NUMBERS: f64 = (1_u64 << 32) as f64;

/// Refuses a run whose working state would hold too many numbers.
pub(crate) fn require_room(numbers: f64) -> Result<(), McmcError> {
    let limit = MOST_NUMBERS;
    match numbers <= limit {
        true => Ok(()),
        false => Err(McmcError::TooLarge { numbers, limit }),
    }
}

/// Ends a run that needs more evaluations than its `budget`, if it has one.
pub(crate) fn require_budget(needed: u64, budget: Option<u64>) -> Result<(), McmcError> {
    match budget {
        Some(budget) if needed > budget => Err(McmcError::OverBudget { budget }),
        _ => Ok(()),
    }
}
