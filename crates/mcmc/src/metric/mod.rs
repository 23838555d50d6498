//! The linear change of coordinates that makes a posterior as round as it can be.
//!
//! A position moves by x = A·z, where A·Aᵀ approximates the posterior's covariance (the inverse
//! of HMC's mass matrix). Momenta and forces live in the round coordinates z, so that they need
//! only plain inner products.

mod geometry;
mod panels;

use credible_core::Lanes;
use credible_math::Vector;
use nalgebra::DMatrix;

pub(crate) use geometry::{Correlation, Geometry};
use panels::Panels;

/// Which correlations between coordinates the warm-up may learn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MetricKind {
    /// Whichever of the others the warm-up's draws call for.
    #[default]
    Automatic,
    /// None: each coordinate only gets its own scale.
    Diagonal,
    /// All of them. A step then takes time in proportion to the square of the dimension.
    Dense,
    /// Those along up to 20 directions that are much wider or narrower than the rest.
    LowRank,
}

/// A [`Geometry`] in each lane, laid out for fast products: A = diag(`scales`)·C.
#[derive(Clone, Debug)]
pub(crate) struct Metric {
    /// The scale of each coordinate in each lane.
    pub(crate) scales: Vec<Lanes>,
    factor: Factor,
}

/// The matrix C.
#[derive(Clone, Debug)]
enum Factor {
    Identity,
    /// C and its transpose.
    Shared([Panels<f64>; 2]),
    PerLane([Panels<Lanes>; 2]),
    /// C = I + `expand`·`project`, which is symmetric.
    LowRank {
        project: Panels<f64>,
        expand: Panels<f64>,
        projection: Vec<Lanes>,
    },
}

impl Metric {
    /// A scale for each coordinate in each lane, and no correlation.
    pub(crate) fn diagonal(scales: Vec<Lanes>) -> Self {
        let factor = Factor::Identity;
        Self { scales, factor }
    }

    /// The same geometry in every lane.
    pub(crate) fn shared(geometry: &Geometry) -> Self {
        let factor = match &geometry.correlation {
            Correlation::None => Factor::Identity,
            Correlation::Dense(lower) => {
                Factor::Shared(Panels::and_transpose(lower.nrows(), |i, j| lower[(i, j)]))
            }
            Correlation::LowRank {
                directions,
                stretches,
            } => {
                let (order, rank) = directions.shape();
                let excess = |i, k| directions[(i, k)] * (stretches[k] - 1.0);
                Factor::LowRank {
                    project: Panels::new(rank, order, |k, i| directions[(i, k)]),
                    expand: Panels::new(order, rank, excess),
                    projection: vec![Lanes::ZERO; rank],
                }
            }
        };
        let scales = Lanes::splat_vector(&geometry.scales);
        Self { scales, factor }
    }

    /// One of `geometries` in each lane; lanes beyond them get the last.
    pub(crate) fn per_lane(geometries: &[Geometry]) -> Self {
        let source = |lane: usize| lane.min(geometries.len() - 1);
        let order = geometries[0].scales.len();
        let scale = |j| Lanes::from_fn(|lane| geometries[source(lane)].scales[j]);
        let mut metric = Self::diagonal((0..order).map(scale).collect());
        if geometries
            .iter()
            .any(|g| g.correlation != Correlation::None)
        {
            let factors: Vec<DMatrix<f64>> = geometries.iter().map(Geometry::factor).collect();
            let entry = |i, j| Lanes::from_fn(|lane| factors[source(lane)][(i, j)]);
            metric.factor = Factor::PerLane(Panels::and_transpose(order, entry));
        }
        metric
    }

    /// Whether C is the identity.
    #[inline(always)]
    pub(crate) fn is_diagonal(&self) -> bool {
        matches!(self.factor, Factor::Identity)
    }

    /// Sets `output` to C·`input`.
    pub(crate) fn correlate<V: Vector>(&mut self, input: &[Lanes], output: &mut [Lanes]) {
        self.multiply::<V>(0, input, output);
    }

    /// Sets `output` to Cᵀ·`input`.
    pub(crate) fn correlate_transposed<V: Vector>(
        &mut self,
        input: &[Lanes],
        output: &mut [Lanes],
    ) {
        self.multiply::<V>(1, input, output);
    }

    #[inline(always)]
    fn multiply<V: Vector>(&mut self, side: usize, input: &[Lanes], output: &mut [Lanes]) {
        match &mut self.factor {
            Factor::Identity => output.copy_from_slice(input),
            Factor::Shared(sides) => sides[side].multiply::<V>(input, &[], output),
            Factor::PerLane(sides) => sides[side].multiply::<V>(input, &[], output),
            Factor::LowRank {
                project,
                expand,
                projection,
            } => {
                project.multiply::<V>(input, &[], projection);
                expand.multiply::<V>(projection, input, output);
            }
        }
    }
}
