//! Two faults that are planted to show the calibration's power, and a control without them.
//!
//! Both leave chains that mix well, so convergence diagnostics cannot find them.

use credible::mcmc::Proposal;
use credible::prelude::*;
use credible::rand::RngExt;
use credible::target::{Evaluator, LaneMask, Lanes, Layout, Stream, Terms};

use super::models::{Data, build};
use super::{Case, DRAWS, nuts};

pub(super) fn cases() -> Vec<Case> {
    let hastings = |is_corrected| {
        move |model: &Model, seed| {
            let sampler = MetropolisHastings::new(Drifting { is_corrected });
            sampler
                .warmup(100)
                .thinning(4)
                .draws(DRAWS)
                .seed(seed)
                .run(model)
        }
    };
    let no_jacobian = |model: &Model, seed| nuts(seed).run(&NoJacobian(model));
    vec![
        case("Metropolis-Hastings, own proposal", false, hastings(true)),
        case("planted: no Hastings correction", true, hastings(false)),
        case("planted: NUTS without the Jacobian", true, no_jacobian),
    ]
}

fn case(
    name: &str,
    is_planted: bool,
    sample: impl Fn(&Model, u64) -> Result<Draws, credible::mcmc::McmcError> + Sync + 'static,
) -> Case {
    let case = Case::new(name, move |settings| {
        settings.run(&build(rate, None)?, |data, seed| {
            let model = build(rate, Some(data))?;
            let draws = sample(&model, seed)?;
            Fit::new(model, draws)
        })
    });
    Case { is_planted, ..case }
}

fn rate(m: &mut ModelBuilder, data: &Data) -> Result<(), credible::Error> {
    let rate = m.param("rate", Gamma::new(2.0, 2.0));
    m.observe("counts", data.get("counts", 2, 1)?, Poisson::new(rate));
    Ok(())
}

/// Steps that tend upwards. Uncorrected, they are accepted as if they were symmetric.
struct Drifting {
    is_corrected: bool,
}

const STEP: Normal = Normal::new(0.3, 0.8);

impl Proposal for Drifting {
    fn propose(&self, _: &[f64], stream: &mut Stream, to: &mut [f64]) {
        to[0] += stream.sample(STEP);
    }

    fn log_density(&self, from: &[f64], to: &[f64]) -> f64 {
        if self.is_corrected {
            STEP.log_density(to[0] - from[0])
        } else {
            0.0
        }
    }
}

/// A model, or its evaluator, that leaves out the Jacobian of its constraints.
struct NoJacobian<T>(T);

impl Target for NoJacobian<&Model> {
    fn dimension(&self) -> usize {
        self.0.dimension()
    }

    fn evaluator(&self) -> Box<dyn Evaluator + '_> {
        Box::new(NoJacobian(self.0.evaluator()))
    }

    fn layout(&self) -> Layout {
        self.0.layout()
    }

    fn coordinate_name(&self, coordinate: usize) -> String {
        self.0.coordinate_name(coordinate)
    }
}

fn dropped(terms: Terms) -> Terms {
    Terms {
        jacobian: Lanes::ZERO,
        ..terms
    }
}

impl Evaluator for NoJacobian<Box<dyn Evaluator + '_>> {
    fn density(&mut self, positions: &[Lanes], active: LaneMask) -> Terms {
        dropped(self.0.density(positions, active))
    }

    fn gradient(
        &mut self,
        positions: &[Lanes],
        weights: &Terms,
        active: LaneMask,
        gradient: &mut [Lanes],
    ) -> Terms {
        dropped(
            self.0
                .gradient(positions, &dropped(*weights), active, gradient),
        )
    }

    fn report(&mut self, positions: &[Lanes], active: LaneMask, values: &mut [Lanes]) {
        self.0.report(positions, active, values);
    }
}
