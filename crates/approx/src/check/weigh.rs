//! Drawing from an approximation and weighting the draws, with more of them where that helps.

use credible_core::Stream;
use credible_draws::importance::Weights;

use super::width::widest;
use super::{Evaluated, Proposal, Trust};
use crate::method::{Fitted, most_draws};
use crate::surface::Surface;
use crate::{ApproxError, Estimate};

/// Log ratios that span less than this differ only by the rounding of an exact approximation.
const EXACT: f64 = 1e-5;
/// A doubtful tail is explored at these spreads, each with a quarter as many draws again.
const WIDER: [f64; 2] = [1.4, 2.0];
/// The draws are doubled until they are worth this share of those asked for, and k is good.
const ENOUGH: f64 = 0.5;
/// They never exceed this multiple of those asked for.
const MOST_EFFORT: usize = 12;

/// Weighted draws, of which the first come from the approximation itself.
pub(crate) struct Weighed {
    pub(crate) draws: Evaluated,
    pub(crate) weights: Weights,
    pub(crate) trust: Trust,
    pub(crate) elbo: Estimate,
}

/// Weights `count` draws, and then as many more as the verdict or the accuracy needs. Earlier
/// draws are always kept, so whatever they showed against the approximation still counts.
pub(crate) fn weigh(
    surface: &mut Surface,
    fitted: &Fitted,
    count: usize,
    stream: &mut Stream,
) -> Result<Weighed, ApproxError> {
    let mut proposal = Proposal::new(&fitted.components);
    let mut draws = Evaluated::at(surface, proposal.draw(1.0, count, stream));
    let ratios = draws.ratios(&proposal);
    let elbo = Estimate::mean_of(&ratios);
    let mut ratios = draws.restrict(ratios);
    if ratios
        .iter()
        .all(|ratio| (ratio - elbo.value).abs() < EXACT)
    {
        ratios.fill(elbo.value);
    }
    let mut weights = Weights::smooth(&ratios)?;
    let mut trust = Trust::new(
        &weights,
        widest(surface, &proposal, stream),
        fitted.missed_mass,
    );

    let budget = most_draws(surface.target).min(MOST_EFFORT * count);
    loop {
        let (drawn, so_far) = (trust.weighted_draws, proposal.batches());
        let is_rough = trust.has_doubtful_k() || trust.effective_size < ENOUGH * count as f64;
        let further = if so_far.len() == 1 && trust.hangs_on_the_tail() {
            WIDER.map(|spread| (spread, drawn / 4)).into()
        } else if trust.is_reliable() && is_rough {
            so_far.to_vec()
        } else {
            break;
        };
        if drawn + further.iter().map(|&(_, count)| count).sum::<usize>() > budget {
            break;
        }
        for (spread, count) in further {
            draws.append(Evaluated::at(surface, proposal.draw(spread, count, stream)));
        }
        weights = Weights::smooth(&draws.restrict(draws.ratios(&proposal)))?;
        // The width has passed already.
        trust = Trust::new(&weights, None, fitted.missed_mass);
    }
    Ok(Weighed {
        draws,
        weights,
        trust,
        elbo,
    })
}
