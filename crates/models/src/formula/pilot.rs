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
    /// An upper triangular R such that RᵀR is about the posterior precision of the coefficients.
    pub(super) root: DMatrix<f64>,
    /// For each block, its effects' rows of the system that R is the triangle of, group by group.
    pub(super) penalties: Vec<DMatrix<f64>>,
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
            root: DMatrix::zeros(0, 0),
            penalties: Vec::new(),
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

    /// Moves the coefficients and then each block's effects towards `working`. Returns the
    /// residuals, and each block's mean conditional variances.
    fn refit(&self, pilot: &mut Pilot, working: DVector<f64>) -> (DVector<f64>, Vec<DVector<f64>>) {
        let blocks = self.blocks.iter().zip(&pilot.variances);
        let informed = blocks.map(|(block, own)| Information::new(block, &pilot.weights, own));
        let informed: Vec<Information<'_>> = informed.collect();
        let residuals = |pilot: &Pilot| {
            let fixed = &working - self.matrix * &pilot.coefficients;
            let blocks = self.blocks.iter().zip(&pilot.effects);
            blocks.fold(fixed, |rest, (block, effects)| rest - block.fitted(effects))
        };
        self.move_coefficients(pilot, &informed, &residuals(pilot));
        let mut residuals = residuals(pilot);
        for ((block, information), effects) in
            self.blocks.iter().zip(&informed).zip(&mut pilot.effects)
        {
            residuals += block.fitted(effects);
            *effects = information.estimate(residuals.as_slice());
            residuals -= block.fitted(effects);
        }
        (
            residuals,
            informed.iter().map(Information::mean_variances).collect(),
        )
    }

    /// A least-squares step in which the effects give way to each coefficient as far as they can,
    /// which integrates them out.
    fn move_coefficients(
        &self,
        pilot: &mut Pilot,
        informed: &[Information<'_>],
        residuals: &DVector<f64>,
    ) {
        // Each part of the system has a column for each coefficient, and then its right-hand side.
        let width = self.priors.len();
        let mut data = self.matrix.clone().insert_column(width, 0.0);
        data.set_column(width, residuals);
        pilot.penalties.clear();
        for (place, (block, information)) in self.blocks.iter().zip(informed).enumerate() {
            let precisions =
                DMatrix::from_diagonal(&pilot.variances[place].map(|v| v.sqrt().recip()));
            let mut penalty = DMatrix::zeros(pilot.effects[place].len(), width + 1);
            for (column, mut penalty) in penalty.column_iter_mut().enumerate() {
                let mut effects = pilot.effects[place].clone();
                if column < width {
                    let mut data = data.column_mut(column);
                    effects = information.estimate(data.as_slice());
                    data -= block.fitted(&effects);
                }
                penalty.copy_from_slice((&precisions * effects).as_slice());
            }
            pilot.penalties.push(penalty);
        }
        let roots = pilot.weights.map(f64::sqrt);
        data.column_iter_mut()
            .for_each(|mut column| column.component_mul_assign(&roots));
        let mut priors = DMatrix::zeros(width, width + 1);
        for (k, prior) in self.priors.iter().enumerate() {
            priors[(k, k)] = prior.spread().recip();
            priors[(k, width)] = (prior.quantile(0.5) - pilot.coefficients[k]) / prior.spread();
        }

        let triangle = pilot
            .penalties
            .iter()
            .chain([&priors])
            .fold(data, stacked)
            .qr()
            .unpack_r();
        pilot.root = triangle.view((0, 0), (width, width)).into();
        let mut step: DVector<f64> = triangle.column(width).rows(0, width).into();
        pilot.root.solve_upper_triangular_mut(&mut step);
        pilot.coefficients += &step;
        for (place, effects) in pilot.effects.iter_mut().enumerate() {
            let yielded = pilot.penalties[place].columns(0, width) * &step;
            let deviations = pilot.variances[place].iter().map(|v| v.sqrt()).cycle();
            for ((effect, yielded), deviation) in effects.iter_mut().zip(&yielded).zip(deviations) {
                *effect -= yielded * deviation;
            }
        }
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

fn stacked(upper: DMatrix<f64>, lower: &DMatrix<f64>) -> DMatrix<f64> {
    let rows = upper.nrows();
    let mut both = upper.insert_rows(rows, lower.nrows(), 0.0);
    both.rows_mut(rows, lower.nrows()).copy_from(lower);
    both
}

/// The mean of a count, kept from overflowing when it is squared.
fn rate(linear: f64) -> f64 {
    linear.min(300.0).exp()
}
