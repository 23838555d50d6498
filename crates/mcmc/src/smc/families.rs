//! Monte Carlo errors from a single run, by its genealogy (Chan and Lai 2013).
//!
//! The descendants of each first particle form a family. Families are all but independent however
//! badly the moves mix, so the spread between them measures the error of any average.

/// The number of the first particle that each particle descends from. Resampling keeps them in
/// rising order, so that a family is a run of neighbours.
#[derive(Clone, Debug)]
pub(super) struct Families(Vec<usize>);

impl Families {
    pub(super) fn founded(particles: usize) -> Self {
        Self((0..particles).collect())
    }

    pub(super) fn descend(&mut self, parents: &[usize]) {
        self.0 = parents.iter().map(|&parent| self.0[parent]).collect();
    }

    fn sizes(&self) -> impl Iterator<Item = usize> {
        self.0.chunk_by(|a, b| a == b).map(<[usize]>::len)
    }

    /// How many families of equal size these are worth.
    pub(super) fn effective_count(&self) -> f64 {
        let squares: f64 = self.sizes().map(|size| (size as f64).powi(2)).sum();
        (self.0.len() as f64).powi(2) / squares
    }

    /// The standard error of the log evidence. A family's share of the particles is its founder's
    /// share of the evidence.
    pub(super) fn evidence_error(&self) -> f64 {
        let even = (self.0.len() as f64).recip();
        let spread = (self.effective_count().recip() - even).max(0.0);
        // The evidence has relative variance spread/(1 − spread), and is about log-normal.
        (-(-spread).ln_1p()).sqrt()
    }

    /// How many independent draws the mean of one value of each particle is worth.
    pub(super) fn effective_size(&self, mut values: impl Iterator<Item = f64> + Clone) -> f64 {
        let count = self.0.len() as f64;
        let mean = values.clone().sum::<f64>() / count;
        let apart: f64 = values.clone().map(|x| (x - mean).powi(2)).sum();
        let total = |size| values.by_ref().take(size).map(|x| x - mean).sum::<f64>();
        let together: f64 = self.sizes().map(total).map(|sum| sum * sum).sum();
        // Deviations from their own mean lose one family's worth of spread.
        let freedom = 1.0 - self.effective_count().recip();
        (count * freedom * apart / together).min(count).max(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_count_once() {
        let mut families = Families::founded(1000);
        assert_eq!(families.evidence_error(), 0.0);
        let parents: Vec<usize> = (0..1000).map(|child| child / 10).collect();
        families.descend(&parents);
        assert_eq!(families.effective_count(), 100.0);
        let copied = parents.iter().map(|&parent| (parent as f64).sin());
        assert!((families.effective_size(copied) - 99.0).abs() < 1e-9);
    }
}
