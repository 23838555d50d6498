//! Models with an effect for each group.

use crate::design::dot;
use crate::terms::{bernoulli_logit, half_normal, half_student, normal, normals, positive};
use crate::{Data, Outcome, Posterior};

/// Coordinates: mu, log tau, z.
pub struct EightSchools {
    effects: Vec<f64>,
    errors: Vec<f64>,
}

impl EightSchools {
    pub fn new(data: &Data) -> Outcome<Self> {
        let (effects, errors) = (data.get("y")?, data.get("sigma")?);
        Ok(Self { effects, errors })
    }
}

impl Posterior for EightSchools {
    fn dimension(&self) -> usize {
        2 + self.effects.len()
    }

    fn log_density(&mut self, position: &[f64], gradient: &mut [f64]) -> f64 {
        let (mu, z) = (position[0], &position[2..]);
        let (tau, mut total) = positive(position[1], &mut gradient[1], half_student(1.0, 5.0));
        total += normal(mu, 0.0, 5.0, &mut gradient[0]) + normals(z, 1.0, &mut gradient[2..]);
        for (school, z) in z.iter().enumerate() {
            let mut slope = 0.0;
            total += normal(
                mu + tau * z,
                self.effects[school],
                self.errors[school],
                &mut slope,
            );
            gradient[0] += slope;
            gradient[1] += slope * tau * z;
            gradient[2 + school] += slope * tau;
        }
        total
    }

    fn report(&mut self, position: &[f64], values: &mut Vec<f64>) {
        let (mu, tau, z) = (position[0], position[1].exp(), &position[2..]);
        values.extend([mu, tau].iter().chain(z));
        values.extend(z.iter().map(|z| mu + tau * z));
    }
}

/// Coordinates: beta, mu_alpha, log sigma_alpha, log sigma_y, z.
pub struct Radon {
    counties: Vec<usize>,
    uranium: Vec<f64>,
    floors: Vec<f64>,
    outcomes: Vec<f64>,
    residuals: Vec<f64>,
    county_sums: Vec<f64>,
}

impl Radon {
    pub fn new(data: &Data) -> Outcome<Self> {
        let from_one: Vec<usize> = data.get("county_idx")?;
        Ok(Self {
            counties: from_one.iter().map(|county| county - 1).collect(),
            uranium: data.get("log_uppm")?,
            floors: data.get("floor_measure")?,
            outcomes: data.get("log_radon")?,
            residuals: vec![0.0; from_one.len()],
            county_sums: vec![0.0; data.get("J")?],
        })
    }
}

impl Posterior for Radon {
    fn dimension(&self) -> usize {
        5 + self.county_sums.len()
    }

    fn log_density(&mut self, position: &[f64], gradient: &mut [f64]) -> f64 {
        let (beta, mu, z) = (&position[..2], position[2], &position[5..]);
        let (spread, spread_prior) = positive(position[3], &mut gradient[3], half_normal(1.0));
        let (noise, noise_prior) = positive(position[4], &mut gradient[4], half_normal(1.0));
        let prior = normals(&position[..3], 10.0, gradient) + normals(z, 1.0, &mut gradient[5..]);

        let rows = self.outcomes.iter().zip(&self.uranium).zip(&self.floors);
        for (residual, ((outcome, uranium), floor)) in self.residuals.iter_mut().zip(rows) {
            *residual = outcome - mu - beta[0] * uranium - beta[1] * floor;
        }
        self.county_sums.fill(0.0);
        for (residual, &county) in self.residuals.iter_mut().zip(&self.counties) {
            *residual -= spread * z[county];
            self.county_sums[county] += *residual;
        }
        let (precision, rows) = (noise.powi(-2), self.outcomes.len() as f64);
        let squares = precision * dot(&self.residuals, &self.residuals);
        gradient[0] += precision * dot(&self.residuals, &self.uranium);
        gradient[1] += precision * dot(&self.residuals, &self.floors);
        gradient[2] += precision * self.county_sums.iter().sum::<f64>();
        gradient[3] += precision * spread * dot(&self.county_sums, z);
        gradient[4] += squares - rows;
        for (slope, sum) in gradient[5..].iter_mut().zip(&self.county_sums) {
            *slope += precision * spread * sum;
        }
        prior + spread_prior + noise_prior - 0.5 * squares - rows * position[4]
    }

    fn report(&mut self, position: &[f64], values: &mut Vec<f64>) {
        let (mu, spread, z) = (position[2], position[3].exp(), &position[5..]);
        values.extend([position[0], position[1], mu, spread, position[4].exp()]);
        values.extend(z);
        values.extend(z.iter().map(|z| mu + spread * z));
    }
}

/// Coordinates: mu_b, the logs of sigma_theta, sigma_a and sigma_b, theta, log a, b.
pub struct ItemResponse {
    answers: Vec<Vec<f64>>,
}

impl ItemResponse {
    pub fn new(data: &Data) -> Outcome<Self> {
        Ok(Self {
            answers: data.get("y")?,
        })
    }

    /// Where theta, log a and b start, and where b ends.
    fn bounds(&self) -> [usize; 4] {
        let (items, people) = (self.answers.len(), self.answers[0].len());
        [4, 4 + people, 4 + people + items, 4 + people + 2 * items]
    }
}

impl Posterior for ItemResponse {
    fn dimension(&self) -> usize {
        self.bounds()[3]
    }

    fn log_density(&mut self, position: &[f64], gradient: &mut [f64]) -> f64 {
        let bounds = self.bounds();
        let mut total = normal(position[0], 0.0, 5.0, &mut gradient[0]);
        for (block, mean) in [0.0, 0.0, position[0]].into_iter().enumerate() {
            let log_sd = position[1 + block];
            let (sd, prior) = positive(log_sd, &mut gradient[1 + block], half_student(1.0, 2.0));
            total += prior;
            for index in bounds[block]..bounds[block + 1] {
                let term = normal(position[index], mean, sd, &mut gradient[index]);
                total += term - log_sd;
                gradient[1 + block] -= 2.0 * term + 1.0;
            }
        }
        // So far each b has only its prior's slope, which is minus its share of mu_b's.
        gradient[0] -= gradient[bounds[2]..].iter().sum::<f64>();

        let people = bounds[0]..bounds[1];
        for (item, answers) in self.answers.iter().enumerate() {
            let (a, b) = (position[bounds[1] + item].exp(), position[bounds[2] + item]);
            let (mut a_slope, mut b_slope) = (0.0, 0.0);
            let thetas = position[people.clone()]
                .iter()
                .zip(&mut gradient[people.clone()]);
            for ((theta, theta_slope), &answer) in thetas.zip(answers) {
                let logit = a * (theta - b);
                let (term, slope) = bernoulli_logit(answer, logit);
                total += term;
                *theta_slope += slope * a;
                a_slope += slope * logit;
                b_slope -= slope * a;
            }
            gradient[bounds[1] + item] += a_slope;
            gradient[bounds[2] + item] += b_slope;
        }
        total
    }

    fn report(&mut self, position: &[f64], values: &mut Vec<f64>) {
        let bounds = self.bounds();
        let is_log = |index| (1..4).contains(&index) || (bounds[1]..bounds[2]).contains(&index);
        let value = |(index, &x): (usize, &f64)| if is_log(index) { x.exp() } else { x };
        values.extend(position.iter().enumerate().map(value));
    }
}
