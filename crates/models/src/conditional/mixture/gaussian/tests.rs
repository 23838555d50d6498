//! The sweep against the generative model.

use nalgebra::{DMatrix, DVector};

use super::*;
use crate::conditional::draw::standard_normal;
use crate::conditional::geweke::{Joint, assert_invariant, categorical, dirichlet};
use crate::conditional::mixture::MixtureConditionals;

const ROWS: usize = 11;

struct Parameters {
    scale: DMatrix<f64>,
    /// The weight, the mean and the covariance of each.
    components: Vec<(f64, DVector<f64>, DMatrix<f64>)>,
}

/// The prior, and whether to test the jump in place of the sweep.
struct Points(GaussianPrior, bool);

impl Joint for Points {
    type Parameters = Parameters;
    type Data = Vec<DVector<f64>>;

    fn prior(&self, stream: &mut Stream) -> Parameters {
        let order = self.0.means.len();
        let mut scale = DMatrix::from_vec(order, order, self.0.scale.least());
        for (j, prior) in self.0.scale.learnt().iter().enumerate() {
            let draws = std::iter::repeat_with(|| {
                standard_normal(stream).powi(2) * SCALE_SHAPE / prior.rate
            });
            scale[(j, j)] = { draws }.find(|&entry| entry > prior.least).unwrap();
        }
        let root = scale.clone().cholesky().unwrap().l();
        let weights = dirichlet(self.0.concentration, 2, stream).into_iter();
        let component = |weight| {
            let mean = self
                .0
                .means
                .iter()
                .map(|(mean, sd)| mean + sd * standard_normal(stream));
            let mean = DVector::from_iterator(order, mean);
            let noise = DMatrix::from_fn(order, self.0.freedom as usize, |_, _| {
                standard_normal(stream)
            });
            let inverse = (&noise * noise.transpose()).try_inverse().unwrap();
            (weight, mean, &root * inverse * root.transpose())
        };
        let mut components: Vec<_> = weights.map(component).collect();
        sort_by(&mut components, |component| component.1[0]);
        Parameters { scale, components }
    }

    fn data(&self, parameters: &Parameters, stream: &mut Stream) -> Self::Data {
        let parameters = &parameters.components;
        let roots: Vec<_> = parameters
            .iter()
            .map(|p| p.2.clone().cholesky().unwrap().l())
            .collect();
        let row = |_| {
            let k = categorical(parameters.iter().map(|p| p.0), stream);
            &parameters[k].1
                + &roots[k] * DVector::from_fn(self.0.means.len(), |_, _| standard_normal(stream))
        };
        (0..ROWS).map(row).collect()
    }

    fn sweep(&self, parameters: &mut Parameters, data: &Self::Data, stream: &mut Stream) {
        let conditionals = GaussianConditionals {
            rows: Rows::new(ROWS, self.0.means.len(), |row, j| data[row][j], |_| 1.0),
            components: 2,
            prior: self.0.clone(),
            form: Form::Multivariate,
        };
        let components = parameters
            .components
            .iter()
            .map(|(weight, mean, covariance)| {
                Gaussian::new(
                    *weight,
                    mean.as_slice().to_vec(),
                    covariance.as_slice().to_vec(),
                )
            });
        let mut state =
            GaussianState::new(components.collect(), parameters.scale.as_slice().to_vec());
        MixtureConditionals::sweep_once(conditionals, &mut state, self.1, stream);
        parameters.scale.copy_from_slice(&state.scale);
        for ((weight, mean, covariance), gaussian) in
            parameters.components.iter_mut().zip(&state.components)
        {
            *weight = gaussian.log_weight.exp();
            mean.copy_from_slice(&gaussian.mean);
            gaussian.covariance(covariance.as_mut_slice());
        }
    }

    fn features(&self, parameters: &Parameters, data: &Self::Data) -> Vec<f64> {
        let Parameters {
            scale,
            components: parameters,
        } = parameters;
        let (weight, mean, covariance) = &parameters[0];
        let learnt = (0..self.0.scale.learnt().len())
            .flat_map(|j| [scale[(j, j)], scale[(j, j)] / covariance[(j, j)]]);
        let inverse = covariance.clone().try_inverse().unwrap();
        let distances = data
            .iter()
            .map(|x| (x - mean).dot(&(&inverse * (x - mean))));
        let nearness = distances
            .map(|distance| (-0.5 * distance).exp())
            .sum::<f64>()
            / ROWS as f64;
        let others = [
            *weight,
            nearness,
            nearness * weight,
            parameters[1].1[0],
            parameters[1].2[0],
        ];
        [
            mean.as_slice(),
            covariance.as_slice(),
            &others,
            &Vec::from_iter(learnt),
        ]
        .concat()
    }
}

#[track_caller]
fn check(prior: GaussianPrior) {
    for jump in [false, true] {
        assert_invariant(&Points(prior.clone(), jump));
    }
}

#[test]
fn geweke_in_one_dimension() {
    check(GaussianPrior {
        means: vec![(0.5, 1.5)],
        freedom: 3.0,
        scale: Scale::Fixed(vec![1.2]),
        concentration: 1.5,
    });
}

#[test]
fn geweke_with_full_covariance() {
    check(GaussianPrior {
        means: vec![(0.5, 1.5), (-1.0, 0.6), (0.0, 1.0)],
        freedom: 6.0,
        scale: Scale::Fixed(vec![2.0, 0.9, -0.5, 0.9, 3.0, 0.4, -0.5, 0.4, 1.5]),
        concentration: 0.8,
    });
}

#[test]
fn geweke_with_a_learnt_scale() {
    let scales = [(0.3, 0.01), (1.0, 0.6)].map(|(rate, least)| ScalePrior { rate, least });
    check(GaussianPrior {
        means: vec![(0.5, 1.5), (-1.0, 0.6)],
        freedom: 3.0,
        scale: Scale::Learnt(scales.into()),
        concentration: 1.0,
    });
}
