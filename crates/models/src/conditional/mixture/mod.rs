//! Finite mixtures, sampled with a latent label for each observation (Diebolt and Robert 1994).
//!
//! A sweep draws the labels given the components, and the components given the labels. Only sums
//! over each component's observations are kept, never the labels themselves.

mod centres;
mod chain;
pub(crate) mod gaussian;

mod membership;
pub(crate) mod poisson;
mod rows;

pub(crate) use chain::{MixtureConditionals, STARTS};
pub use membership::Membership;
pub(crate) use rows::Rows;

use credible_core::Stream;
use credible_math::{Lanes, Real, Vector};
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

/// Sorts `components` by rising `key`, and says whether any moved.
fn sort_by<T>(components: &mut [T], key: impl Fn(&T) -> f64) -> bool {
    let moved = !components.is_sorted_by_key(&key);
    components.sort_by(|a, b| key(a).total_cmp(&key(b)));
    moved
}

/// One weight's part of a Dirichlet log density.
fn log_dirichlet_term(concentration: f64, log_weight: f64) -> f64 {
    (concentration - 1.0) * log_weight - concentration.log_gamma()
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
