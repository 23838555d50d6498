//! A rough fit that finds where the posterior is and how wide, by penalised quasi-likelihood
//! (Breslow and Clayton 1993). It chooses the sampler's coordinates, and leaves the model as it is.

use credible_math::Real;
use nalgebra::{DMatrix, DVector};

use super::effects::{Block, Information};
use super::response::Response;
use super::{Family, FormulaError, Prior};

const MOST_ROUNDS: usize = 30;

/// It stops when no row's linear predictor moves by this many of the row's standard errors.
const SETTLED: f64 = 0.01;

/// The most that one row may ask its linear predictor to move in a round, on a log or logit scale.
const LONGEST_STEP: f64 = 8.0;

/// The degrees of freedom that it assumes for Student's t.
const FREEDOM: f64 = 4.0;

/// Noise below this share of the response's size is rounding error.
const EXACT_FIT: f64 = 1e-13;

/// The rows of a regression, with the priors of its coefficients.
pub(super) struct Problem<'a> {
    pub(super) family: Family,
    pub(super) response: &'a Response,
    pub(super) matrix: &'a DMatrix<f64>,
    pub(super) priors: &'a [Prior],
    pub(super) blocks: &'a [Block],
}

pub(super) struct Pilot {
    pub(super) coefficients: DVector<f64>,
    /// For each block, the effects with a column for each group, and the variance of each effect.
    pub(super) effects: Vec<DMatrix<f64>>,
    pub(super) variances: Vec<DVector<f64>>,
    /// The precision with which each row tells its linear predictor.
    pub(super) weights: DVector<f64>,
    /// σ², or the reciprocal of a negative binomial's shape.
    pub(super) noise: f64,
}

impl Problem<'_> {
    pub(super) fn pilot(&self) -> Result<Pilot, FormulaError> {
        let mut linear = self.response.linked(self.family);
        let rounding = (EXACT_FIT * linear.amax()).powi(2);
        let typical = |prior: &Prior| prior.quantile(0.5).powi(2).clamp(1e-200, 1e200);
        let variances =
            |b: &Block| DVector::from_vec(b.effects.deviations.iter().map(typical).collect());
        let no_effects = |b: &Block| DMatrix::zeros(b.matrix.ncols(), b.group_count());
        let mut pilot = Pilot {
            coefficients: DVector::zeros(self.priors.len()),
            effects: self.blocks.iter().map(no_effects).collect(),
            variances: self.blocks.iter().map(variances).collect(),
            weights: DVector::zeros(0),
            noise: match self.family {
                Family::NegativeBinomial => 1.0,
                family if family.has_sigma() => {
                    (&linear - &self.response.offset).variance().max(rounding)
                }
                _ => 0.0,
            },
        };
        for round in 1..=MOST_ROUNDS {
            let (steps, weights) = self.linearise(&linear, pilot.noise);
            pilot.weights = weights;
            let working = &linear + steps;
            let (residuals, uncertainty) = self.refit(&mut pilot, &working - &self.response.offset);
            let previous = std::mem::replace(&mut linear, working - residuals);
            let moved = (previous - &linear).zip_map(&pilot.weights, |step, w| step * w.sqrt());
            // The estimates are left to agree with the variances that they were made with.
            if round == MOST_ROUNDS || (round > 2 && moved.amax() < SETTLED) {
                break;
            }
            let used = pilot.update_variances(&uncertainty) + self.priors.len() as f64;
            if let Some(noise) = self.noise(&linear, pilot.noise, used) {
                pilot.noise = noise;
            }
            if self.family.has_sigma() && pilot.noise <= rounding {
                let problem = "is fitted exactly, so there is no noise to estimate; is it among \
                               its own predictors?";
                return Err(FormulaError::term(&self.response.name, problem));
            }
        }
        Ok(pilot)
    }

    /// Each row's Newton step from `linear`, and its weight.
    fn linearise(&self, linear: &DVector<f64>, noise: f64) -> (DVector<f64>, DVector<f64>) {
        let damped = |score: f64, weight: f64| {
            let weight = weight.max(score.abs() / LONGEST_STEP).max(1e-12);
            (score / weight, weight)
        };
        let row = |((value, trials), &linear): ((f64, f64), &f64)| match self.family {
            Family::Gaussian | Family::LogNormal => {
                (self.family.link(value, trials) - linear, noise.recip())
            }
            Family::Student => {
                let residual = value - linear;
                (
                    residual,
                    (FREEDOM + 1.0) / (FREEDOM * noise + residual * residual),
                )
            }
            Family::Bernoulli | Family::Binomial => {
                let mean = trials * linear.logistic();
                damped(value - mean, mean * (-linear).logistic())
            }
            Family::Poisson | Family::NegativeBinomial => {
                let (mean, inflation) = (rate(linear), 1.0 + noise * rate(linear));
                damped((value - mean) / inflation, mean / inflation)
            }
        };
        let (steps, weights): (Vec<f64>, Vec<f64>) =
            self.response.rows().zip(linear).map(row).unzip();
        (steps.into(), weights.into())
    }

    /// Fits the coefficients and then each block to `working`. Returns the residuals, and each
    /// block's mean conditional variances.
    fn refit(&self, pilot: &mut Pilot, working: DVector<f64>) -> (DVector<f64>, Vec<DVector<f64>>) {
        let parts = self.blocks.iter().zip(&pilot.effects);
        let parts: Vec<DVector<f64>> = parts
            .map(|(block, effects)| block.fitted(effects))
            .collect();
        let mut residuals = parts.iter().fold(working, |rest, part| rest - part);

        let width = self.priors.len();
        let mut columns = self.matrix.clone().insert_column(width, 0.0);
        columns.set_column(width, &residuals);
        let triangle = self.triangle(columns, &pilot.weights, &[]);
        pilot.coefficients = triangle.column(width).rows(0, width).into();
        triangle
            .view((0, 0), (width, width))
            .solve_upper_triangular_mut(&mut pilot.coefficients);
        residuals -= self.matrix * &pilot.coefficients;

        let mut uncertainty = Vec::new();
        for (place, (block, part)) in self.blocks.iter().zip(parts).enumerate() {
            let information = Information::new(block, &pilot.weights, &pilot.variances[place]);
            residuals += part;
            pilot.effects[place] = information.estimate(residuals.as_slice());
            residuals -= block.fitted(&pilot.effects[place]);
            uncertainty.push(information.mean_variances());
        }
        (residuals, uncertainty)
    }

    /// R of the QR decomposition of the weighted `columns`, above the `penalties` and a row for each
    /// coefficient's prior. A column after the coefficients' is a right-hand side.
    fn triangle(
        &self,
        mut columns: DMatrix<f64>,
        weights: &DVector<f64>,
        penalties: &[DMatrix<f64>],
    ) -> DMatrix<f64> {
        let (roots, width) = (weights.map(f64::sqrt), self.priors.len());
        columns
            .column_iter_mut()
            .for_each(|mut column| column.component_mul_assign(&roots));
        let mut priors = DMatrix::zeros(width, columns.ncols());
        for (k, prior) in self.priors.iter().enumerate() {
            priors[(k, k)] = prior.spread().recip();
            priors
                .row_mut(k)
                .columns_range_mut(width..)
                .fill(prior.quantile(0.5) / prior.spread());
        }
        for more in penalties.iter().chain([&priors]) {
            let rows = columns.nrows();
            columns = columns.insert_rows(rows, more.nrows(), 0.0);
            columns.rows_mut(rows, more.nrows()).copy_from(more);
        }
        columns.qr().unpack_r()
    }

    /// A new estimate of the noise, if the `used` degrees of freedom leave any to make it from.
    fn noise(&self, linear: &DVector<f64>, noise: f64, used: f64) -> Option<f64> {
        let count = linear.len() as f64;
        let spare = Some(count - used).filter(|&spare| spare >= 1.0)?;
        if self.family.has_sigma() {
            let (steps, weights) = self.linearise(linear, noise);
            return Some(noise * steps.component_mul(&steps).dot(&weights) / spare);
        }
        let (mut excess, mut total) = (0.0, f64::MIN_POSITIVE);
        for ((value, _), &linear) in self.response.rows().zip(linear) {
            let (mean, scale) = (rate(linear), (1.0 + rate(linear)).powi(2));
            excess += ((value - mean).powi(2) * count / spare - mean) / scale;
            total += mean * mean / scale;
        }
        (self.family == Family::NegativeBinomial).then(|| (excess / total).clamp(1e-6, 100.0))
    }

    /// An upper triangular R such that RᵀR is about the posterior precision of the coefficients,
    /// with the group effects integrated out.
    pub(super) fn precision_root(&self, pilot: &Pilot) -> DMatrix<f64> {
        let (mut columns, mut penalties) = (self.matrix.clone(), Vec::new());
        for (block, variances) in self.blocks.iter().zip(&pilot.variances) {
            let information = Information::new(block, &pilot.weights, variances);
            let precisions = DMatrix::from_diagonal(&variances.map(|v| v.sqrt().recip()));
            let mut penalty =
                DMatrix::zeros(variances.len() * block.group_count(), columns.ncols());
            for (mut column, mut penalty) in
                columns.column_iter_mut().zip(penalty.column_iter_mut())
            {
                let absorbed = information.estimate(column.as_slice());
                column -= block.fitted(&absorbed);
                penalty.copy_from_slice((&precisions * absorbed).as_slice());
            }
            penalties.push(penalty);
        }
        self.triangle(columns, &pilot.weights, &penalties)
    }
}

impl Pilot {
    /// MacKay's (1992) update, with one more group that keeps a variance from collapsing. Returns
    /// the degrees of freedom that the effects use.
    fn update_variances(&mut self, uncertainty: &[DVector<f64>]) -> f64 {
        let mut total = 0.0;
        let blocks = self
            .variances
            .iter_mut()
            .zip(&self.effects)
            .zip(uncertainty);
        for ((variances, effects), uncertainty) in blocks {
            for (k, variance) in variances.iter_mut().enumerate() {
                let used = effects.ncols() as f64 * (1.0 - uncertainty[k] / *variance).max(0.0);
                *variance =
                    ((effects.row(k).norm_squared() + uncertainty[k]) / (used + 1.0)).max(1e-200);
                total += used;
            }
        }
        total
    }
}

/// The mean of a count, kept from overflowing when it is squared.
fn rate(linear: f64) -> f64 {
    linear.min(300.0).exp()
}
