//! One HTML page that holds everything it shows.

mod comparison;
mod run;

use std::fmt;
use std::path::Path;

use crate::text::{Escaped, FONTS};
use crate::{Plot, ReportError, error};

/// What kind of news a verdict is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tone {
    /// Some results cannot be trusted.
    Bad,
    /// The answer to the reader's question.
    Answer,
    /// The results can be used, with care.
    Caution,
    /// Nothing is wrong.
    Good,
}

/// A page for a colleague: the verdicts first, bad news on top, and then all else in the order in
/// which it was added. [`to_string`](ToString::to_string) gives its HTML.
///
/// ```
/// use credible_draws::{Chain, Draws, Layout, Shape, Variable};
/// use credible_report::{Plot, Report};
///
/// let layout = Layout::from_iter([Variable::new("x", Shape::Scalar)]);
/// let chain: Chain = (0..2000).map(|t| [f64::from(t * t).sin()]).collect();
/// let draws = Draws::new("my sampler", layout, vec![chain])?;
///
/// let report = Report::new("My study")
///     .draws("", &draws)
///     .section("A closer look")
///     .plot(Plot::autocorrelation(&draws, "x")?);
/// assert!(report.to_string().contains("The diagnostics found no problem"));
/// # Ok::<(), credible_report::ReportError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Report {
    title: String,
    /// Each verdict's markup.
    verdicts: Vec<(Tone, String)>,
    body: String,
}

impl Report {
    /// A page with only a title.
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            verdicts: Vec::new(),
            body: String::new(),
        }
    }

    /// Adds a box to the top of the page.
    pub fn verdict(
        mut self,
        tone: Tone,
        headline: &str,
        details: impl IntoIterator<Item = impl fmt::Display>,
    ) -> Self {
        let class = match tone {
            Tone::Bad => "bad",
            Tone::Answer => "answer",
            Tone::Caution => "caution",
            Tone::Good => "good",
        };
        let headline = element("strong", headline);
        let details: String = details.into_iter().map(prose).collect();
        let markup = format!("<div class=\"verdict {class}\"><p>{headline}</p>{details}</div>\n");
        let place = self.verdicts.partition_point(|(other, _)| *other <= tone);
        self.verdicts.insert(place, (tone, markup));
        self
    }

    /// Starts a section.
    pub fn section(self, heading: impl fmt::Display) -> Self {
        self.add(&element("h2", heading))
    }

    /// Adds a paragraph.
    pub fn text(self, paragraph: impl fmt::Display) -> Self {
        self.add(&prose(paragraph))
    }

    /// Adds anything as a terminal would show it.
    pub fn printed(self, output: impl fmt::Display) -> Self {
        self.add(&element("pre", output))
    }

    /// Adds a table, whose first row is its header.
    pub fn table(
        self,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = impl fmt::Display>>,
    ) -> Self {
        let mut markup = String::from("<div class=\"table\"><table>");
        for (index, row) in rows.into_iter().enumerate() {
            let tag = if index == 0 { "th" } else { "td" };
            markup += "<tr>";
            markup.extend(row.into_iter().map(|cell| element(tag, cell)));
            markup += "</tr>\n";
        }
        self.add(&markup).add("</table></div>")
    }

    /// Adds a plot. Two of a single chart each stand side by side.
    pub fn plot(self, plot: Plot) -> Self {
        self.add(&format!("<figure>{plot}</figure>"))
    }

    /// Adds the verdicts and the contents of another report.
    pub fn append(mut self, other: Self) -> Self {
        self.verdicts.extend(other.verdicts);
        self.verdicts.sort_by_key(|&(tone, _)| tone);
        self.add(&other.body)
    }

    fn add(mut self, markup: &str) -> Self {
        self.body += markup;
        self
    }

    /// Writes the page, making its folder if need be.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), ReportError> {
        error::save(path.as_ref(), &self.to_string())
    }
}

fn element(tag: &str, text: impl fmt::Display) -> String {
    format!("<{tag}>{}</{tag}>", Escaped(&text.to_string()))
}

/// A paragraph, in which names between backticks are set as code.
fn prose(text: impl fmt::Display) -> String {
    let text = text.to_string();
    if text.matches('`').count() % 2 == 1 {
        return element("p", text);
    }
    let part = |(index, part)| match index % 2 {
        0 => Escaped(part).to_string(),
        _ => element("code", part),
    };
    let parts: String = text.split('`').enumerate().map(part).collect();
    format!("<p>{parts}</p>")
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            out,
            "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"/>\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n{}\n\
             <style>html {{ font-family: {FONTS}; }}\n{}</style></head>\n<body>{}",
            element("title", &self.title),
            include_str!("style.css"),
            element("h1", &self.title),
        )?;
        self.verdicts
            .iter()
            .try_for_each(|(_, markup)| out.write_str(markup))?;
        let release = env!("CARGO_PKG_VERSION");
        writeln!(
            out,
            "{}\n<footer>Made with credible {release}</footer></body></html>",
            self.body
        )
    }
}
