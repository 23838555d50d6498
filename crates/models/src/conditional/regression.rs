//! The full conditionals of linear regression with independent normal priors on the coefficients.
//!
//! One QR and one singular value decomposition give axes along which both the prior and the
//! likelihood are independent. A sweep then costs one normal draw for each coefficient, whatever
//! the number of rows, and correlated predictors cannot slow the chain.

use credible_core::{FullConditionals, Layout, Shape, Stream, TargetError, Variable};
use nalgebra::{DMatrix, DVector, DVectorViewMut};

use super::ConditionalError;
use super::draw::{dispersed_sd, normal, redraw_sd};

/// The fewest rows that are folded into the triangular factor at a time.
const BLOCK_ROWS: usize = 256;

/// Lengths below this fraction of the largest are rounding errors.
const ROUNDING: f64 = 1e-13;

/// The full conditionals of a linear regression.
#[derive(Clone, Debug)]
pub(crate) struct RegressionConditionals {
    /// The prior means, with the intercept's first.
    centre: DVector<f64>,
    /// Takes standard normal coordinates to the coefficients' distances from the centre.
    axes: DMatrix<f64>,
    /// The residuals' sum of squares is `floor` + Σ (target − gain × coordinate)².
    gains: DVector<f64>,
    targets: DVector<f64>,
    floor: f64,
    rows: f64,
    sigma_scale: f64,
    /// The names of the predictors, if they have any.
    pub(crate) labels: Vec<String>,
}

/// One chain of a linear regression.
#[derive(Clone, Debug)]
pub(crate) struct RegressionState {
    coordinates: DVector<f64>,
    sigma: f64,
}

impl RegressionConditionals {
    /// `priors` has a mean and a standard deviation for the intercept and for each predictor.
    pub(crate) fn new(
        predictors: &DMatrix<f64>,
        response: &[f64],
        priors: &[(f64, f64)],
        sigma_scale: f64,
    ) -> Result<Self, ConditionalError> {
        let size = priors.len();
        let factor = triangular_factor(predictors, response, priors);
        let decomposition = factor.view((0, 0), (size, size)).svd(true, true);
        let (Some(left), Some(right)) = (decomposition.u, decomposition.v_t) else {
            unreachable!("both sets of singular vectors were asked for");
        };
        let conditionals = Self {
            centre: DVector::from_fn(size, |j, _| priors[j].0),
            axes: DMatrix::from_fn(size, size, |j, axis| priors[j].1 * right[(axis, j)]),
            gains: decomposition.singular_values,
            targets: left.tr_mul(&factor.column(size).rows(0, size)),
            floor: factor[(size, size)].powi(2),
            rows: response.len() as f64,
            sigma_scale,
            labels: Vec::new(),
        };
        if conditionals.fits_exactly() {
            let how = "the response is an exact linear function of the predictors";
            return Err(ConditionalError::NoNoise { how });
        }
        Ok(conditionals)
    }

    /// Whether least squares leaves no residual, although there are rows to spare.
    fn fits_exactly(&self) -> bool {
        let negligible = ROUNDING * self.gains.max();
        let (mut rank, mut residual) = (0.0, self.floor);
        for (&gain, target) in self.gains.iter().zip(&self.targets) {
            if gain > negligible {
                rank += 1.0;
            } else {
                residual += target * target;
            }
        }
        self.rows > rank && residual.sqrt() <= ROUNDING * self.targets.norm()
    }
}

/// The R of a QR decomposition of the columns, each times its prior's standard deviation, beside
/// what the prior means leave of the response.
fn triangular_factor(
    predictors: &DMatrix<f64>,
    response: &[f64],
    priors: &[(f64, f64)],
) -> DMatrix<f64> {
    let size = priors.len();
    let block_rows = BLOCK_ROWS.max(4 * size);
    let mut factor = DMatrix::zeros(size + 1, size + 1);
    for (block, response) in response.chunks(block_rows).enumerate() {
        let mut stacked = factor.resize_vertically(size + 1 + response.len(), 0.0);
        let mut new = stacked.rows_mut(size + 1, response.len());
        new.column_mut(size).copy_from_slice(response);
        for (j, &(mean, sd)) in priors.iter().enumerate() {
            for row in 0..response.len() {
                let x = j
                    .checked_sub(1)
                    .map_or(1.0, |column| predictors[(block * block_rows + row, column)]);
                new[(row, j)] = x * sd;
                new[(row, size)] -= x * mean;
            }
        }
        factor = stacked.qr().unpack_r();
    }
    factor
}

impl FullConditionals for RegressionConditionals {
    type State = RegressionState;

    fn layout(&self) -> Layout {
        Layout::from_iter([
            Variable::new("intercept", Shape::Scalar),
            Variable {
                labels: self.labels.clone(),
                ..Variable::new("slope", Shape::Vector(self.centre.len() - 1))
            },
            Variable::new("sigma", Shape::Scalar),
        ])
    }

    fn start(&self, _warmup: usize, stream: &mut Stream) -> Result<Self::State, TargetError> {
        Ok(RegressionState {
            coordinates: DVector::zeros(self.centre.len()),
            sigma: dispersed_sd(self.sigma_scale, stream),
        })
    }

    fn sweep(&self, state: &mut Self::State, stream: &mut Stream) -> Result<(), TargetError> {
        let mut squares = self.floor;
        let axes = self.gains.iter().zip(&self.targets);
        for (coordinate, (gain, target)) in state.coordinates.iter_mut().zip(axes) {
            let slope = gain / state.sigma.powi(2);
            *coordinate = normal(1.0 + slope * gain, slope * target, stream);
            squares += (target - gain * *coordinate).powi(2);
        }
        state.sigma = redraw_sd(state.sigma, self.sigma_scale, self.rows, squares, stream);
        Ok(())
    }

    fn report(&self, state: &Self::State, values: &mut [f64]) {
        let size = self.centre.len();
        values[size] = state.sigma;
        let mut coefficients = DVectorViewMut::from_slice(values, size);
        coefficients.copy_from(&self.centre);
        coefficients.gemv(1.0, &self.axes, &state.coordinates, 1.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::conditional::geweke::{Joint, assert_invariant, half_cauchy, standard_normal};

    const PRIORS: [(f64, f64); 3] = [(1.0, 2.0), (0.0, 0.5), (-0.5, 1.0)];

    struct Design(DMatrix<f64>);

    impl Design {
        fn means(&self, values: &[f64; 4]) -> DVector<f64> {
            (&self.0 * DVector::from_column_slice(&values[1..3])).add_scalar(values[0])
        }
    }

    impl Joint for Design {
        type Parameters = [f64; 4];
        type Data = DVector<f64>;

        fn prior(&self, stream: &mut Stream) -> [f64; 4] {
            let [a, b, c] = PRIORS.map(|(mean, sd)| mean + sd * standard_normal(stream));
            [a, b, c, half_cauchy(0.8, stream)]
        }

        fn data(&self, values: &[f64; 4], stream: &mut Stream) -> DVector<f64> {
            self.means(values)
                .map(|mean| mean + values[3] * standard_normal(stream))
        }

        fn sweep(&self, values: &mut [f64; 4], y: &DVector<f64>, stream: &mut Stream) {
            let conditionals =
                RegressionConditionals::new(&self.0, y.as_slice(), &PRIORS, 0.8).unwrap();
            let mut state = conditionals.start(0, stream).unwrap();
            state.sigma = values[3];
            conditionals.sweep(&mut state, stream).unwrap();
            conditionals.report(&state, values);
        }

        fn features(&self, values: &[f64; 4], y: &DVector<f64>) -> Vec<f64> {
            let residuals = (y - self.means(values)) / values[3];
            [
                values.as_slice(),
                residuals.as_slice(),
                &[values[1] * values[2]],
            ]
            .concat()
        }
    }

    #[test]
    fn geweke_with_correlated_predictors() {
        let rows = [1.0, 1.2, 2.0, 1.7, -0.5, 0.1, 0.3, 0.3, 1.5, 2.0];
        assert_invariant(&Design(DMatrix::from_row_slice(5, 2, &rows)));
    }

    #[test]
    fn geweke_with_more_coefficients_than_rows() {
        assert_invariant(&Design(DMatrix::from_row_slice(
            2,
            2,
            &[1.0, 2.0, -0.5, -1.0],
        )));
    }

    #[test]
    fn the_axes_give_the_sum_of_squares_over_several_blocks() {
        let stream = &mut credible_core::stream(1);
        let design = Design(DMatrix::from_fn(700, 2, |_, _| {
            1e3 + standard_normal(stream)
        }));
        let y = design.data(&[1.0, 0.5, -1.0, 2.0], stream);
        let conditionals =
            RegressionConditionals::new(&design.0, y.as_slice(), &PRIORS, 1.0).unwrap();
        let (mut state, mut values) = (conditionals.start(0, stream).unwrap(), [0.0; 4]);
        conditionals.sweep(&mut state, stream).unwrap();
        conditionals.report(&state, &mut values);
        let misses = &conditionals.targets - conditionals.gains.component_mul(&state.coordinates);
        let expected = (&y - design.means(&values)).norm_squared();
        assert!(((conditionals.floor + misses.norm_squared()) / expected - 1.0).abs() < 1e-10);
    }
}
