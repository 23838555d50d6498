//! Plots and pages are well-formed whatever they are given, and show what they were given.

use credible_criteria::free_energy::CurvePoint;
use credible_draws::{Chain, Draws, Layout, Shape, Statistic, Variable};
use credible_report::{Plot, Report, Tone};
use rand_distr::{Distribution, Poisson, StandardNormal};
use roxmltree::{Document, ParsingOptions};

const MARKUP: &str = "<script>alert(\"&\")</script>";

fn normals(seed: u64) -> impl Iterator<Item = f64> {
    StandardNormal.sample_iter(credible_core::stream(seed))
}

/// A funnel with `groups` effects, whose neck is marked as divergent.
fn funnel(groups: usize, chains: u64, length: usize) -> Draws {
    let layout = Layout::from_iter([
        Variable::new(MARKUP, Shape::Scalar),
        Variable::new("=1+1", Shape::Scalar),
        Variable {
            labels: vec!["東京都".into(), "大阪府\u{1}".into(), "長".repeat(50)],
            ..Variable::new("効果", Shape::Vector(groups))
        },
    ]);
    let chain = |seed| {
        let (mut chain, mut normals) = (Chain::new(), normals(seed));
        for _ in 0..length {
            let mut draw: Vec<f64> = normals.by_ref().take(2 + groups).collect();
            let scale = (draw[1] / 2.0).exp();
            draw[1..].iter_mut().for_each(|value| *value *= scale);
            draw[1] = scale;
            chain.push(&draw);
            chain.record(Statistic::Divergent, scale < 0.3);
        }
        chain
    };
    Draws::new("NUTS", layout, (0..chains).map(chain).collect()).unwrap()
}

/// One plot of each kind, drawn from `draws` and from the series `y`.
fn gallery(draws: &Draws, y: &[f64]) -> Vec<Plot> {
    let normal = |x: f64| (-x * x / 2.0).exp() / std::f64::consts::TAU.sqrt();
    let x: Vec<f64> = (1..=y.len()).map(|index| index as f64).collect();
    let pairs = || x.iter().copied().zip(y.iter().copied());
    let replicates = (1..50).map(|seed| normals(seed).take(y.len()).collect::<Vec<_>>());
    let counts = |seed| {
        Poisson::new(3.0)
            .unwrap()
            .sample_iter(credible_core::stream(seed))
            .take(200)
            .collect::<Vec<f64>>()
    };
    let lines = normals(1).zip(normals(2)).take(200);
    let lines = lines.map(|(a, b)| {
        x.iter()
            .map(|x| 0.3 * a + b * (x - 50.0) / 100.0)
            .collect::<Vec<_>>()
    });
    let ladder = pairs().take(12).map(|(x, y)| CurvePoint {
        inverse_temperature: ((x - 1.0) / 11.0).powi(5),
        mean: 500.0 + y + 9e4 / x.powi(4),
        variance: 1.0,
    });
    let climb: Vec<f64> = pairs().map(|(x, y)| y - 1e4 / x.powi(3)).collect();
    let losses = |sign: f64| {
        pairs()
            .take(6)
            .map(|(x, y)| (10.0 * x.exp2(), sign / x, y.abs() / 50.0))
            .collect()
    };
    let k: Vec<f64> = y.iter().map(|y| 0.2 + y / 3.0).collect();
    vec![
        Plot::trace(draws, "=1+1").unwrap(),
        Plot::rank(draws, MARKUP).unwrap(),
        Plot::density(draws, MARKUP)
            .unwrap()
            .with_curve("exact", normal),
        Plot::histogram(draws, MARKUP)
            .unwrap()
            .with_curve(MARKUP, normal),
        Plot::autocorrelation(draws, MARKUP).unwrap(),
        Plot::forest(draws, &["効果", MARKUP]).unwrap(),
        Plot::data_histogram("count", counts(0))
            .with_curve("guess", |x| normal((x - 3.0) / 1.7) / 1.7),
        Plot::predictive_check("y", y, replicates).unwrap(),
        Plot::predictive_check("count", &counts(0), (1..50).map(counts)).unwrap(),
        Plot::statistic_check("maximum", 2.5, y),
        Plot::regression_band(&x, lines)
            .unwrap()
            .with_points("data", pairs()),
        Plot::pareto_k(&k, 0.7),
        Plot::comparison(
            "LOO",
            [
                ("pooled", y[0], 0.2),
                (MARKUP, y[1], 0.1),
                ("階層", y[2], 0.3),
            ],
        ),
        Plot::free_energy_curve(&ladder.collect::<Vec<_>>(), 200),
        Plot::optimiser_trace("log posterior", &climb),
        Plot::elbo_trace(&climb),
        Plot::laplace_slice("rate", |x| 4.0 * x.ln() - x, 4.0, y[0].abs() + 1.5),
        Plot::learning_curves([("generalisation", losses(1.0)), ("empirical", losses(-1.0))]),
        Plot::pairs(draws, &[MARKUP, "=1+1", "効果[東京都]"]).unwrap(),
    ]
}

/// All the text that a reader sees, after checking that nothing else has got into the markup.
fn visible_text(markup: &str) -> String {
    let options = ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    let document = Document::parse_with_options(markup, options).unwrap();
    for node in document.descendants() {
        assert!(!node.has_tag_name("script"));
        for attribute in node.attributes() {
            assert!(!["href", "src"].contains(&attribute.name()));
            let is_number = |word| !attribute.value().contains(word);
            assert!(is_number("NaN") && is_number("inf"), "{attribute:?}");
        }
    }
    let texts = document.descendants().filter(|node| node.is_text());
    texts
        .filter_map(|node| node.text())
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
fn every_plot_is_well_formed_and_names_stay_text() {
    let draws = funnel(5, 8, 500);
    let plots = gallery(&draws, &normals(0).take(100).collect::<Vec<_>>());
    let report = plots
        .into_iter()
        .fold(Report::new(MARKUP), Report::plot)
        .draws("県", &draws);
    report
        .save(concat!(env!("CARGO_TARGET_TMPDIR"), "/gallery.html"))
        .unwrap();
    let text = visible_text(&report.to_string());
    for expected in [
        MARKUP,
        "=1+1",
        "効果[東京都]",
        "divergent",
        "WBIC's β = 1/log n = 0.189",
    ] {
        assert!(text.contains(expected), "{expected}");
    }
}

#[test]
fn awkward_numbers_give_well_formed_plots() {
    let (infinity, tiny) = (f64::INFINITY, f64::from_bits(1));
    let series = [
        [f64::NAN; 3],
        [0.0; 3],
        [0.1; 3],
        [1e17; 3],
        [f64::MAX, -f64::MAX, 1e299],
        [tiny, 0.0, -tiny],
        [1.0, 1.0 + f64::EPSILON, 1.0],
        [infinity, -infinity, 2.5],
    ];
    for y in series {
        let chains = vec![y.iter().map(|&y| [y; 5]).collect(), Chain::new()];
        let draws = Draws::new("", funnel(3, 1, 1).layout().clone(), chains).unwrap();
        let report = gallery(&draws, &y)
            .into_iter()
            .fold(Report::new(""), Report::plot);
        assert!(visible_text(&report.draws("", &draws).to_string()).contains("Do not trust"));
    }
}

#[test]
fn a_mark_lands_on_its_tick() {
    let svg = Plot::line("", [(0.0, 0.0), (10.0, 4.0)]).to_string();
    let document = Document::parse(&svg).unwrap();
    let number =
        |node: roxmltree::Node, name| node.attribute(name).unwrap().parse::<f64>().unwrap();
    let tick = document
        .descendants()
        .find(|node| node.text() == Some("10"))
        .unwrap();
    let line = document
        .descendants()
        .rfind(|node| node.has_tag_name("path"))
        .unwrap();
    let (_, end) = line.attribute("d").unwrap().split_once('L').unwrap();
    let end: f64 = end.split(' ').next().unwrap().parse().unwrap();
    assert!((number(line.parent().unwrap(), "x") + end - number(tick, "x")).abs() <= 0.15);
}

#[test]
fn verdicts_come_first_with_bad_news_on_top() {
    let report = Report::new("")
        .text("first added")
        .verdict(Tone::Answer, "the answer", [""; 0]);
    let page = report.draws("", &funnel(3, 2, 500)).to_string();
    let places = ["Do not trust", "the answer", "first added"].map(|text| page.find(text).unwrap());
    assert!(places.is_sorted());
}

#[test]
fn a_report_of_a_thousand_parameters_is_small_and_complete() {
    let page = Report::new("").draws("", &funnel(998, 8, 500)).to_string();
    assert!(page.len() < 5_000_000 && page.contains("効果[997]"));
    println!("{} bytes", page.len());
}

#[test]
fn what_cannot_be_plotted_is_named() {
    let draws = funnel(200, 1, 10);
    let results = [
        (Plot::trace(&draws, "効"), "did you mean `効果`"),
        (Plot::pairs(&draws, &["効果"]), "up to 8 values, not 200"),
        (Plot::trace(&funnel(3, 1, 0), "=1+1"), "no draws"),
        (Plot::regression_band(&[1.0], [[1.0, 2.0]]), "has 2 values"),
    ];
    for (result, expected) in results {
        assert!(
            result.unwrap_err().to_string().contains(expected),
            "{expected}"
        );
    }
}
