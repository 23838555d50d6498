//! Wall time and medians.

use std::time::Instant;

use super::Bench;
use crate::Outcome;

/// What `work` returns, and the seconds that it took.
pub(super) fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    (result, start.elapsed().as_secs_f64())
}

/// Does `work` with a single thread in rayon's pool.
pub(super) fn on_one_thread<T: Send>(work: impl FnOnce() -> Outcome<T> + Send) -> Outcome<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    pool.install(work)
}

/// The median of `values`, or NaN if there are none.
pub(super) fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    match values.len() {
        0 => f64::NAN,
        count => f64::midpoint(values[(count - 1) / 2], values[count / 2]),
    }
}

impl Bench {
    /// The median over the seeds of what `measure` returns.
    pub(super) fn median(&self, measure: impl FnMut(u64) -> Outcome<f64>) -> Outcome<f64> {
        Ok(median(
            self.seeds().map(measure).collect::<Outcome<Vec<_>>>()?,
        ))
    }

    /// The median over the seeds of the seconds that `work` takes.
    pub(super) fn median_seconds<T>(
        &self,
        mut work: impl FnMut(u64) -> Outcome<T>,
    ) -> Outcome<f64> {
        self.median(|seed| {
            let (result, seconds) = timed(|| work(seed));
            result.map(|_| seconds)
        })
    }
}
