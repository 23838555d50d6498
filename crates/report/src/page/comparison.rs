//! The part of a report that compares models.

use credible_criteria::{Answer, Basis, Candidate, Ranking};

use super::{Report, Tone, element};
use crate::Plot;

/// How many models get plots of their own. This bounds a page's size.
const MOST_PLOTTED: usize = 12;

impl Report {
    /// Adds a comparison: its two answers, the table of criteria, the gaps between the models, and
    /// each model's Pareto k and path from the prior to the posterior.
    pub fn comparison(mut self, ranking: &Ranking) -> Self {
        for (question, answer) in ranking.answers() {
            self = self.verdict(Tone::Answer, question, [answer]);
        }
        let answers = [ranking.prediction(), ranking.evidence()];
        let gaps = answers.into_iter().flatten().filter_map(gaps);
        let report = gaps.fold(self.section("Criteria"), Self::plot);
        let report = report.add(&table(ranking)).text(ranking.legend());

        let observations = ranking.observation_count().unwrap_or(0);
        (ranking.remarks().into_iter().fold(report, Self::text))
            .plots_of_each(
                ranking,
                "Can LOO be trusted?",
                "An observation above the limit sways the posterior so much that the model has to \
                 be refitted without it.",
                influences,
            )
            .plots_of_each(
                ranking,
                "From the prior to the posterior",
                "The integral of each curve from β = 0 to 1 is the free energy. WBIC takes its \
                 height at one β instead.",
                |candidate| {
                    let curve = &candidate.free_energy.as_ref()?.curve;
                    (curve.len() > 2).then(|| Plot::free_energy_curve(curve, observations))
                },
            )
    }

    /// Adds a section with a plot of each model that has one.
    fn plots_of_each(
        self,
        ranking: &Ranking,
        heading: &str,
        explanation: &str,
        plot: impl Fn(&Candidate) -> Option<Plot>,
    ) -> Self {
        let titled = |candidate: &Candidate| Some(plot(candidate)?.with_title(&candidate.name));
        let plots = ranking.candidates().iter().filter_map(titled);
        let mut plots = plots.take(MOST_PLOTTED).peekable();
        if plots.peek().is_none() {
            return self;
        }
        plots.fold(self.section(heading).text(explanation), Self::plot)
    }
}

fn table(ranking: &Ranking) -> String {
    let (rows, columns) = (ranking.cells(), ranking.candidates().len() + 1);
    let mut markup = String::from("<div class=\"table criteria\"><table>");
    for (index, row) in rows.iter().enumerate() {
        let tag = if index == 0 { "th" } else { "td" };
        let cells: String = match &row[..] {
            [heading] => format!("<td colspan=\"{columns}\">{}</td>", element("b", heading)),
            cells => cells.iter().map(|cell| element(tag, cell)).collect(),
        };
        markup += &format!("<tr>{cells}</tr>\n");
    }
    markup + "</table></div>"
}

fn gaps(answer: &Answer) -> Option<Plot> {
    let (standings, basis) = (answer.standings(), answer.basis());
    let (title, scale) = match basis {
        Basis::FreeEnergy | Basis::Wbic => ("Evidence", "log marginal likelihood"),
        _ => ("Prediction", "elpd"),
    };
    let models = standings
        .iter()
        .map(|s| (&s.name, s.behind, s.standard_error));
    let plot = Plot::comparison(&format!("{title}, by {basis}"), models);
    (standings.len() > 1).then(|| plot.with_axis_labels(&format!("{scale} behind the best"), ""))
}

fn influences(candidate: &Candidate) -> Option<Plot> {
    let loo = candidate.loo.as_ref()?;
    let k = loo.pareto_k().iter().map(|k| k.unwrap_or(f64::NAN));
    Some(Plot::pareto_k(&k.collect::<Vec<_>>(), loo.pareto_k_limit()))
}
