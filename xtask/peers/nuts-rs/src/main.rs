//! The benchmark's posteriors as a Rust user would write them for nuts-rs: a log density with its
//! gradient, by hand. Takes one request in JSON as its argument, and prints one answer.

mod data;
mod design;
mod hierarchical;
mod mixtures;
mod process;
mod regressions;
mod series;
mod terms;

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Instant;

use nuts_rs::{
    Chain, CpuLogpFunc, CpuMath, CpuMathError, DiagNutsSettings, HasDims, LogpError,
    LowRankNutsSettings, Settings,
};
use rand::rngs::ChaCha8Rng;
use rand::{Rng, RngExt, SeedableRng};
use rayon::prelude::*;

use data::Data;

type Outcome<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

const STARTS_TRIED: usize = 100;

/// A posterior on unconstrained coordinates.
trait Posterior: Send {
    fn dimension(&self) -> usize;

    /// The log density up to a constant. Its gradient is added to `gradient`.
    fn log_density(&mut self, position: &[f64], gradient: &mut [f64]) -> f64;

    /// Appends the values that the benchmark compares, in its order.
    fn report(&mut self, position: &[f64], values: &mut Vec<f64>);
}

fn posterior(case: &str, data: &Data) -> Outcome<Box<dyn Posterior>> {
    Ok(match case {
        "eight_schools" => Box::new(hierarchical::EightSchools::new(data)?),
        "radon" => Box::new(hierarchical::Radon::new(data)?),
        "irt_2pl" => Box::new(hierarchical::ItemResponse::new(data)?),
        "garch" => Box::new(series::Garch::new(data)?),
        "hidden_markov" => Box::new(series::HiddenMarkov::new(data)?),
        "gaussian_mixture" => Box::new(mixtures::Gaussian::new(data)?),
        "poisson_mixture" => Box::new(mixtures::Poisson::new(data)?),
        "gp_poisson" => Box::new(process::GaussianProcess::new(data)?),
        "wells" => Box::new(regressions::Logistic::wells(data)?),
        "logistic" => Box::new(regressions::Logistic::synthetic(data)?),
        "kidiq" => Box::new(regressions::Linear::kidiq(data)?),
        "kidiq_reduced" => Box::new(regressions::Linear::kidiq(data)?.reduced()),
        "diamonds" => Box::new(regressions::Linear::diamonds(data)?),
        "diamonds_reduced" => Box::new(regressions::Linear::diamonds(data)?.reduced()),
        _ => return Err(format!("there is no model `{case}`").into()),
    })
}

#[derive(serde::Deserialize)]
struct Request {
    case: String,
    data: PathBuf,
    correlated: bool,
    chains: u64,
    draws: usize,
    cores: usize,
    seed: u64,
    output: PathBuf,
}

#[derive(Debug, thiserror::Error)]
#[error("the log density is not finite")]
struct NotFinite;

impl LogpError for NotFinite {
    fn is_recoverable(&self) -> bool {
        true
    }
}

struct Density<'a>(&'a mut dyn Posterior);

impl HasDims for Density<'_> {
    fn dim_sizes(&self) -> HashMap<String, u64> {
        [("unconstrained_parameter".into(), self.dim() as u64)].into()
    }
}

impl CpuLogpFunc for Density<'_> {
    type LogpError = NotFinite;
    type FlowParameters = ();
    type ExpandedVector = Vec<f64>;

    fn dim(&self) -> usize {
        self.0.dimension()
    }

    fn logp(&mut self, position: &[f64], gradient: &mut [f64]) -> Result<f64, NotFinite> {
        gradient.fill(0.0);
        let value = self.0.log_density(position, gradient);
        if value.is_finite() {
            Ok(value)
        } else {
            Err(NotFinite)
        }
    }

    fn expand_vector<R: Rng + ?Sized>(
        &mut self,
        _: &mut R,
        position: &[f64],
    ) -> Result<Vec<f64>, CpuMathError> {
        Ok(position.to_vec())
    }
}

/// One chain's reported values, draw after draw, and its number of divergences.
fn sample(
    settings: impl Settings,
    posterior: &mut dyn Posterior,
    request: &Request,
    index: u64,
) -> Outcome<(Vec<f64>, usize)> {
    let mut rng = ChaCha8Rng::seed_from_u64(request.seed);
    rng.set_stream(index);
    let dimension = posterior.dimension();
    let mut chain = settings.new_chain(index, CpuMath::new(Density(posterior)), &mut rng)?;
    let started = (0..STARTS_TRIED).any(|_| {
        let start: Vec<f64> = (0..dimension)
            .map(|_| rng.random_range(-2.0..2.0))
            .collect();
        chain.set_position(&start).is_ok()
    });
    if !started {
        return Err("no starting point has a finite density".into());
    }
    let (mut positions, mut divergences) = (Vec::with_capacity(request.draws), 0);
    while positions.len() < request.draws {
        let (position, progress) = chain.draw()?;
        if !progress.tuning {
            positions.push(position);
            divergences += usize::from(progress.diverging);
        }
    }
    drop(chain);
    let mut values = Vec::new();
    for position in positions {
        posterior.report(&position, &mut values);
    }
    Ok((values, divergences))
}

fn main() -> Outcome<()> {
    let request = std::env::args().nth(1).ok_or("the request is missing")?;
    let request: Request = serde_json::from_str(&request)?;
    let data = Data::read(&request.data)?;
    let posteriors = (0..request.chains).map(|index| Ok((index, posterior(&request.case, &data)?)));
    let mut posteriors: Vec<_> = posteriors.collect::<Outcome<_>>()?;
    rayon::ThreadPoolBuilder::new()
        .num_threads(request.cores)
        .build_global()?;

    let start = Instant::now();
    let chains = posteriors.par_iter_mut().map(|(index, posterior)| {
        if request.correlated {
            sample(
                LowRankNutsSettings::default(),
                &mut **posterior,
                &request,
                *index,
            )
        } else {
            sample(
                DiagNutsSettings::default(),
                &mut **posterior,
                &request,
                *index,
            )
        }
    });
    let chains: Vec<_> = chains.collect::<Outcome<_>>()?;
    let seconds = start.elapsed().as_secs_f64();

    let values = chains.iter().flat_map(|chain| &chain.0);
    let bytes: Vec<u8> = values.flat_map(|value| value.to_le_bytes()).collect();
    std::fs::write(&request.output, bytes)?;
    let divergences: usize = chains.iter().map(|chain| chain.1).sum();
    println!(
        "{}",
        serde_json::json!({"seconds": seconds, "divergences": divergences})
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A wrong gradient would leave the posterior right and only slow the peer down, unseen.
    #[test]
    fn gradients_match_finite_differences() {
        let (real, binary) = ([0.3, -1.2, 2.1, 0.7, 1.1], [1, 0, 0, 1, 1]);
        let positive = [2, 1, 2, 2, 1];
        let matrix = real.map(|x: f64| [1.0, x, x.sin()]);
        let vectors = serde_json::json!({
            "y": real, "sigma": positive, "J": 2, "county_idx": positive, "log_uppm": real,
            "floor_measure": binary, "log_radon": positive, "sigma1": 0.5, "count": positive,
            "x": [-4, -2, 0, 2, 4], "k": positive, "dist": real, "arsenic": positive,
            "educ": positive, "switched": binary, "mom_hs": binary, "mom_iq": real,
            "kid_score": positive, "X": matrix, "Y": positive,
        });
        let cases = "eight_schools radon irt_2pl garch hidden_markov gaussian_mixture \
            poisson_mixture gp_poisson wells logistic kidiq kidiq_reduced diamonds diamonds_reduced";
        for case in cases.split_whitespace() {
            let mut fields = vectors.clone();
            match case {
                "irt_2pl" => fields["y"] = serde_json::json!([binary, [0, 0, 1, 1, 0]]),
                "logistic" => fields["y"] = serde_json::json!(binary),
                _ => {}
            }
            let mut posterior = posterior(case, &Data(fields)).unwrap();
            let size = posterior.dimension();
            let mut at = |coordinate: usize, shift: f64| {
                let mut position: Vec<f64> = (1..=size).map(|i| (i as f64).sin()).collect();
                position[coordinate] += shift;
                let mut gradient = vec![0.0; size];
                (
                    posterior.log_density(&position, &mut gradient),
                    gradient[coordinate],
                )
            };
            for coordinate in 0..size {
                let slope = (at(coordinate, 1e-5).0 - at(coordinate, -1e-5).0) / 2e-5;
                let error = (at(coordinate, 0.0).1 - slope).abs() / (1.0 + slope.abs());
                assert!(error < 1e-6, "{case}, coordinate {coordinate}: {error}");
            }
        }
    }
}
