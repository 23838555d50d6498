//! Leave-one-out cross-validation by Pareto-smoothed importance sampling (Vehtari, Gelman and
//! Gabry 2017).

use std::collections::HashMap;
use std::fmt;
use std::ops::Deref;

use credible_core::PointwiseLikelihood;
use credible_draws::diagnostics::ess_mean;
use credible_draws::importance::{Tail, pareto_k_limit};
use credible_draws::moments::{mean, sum_of};
use credible_draws::text::{listing, paragraph};
use credible_math::Vector;
use rayon::prelude::*;

use super::waic::WaicTerms;
use super::{HeldOut, PredictiveLoss, Waic};
use crate::CriteriaError;
use crate::estimate::split;
use crate::scan::{ColumnWork, Outline, Scanner, add_scaled, exponentials};

/// The leave-one-out loss, with its diagnostics. It dereferences to its [`PredictiveLoss`].
#[derive(Clone, Debug, PartialEq)]
pub struct Loo {
    loss: PredictiveLoss,
    empirical_loss: f64,
    pareto_k: Vec<Option<f64>>,
    pareto_k_limit: f64,
    sources: Vec<LooSource>,
    /// The unreliable observations, with identical ones together.
    unreliable: Vec<Vec<usize>>,
    /// The Monte Carlo errors of the elpd of the reliable observations and of the others.
    errors: [f64; 2],
}

/// Where one observation's leave-one-out density came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LooSource {
    /// Importance sampling, with a Pareto k within the limit.
    Smoothed,
    /// Importance sampling, with a Pareto k above the limit. It is probably too optimistic.
    Unreliable,
    /// A refit without this observation.
    Refitted,
    /// A refit without this observation and some others, which is slightly pessimistic.
    RefittedWithOthers,
}

/// PSIS-LOO, from the log likelihoods at posterior draws.
///
/// Observations with a high Pareto k are marked; [`Loo::refit`] replaces them.
///
/// # Errors
/// As for [`waic`](crate::waic).
pub fn loo(table: &dyn PointwiseLikelihood) -> Result<Loo, CriteriaError> {
    Ok(waic_and_loo(table)?.1)
}

/// WAIC and PSIS-LOO, from one pass over the table.
///
/// # Errors
/// As for [`waic`](crate::waic).
pub fn waic_and_loo(table: &dyn PointwiseLikelihood) -> Result<(Waic, Loo), CriteriaError> {
    let scanner = Scanner::new(table)?;
    let work = LooWork {
        relative_efficiency: relative_efficiency(&scanner),
        limit: pareto_k_limit(scanner.draws),
    };
    let (columns, influences) = scanner.scan(&scanner.multiplicities(), &work)?;
    let [of_density, of_variance, of_reliable, of_unreliable] = influences;
    let (waic_terms, columns): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
    let waic = Waic::assemble(&scanner, &waic_terms, &[of_density, of_variance]);

    let terms = || scanner.columns.iter().map(|&column| columns[column]);
    let mut sources = vec![LooSource::Smoothed; scanner.columns.len()];
    let (mut unreliable, mut places) = (Vec::<Vec<usize>>::new(), HashMap::new());
    for (observation, _) in terms()
        .enumerate()
        .filter(|(_, t)| work.is_high(t.pareto_k))
    {
        sources[observation] = LooSource::Unreliable;
        let place = places
            .entry(scanner.columns[observation])
            .or_insert_with(|| {
                unreliable.push(Vec::new());
                unreliable.len() - 1
            });
        unreliable[*place].push(observation);
    }
    let errors = [scanner.error(&of_reliable), scanner.error(&of_unreliable)];
    let pointwise = terms().map(|terms| terms.elpd).collect();
    let loo = Loo {
        loss: PredictiveLoss::new("LOO", pointwise, errors[0].hypot(errors[1])),
        empirical_loss: waic.empirical_loss().value,
        pareto_k: terms().map(|terms| terms.pareto_k).collect(),
        pareto_k_limit: work.limit,
        sources,
        unreliable,
        errors,
    };
    Ok((waic, loo))
}

/// ESS over draws, averaged over a few columns. It sets only the length of the fitted tails.
fn relative_efficiency(scanner: &Scanner) -> f64 {
    if scanner.chain_lengths.len() == 1 {
        return 1.0;
    }
    let values = scanner.first_columns();
    let size = |column| ess_mean(&split(column, &scanner.chain_lengths));
    let sizes: Vec<f64> = values.chunks(scanner.draws).flat_map(size).collect();
    // `min` also turns the NaN of no usable column into 1.
    (mean(&sizes) / scanner.draws as f64).min(1.0)
}

impl Loo {
    /// n · (LOO − T), the effective number of parameters, which loo calls `p_loo`.
    pub fn effective_parameters(&self) -> f64 {
        (self.loss() - self.empirical_loss) * self.count()
    }

    /// Each observation's Pareto k, or `None` where its likelihood hardly varies, so that k does
    /// not apply.
    pub fn pareto_k(&self) -> &[Option<f64>] {
        &self.pareto_k
    }

    /// The largest Pareto k that this many draws can be trusted with.
    pub fn pareto_k_limit(&self) -> f64 {
        self.pareto_k_limit
    }

    /// Where each observation's term came from.
    pub fn sources(&self) -> &[LooSource] {
        &self.sources
    }

    /// The observations whose terms came from `source`.
    pub fn observations_from(&self, source: LooSource) -> Vec<usize> {
        let observations = 0..self.sources.len();
        observations
            .filter(|&i| self.sources[i] == source)
            .collect()
    }

    /// Whether every observation with a high Pareto k has been refitted.
    pub fn is_reliable(&self) -> bool {
        self.unreliable.is_empty()
    }

    /// Replaces the unreliable terms by refitting, at most `budget` times and in parallel.
    ///
    /// `refit` gets a refit's number and the observations to leave out. It fits the model to the
    /// rest and returns their [`HeldOut`] densities, or `None` if that fit is not to be trusted.
    /// Identical observations need only one refit. If the budget is too small to leave each out
    /// alone, they are dealt among the refits, as in K-fold cross-validation.
    ///
    /// # Errors
    /// The first error of `refit`, or if it answers for other observations.
    pub fn refit<E: From<CriteriaError> + Send>(
        mut self,
        budget: usize,
        refit: impl Fn(usize, &[usize]) -> Result<Option<HeldOut>, E> + Sync,
    ) -> Result<Self, E> {
        let refits = budget.min(self.unreliable.len());
        if refits == 0 {
            return Ok(self);
        }
        let mut hands = vec![Vec::new(); refits];
        for (index, identical) in self.unreliable.drain(..).enumerate() {
            hands[index % refits].push(identical);
        }
        let run = |(number, hand): (usize, &Vec<Vec<usize>>)| -> Result<_, E> {
            let left_out: Vec<usize> = hand.iter().map(|identical| identical[0]).collect();
            let held_out = refit(number, &left_out)?;
            Ok(held_out.map(|held| held.of(&left_out)).transpose()?)
        };
        let results: Vec<_> = hands.par_iter().enumerate().map(run).collect();
        for (hand, held_out) in hands.into_iter().zip(results) {
            match held_out? {
                Some(held_out) => self.replace(&hand, &held_out),
                None => self.unreliable.extend(hand),
            }
        }
        if self.is_reliable() {
            self.errors[1] = 0.0;
        }
        self.loss.elpd_mcse = self.errors[0].hypot(self.errors[1]);
        Ok(self)
    }

    fn replace(&mut self, hand: &[Vec<usize>], held_out: &HeldOut) {
        let source = match hand.len() {
            1 => LooSource::Refitted,
            _ => LooSource::RefittedWithOthers,
        };
        for (identical, &elpd) in hand.iter().zip(&held_out.pointwise_elpd) {
            for &observation in identical {
                self.loss.pointwise_elpd[observation] = elpd;
                self.sources[observation] = source;
            }
        }
        let copies = hand.iter().map(Vec::len).max().unwrap_or(1);
        self.errors[0] = self.errors[0].hypot(held_out.elpd_mcse * copies as f64);
    }

    /// What was done about high Pareto k, or remains to be done, in whole sentences.
    pub(crate) fn remarks(&self) -> impl Iterator<Item = String> {
        let outcomes = [
            (
                LooSource::Refitted,
                "The model was refitted, so LOO is exact there.",
            ),
            (
                LooSource::RefittedWithOthers,
                "The model was refitted without several at a time, which is a little pessimistic.",
            ),
            (
                LooSource::Unreliable,
                "No sound refit replaces it, so LOO is probably too optimistic.",
            ),
        ];
        outcomes.into_iter().filter_map(|(source, outcome)| {
            let (found, limit) = (self.observations_from(source), self.pareto_k_limit);
            let noun = if found.len() == 1 {
                "observation"
            } else {
                "observations"
            };
            let list = listing(&found);
            let remark = format!("Pareto k is above {limit:.2} for {noun} {list}. {outcome}");
            (!found.is_empty()).then_some(remark)
        })
    }
}

impl Deref for Loo {
    type Target = PredictiveLoss;

    fn deref(&self) -> &PredictiveLoss {
        &self.loss
    }
}

impl fmt::Display for Loo {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let effective = self.effective_parameters();
        write!(
            formatter,
            "{}\n  effective parameters {effective:.2}",
            self.loss
        )?;
        if let Some(largest) = self.pareto_k.iter().flatten().copied().reduce(f64::max) {
            write!(formatter, ", largest Pareto k {largest:.2}")?;
        }
        self.remarks()
            .try_for_each(|remark| write!(formatter, "\n{}", paragraph("  ", &remark)))
    }
}

#[derive(Clone, Copy, Default)]
struct LooTerms {
    elpd: f64,
    pareto_k: Option<f64>,
}

struct LooWork {
    relative_efficiency: f64,
    limit: f64,
}

impl LooWork {
    fn is_high(&self, pareto_k: Option<f64>) -> bool {
        pareto_k.is_some_and(|k| k > self.limit)
    }
}

impl ColumnWork<4> for LooWork {
    type Output = (WaicTerms, LooTerms);

    #[inline(always)]
    fn work<V: Vector>(
        &self,
        column: &[f64],
        weight: f64,
        ratios: &mut [f64],
        [of_density, of_variance, of_reliable, of_unreliable]: &mut [Vec<f64>; 4],
    ) -> Result<Self::Output, usize> {
        let outline = Outline::of(column)?;
        let waic = WaicTerms::of::<V>(column, outline, weight, ratios, [of_density, of_variance]);
        // Leaving an observation out weighs each draw by 1/likelihood, here scaled to at most 1.
        let smallest = outline.smallest;
        exponentials::<V>(column, smallest, -1.0, ratios);
        let Tail {
            pareto_k,
            replacements,
        } = Tail::smooth(ratios, self.relative_efficiency);
        let influences = if self.is_high(pareto_k) {
            of_unreliable
        } else {
            of_reliable
        };

        // Weight × likelihood is the same for every draw that smoothing leaves alone, so only the
        // tail's products need adding up.
        let draws = column.len() as f64;
        let gains = replacements
            .iter()
            .map(|&(draw, new)| (draw, (new / ratios[draw] - 1.0) / draws));
        let mean_product = 1.0 + gains.clone().map(|(_, gain)| gain).sum::<f64>();
        for (draw, gain) in gains {
            influences[draw] += weight * draws * (gain / mean_product);
        }
        for &(draw, smoothed) in &replacements {
            ratios[draw] = smoothed;
        }
        let mean_ratio = sum_of(ratios, |ratio| ratio) / draws;
        add_scaled(influences, -weight / mean_ratio, ratios);
        let elpd = smallest + mean_product.ln() - mean_ratio.ln();
        Ok((waic, LooTerms { elpd, pareto_k }))
    }
}
