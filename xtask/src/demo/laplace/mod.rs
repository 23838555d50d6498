//! Laplace's approximation step by step on three points, and then beside other methods.

mod pima;
mod three_points;

use credible::draws::text::{paragraph, write_table};
use credible::prelude::*;
use serde_json::json;

use super::output;
use crate::Outcome;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The seed of all starts and draws
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Print only JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(options: &Options) -> Outcome {
    let mut page = Page {
        text: String::new(),
        report: Report::new("Laplace's approximation"),
    };
    let results = json!({
        "slope": three_points::slope(&mut page, options.seed)?,
        "slope_and_intercept": three_points::with_intercept(&mut page, options.seed)?,
        "pima": pima::compare_methods(&mut page, options.seed)?,
    });
    if options.json {
        println!("{results:#}");
    } else {
        print!("{}", page.text);
    }
    output::write_report("laplace", &page.report)
}

/// What the demo says, for the terminal and for the report alike.
struct Page {
    text: String,
    report: Report,
}

impl Page {
    fn add(&mut self, addition: impl FnOnce(Report) -> Report) {
        self.report = addition(std::mem::replace(&mut self.report, Report::new("")));
    }

    fn section(&mut self, heading: &str) {
        self.text += &format!("{heading}\n{}\n\n", "=".repeat(heading.chars().count()));
        self.add(|report| report.section(heading));
    }

    fn say(&mut self, words: &str) {
        self.text += &format!("{}\n\n", paragraph("", words).trim_end());
        self.add(|report| report.text(words));
    }

    fn table<const COLUMNS: usize>(
        &mut self,
        header: [&str; COLUMNS],
        rows: impl IntoIterator<Item = impl Into<Vec<String>>>,
    ) -> Outcome {
        let mut table = vec![Vec::from(header.map(String::from))];
        table.extend(rows.into_iter().map(Into::into));
        write_table(&mut self.text, &table)?;
        self.text.push('\n');
        self.add(|report| report.table(table));
        Ok(())
    }

    fn plot(&mut self, plot: Plot) {
        self.add(|report| report.plot(plot));
    }
}
