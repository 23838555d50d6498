//! A mixture of normals that imitates a posterior, grown by splitting and fitted by EM.
//!
//! Each component is doubled by a wider one of small weight, so that the tails are not too light
//! (the defensive mixture of Hesterberg 1995). Held-out points decide how many components there are.

use std::marker::PhantomData;

use credible_core::{Lanes, Stream};
use credible_math::Vector;
use rand::RngExt;
use rand_distr::StandardNormal;

use super::component::{Component, Covariance, sum};
use super::points::Points;

/// The components are split this many times at most, into 16.
const MOST_SPLITS: usize = 4;
const EM_STEPS: usize = 8;
/// The gain in held-out log density, for each point, that a split has to bring.
const WORTHWHILE_GAIN: f64 = 0.01;
/// Above this dimension, correlations cost more to fit and evaluate than they can be worth.
const LARGEST_DENSE: usize = 512;
/// With this many points for each pair of coordinates, correlations cannot do much harm.
const POINTS_PER_CORRELATION: usize = 20;
/// The share of each component that is drawn from its wider double.
const WIDE_SHARE: f64 = 0.08;

/// A density that can be drawn from and evaluated with the vector type `V`.
pub(super) struct Proposal<V> {
    components: Vec<Component>,
    dimension: usize,
    vector: PhantomData<V>,
}

/// For each component, how much each point of each group belongs to it.
type Memberships = Vec<Vec<Lanes>>;

impl<V: Vector> Proposal<V> {
    /// Fits the points. Fails if they do not vary in every coordinate.
    pub(super) fn fit(points: &Points) -> Option<Self> {
        // Neighbouring draws are correlated, so they are held out in runs of several groups.
        let run = (points.group_count() / 32).max(1);
        let is_held_out = |group: usize| group / run % 4 == 3;
        let training = points.select(|group| !is_held_out(group));
        let held_out = points.select(is_held_out);
        let scored = |proposal: Self| (proposal.mean_log_density(&held_out), proposal);

        let dimension = points.dimension();
        let everyone = vec![vec![Lanes::ONE; training.group_count()]];
        let single = |covariance| Self::maximise(&training, &everyone, covariance).map(scored);
        let diagonal = single(Covariance::Diagonal)?;
        let plenty = training.len() >= POINTS_PER_CORRELATION * dimension * dimension / 2;
        let dense = (dimension <= LARGEST_DENSE).then(|| single(Covariance::Dense));
        let (covariance, (mut score, mut best)) = match dense.flatten() {
            Some(dense) if plenty || dense.0 > diagonal.0 => (Covariance::Dense, dense),
            _ => (Covariance::Diagonal, diagonal),
        };

        for _ in 0..MOST_SPLITS {
            let split = Self::maximise(&training, &best.split(&training), covariance);
            let refined = split.map(|split| split.refined(&training, covariance, EM_STEPS));
            match refined.map(scored) {
                Some(grown) if grown.0 > score + WORTHWHILE_GAIN => (score, best) = grown,
                _ => break,
            }
        }
        Some(best.refined(&points.select(|_| true), covariance, 2))
    }

    /// Gives `share` of the weight to `other`, if there is one.
    pub(super) fn blended(mut self, other: Option<Self>, share: f64) -> Self {
        if let Some(Self { mut components, .. }) = other {
            self.components
                .iter_mut()
                .for_each(|c| c.scale_weight(1.0 - share));
            components.iter_mut().for_each(|c| c.scale_weight(share));
            self.components.append(&mut components);
        }
        self
    }

    /// The M step. Components with too few members are dropped.
    fn maximise(
        points: &Points,
        memberships: &Memberships,
        covariance: Covariance,
    ) -> Option<Self> {
        let fit = |members: &Vec<Lanes>| Component::fit::<V>(points, members, covariance);
        let mut components: Vec<Component> = memberships.iter().filter_map(fit).collect();
        let kept: f64 = components.iter().map(|component| component.weight).sum();
        components
            .iter_mut()
            .for_each(|c| c.scale_weight(kept.recip()));
        (!components.is_empty()).then_some(Self {
            components,
            dimension: points.dimension(),
            vector: PhantomData,
        })
    }

    /// The E step.
    fn memberships(&self, points: &Points) -> Memberships {
        let groups = points.group_count();
        let mut memberships = vec![vec![Lanes::ZERO; groups]; self.components.len()];
        let mut white = vec![Lanes::ZERO; self.dimension];
        V::vectorize(
            #[inline(always)]
            || {
                for group in 0..groups {
                    let mut largest = V::from(f64::NEG_INFINITY);
                    for (component, members) in self.components.iter().zip(&mut memberships) {
                        let distance: V = component.whiten(points.group(group), &mut white);
                        let log_density = distance.mul_add(-0.5, component.log_height);
                        largest = largest.max(log_density);
                        members[group] = log_density.store();
                    }
                    let mut total = V::from(0.0);
                    for members in &mut memberships {
                        // The floor keeps subnormal numbers, which are slow, out of the M step.
                        let density = (V::load(&members[group]) - largest).max(-100.0).decay();
                        total = total + density;
                        members[group] = density.store();
                    }
                    let scale = total.recip();
                    for members in &mut memberships {
                        members[group] = (V::load(&members[group]) * scale).store();
                    }
                }
            },
        );
        memberships
    }

    fn refined(mut self, points: &Points, covariance: Covariance, steps: usize) -> Self {
        for _ in 0..steps {
            match Self::maximise(points, &self.memberships(points), covariance) {
                Some(better) => self = better,
                None => break,
            }
        }
        self
    }

    /// Cuts each component's members in two, across the direction in which they are least normal.
    fn split(&self, points: &Points) -> Memberships {
        let mut halves = Memberships::new();
        let mut white = vec![Lanes::ZERO; self.dimension];
        for (component, members) in self.components.iter().zip(self.memberships(points)) {
            let Some(direction) = Self::least_normal(component, points, &members) else {
                continue;
            };
            let (mut below, mut above) = (members.clone(), members);
            V::vectorize(
                #[inline(always)]
                || {
                    for (group, (below, above)) in below.iter_mut().zip(&mut above).enumerate() {
                        component.whiten::<V>(points.group(group), &mut white);
                        let is_below = V::load(&white[direction]).less_than(0.0);
                        *below = is_below.select(V::load(below), 0.0).store();
                        *above = is_below.select(0.0, V::load(above)).store();
                    }
                },
            );
            halves.extend([below, above]);
        }
        halves
    }

    /// The whitened coordinate with the largest Jarque-Bera statistic.
    fn least_normal(component: &Component, points: &Points, members: &[Lanes]) -> Option<usize> {
        let mut white = vec![Lanes::ZERO; points.dimension()];
        let mut powers = vec![[Lanes::ZERO; 2]; points.dimension()];
        V::vectorize(
            #[inline(always)]
            || {
                for (group, weight) in members.iter().enumerate() {
                    component.whiten::<V>(points.group(group), &mut white);
                    for ([third, fourth], z) in powers.iter_mut().zip(&white) {
                        let cube = V::load(z).powi(3) * V::load(weight);
                        *third = (V::load(third) + cube).store();
                        *fourth = cube.mul_add(V::load(z), V::load(fourth)).store();
                    }
                }
            },
        );
        let count: f64 = members.iter().map(sum).sum();
        let statistic = |j: usize| {
            let [skewness, kurtosis] = powers[j].map(|total| sum(&total) / count);
            skewness.powi(2) + (kurtosis - 3.0).powi(2) / 4.0
        };
        (0..powers.len()).max_by(|&a, &b| statistic(a).total_cmp(&statistic(b)))
    }

    /// How many times larger the variance of a wide double is. The factor falls with the
    /// dimension, as the shell that holds a normal's mass thins.
    fn widening(&self) -> f64 {
        1.0 + 6.0 / (self.dimension.max(1) as f64).sqrt()
    }

    /// The log density of a group of positions. `white` is scratch space of the same length.
    pub(super) fn log_density(&self, positions: &[Lanes], white: &mut [Lanes]) -> Lanes {
        let widening = self.widening();
        let narrow = (-WIDE_SHARE).ln_1p();
        let wide = WIDE_SHARE.ln() - 0.5 * self.dimension as f64 * widening.ln();
        V::vectorize(
            #[inline(always)]
            || {
                let (mut largest, mut total) = (V::from(f64::MIN), V::from(0.0));
                for component in &self.components {
                    let distance: V = component.whiten(positions, white);
                    let near = distance.mul_add(-0.5, component.log_height + narrow);
                    let far = distance.mul_add(-0.5 / widening, component.log_height + wide);
                    let raised = largest.max(near).max(far);
                    total = total * (largest - raised).decay()
                        + (near - raised).decay()
                        + (far - raised).decay();
                    largest = raised;
                }
                (largest + total.ln()).store()
            },
        )
    }

    fn mean_log_density(&self, points: &Points) -> f64 {
        let mut white = vec![Lanes::ZERO; self.dimension];
        let groups = 0..points.group_count();
        let sums = groups.map(|group| sum(&self.log_density(points.group(group), &mut white)));
        sums.sum::<f64>() / points.len() as f64
    }

    /// Draws a group of positions from the component that lies at `quantile` of the weights.
    /// Evenly spread quantiles make a stratified sample.
    pub(super) fn draw(&self, quantile: f64, stream: &mut Stream, positions: &mut [Lanes]) {
        let (mut rest, mut chosen) = (quantile, 0);
        while chosen + 1 < self.components.len() && rest >= self.components[chosen].weight {
            rest -= self.components[chosen].weight;
            chosen += 1;
        }
        let component = &self.components[chosen];
        let is_wide = rest < WIDE_SHARE * component.weight;
        let scale = if is_wide { self.widening().sqrt() } else { 1.0 };
        positions.fill_with(|| Lanes::from_fn(|_| scale * stream.sample::<f64, _>(StandardNormal)));
        V::vectorize(
            #[inline(always)]
            || component.colour::<V>(positions),
        );
    }
}
