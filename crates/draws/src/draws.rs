//! The draws of a whole run, whatever method made them.

use std::collections::HashSet;
use std::ops::Range;

use credible_core::Layout;

use crate::convergence::Examined;
use crate::{Chain, DrawsError, Finding, Statistic, names};

/// How the draws depend on each other, which decides the diagnostics that apply.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dependence {
    /// Markov chains, whose convergence has to be checked.
    Markov,
    /// Independent draws, each of which counts in full.
    Independent,
    /// Draws resampled from weighted ones, in no particular order and possibly with repeats.
    Resampled {
        /// How many independent draws the weighted ones were worth.
        effective_size: f64,
    },
}

/// Named draws from a posterior, in chains that may differ in length.
///
/// ```
/// use credible_draws::{Chain, Draws, Layout, Shape, Variable};
///
/// let layout = Layout::from_iter([Variable::new("theta", Shape::Vector(2))]);
/// let chain = Chain::from_iter([[0.1, 5.0], [0.3, 7.0]]);
/// let draws = Draws::new("my sampler", layout, vec![chain])?;
/// assert_eq!(draws.values("theta[1]")?, [5.0, 7.0]);
/// assert_eq!(draws.mean("theta[1]")?, 6.0);
/// assert_eq!(draws.means("theta")?, [0.2, 6.0]);
/// # Ok::<(), credible_draws::DrawsError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Draws {
    method: String,
    layout: Layout,
    chains: Vec<Chain>,
    inverse_temperature: f64,
    dependence: Dependence,
    complete: bool,
    findings: Vec<Finding>,
    pub(crate) examined: Examined,
}

impl Draws {
    /// The complete Markov chains that `method` drew from the untempered posterior. The `with_`
    /// methods say otherwise.
    ///
    /// # Errors
    /// If two variables share a name, a draw does not fit the layout, or a chain has positions or
    /// a statistic for only some of its draws.
    pub fn new(
        method: impl Into<String>,
        layout: Layout,
        mut chains: Vec<Chain>,
    ) -> Result<Self, DrawsError> {
        let mut seen = HashSet::new();
        if let Some((twice, _)) = layout.variables().find(|(v, _)| !seen.insert(&v.name)) {
            let name = twice.name.clone();
            return Err(DrawsError::DuplicateName { name });
        }
        for (chain, draws) in chains.iter_mut().enumerate() {
            if let Some(reason) = draws.flaw(layout.len()) {
                return Err(DrawsError::MalformedChain { chain, reason });
            }
            draws.settle();
        }
        Ok(Self {
            method: method.into(),
            layout,
            chains,
            inverse_temperature: 1.0,
            dependence: Dependence::Markov,
            complete: true,
            findings: Vec::new(),
            examined: Examined::default(),
        })
    }

    /// Says that the draws come from likelihood^β × prior.
    pub fn with_inverse_temperature(mut self, inverse_temperature: f64) -> Self {
        self.inverse_temperature = inverse_temperature;
        self
    }

    /// Says how the draws depend on each other.
    pub fn with_dependence(mut self, dependence: Dependence) -> Self {
        self.dependence = dependence;
        self.examined = Examined::default();
        self
    }

    /// Says whether the run reached its end, or was cancelled.
    pub fn with_complete(mut self, complete: bool) -> Self {
        self.complete = complete;
        self
    }

    /// Adds the method's own findings to the verdict. An `Option` will do.
    pub fn with_findings(mut self, findings: impl IntoIterator<Item = Finding>) -> Self {
        for finding in findings {
            if !self.findings.contains(&finding) {
                self.findings.push(finding);
            }
        }
        self
    }

    /// The name of the method, such as `NUTS`.
    pub fn method(&self) -> &str {
        &self.method
    }

    /// The names and shapes of the values in a draw.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The chains.
    pub fn chains(&self) -> &[Chain] {
        &self.chains
    }

    /// The β of likelihood^β × prior: 1 for the posterior and 0 for the prior.
    pub fn inverse_temperature(&self) -> f64 {
        self.inverse_temperature
    }

    /// How the draws depend on each other.
    pub fn dependence(&self) -> Dependence {
        self.dependence
    }

    /// Whether the run reached its end.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// What the method itself reported. The verdict includes it.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The number of draws in all chains together.
    pub fn len(&self) -> usize {
        self.chains.iter().map(Chain::len).sum()
    }

    /// Whether there is no draw.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number of draws in each chain.
    pub fn chain_lengths(&self) -> Vec<usize> {
        self.chains.iter().map(Chain::len).collect()
    }

    /// The values of each draw, chain by chain.
    pub fn iter(&self) -> impl Iterator<Item = &[f64]> + Clone {
        self.chains.iter().flat_map(Chain::iter)
    }

    /// Where a variable (`theta`) or one element (`theta[3]`) lies in a draw.
    ///
    /// # Errors
    /// If there is no such name. The message suggests the nearest.
    pub fn range(&self, name: &str) -> Result<Range<usize>, DrawsError> {
        names::resolve(&self.layout, name)
    }

    /// Where a scalar (`mu`) or one element (`theta[3]`) lies in a draw.
    ///
    /// # Errors
    /// If there is no such name, or it names several elements.
    pub fn index(&self, name: &str) -> Result<usize, DrawsError> {
        names::resolve_one(&self.layout, name)
    }

    /// Every draw of a scalar or one element, chain by chain.
    ///
    /// # Errors
    /// As for [`index`](Self::index).
    pub fn values(&self, name: &str) -> Result<Vec<f64>, DrawsError> {
        let element = self.index(name)?;
        Ok(self.iter().map(|draw| draw[element]).collect())
    }

    /// The draws of a scalar or one element, with a vector for each chain.
    ///
    /// # Errors
    /// As for [`index`](Self::index).
    pub fn by_chain(&self, name: &str) -> Result<Vec<Vec<f64>>, DrawsError> {
        let element = self.index(name)?;
        let columns = self.chains.iter().map(|chain| chain.column(element));
        Ok(columns.map(Iterator::collect).collect())
    }

    /// Every draw of a whole variable, chain by chain.
    ///
    /// # Errors
    /// As for [`range`](Self::range).
    pub fn vectors(&self, name: &str) -> Result<Vec<&[f64]>, DrawsError> {
        let range = self.range(name)?;
        Ok(self.iter().map(|draw| &draw[range.clone()]).collect())
    }

    /// The posterior mean of a scalar or one element.
    ///
    /// # Errors
    /// As for [`index`](Self::index), or if there are no draws.
    pub fn mean(&self, name: &str) -> Result<f64, DrawsError> {
        self.index(name)?;
        Ok(self.means(name)?[0])
    }

    /// The posterior mean of each element of a variable.
    ///
    /// # Errors
    /// As for [`range`](Self::range), or if there are no draws.
    pub fn means(&self, name: &str) -> Result<Vec<f64>, DrawsError> {
        let range = self.range(name)?;
        if self.is_empty() {
            return Err(DrawsError::NoDraws);
        }
        let mut totals = vec![0.0; range.len()];
        for draw in self.iter() {
            for (total, value) in totals.iter_mut().zip(&draw[range.clone()]) {
                *total += value;
            }
        }
        let count = self.len() as f64;
        Ok(totals.into_iter().map(|total| total / count).collect())
    }

    /// Each chain's values of `statistic`, if all the draws have it. Empty chains are left out.
    pub fn statistic(&self, statistic: Statistic) -> Option<Vec<&[f64]>> {
        let chains = self.chains.iter().filter(|chain| !chain.is_empty());
        let recorded: Option<Vec<_>> = chains.map(|chain| chain.statistic(statistic)).collect();
        recorded.filter(|chains| !chains.is_empty())
    }

    /// The sum of `statistic` over all the draws, if it was recorded.
    pub fn total(&self, statistic: Statistic) -> Option<f64> {
        Some(self.statistic(statistic)?.into_iter().flatten().sum())
    }

    /// The share of proposals that were accepted, if the method recorded it.
    pub fn acceptance_rate(&self) -> Option<f64> {
        Some(self.total(Statistic::Acceptance)? / self.len() as f64)
    }

    /// How many of the kept draws ended a divergent trajectory.
    pub fn divergences(&self) -> usize {
        self.total(Statistic::Divergent).unwrap_or(0.0) as usize
    }

    /// Adds the chains of another run on the same posterior.
    ///
    /// # Errors
    /// If the variables, method or temperature differ, or if a chain occurs in both, as it does
    /// when two runs use the same seed and chain numbers.
    pub fn merge(mut self, other: Self) -> Result<Self, DrawsError> {
        let refuse = |reason: String| Err(DrawsError::CannotMerge { reason });
        if self.layout != other.layout {
            return refuse("their variables differ".into());
        }
        if self.method != other.method {
            let (first, second) = (&self.method, &other.method);
            return refuse(format!("one is from {first} and the other from {second}"));
        }
        if self.inverse_temperature != other.inverse_temperature {
            let (first, second) = (self.inverse_temperature, other.inverse_temperature);
            return refuse(format!(
                "their inverse temperatures are {first} and {second}"
            ));
        }
        let repeats = |chain: &Chain| self.chains.iter().any(|known| same_start(known, chain));
        if let Some(chain) = other.chains.iter().position(repeats) {
            return refuse(format!(
                "chain {chain} of the second repeats a chain of the first; \
                 give each run its own seed or its own chain numbers"
            ));
        }
        self.dependence = match (self.dependence, other.dependence) {
            (
                Dependence::Resampled { effective_size: a },
                Dependence::Resampled { effective_size: b },
            ) => Dependence::Resampled {
                effective_size: a + b,
            },
            (first, second) if first == second => first,
            _ => return refuse("their draws depend on each other in different ways".into()),
        };
        self.complete &= other.complete;
        self.chains.extend(other.chains);
        self.examined = Examined::default();
        Ok(self.with_findings(other.findings))
    }
}

/// Whether one chain is the beginning of the other, and moves, so that this is no coincidence.
fn same_start(first: &Chain, second: &Chain) -> bool {
    let pairs = || first.iter().zip(second.iter());
    pairs().all(|(a, b)| a == b) && pairs().any(|(a, _)| a != first.draw(0))
}
