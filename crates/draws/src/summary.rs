//! The table of estimates and diagnostics, and single summaries by name.

use std::fmt;

use crate::convergence::{Convergence, Examiner};
use crate::diagnostics::{Diagnostic, Undefined};
use crate::moments::{mean, standard_deviation};
use crate::sorted::Sorted;
use crate::text::{listing, paragraph, rounded, write_table};
use crate::{Dependence, Draws, DrawsError, Layout, Verdict, names};

/// The posterior of one scalar or element.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Marginal {
    /// Its name, such as `theta[3]`.
    pub name: String,
    /// The mean.
    pub mean: f64,
    /// The standard deviation.
    pub sd: f64,
    /// The 5% quantile.
    pub lower: f64,
    /// The median.
    pub median: f64,
    /// The 95% quantile.
    pub upper: f64,
    /// The Monte Carlo standard error of the mean.
    pub mcse: Diagnostic,
    /// The effective sample size for the centre.
    pub ess_bulk: Diagnostic,
    /// The effective sample size for the 5% and 95% quantiles.
    pub ess_tail: Diagnostic,
    /// The rank-normalised split R-hat.
    pub r_hat: Diagnostic,
}

/// Estimates and diagnostics of every element, with the verdict on the run.
///
/// Printing shows the two ends of a long variable; `{:#}` shows every row.
///
/// ```
/// use credible_draws::{Chain, Draws, Layout, Shape, Variable};
///
/// let layout = Layout::from_iter([Variable::new("x", Shape::Scalar)]);
/// let chain: Chain = (0..2000).map(|t| [f64::from(t * t).sin()]).collect();
/// let summary = Draws::new("my sampler", layout, vec![chain])?.summary();
/// println!("{summary}");
/// assert!(summary.get("x")?.mean.abs() < 0.1);
/// assert!(summary.verdict().passed());
/// # Ok::<(), credible_draws::DrawsError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    heading: String,
    layout: Layout,
    rows: Vec<Marginal>,
    /// The rows to print, a variable at a time.
    shown: Vec<std::ops::Range<usize>>,
    verdict: Verdict,
}

impl Summary {
    /// The method and the number of draws, in one line.
    pub fn heading(&self) -> &str {
        &self.heading
    }

    /// One row for each element, in the order of the layout.
    pub fn rows(&self) -> &[Marginal] {
        &self.rows
    }

    /// The rows that are printed: all but [working](crate::Variable::is_working) variables, or
    /// those that [`only`](Self::only) chose.
    pub fn shown(&self) -> impl Iterator<Item = &Marginal> {
        self.shown.iter().flat_map(|rows| &self.rows[rows.clone()])
    }

    /// The row of a scalar or one element.
    ///
    /// # Errors
    /// As for [`Draws::index`].
    pub fn get(&self, name: &str) -> Result<&Marginal, DrawsError> {
        Ok(&self.rows[names::resolve_one(&self.layout, name)?])
    }

    /// Whether the run can be trusted, and if not what to do.
    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    /// Prints only these variables or elements. The verdict still covers all of them.
    ///
    /// # Errors
    /// As for [`Draws::range`].
    pub fn only(
        mut self,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, DrawsError> {
        let names = names.into_iter();
        let ranges = names.map(|name| names::resolve(&self.layout, name.as_ref()));
        self.shown = ranges.collect::<Result<_, _>>()?;
        Ok(self)
    }
}

impl Draws {
    /// Estimates and diagnostics of every element, with the verdict.
    pub fn summary(&self) -> Summary {
        let examiner = Examiner::new(self);
        let described = self.map_columns(|values| describe(values, &examiner));
        let (mut rows, convergence): (Vec<_>, Vec<_>) = described.into_iter().unzip();
        for (row, name) in rows.iter_mut().zip(self.layout().element_names()) {
            row.name = name;
        }
        let shown = self.layout().variables().filter(|(v, _)| !v.is_working());
        Summary {
            heading: self.heading(),
            layout: self.layout().clone(),
            rows,
            shown: shown.map(|(_, range)| range).collect(),
            verdict: Verdict::judge(self, &convergence),
        }
    }

    /// The posterior standard deviation of a scalar or one element.
    ///
    /// # Errors
    /// As for [`mean`](Self::mean).
    pub fn sd(&self, name: &str) -> Result<f64, DrawsError> {
        Ok(standard_deviation(&self.some_values(name)?))
    }

    /// A posterior quantile of a scalar or one element.
    ///
    /// # Errors
    /// As for [`mean`](Self::mean), or if `probability` is not between 0 and 1.
    pub fn quantile(&self, name: &str, probability: f64) -> Result<f64, DrawsError> {
        Ok(self.sorted(name, probability)?.quantile(probability))
    }

    /// The credible interval that holds `probability` and leaves equal shares on both sides.
    ///
    /// # Errors
    /// As for [`quantile`](Self::quantile).
    pub fn interval(&self, name: &str, probability: f64) -> Result<(f64, f64), DrawsError> {
        let sorted = self.sorted(name, probability)?;
        let outside = (1.0 - probability) / 2.0;
        Ok((sorted.quantile(outside), sorted.quantile(1.0 - outside)))
    }

    /// The highest-density interval: the shortest that holds `probability`.
    ///
    /// # Errors
    /// As for [`quantile`](Self::quantile).
    pub fn hdi(&self, name: &str, probability: f64) -> Result<(f64, f64), DrawsError> {
        let sorted = self.sorted(name, probability)?;
        let shortest = sorted.shortest_interval(probability);
        shortest.ok_or(DrawsError::NoDraws)
    }

    fn some_values(&self, name: &str) -> Result<Vec<f64>, DrawsError> {
        let values = Some(self.values(name)?).filter(|values| !values.is_empty());
        values.ok_or(DrawsError::NoDraws)
    }

    fn sorted(&self, name: &str, probability: f64) -> Result<Sorted, DrawsError> {
        if !(0.0..=1.0).contains(&probability) {
            return Err(DrawsError::NotAProbability(probability));
        }
        Ok(Sorted::new(&self.some_values(name)?))
    }

    fn heading(&self) -> String {
        let (count, lengths) = (self.len(), self.chain_lengths());
        let size = match (self.dependence(), lengths.as_slice()) {
            (Dependence::Independent, _) => format!("{count} independent draws"),
            (Dependence::Resampled { .. }, _) => format!("{count} resampled draws"),
            (_, [_]) => format!("1 chain of {count} draws"),
            (_, [first, rest @ ..]) if rest.iter().all(|length| length == first) => {
                format!("{} chains of {first} draws", lengths.len())
            }
            _ => format!("{count} draws in {} chains", lengths.len()),
        };
        let tempering = match self.inverse_temperature() {
            1.0 => String::new(),
            beta => format!(" at inverse temperature {beta:.4}"),
        };
        format!("{}: {size}{tempering}", self.method())
    }
}

/// One element's row, but for its name.
fn describe(values: &[f64], examiner: &Examiner) -> (Marginal, Convergence) {
    let series = examiner.series(values);
    let convergence = examiner.convergence(&series);
    let quantiles = |sorted: &Sorted| [0.05, 0.5, 0.95].map(|p| sorted.quantile(p));
    let [lower, median, upper] = match &series {
        Ok(series) => quantiles(series.sorted()),
        Err(_) if values.iter().any(|value| value.is_nan()) => [f64::NAN; 3],
        Err(_) => quantiles(&Sorted::new(values)),
    };
    let sd = standard_deviation(values);
    let marginal = Marginal {
        name: String::new(),
        mean: mean(values),
        sd,
        lower,
        median,
        upper,
        mcse: series.and_then(|series| Ok(sd / examiner.ess_mean(&series)?.sqrt())),
        ess_bulk: convergence.ess_bulk,
        ess_tail: convergence.ess_tail,
        r_hat: convergence.r_hat,
    };
    (marginal, convergence)
}

impl Marginal {
    /// The headings of [`cells`](Self::cells).
    pub const COLUMNS: [&str; 10] = [
        "", "mean", "sd", "5%", "50%", "95%", "MCSE", "bulk ESS", "tail ESS", "R-hat",
    ];

    /// The row as the summary prints it, rounded to suit its spread.
    pub fn cells(&self) -> Vec<String> {
        // Heavy tails inflate the sd, which would round the quantiles away.
        let spread = self.sd.min(self.upper - self.lower) / 3.0;
        let estimates = [self.mean, self.sd, self.lower, self.median, self.upper];
        let diagnostics = [
            self.mcse.map(|mcse| rounded(mcse, mcse)),
            self.ess_bulk.map(|size| format!("{size:.0}")),
            self.ess_tail.map(|size| format!("{size:.0}")),
            self.r_hat.map(|r_hat| format!("{r_hat:.3}")),
        ];
        std::iter::once(self.name.clone())
            .chain(estimates.map(|estimate| rounded(estimate, spread)))
            .chain(diagnostics.map(|cell| cell.unwrap_or_else(|_| "-".into())))
            .collect()
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST_VARIABLE: usize = 24;
        const ROWS_AT_EACH_END: usize = 5;
        let mut table = vec![Marginal::COLUMNS.map(String::from).to_vec()];
        for rows in self.shown.iter().map(|range| &self.rows[range.clone()]) {
            if rows.len() <= LONGEST_VARIABLE || formatter.alternate() {
                table.extend(rows.iter().map(Marginal::cells));
                continue;
            }
            let (head, rest) = rows.split_at(ROWS_AT_EACH_END);
            let (hidden, tail) = rest.split_at(rest.len() - ROWS_AT_EACH_END);
            table.extend(head.iter().map(Marginal::cells));
            table.push(vec![format!("({} more)", hidden.len())]);
            table.extend(tail.iter().map(Marginal::cells));
        }
        writeln!(formatter, "{}", paragraph("", &self.heading))?;
        write_table(formatter, &table)?;

        let constant = self
            .shown()
            .filter(|row| row.r_hat == Err(Undefined::Constant));
        let constant = listing(constant.map(|row| &row.name));
        if !constant.is_empty() {
            let reason = Undefined::Constant;
            let note = format!("R-hat and ESS are undefined for {constant}: {reason}.");
            writeln!(formatter, "{}", paragraph("", &note))?;
        }
        write!(formatter, "{}", self.verdict)
    }
}
