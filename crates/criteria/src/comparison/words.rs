//! An answer in a sentence or two, with the size of the lead.

use std::f64::consts::LN_10;
use std::fmt;

use credible_draws::text::listing;

use super::answer::{SMALLEST_ELPD_LEAD, STANDARD_ERRORS};
use super::{Answer, Basis, Standing};

impl fmt::Display for Basis {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::CrossValidation => "cross-validation",
            Self::Loo => "LOO",
            Self::Waic => "WAIC",
            Self::FreeEnergy => "free energy",
            Self::Wbic => "WBIC",
        })
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (close, beaten): (Vec<_>, Vec<_>) =
            self.standings().iter().partition(|s| s.in_contention);
        let names = |standings: &[&Standing]| quoted(standings.iter().map(|s| &s.name));
        let (contenders, basis) = (names(&close), self.basis());
        match (self.standings(), self.winner()) {
            ([leader, second, ..], Some(_)) => {
                let lead = clear_lead(basis, leader, second);
                write!(formatter, "{contenders}, by {basis}: {lead}.")?;
            }
            ([leader, ..], None) if close.len() > 1 => {
                let lead = narrow_lead(basis, leader, &close);
                write!(
                    formatter,
                    "Too close to call between {contenders}, by {basis}: {lead}."
                )?;
                if !beaten.is_empty() {
                    let verb = if beaten.len() == 1 { "is" } else { "are" };
                    write!(formatter, " {} {verb} clearly behind.", names(&beaten))?;
                }
            }
            _ => write!(formatter, "Only {contenders} can be ranked by {basis}.")?,
        }
        if !self.unranked().is_empty() {
            write!(formatter, " This leaves out {}.", quoted(self.unranked()))?;
        }
        Ok(())
    }
}

fn clear_lead(basis: Basis, leader: &Standing, second: &Standing) -> String {
    let (name, lead) = (&second.name, behind(basis, second));
    match basis {
        Basis::FreeEnergy => format!(
            "its probability is {}, and its Bayes factor over `{name}` is {}",
            probability(leader),
            bayes_factor(second)
        ),
        Basis::Wbic => format!("it leads `{name}` by {lead}"),
        _ => format!("it leads `{name}` by {lead} in elpd"),
    }
}

/// The leader's lead over the last of the `contenders`, of which it is the first.
fn narrow_lead(basis: Basis, leader: &Standing, contenders: &[&Standing]) -> String {
    let last = contenders[contenders.len() - 1];
    let (name, lead) = (&leader.name, behind(basis, last));
    let only = if contenders.len() == 2 {
        "only"
    } else {
        "at most"
    };
    match basis {
        Basis::FreeEnergy => {
            format!(
                "the Bayes factor for `{name}` is {only} {}",
                bayes_factor(last)
            )
        }
        Basis::Wbic => format!("`{name}` leads by {only} {lead}, and WBIC is itself that rough"),
        _ if last.behind > STANDARD_ERRORS * last.standard_error => format!(
            "`{name}` leads by {only} {lead} in elpd, and a lead under {SMALLEST_ELPD_LEAD} is \
             too small to trust"
        ),
        _ => format!("`{name}` leads by {only} {lead} in elpd"),
    }
}

/// Lists the names of models in a sentence.
pub(super) fn quoted(names: impl IntoIterator<Item = impl fmt::Display>) -> String {
    listing(names.into_iter().map(|name| format!("`{name}`")))
}

/// Writes `value ± error`, never rounding the error down to nothing.
pub(super) fn plus_or_minus(value: f64, error: f64, decimals: usize) -> String {
    let error = error.max(0.1_f64.powi(decimals as i32));
    format!("{value:.decimals$} ± {error:.decimals$}")
}

pub(super) fn behind(basis: Basis, standing: &Standing) -> String {
    let decimals = if basis == Basis::FreeEnergy { 2 } else { 1 };
    plus_or_minus(standing.behind, standing.standard_error, decimals)
}

/// Written from its logarithm, since the factor itself may overflow.
pub(super) fn bayes_factor(standing: &Standing) -> String {
    let (factor, digits) = (standing.bayes_factor(), standing.behind / LN_10);
    // Monte Carlo error leaves only two significant digits.
    let unit = 10_f64.powf(digits.floor() - 1.0);
    match digits {
        ..1.0 => format!("{factor:.1}"),
        1.0..6.0 => format!("{:.0}", (factor / unit).round() * unit),
        _ => format!("1e{digits:.0}"),
    }
}

/// No model is certain or impossible, so neither 0 nor 1 is written.
pub(super) fn probability(standing: &Standing) -> String {
    match standing.weight {
        ..0.001 => "< 0.001".into(),
        0.999.. => "> 0.999".into(),
        weight @ 0.01..0.99 => format!("{weight:.2}"),
        weight => format!("{weight:.3}"),
    }
}
