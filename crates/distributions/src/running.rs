//! A mean and a sum of squares that are updated one value at a time (Welford 1962).

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct RunningMoments {
    pub(crate) count: f64,
    pub(crate) mean: f64,
    /// The sum of squared distances from the mean.
    pub(crate) squares: f64,
}

impl RunningMoments {
    pub(crate) fn add(&mut self, x: f64) {
        let offset = x - self.mean;
        self.count += 1.0;
        self.mean += offset / self.count;
        self.squares += offset * (x - self.mean);
    }

    /// As if every value had been seen `weight` times.
    pub(crate) fn weighted(self, weight: f64) -> Self {
        Self {
            count: self.count * weight,
            mean: self.mean,
            squares: self.squares * weight,
        }
    }
}
