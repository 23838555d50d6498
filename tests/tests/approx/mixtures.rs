//! Mixtures: maxima on the boundary, unbounded likelihoods and labels.

use std::path::Path;

use credible::approx::ApproxError;
use credible::prelude::*;
use credible::rand::RngExt;

use crate::{column, exact, number, reference};

fn poisson_mixture(data: &str, components: usize) -> Model {
    let counts = column(reference(&format!("poisson-mixture/{data}.csv")), "count");
    PoissonMixture::new(&counts, components)
        .rate_prior(1.0, 1.0)
        .model()
        .unwrap()
}

#[test]
fn maximum_likelihoods_of_poisson_mixtures_are_attained() {
    let exact = exact("poisson-mixture");
    for data in ["two-rates", "death-notices", "one-rate"] {
        for components in 1..=3 {
            let model = poisson_mixture(data, components);
            let maximum = &exact[data]["K"][components.to_string()]["max_log_likelihood"];
            for seed in 0..10 {
                let context = format!("{data}, K = {components}, seed {seed}");
                let top = Optimiser::default()
                    .seed(seed)
                    .maximum_likelihood(&model)
                    .expect(&context);
                assert!(
                    (top.value() - number(&maximum["value"])).abs() < 1e-6,
                    "{context}: {top}"
                );
                if data != "one-rate" {
                    assert_eq!(
                        top.boundary().len(),
                        usize::from(components == 3),
                        "{context}: {top}"
                    );
                }
            }
        }
    }
}

fn gaussian_mixture(readings: Vec<f64>) -> Model {
    let mut m = Model::builder();
    let weight = m.param("weight", Dirichlet::new([1.0; 2]));
    let mean = m.params("mean", 2, Normal::new(3.0, 3.0));
    let sd = m.params("sd", 2, LogNormal::new(0.0, 1.0));
    let components = [0, 1].map(|k| Normal::new(mean.at(k), sd.at(k)));
    m.observe("y", readings, Mixture::new(weight, components));
    m.build().unwrap()
}

#[test]
fn the_likelihood_of_a_gaussian_mixture_is_unbounded() {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../xtask/data/old-faithful.csv");
    let model = gaussian_mixture(column(file, "eruptions"));
    for seed in 0..5 {
        let optimiser = Optimiser::default().seed(seed);
        let result = optimiser.maximum_likelihood(&model);
        let Err(ApproxError::Unbounded {
            coordinate, local, ..
        }) = result
        else {
            panic!("seed {seed}: {result:?}");
        };
        assert!(coordinate.starts_with("sd["), "{coordinate}");
        // The prior keeps the scales from zero, and hardly moves the means.
        let (local, mode) = (local.unwrap(), optimiser.posterior_mode(&model).unwrap());
        for name in ["mean[0]", "mean[1]"] {
            assert!((local.scalar(name).unwrap() - mode.scalar(name).unwrap()).abs() < 0.01);
        }
    }
}

#[test]
fn a_spike_is_found_among_readings_that_have_no_ties() {
    let stream = &mut credible::target::stream(1);
    for count in [20, 200, 1000] {
        let draw = |row: usize| stream.sample(Normal::new([-2.0, 2.0][row % 2], 1.0));
        let model = gaussian_mixture((0..count).map(draw).collect());
        let result = Optimiser::default().maximum_likelihood(&model);
        assert!(
            matches!(result, Err(ApproxError::Unbounded { .. })),
            "{count}: {result:?}"
        );
    }
}

#[test]
fn the_evidence_of_a_mixture_counts_every_labelling() {
    let model = poisson_mixture("two-rates", 2);
    let exact = &exact("poisson-mixture")["two-rates"]["K"]["2"];
    let log_evidence = -number(&exact["free_energy"]["value"]);
    for seed in 0..4 {
        let fits = [
            model.approximate(Laplace::default().seed(seed)),
            model.approximate(Advi::default().seed(seed)),
            model.approximate(Pathfinder::default().seed(seed)),
        ];
        for fit in fits.map(Result::unwrap) {
            let evidence = fit.log_evidence().unwrap();
            let corrected = evidence.corrected.unwrap_or_else(|| panic!("{fit}"));
            assert!(
                (corrected.value - log_evidence).abs() < 4.0 * corrected.standard_error,
                "{fit}"
            );
            assert!(
                (evidence.uncorrected - log_evidence).abs() < 0.1,
                "{evidence:?}"
            );
            assert!(fit.trust().effective_size > 3000.0, "{fit}");
        }
    }
}

#[test]
fn overlapping_labellings_are_never_trusted_wrongly() {
    let exact = exact("poisson-mixture");
    for (data, components) in [("one-rate", 2), ("death-notices", 2), ("two-rates", 3)] {
        let model = poisson_mixture(data, components);
        let free_energy = number(&exact[data]["K"][components.to_string()]["free_energy"]["value"]);
        for seed in 0..3 {
            let fits = [
                model.approximate(Laplace::default().seed(seed)),
                model.approximate(Advi::default().seed(seed)),
                model.approximate(Pathfinder::default().seed(seed)),
            ];
            for fit in fits.map(Result::unwrap) {
                match fit.log_evidence().unwrap().corrected {
                    Some(found) => assert!(
                        (found.value + free_energy).abs() < 4.0 * found.standard_error,
                        "{data} {free_energy}: {fit}"
                    ),
                    None => assert!(!fit.verdict().passed()),
                }
            }
        }
    }
}
