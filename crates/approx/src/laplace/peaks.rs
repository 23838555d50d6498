//! The distinct modes that the starts found, each with its Gaussian and its mass.

use nalgebra::DMatrix;

use super::hessian;
use crate::curvature::Curvature;
use crate::optimise::{Ascent, Search};
use crate::surface::Surface;
use crate::{ApproxError, Gaussian, Optimiser, Optimum};

/// A mode within this many standard deviations of a Gaussian's mean is covered by its draws.
const COVERED: f64 = 3.0;
/// The most climbs that are finished to see whether they found another mode.
const MOST_RIVALS: usize = 8;

/// A mode, with the Gaussian that fits it.
pub(crate) struct Peak {
    pub(crate) gaussian: Gaussian,
    /// Laplace's estimate of the logarithm of the density's integral around the mode.
    pub(crate) log_mass: f64,
    pub(crate) optimum: Box<Optimum>,
}

/// The mode with the most mass, and the others.
pub(crate) struct Peaks {
    pub(crate) main: Peak,
    rivals: Vec<Peak>,
}

impl Peaks {
    pub(crate) fn find(surface: &mut Surface, optimiser: &Optimiser) -> Result<Self, ApproxError> {
        let mut search = optimiser.search(surface, usize::MAX)?;
        match search.conclude(surface, "posterior density") {
            // A spike holds next to no mass, so a finite mode beside it may still serve.
            Ok(_) | Err(ApproxError::Unbounded { local: Some(_), .. }) => {}
            Err(error) => return Err(error),
        }
        let best = search.best().expect("the search concluded with a maximum");
        let mut peaks = vec![Peak::at(surface, best, &search)?];
        let mut finished = 0;
        for k in 0..search.ascents.len() {
            let is_new = |surface: &mut Surface, ascent: &Ascent, peaks: &[Peak]| {
                let sorted = surface.relabelled(&ascent.point.position);
                let position = &sorted.as_ref().unwrap_or(&ascent.point).position;
                let apart = |peak: &Peak| peak.gaussian.distance(position) > COVERED;
                ascent.has_converged() && peaks.iter().all(apart)
            };
            if finished == MOST_RIVALS || !is_new(surface, &search.ascents[k], &peaks) {
                continue;
            }
            finished += 1;
            search.finish(surface, k);
            if is_new(surface, &search.ascents[k], &peaks) {
                peaks.extend(Peak::at(surface, &search.ascents[k], &search).ok());
            }
        }
        peaks.sort_by(|a, b| b.log_mass.total_cmp(&a.log_mass));
        Ok(Self {
            main: peaks.remove(0),
            rivals: peaks,
        })
    }

    /// The share of all the modes' mass that lies in rivals out of the reach of `gaussian`.
    pub(crate) fn missed_by(&self, gaussian: &Gaussian) -> f64 {
        let mass = |peak: &Peak| (peak.log_mass - self.main.log_mass).exp();
        let far = |peak: &&Peak| gaussian.distance(&peak.gaussian.mean) > COVERED;
        let missed: f64 = self.rivals.iter().filter(far).map(mass).sum();
        missed / (1.0 + self.rivals.iter().map(mass).sum::<f64>())
    }
}

impl Peak {
    fn at(surface: &mut Surface, ascent: &Ascent, search: &Search) -> Result<Self, ApproxError> {
        let mut ascent = ascent.clone();
        if let Some(sorted) = surface.relabelled(&ascent.point.position) {
            // Sorting moved the mode, and the basis has to be found again around it.
            let mut basis = DMatrix::identity(sorted.position.len(), sorted.position.len());
            for _ in 0..2 {
                ascent.curvature = Curvature::measure(surface, &sorted.position, basis.clone());
                basis = ascent
                    .curvature
                    .as_ref()
                    .map_or(basis, |found| found.basis.clone());
            }
            ascent.point = sorted;
        }
        let Some(rough) = &ascent.curvature else {
            return Err(search.stalled(surface, &ascent, "posterior density"));
        };
        let factor = hessian::covariance_factor(surface, &ascent.point, rough)?;
        let gaussian = Gaussian::dense(ascent.point.position.clone(), &factor);
        Ok(Self {
            log_mass: ascent.point.value - gaussian.log_peak(),
            gaussian,
            optimum: Optimum::new(surface, &ascent, &search.ascents)?,
        })
    }
}
