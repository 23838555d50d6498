//! The algebra of terms (Wilkinson and Rogers 1973), with lme4's group effects.

use std::collections::HashSet;

use super::Arithmetic;

const MOST_TERMS: usize = 2_000;

/// The most variables in one interaction.
const HIGHEST_ORDER: usize = 16;

/// An interaction: the numbers of its variables, ascending.
pub(in crate::formula) type Term = Vec<usize>;

/// Why two parts cannot be combined.
pub(super) type Problem = String;

/// A sum of terms.
#[derive(Clone, Debug, Default)]
pub(in crate::formula) struct Terms {
    /// `None` until a `0` or a `1` says.
    pub(super) intercept: Option<bool>,
    pub(in crate::formula) terms: Vec<Term>,
    pub(in crate::formula) offsets: Vec<Arithmetic>,
    pub(in crate::formula) groups: Vec<GroupTerm>,
}

/// `(effects | grouping)`.
#[derive(Clone, Debug)]
pub(in crate::formula) struct GroupTerm {
    pub(in crate::formula) effects: Terms,
    pub(in crate::formula) grouping: Term,
    pub(in crate::formula) correlated: bool,
}

impl Terms {
    pub(super) fn of(terms: Vec<Term>) -> Self {
        Self {
            terms,
            ..Self::default()
        }
    }

    pub(in crate::formula) fn has_intercept(&self) -> bool {
        self.intercept != Some(false)
    }

    /// `a + b`.
    pub(super) fn plus(mut self, other: Self) -> Result<Self, Problem> {
        self.intercept = other.intercept.or(self.intercept);
        for term in other.terms {
            if !self.terms.contains(&term) {
                self.terms.push(term);
            }
        }
        self.offsets.extend(other.offsets);
        self.groups.extend(other.groups);
        let effects = self.groups.iter().map(|g| g.effects.terms.len() + 1);
        within_limit(self.terms.len() + self.offsets.len() + effects.sum::<usize>())?;
        Ok(self)
    }

    /// `a - b`.
    pub(super) fn minus(mut self, other: &Self) -> Result<Self, Problem> {
        other.require_no_extras()?;
        self.intercept = other.intercept.map(|has| !has).or(self.intercept);
        self.terms.retain(|term| !other.terms.contains(term));
        Ok(self)
    }

    /// `a:b`.
    pub(super) fn interact(&self, other: &Self) -> Result<Self, Problem> {
        self.require_variables()?;
        other.require_variables()?;
        let (mut terms, mut seen) = (Vec::new(), HashSet::new());
        for left in &self.terms {
            for right in &other.terms {
                let term = union([left, right]);
                if term.len() > HIGHEST_ORDER {
                    return Err(format!(
                        "an interaction may have up to {HIGHEST_ORDER} variables"
                    ));
                }
                if seen.insert(term.clone()) {
                    terms.push(term);
                }
                within_limit(terms.len())?;
            }
        }
        Ok(Self::of(terms))
    }

    /// `a * b`, which is `a + b + a:b`.
    pub(super) fn cross(self, other: Self) -> Result<Self, Problem> {
        let both = self.interact(&other)?;
        self.plus(other)?.plus(both)
    }

    /// `a / b`, which is `a + a:b`, where the second `a` is the interaction of all its variables.
    pub(super) fn nest(self, other: &Self) -> Result<Self, Problem> {
        self.require_variables()?;
        let within = Self::of(vec![union(&self.terms)]).interact(other)?;
        self.plus(within)
    }

    /// `(a + b + c)^order`: the interactions up to that order.
    pub(super) fn power(self, order: usize) -> Result<Self, Problem> {
        self.require_variables()?;
        let mut orders = 1..order.min(HIGHEST_ORDER + 1);
        orders.try_fold(self.clone(), |all, _| all.cross(self.clone()))
    }

    /// `(effects | groupings)`, which is a group term for each grouping.
    pub(super) fn by(self, groupings: Self, correlated: bool) -> Result<Self, Problem> {
        self.require_no_extras()?;
        groupings.require_variables()?;
        if groupings.terms.is_empty() || (self.terms.is_empty() && !self.has_intercept()) {
            return Err("a group term needs an effect and a grouping, as in `(1 | g)`".into());
        }
        within_limit((self.terms.len() + 1) * groupings.terms.len())?;
        let effects = self.sorted();
        let group = |grouping| GroupTerm {
            effects: effects.clone(),
            grouping,
            correlated,
        };
        Ok(Self {
            groups: groupings.terms.into_iter().map(group).collect(),
            ..Self::default()
        })
    }

    /// Main effects first, then interactions of two, and so on.
    pub(super) fn sorted(mut self) -> Self {
        self.terms.sort_by_key(Vec::len);
        self
    }

    fn require_no_extras(&self) -> Result<(), Problem> {
        if self.offsets.is_empty() && self.groups.is_empty() {
            return Ok(());
        }
        Err("an offset or a group term can only be added to the whole formula".into())
    }

    fn require_variables(&self) -> Result<(), Problem> {
        if self.intercept.is_some() {
            return Err("0 and 1 can only be added or subtracted; put arithmetic in `I(…)`".into());
        }
        self.require_no_extras()
    }
}

fn union<'a>(terms: impl IntoIterator<Item = &'a Term>) -> Term {
    let mut variables: Term = terms.into_iter().flatten().copied().collect();
    variables.sort_unstable();
    variables.dedup();
    variables
}

fn within_limit(terms: usize) -> Result<(), Problem> {
    if terms > MOST_TERMS {
        return Err(format!(
            "a formula may expand to {MOST_TERMS} terms at most"
        ));
    }
    Ok(())
}
