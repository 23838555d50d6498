//! What are some documents about?

mod documents;

use std::path::{Path, PathBuf};

use credible::TopicFit;
use credible::draws::text::paragraph;
use credible::prelude::*;
use serde_json::json;

use super::output;
use crate::Outcome;

/// One document in this many is held out, to score the topics.
const HELD_OUT: usize = 10;

const CHAINS: usize = 4;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A text file with one document a line [default: simulated documents with planted topics]
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    /// How many topics to find
    #[arg(long, value_name = "K", default_value_t = documents::PLANTED.len())]
    topics: usize,
    /// How many words to show of each topic
    #[arg(long, value_name = "N", default_value_t = 10)]
    words: usize,
    /// Drop the words that are in fewer documents than this
    #[arg(long, value_name = "N", default_value_t = 2)]
    min_documents: usize,
    /// Drop the words that are in more than this percentage of a file's documents
    #[arg(long, value_name = "PERCENT", default_value_t = 50, value_parser = clap::value_parser!(u8).range(1..=100))]
    max_percent: u8,
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Print only JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(options: &Options) -> Outcome {
    let corpus = match &options.data {
        Some(path) => telling_words(documents::read(path)?, options)?,
        None => {
            eprintln!(
                "Simulated documents, with these topics planted:\n  {}",
                documents::PLANTED.join("\n  ")
            );
            documents::planted()?
        }
    };
    let (fitted, held_out) = corpus.hold_out(|document| (document + 1).is_multiple_of(HELD_OUT));
    let gibbs = Gibbs::default().seed(options.seed).chains(CHAINS);
    let model = TopicModel::new(&fitted, options.topics);
    let fit = output::watch(|bar| model.sample(gibbs.observer(bar)))?;
    let topics = fit.topics();

    // One topic is just the words' frequencies, which the first sweep already has.
    let plain =
        TopicModel::new(&fitted, 1).sample(Gibbs::default().chains(1).warmup(0).draws(1))?;
    let [perplexity, baseline] =
        [topics, plain.topics()].map(|topics| topics.perplexity(&held_out).ok());
    let score = match perplexity.zip(baseline) {
        Some((perplexity, baseline)) => format!(
            "The {} held-out documents have a perplexity of {perplexity}, against {baseline} under \
             a single topic. Smaller is better.",
            held_out.document_count()
        ),
        None => "There is too little text to hold any out, so there is no perplexity.".into(),
    };
    let setting = format!(
        "Fitted {} documents, with {} words from a vocabulary of {}.",
        fitted.document_count(),
        fitted.token_count(),
        fitted.vocabulary().len()
    );
    let agreement = if fit.verdict().passed() {
        "The chains agree on the topics' sizes and on how well they fit."
    } else {
        "The chains fail their diagnostics, as is usual on real text, where several sets of topics \
         fit about as well. These are from the chain that fits best; the report has the details."
    };
    let words = |topic| {
        Vec::from_iter(
            topics
                .top_words(topic, options.words)
                .into_iter()
                .map(|(word, _)| word),
        )
    };
    let found = || {
        topics
            .shares()
            .iter()
            .enumerate()
            .map(|(topic, share)| (share, words(topic)))
    };

    if options.json {
        let described = found().map(|(share, words)| json!({ "share": share, "words": words }));
        let results = json!({
            "topics": Vec::from_iter(described),
            "documents": fitted.document_count(),
            "tokens": fitted.token_count(),
            "vocabulary": fitted.vocabulary().len(),
            "perplexity": perplexity.map(|perplexity| perplexity.value),
            "perplexity_se": perplexity.map(|perplexity| perplexity.standard_error),
            "one_topic_perplexity": baseline.map(|perplexity| perplexity.value),
            "passed": fit.verdict().passed(),
        });
        println!("{results}");
    } else {
        println!("{setting}\n\n share  likeliest words");
        for (share, words) in found() {
            println!("{:5.1}%  {}", 100.0 * share, words.join(" "));
        }
        println!("\n{}", paragraph("", &format!("{score} {agreement}")));
    }
    let rows = found().map(|(share, words)| [format!("{:.1}%", 100.0 * share), words.join(" ")]);
    let header = ["share", "likeliest words"].map(String::from);
    let report = Report::new("Topics")
        .section("What the documents are about")
        .text(setting);
    let report = report
        .table([header].into_iter().chain(rows))
        .text(score)
        .text(agreement);
    output::write_report("topics", &report.draws("", &fit))
}

/// Drops the words that are too rare or too common to tell topics apart.
fn telling_words(corpus: Corpus, options: &Options) -> Outcome<Corpus> {
    let (documents, words) = (corpus.document_count(), corpus.vocabulary().len());
    let (least, most) = (
        options.min_documents,
        documents * usize::from(options.max_percent) / 100,
    );
    let kept = corpus.retain_words(|_, holders| (least..=most).contains(&holders));
    match (documents, kept.vocabulary().len()) {
        (0, _) => Err("the file has no words".into()),
        (_, 0) => Err(format!(
            "the file has {documents} document(s), one a line, and no word is in at least {least} \
             and at most {most} of them: give more, or change --min-documents and --max-percent"
        )
        .into()),
        (_, left) => {
            let dropped = words - left;
            eprintln!(
                "note: dropped {dropped} words that are in under {least} or over {most} documents"
            );
            Ok(kept)
        }
    }
}

impl output::Run for TopicFit {
    fn keep(&self, path: &Path) -> Outcome<&Draws> {
        Draws::keep(self, path)
    }
}
