//! Latent Dirichlet allocation: tokens per second, for one chain of the same sweeps and priors.

use std::collections::HashMap;
use std::path::Path;

use credible::prelude::*;
use credible::rand::RngExt;
use serde_json::json;

use crate::Outcome;
use crate::bench::Bench;
use crate::bench::assess::read_numbers;
use crate::bench::row::{Entry, Row, Unit};
use crate::bench::timing::{median, on_one_thread, timed};

const FITTED: usize = 4000;
const HELD_OUT: usize = 500;
const LENGTH: usize = 100;
const VOCABULARY: usize = 8000;

const DOCUMENT_PRIOR: f64 = 0.1;
const WORD_PRIOR: f64 = 0.01;
const SWEEPS: usize = 200;

const PERPLEXITY: &str = "held-out perplexity";

/// Two tools' perplexities count as the same within this factor. Seeds differ by about as much.
const SAME_PERPLEXITY: f64 = 1.03;

/// The seconds that a fit took, and its word probabilities, topic by topic.
type Run = (f64, Vec<f64>);

pub(super) fn measure(bench: &Bench, topics: usize) -> Outcome<Row> {
    let (documents, vocabulary) = simulate(topics);
    let (fitted, held_out) = documents.split_at(FITTED);
    let pairs = fitted
        .iter()
        .map(|words| words.iter().map(|&word| (word, 1)));
    let corpus = Corpus::from_counts((0..vocabulary).map(|word| word.to_string()), pairs)?;
    let model = TopicModel::new(&corpus, topics)
        .document_prior(DOCUMENT_PRIOR)
        .word_prior(WORD_PRIOR);
    let (fitted, held_out) = (
        bench.write_json("fitted.json", &fitted)?,
        bench.write_json("held-out.json", &held_out)?,
    );
    let entry = |name: &str, run: &dyn Fn(u64) -> Outcome<Run>| {
        score(bench, name, &held_out, vocabulary, run)
    };

    let ours = |seed| -> Outcome<Run> {
        let gibbs = Gibbs::default()
            .seed(seed)
            .chains(1)
            .warmup(SWEEPS - 1)
            .draws(1);
        let (fit, seconds) = timed(|| model.sample(gibbs));
        let fit = fit?;
        let words = (0..topics).flat_map(|topic| fit.topics().word_probabilities(topic));
        Ok((seconds, words.map(|(_, probability)| probability).collect()))
    };
    let mut row = Row::new(Unit::Rate("tokens/s"), entry("credible", &ours)?);
    row.variants = vec![entry("credible, 1 thread", &|seed| {
        on_one_thread(|| ours(seed))
    })?];

    let our_perplexity = row.ours.detail(PERPLEXITY);
    let mut teams = vec![1, bench.cores()];
    teams.dedup();
    for workers in teams {
        let name = format!("tomotopy, {workers} worker(s)");
        let theirs = |seed| -> Outcome<Run> {
            let output = bench.scratch("tomotopy.f64");
            let request = json!({
                "documents": fitted, "vocabulary": vocabulary, "topics": topics,
                "alpha": DOCUMENT_PRIOR, "beta": WORD_PRIOR, "sweeps": SWEEPS,
                "workers": workers, "seed": seed, "output": output,
            });
            let seconds = bench.ask_python("gibbs/run_tomotopy.py", &["tomotopy"], &request)?;
            Ok((seconds, read_numbers(&output)?))
        };
        row.peer(bench, &name, |_| {
            let entry = entry(&name, &theirs)?;
            match our_perplexity.zip(entry.detail(PERPLEXITY)) {
                Some((ours, theirs)) if ours > SAME_PERPLEXITY * theirs => {
                    Err(format!("its perplexity is {theirs:.1}, and credible's {ours:.1}").into())
                }
                _ => Ok(entry),
            }
        });
    }
    Ok(row)
}

/// The medians over the seeds. With the peers there, one outside program finds every perplexity.
fn score(
    bench: &Bench,
    name: &str,
    held_out: &Path,
    vocabulary: usize,
    run: &dyn Fn(u64) -> Outcome<Run>,
) -> Outcome<Entry> {
    let runs: Vec<Run> = bench.seeds().map(run).collect::<Outcome<_>>()?;
    let seconds = median(runs.iter().map(|run| run.0));
    let entry =
        Entry::new(name, (FITTED * LENGTH * SWEEPS) as f64 / seconds).with("seconds", seconds);
    if !bench.peers().is_some_and(|peers| peers.has_module("numpy")) {
        return Ok(entry);
    }
    let perplexities = runs.iter().map(|(_, words)| {
        let topics = bench.write_numbers("topics.f64", words)?;
        let request = json!({"documents": held_out, "vocabulary": vocabulary, "alpha": DOCUMENT_PRIOR, "topics": topics});
        bench.ask_python("gibbs/perplexity.py", &["numpy"], &request)
    });
    Ok(entry.with(
        PERPLEXITY,
        median(perplexities.collect::<Outcome<Vec<f64>>>()?),
    ))
}

/// Documents from a topic model whose words follow Zipf's law overall, and the size of their
/// vocabulary. The held-out documents come last, and have no word that the others lack.
fn simulate(topics: usize) -> (Vec<Vec<usize>>, usize) {
    let stream = &mut credible::target::stream(0);
    let zipf = Dirichlet::new(Vec::from_iter(
        (0..VOCABULARY).map(|rank| 60.0 / (rank as f64 + 20.0)),
    ));
    let topics: Vec<Vec<f64>> = (0..topics)
        .map(|_| cumulative(&stream.sample(&zipf)))
        .collect();
    let mixes = Dirichlet::new(vec![DOCUMENT_PRIOR; topics.len()]);
    let (mut documents, mut numbers) = (Vec::new(), HashMap::new());
    for document in 0..FITTED + HELD_OUT {
        let shares = cumulative(&stream.sample(&mixes));
        let mut pick = |edges: &[f64]| {
            let place = stream.random::<f64>() * edges[edges.len() - 1];
            edges.partition_point(|&edge| edge < place)
        };
        let words = std::iter::repeat_with(|| {
            let topic = pick(&shares);
            pick(&topics[topic])
        });
        let numbered = words.filter_map(|word| match numbers.len() {
            next if document < FITTED => Some(*numbers.entry(word).or_insert(next)),
            _ => numbers.get(&word).copied(),
        });
        documents.push(numbered.take(LENGTH).collect());
    }
    (documents, numbers.len())
}

fn cumulative(probabilities: &DVector<f64>) -> Vec<f64> {
    let add = |total: &mut f64, probability: &f64| {
        *total += probability;
        Some(*total)
    };
    probabilities.iter().scan(0.0, add).collect()
}
