//! Finite mixtures, sampled with a latent label for each observation (Diebolt and Robert 1994).
//!
//! A sweep draws the labels given the components, and the components given the labels. Only sums
//! over each component's observations are kept, never the labels themselves.

pub(crate) mod gaussian;

mod membership;
pub(crate) mod poisson;
mod rows;
mod start;

pub use membership::Membership;
pub(crate) use rows::Rows;

use credible_core::Stream;
use credible_math::{Lanes, Vector};
use rand::RngExt;
use rand::distr::Open01;

/// Log probabilities are kept above this, so that no product of them is a slow subnormal number.
const NEGLIGIBLE: f64 = -300.0;

/// The components of a mixture at one draw.
trait Components: Sync {
    /// Fills `terms` with each component's log weight and log density at eight observations, up to
    /// a constant that the components share.
    fn log_terms<V: Vector>(&self, block: &[Lanes], terms: &mut [Lanes]);

    /// Fills `terms` with each component's probability given each of eight observations, and
    /// returns their log likelihoods up to that constant.
    #[inline(always)]
    fn probabilities<V: Vector>(&self, block: &[Lanes], terms: &mut [Lanes]) -> V {
        self.log_terms::<V>(block, terms);
        let mut largest = V::from(f64::NEG_INFINITY);
        for term in terms.iter() {
            largest = largest.max(V::load(term));
        }
        let mut total = V::from(0.0);
        for term in terms.iter_mut() {
            let relative = (V::load(term) - largest).max(NEGLIGIBLE).decay();
            total = total + relative;
            *term = relative.store();
        }
        let share = total.recip();
        for term in terms {
            *term = (V::load(term) * share).store();
        }
        largest + total.ln()
    }
}

/// The components' indices, by rising `key`.
fn order_by(components: usize, key: impl Fn(usize) -> f64) -> Vec<usize> {
    let mut order: Vec<usize> = (0..components).collect();
    order.sort_by(|&a, &b| key(a).total_cmp(&key(b)));
    order
}

#[inline(always)]
fn lane_sum(lanes: Lanes) -> f64 {
    lanes.0.iter().sum()
}

/// Eight uniform numbers strictly between zero and one.
#[inline(always)]
fn uniforms<V: Vector>(stream: &mut Stream) -> V {
    let mut lanes = Lanes::ZERO;
    for lane in &mut lanes.0 {
        *lane = stream.sample(Open01);
    }
    V::load(&lanes)
}
