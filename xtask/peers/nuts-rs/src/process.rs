//! Poisson counts around a Gaussian process, differentiated back through its Cholesky factor.

use crate::design::{add_multiple, dot};
use crate::terms::{half_normal, normals, positive};
use crate::{Data, Outcome, Posterior};

const JITTER: f64 = 1e-10;

/// Coordinates: log rho, log alpha, z. Matrices are stored by rows, and their lower halves used.
pub struct GaussianProcess {
    inputs: Vec<f64>,
    counts: Vec<f64>,
    kernel: Vec<f64>,
    factor: Vec<f64>,
    factor_slopes: Vec<f64>,
}

impl GaussianProcess {
    pub fn new(data: &Data) -> Outcome<Self> {
        let inputs: Vec<f64> = data.get("x")?;
        let matrix = vec![0.0; inputs.len().pow(2)];
        Ok(Self {
            inputs,
            counts: data.get("k")?,
            kernel: matrix.clone(),
            factor: matrix.clone(),
            factor_slopes: matrix,
        })
    }

    fn factorise(&mut self, rho: f64, alpha: f64) {
        let (n, decay) = (self.inputs.len(), -0.5 / (rho * rho));
        for i in 0..n {
            for j in 0..=i {
                let square = (self.inputs[i] - self.inputs[j]).powi(2);
                let kernel = alpha * alpha * (decay * square).exp();
                let rest = kernel - dot(&self.factor[i * n..][..j], &self.factor[j * n..][..j]);
                self.kernel[i * n + j] = kernel;
                self.factor[i * n + j] = if i == j {
                    (rest + JITTER).sqrt()
                } else {
                    rest / self.factor[j * n + j]
                };
            }
        }
    }

    /// The lower part of the factor's row `i`.
    fn row(&self, i: usize) -> &[f64] {
        &self.factor[i * self.inputs.len()..][..=i]
    }
}

impl Posterior for GaussianProcess {
    fn dimension(&self) -> usize {
        2 + self.inputs.len()
    }

    fn log_density(&mut self, position: &[f64], gradient: &mut [f64]) -> f64 {
        let (n, z) = (self.inputs.len(), &position[2..]);
        let rho = position[0].exp();
        let (alpha, mut total) = positive(position[1], &mut gradient[1], half_normal(2.0));
        total += 25.0 * position[0] - 4.0 * rho + normals(z, 1.0, &mut gradient[2..]);
        self.factorise(rho, alpha);
        self.factor_slopes.fill(0.0);
        for i in 0..n {
            let f = dot(self.row(i), &z[..=i]);
            let rate = f.exp();
            total += self.counts[i] * f - rate;
            let slope = self.counts[i] - rate;
            add_multiple(&mut gradient[2..], slope, self.row(i));
            add_multiple(&mut self.factor_slopes[i * n..][..=i], slope, z);
        }

        let (factor, slopes) = (&self.factor, &mut self.factor_slopes);
        let (mut rho_slope, mut alpha_slope) = (0.0, 0.0);
        for i in (0..n).rev() {
            for j in (0..=i).rev() {
                let mut slope = slopes[i * n + j] / factor[j * n + j];
                if i == j {
                    slope *= 0.5;
                } else {
                    slopes[j * n + j] -= slope * factor[i * n + j];
                }
                add_multiple(&mut slopes[i * n..][..j], -slope, &factor[j * n..]);
                add_multiple(&mut slopes[j * n..][..j], -slope, &factor[i * n..]);
                let share = slope * self.kernel[i * n + j];
                rho_slope += share * (self.inputs[i] - self.inputs[j]).powi(2);
                alpha_slope += 2.0 * share;
            }
        }
        gradient[0] += rho_slope / (rho * rho) + 25.0 - 4.0 * rho;
        gradient[1] += alpha_slope;
        total
    }

    fn report(&mut self, position: &[f64], values: &mut Vec<f64>) {
        let (rho, alpha, z) = (position[0].exp(), position[1].exp(), &position[2..]);
        self.factorise(rho, alpha);
        values.extend([rho, alpha].iter().chain(z));
        values.extend((0..z.len()).map(|i| dot(self.row(i), &z[..=i])));
    }
}
