//! Linear and logistic regressions.

use crate::design::{Design, dot};
use crate::terms::{bernoulli_logit, half_student, normals, positive, student};
use crate::{Data, Outcome, Posterior};

/// The coefficients' log prior, which adds its gradient.
type Prior = fn(&[f64], &mut [f64]) -> f64;

const FLAT: Prior = |_, _| 0.0;

fn centred(values: Vec<f64>) -> Vec<f64> {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    values.iter().map(|value| value - mean).collect()
}

fn product(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a * b).collect()
}

fn divided(values: Vec<f64>, divisor: f64) -> Vec<f64> {
    values.iter().map(|value| value / divisor).collect()
}

/// Coordinates: the coefficients.
pub struct Logistic {
    design: Design,
    prior: Prior,
}

impl Logistic {
    pub fn wells(data: &Data) -> Outcome<Self> {
        let distance = divided(centred(data.get("dist")?), 100.0);
        let arsenic = centred(data.get("arsenic")?);
        let (ones, both) = (vec![1.0; arsenic.len()], product(&distance, &arsenic));
        let design = Design {
            columns: vec![
                ones,
                distance,
                arsenic,
                both,
                divided(data.get("educ")?, 4.0),
            ],
            outcomes: data.get("switched")?,
        };
        Ok(Self {
            design,
            prior: FLAT,
        })
    }

    pub fn synthetic(data: &Data) -> Outcome<Self> {
        let (columns, outcomes) = (data.columns("X")?, data.get("y")?);
        Ok(Self {
            design: Design { columns, outcomes },
            prior: |beta, slopes| normals(beta, 1.0, slopes),
        })
    }
}

impl Posterior for Logistic {
    fn dimension(&self) -> usize {
        self.design.columns.len()
    }

    fn log_density(&mut self, position: &[f64], gradient: &mut [f64]) -> f64 {
        let likelihood = |outcomes: &[f64], logits: &mut [f64]| {
            let mut total = 0.0;
            for (&outcome, logit) in outcomes.iter().zip(logits) {
                let (term, slope) = bernoulli_logit(outcome, *logit);
                total += term;
                *logit = slope;
            }
            total
        };
        self.design.sum(position, gradient, likelihood) + (self.prior)(position, gradient)
    }

    fn report(&mut self, position: &[f64], values: &mut Vec<f64>) {
        values.extend(position);
    }
}

/// Coordinates: the coefficients, log sigma.
pub struct Linear {
    design: Design,
    rows: f64,
    prior: Prior,
    /// The degrees of freedom and the scale of sigma's prior.
    noise: (f64, f64),
}

impl Linear {
    fn new(columns: Vec<Vec<f64>>, outcomes: Vec<f64>, prior: Prior, noise: (f64, f64)) -> Self {
        let rows = outcomes.len() as f64;
        let design = Design { columns, outcomes };
        Self {
            design,
            rows,
            prior,
            noise,
        }
    }

    pub fn kidiq(data: &Data) -> Outcome<Self> {
        let (school, iq): (Vec<f64>, Vec<f64>) = (data.get("mom_hs")?, data.get("mom_iq")?);
        let (ones, both) = (vec![1.0; iq.len()], product(&school, &iq));
        let columns = vec![ones, school, iq, both];
        Ok(Self::new(columns, data.get("kid_score")?, FLAT, (1.0, 2.5)))
    }

    pub fn diamonds(data: &Data) -> Outcome<Self> {
        let outcomes: Vec<f64> = data.get("Y")?;
        let predictors = data.columns("X")?.into_iter().skip(1).map(centred);
        let columns = predictors.chain([vec![1.0; outcomes.len()]]).collect();
        let prior: Prior = |beta, slopes| {
            let last = beta.len() - 1;
            normals(&beta[..last], 1.0, slopes)
                + student(beta[last], 3.0, 8.0, 10.0, &mut slopes[last])
        };
        Ok(Self::new(columns, outcomes, prior, (3.0, 10.0)))
    }

    /// The same posterior, from sufficient statistics.
    pub fn reduced(self) -> Self {
        Self {
            design: self.design.reduced(),
            ..self
        }
    }
}

impl Posterior for Linear {
    fn dimension(&self) -> usize {
        self.design.columns.len() + 1
    }

    fn log_density(&mut self, position: &[f64], gradient: &mut [f64]) -> f64 {
        let last = position.len() - 1;
        let (beta, log_sigma) = (&position[..last], position[last]);
        let noise = half_student(self.noise.0, self.noise.1);
        let (sigma, prior) = positive(log_sigma, &mut gradient[last], noise);
        let variance = sigma * sigma;
        let precision = variance.recip();
        let squares = self.design.sum(beta, gradient, |outcomes, means| {
            for (outcome, mean) in outcomes.iter().zip(&mut *means) {
                *mean = (outcome - *mean) * precision;
            }
            dot(means, means) * variance
        });
        gradient[last] += squares - self.rows;
        prior + (self.prior)(beta, gradient) - 0.5 * squares - self.rows * log_sigma
    }

    fn report(&mut self, position: &[f64], values: &mut Vec<f64>) {
        let last = position.len() - 1;
        values.extend(&position[..last]);
        values.push(position[last].exp());
    }
}
