//! Checks on each element's draws, and telling apart the ways in which chains fail to mix.

use super::finding;
use crate::convergence::Convergence;
use crate::diagnostics::{self, Undefined};
use crate::names::element_name;
use crate::text::listing;
use crate::{Cause, Dependence, Draws, Finding, Statistic, Verdict};

/// Chains with an R-hat above this are far apart, and it is worth asking why.
const R_HAT_APART: f64 = 1.2;
/// A chain has settled if its own ESS is above this.
const ESS_SETTLED: f64 = 50.0;
/// A random walk's own ESS stays below this however long it runs.
const ESS_WANDERING: f64 = 15.0;

pub(super) fn findings(draws: &Draws, elements: &[Convergence]) -> Vec<Finding> {
    let checks = Checks { draws, elements };
    let disagreement = checks.disagreement().or_else(|| checks.density_disagrees());
    // More draws cure neither separate modes nor an improper posterior, so do not advise them.
    let is_slow = |found: &Finding| found.cause == Cause::NotMixed;
    let low_size = disagreement.as_ref().is_none_or(is_slow);
    let low_size = low_size.then(|| checks.low_size()).flatten();
    let found = [
        checks.not_finite(),
        checks.unbounded(),
        disagreement,
        low_size,
        checks.heavy_tails(),
    ];
    found.into_iter().flatten().collect()
}

pub(super) fn smaller_ess(element: &Convergence) -> Option<f64> {
    let sizes = [element.ess_bulk, element.ess_tail];
    sizes.into_iter().flatten().reduce(f64::min)
}

struct Checks<'a> {
    draws: &'a Draws,
    elements: &'a [Convergence],
}

/// The elements that fail one check.
struct Offenders {
    /// Their names, worst first.
    names: String,
    worst_element: usize,
    worst_score: f64,
}

impl Checks<'_> {
    /// The elements that `score` gives a score, of which the highest is the worst.
    fn offenders(&self, score: impl Fn(&Convergence) -> Option<f64>) -> Option<Offenders> {
        let elements = self.elements.iter().enumerate();
        let scored = elements.filter_map(|(index, element)| Some((index, score(element)?)));
        let mut scored: Vec<(usize, f64)> = scored.collect();
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        let &(worst_element, worst_score) = scored.first()?;
        // Only the names that are shown are looked up.
        let name = |&(element, _): &(usize, f64)| {
            std::fmt::from_fn(move |formatter| {
                write!(
                    formatter,
                    "`{}`",
                    element_name(self.draws.layout(), element)
                )
            })
        };
        Some(Offenders {
            names: listing(scored.iter().map(name)),
            worst_element,
            worst_score,
        })
    }

    fn not_finite(&self) -> Option<Finding> {
        let found = self.offenders(|e| (e.r_hat == Err(Undefined::NotFinite)).then_some(0.0))?;
        let problem = format!("Some draws of {} are infinite or NaN.", found.names);
        let remedy = "Look for an overflow, a division by zero, or an improper posterior.";
        Some(finding(Cause::NotFinite, true, problem, remedy))
    }

    fn unbounded(&self) -> Option<Finding> {
        let found = self.offenders(|element| element.unbounded.then_some(0.0))?;
        let problem = format!(
            "The draws of {} spread to the limits of floating-point numbers, so the posterior is \
             probably improper.",
            found.names
        );
        Some(finding(
            Cause::Drift,
            true,
            problem,
            "Give them proper priors.",
        ))
    }

    fn heavy_tails(&self) -> Option<Finding> {
        let found = self.offenders(|element| element.heavy_tails.then_some(0.0))?;
        let problem = format!(
            "The tails of {} are so heavy that the mean, sd and MCSE are unreliable.",
            found.names
        );
        let remedy = "Report quantiles instead, or use a lighter-tailed prior.";
        Some(finding(Cause::HeavyTails, false, problem, remedy))
    }

    fn low_size(&self) -> Option<Finding> {
        let shortfall =
            |size: f64| (size < Verdict::ESS_WARNING).then(|| Verdict::ESS_WARNING / size);
        let found = self.offenders(|element| smaller_ess(element).and_then(shortfall))?;
        let size = Verdict::ESS_WARNING / found.worst_score;
        let problem = format!(
            "The draws of {} are worth as few as {:.0} independent ones, where reliable \
             estimates need {}.",
            found.names,
            size.floor(),
            Verdict::ESS_WARNING
        );
        let factor = found.worst_score.ceil();
        let remedy = format!("Take at least {factor} times as many draws.");
        let failed = size < Verdict::ESS_FAILURE;
        Some(finding(Cause::LowEffectiveSize, failed, problem, remedy))
    }

    fn disagreement(&self) -> Option<Finding> {
        let found =
            self.offenders(|e| e.r_hat.ok().filter(|&r_hat| r_hat > Verdict::R_HAT_WARNING))?;
        // An indicator that is constant within each chain has an infinite R-hat, and shows nothing
        // of how the chains move.
        let moving = self.offenders(|e| e.r_hat.ok().filter(|&r| r.is_finite() && r > R_HAT_APART));
        let element = moving.as_ref().unwrap_or(&found).worst_element;
        let chains = self.draws.chains().iter().filter(|chain| !chain.is_empty());
        let worst = chains.map(|chain| chain.column(element).collect());
        let worst: Vec<Vec<f64>> = worst.collect();
        Some(explain(&found.names, found.worst_score, &worst))
    }

    /// In many dimensions the log density can show what no single element does.
    fn density_disagrees(&self) -> Option<Finding> {
        let chains = self.draws.statistic(Statistic::LogDensity)?;
        let is_markov = self.draws.dependence() == Dependence::Markov;
        let r_hat = is_markov.then(|| diagnostics::r_hat(&chains))?.ok()?;
        (r_hat > Verdict::R_HAT_FAILURE).then(|| explain("the log density", r_hat, &chains))
    }
}

/// Says why `chains` of the worst of `names` have a high R-hat, by looking at each alone.
fn explain(names: &str, r_hat: f64, chains: &[impl AsRef<[f64]>]) -> Finding {
    let alone = chains
        .iter()
        .flat_map(|chain| diagnostics::ess_bulk(&[chain]));
    let mut alone: Vec<f64> = alone.collect();
    alone.sort_by(f64::total_cmp);
    let typical = alone.get(alone.len() / 2).copied();
    let seen = format!("{names} (R-hat up to {r_hat:.3})");
    let (cause, problem, remedy) = match typical {
        Some(own) if r_hat > R_HAT_APART && own > ESS_SETTLED => (
            Cause::SeparateModes,
            format!(
                "The chains have settled in different places for {seen}, so the posterior \
                 probably has several modes, and these draws do not weigh them rightly."
            ),
            "Use parallel tempering or sequential Monte Carlo, or rule out the unwanted modes \
             with a constraint or a prior.",
        ),
        Some(own) if r_hat > R_HAT_APART && own < ESS_WANDERING => (
            Cause::Drift,
            format!(
                "The chains wander without settling for {seen}. Either they move too slowly, or \
                 the data and priors do not pin these down and the posterior is improper."
            ),
            "Give them proper priors and remove redundant parameters; if they have those, use a \
             longer warm-up and more draws.",
        ),
        _ => (
            Cause::NotMixed,
            format!("The chains do not agree yet on {seen}."),
            "Use a longer warm-up and more draws.",
        ),
    };
    finding(cause, r_hat > Verdict::R_HAT_FAILURE, problem, remedy)
}
