//! Finite mixtures of normal distributions, in one dimension or several.

use credible_core::{FullConditionals, LANES, Layout};
use credible_graph::Number;
use nalgebra::DMatrix;

use super::data::{
    centre_and_spread, column, numbers, require_columns, require_count, require_mixture,
    require_normal, require_numbers, require_scale,
};
use super::{ReadyMade, ReadyMadeMixture};
use crate::ModelError;
use crate::conditional::error::{require, require_between, require_room};
use crate::conditional::mixture::gaussian::{
    Form, GaussianConditionals, GaussianPrior, SCALE_SHAPE, Scale, ScalePrior,
};
use crate::conditional::mixture::{MixtureConditionals, Rows, STARTS};
use crate::conditional::{ConditionalError, Membership};
use crate::prelude::*;

const MOST_DIMENSIONS: f64 = 100.0;

/// The default prior expects standard deviations of about this share of the data's range.
const TYPICAL_WIDTH: f64 = 0.25;

/// Data are never taken to be rounded to more than this share of their range.
const COARSEST_ROUNDING: f64 = 0.05;

/// Numbers `y` from a mixture of normal components, with variables `mean`, `variance`, `weight`
/// and `sd`, sorted by mean.
///
/// The means have normal priors, the variances inverse gamma priors, and the weights a Dirichlet
/// prior. By default the means' prior spans the range of the data, and the variances' has shape 1
/// and scale `prior_scale` / 2. That is one more variable, learnt from the components, so the
/// default suits clusters of any width (Richardson and Green 1997).
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct NormalMixture(Settings);

/// Vectors `y` from a mixture of normal components that each have a full covariance matrix.
///
/// `mean` has a row for each component, and so has `covariance`, which lists that component's
/// matrix along it; `weight` is a vector. Components are sorted by their first coordinate.
///
/// The priors are those of [`NormalMixture`], with an inverse Wishart for the inverse gamma. By
/// default `prior_scale` is the diagonal of its scale matrix, and every correlation is uniform.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct MultivariateNormalMixture(Settings);

#[derive(Clone, Debug, PartialEq)]
struct Settings {
    data: DMatrix<f64>,
    components: usize,
    form: Form,
    means: Option<Vec<(f64, f64)>>,
    /// An inverse Wishart's degrees of freedom and scale.
    covariance: Option<(f64, DMatrix<f64>)>,
    concentration: f64,
}

impl NormalMixture {
    /// A mixture of this many components.
    pub fn new(values: &[impl Number], components: usize) -> Self {
        let data = DMatrix::from_vec(values.len(), 1, numbers(values));
        Self(Settings::new(data, components, Form::Univariate))
    }

    /// Gives each mean a normal prior.
    pub fn mean_prior(mut self, mean: f64, sd: f64) -> Self {
        self.0.means = Some(vec![(mean, sd)]);
        self
    }

    /// Gives each variance a fixed inverse gamma prior, in place of the learnt one.
    pub fn variance_prior(mut self, shape: f64, scale: f64) -> Self {
        self.0.covariance = Some((2.0 * shape, DMatrix::from_element(1, 1, 2.0 * scale)));
        self
    }

    /// Gives the weights a symmetric Dirichlet prior. The default concentration is 1.
    pub fn weight_prior(mut self, concentration: f64) -> Self {
        self.0.concentration = concentration;
        self
    }
}

impl MultivariateNormalMixture {
    /// A mixture of this many components, for the observations in the rows of `data`.
    pub fn new(data: &DMatrix<f64>, components: usize) -> Self {
        Self(Settings::new(data.clone(), components, Form::Multivariate))
    }

    /// Gives each coordinate of the means a normal prior, as a mean and a standard deviation.
    pub fn mean_prior(mut self, coordinates: impl IntoIterator<Item = (f64, f64)>) -> Self {
        self.0.means = Some(coordinates.into_iter().collect());
        self
    }

    /// Gives each covariance matrix a fixed inverse Wishart prior, in place of the learnt one.
    pub fn covariance_prior(mut self, degrees_of_freedom: f64, scale: &DMatrix<f64>) -> Self {
        self.0.covariance = Some((degrees_of_freedom, scale.clone()));
        self
    }

    /// Gives the weights a symmetric Dirichlet prior. The default concentration is 1.
    pub fn weight_prior(mut self, concentration: f64) -> Self {
        self.0.concentration = concentration;
        self
    }
}

impl Settings {
    fn new(data: DMatrix<f64>, components: usize, form: Form) -> Self {
        Self {
            data,
            components,
            form,
            means: None,
            covariance: None,
            concentration: 1.0,
        }
    }

    /// Checks the data and the priors, and fills in the defaults.
    fn prior(&self) -> Result<GaussianPrior, ConditionalError> {
        let order = self.data.ncols();
        require_between(
            "the number of columns",
            order as f64,
            (1.0, MOST_DIMENSIONS),
        )?;
        match self.form {
            Form::Univariate => require_numbers("`y`", self.data.as_slice())?,
            Form::Multivariate => require_columns("`y`", &self.data)?,
        }
        require_mixture(self.components, self.concentration)?;
        // Each start has a tally, in lanes, for each component.
        let tallies = STARTS * self.components;
        require_room("sums of products", (tallies * order * order * LANES) as f64)?;

        let ranges = || (0..order).map(|j| middle_and_range(column(&self.data, j)));
        let means = self.means.clone().unwrap_or_else(|| ranges().collect());
        require_count("coordinates in `mean_prior`", means.len(), order, "columns")?;
        means
            .iter()
            .try_for_each(|&prior| require_normal("mean_prior", prior))?;

        let (freedom, scale) = match &self.covariance {
            Some((freedom, scale)) => {
                self.require_covariance(*freedom, scale)?;
                (*freedom, Scale::Fixed(scale.as_slice().to_vec()))
            }
            None => {
                // With these degrees of freedom, a diagonal scale makes every correlation uniform.
                let freedom = order as f64 + 1.0;
                let priors = (0..order).map(|j| scale_prior(column(&self.data, j), freedom));
                (freedom, Scale::Learnt(priors.collect::<Result<_, _>>()?))
            }
        };
        Ok(GaussianPrior {
            means,
            freedom,
            scale,
            concentration: self.concentration,
        })
    }

    fn require_covariance(
        &self,
        freedom: f64,
        scale: &DMatrix<f64>,
    ) -> Result<(), ConditionalError> {
        if self.form == Form::Univariate {
            require_scale("the shape of `variance_prior`", 0.5 * freedom)?;
            return require_scale("the scale of `variance_prior`", 0.5 * scale[0]);
        }
        let order = self.data.ncols();
        let (valid, least) = (
            freedom.is_finite() && freedom > order as f64 - 1.0,
            order - 1,
        );
        let what = "the degrees of freedom of `covariance_prior`";
        require(
            valid,
            what,
            freedom,
            format_args!("finite and above {least}"),
        )?;
        require_count(
            "rows in `covariance_prior`",
            scale.nrows(),
            order,
            "columns",
        )?;
        require_count(
            "columns in `covariance_prior`",
            scale.ncols(),
            order,
            "columns",
        )?;
        let symmetric = (scale - scale.transpose()).amax() <= 1e-10 * scale.amax();
        let finite = scale.iter().all(|entry| entry.is_finite());
        if symmetric && finite && scale.clone().cholesky().is_some() {
            return Ok(());
        }
        Err(ConditionalError::NotCovariance {
            setter: "covariance_prior",
        })
    }

    fn conditionals(&self) -> Result<GaussianConditionals, ConditionalError> {
        let (prior, (len, order)) = (self.prior()?, self.data.shape());
        Ok(GaussianConditionals {
            rows: Rows::new(len, order, |row, j| self.data[(row, j)], |_| 1.0),
            components: self.components,
            prior,
            form: self.form,
        })
    }

    /// The scale matrix of the covariances' prior.
    fn scale(&self, prior: &GaussianPrior, m: &mut ModelBuilder) -> Expr {
        let order = self.data.ncols();
        match &prior.scale {
            Scale::Fixed(matrix) => Expr::from(&DMatrix::from_column_slice(order, order, matrix)),
            Scale::Learnt(priors) => {
                let shaped = |field: fn(&ScalePrior) -> f64| {
                    Expr::stack(priors.iter().map(field)).reshape(self.form.coordinates(order))
                };
                let gamma = Gamma::new(SCALE_SHAPE, shaped(|prior| prior.rate));
                let diagonal = m.param(
                    "prior_scale",
                    Truncated::below(gamma, shaped(|prior| prior.least)),
                );
                diagonal.reshape(Shape::Vector(order)).diagonal_matrix()
            }
        }
    }

    fn weight(&self, m: &mut ModelBuilder) -> Expr {
        m.param(
            "weight",
            Dirichlet::new(vec![self.concentration; self.components]),
        )
    }
}

/// The default prior of the scale for one coordinate.
///
/// A component that sits on tied values gets a variance of the scale over their number. The lower
/// bound keeps its density there below what rounding to the values' step could explain.
fn scale_prior(values: &[f64], freedom: f64) -> Result<ScalePrior, ConditionalError> {
    let (_, range) = middle_and_range(values);
    require_scale("the range of a column of `y`", range)?;
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let gaps = sorted.windows(2).map(|pair| pair[1] - pair[0]);
    let step = gaps
        .filter(|&gap| gap > 0.0)
        .fold(COARSEST_ROUNDING * range, f64::min);
    let ties = sorted
        .chunk_by(|a, b| a == b)
        .map(<[f64]>::len)
        .fold(1, usize::max);
    Ok(ScalePrior {
        rate: SCALE_SHAPE / (freedom * (TYPICAL_WIDTH * range).powi(2)),
        least: step.max(f64::EPSILON * range).powi(2) * ties as f64 / std::f64::consts::TAU,
    })
}

/// The middle of the values' range, and its width or a stand-in if that is zero.
fn middle_and_range(values: &[f64]) -> (f64, f64) {
    let least = values.iter().copied().fold(f64::INFINITY, f64::min);
    let most = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let (middle, half) = centre_and_spread(&[least, most]);
    (middle, 2.0 * half)
}

impl ReadyMade for NormalMixture {
    fn model(&self) -> Result<Model, ModelError> {
        let (prior, count) = (self.0.prior()?, self.0.components);
        let mut m = Model::builder();
        let scale = self.0.scale(&prior, &mut m).reshape(Shape::Scalar);
        let mean = m.params(
            "mean",
            count,
            Normal::new(prior.means[0].0, prior.means[0].1),
        );
        let variance = m.params(
            "variance",
            count,
            InverseGamma::new(0.5 * prior.freedom, 0.5 * scale),
        );
        let weight = self.0.weight(&mut m);
        let sd = m.derived("sd", variance.sqrt());
        let components = mean
            .iter()
            .zip(sd.iter())
            .map(|(mean, sd)| Normal::new(mean, sd));
        m.observe(
            "y",
            self.0.data.as_slice(),
            Mixture::new(weight, components),
        );
        m.build()
    }

    fn conditionals(&self) -> Result<impl FullConditionals, ModelError> {
        Ok(MixtureConditionals::new(self.0.conditionals()?)?)
    }
}

impl ReadyMade for MultivariateNormalMixture {
    fn model(&self) -> Result<Model, ModelError> {
        let (prior, count, order) = (self.0.prior()?, self.0.components, self.0.data.ncols());
        let centres = DMatrix::from_fn(count, order, |_, j| prior.means[j].0);
        let sds = DMatrix::from_fn(count, order, |_, j| prior.means[j].1);
        let mut m = Model::builder();
        let scale = self.0.scale(&prior, &mut m);
        let mean = m.matrix("mean", count, order, Normal::new(&centres, &sds));
        let covariance = m.params(
            "covariance",
            count,
            InverseWishart::new(prior.freedom, scale),
        );
        let weight = self.0.weight(&mut m);
        let components =
            (0..count).map(|k| MultivariateNormal::new(mean.row(k), covariance.row(k)));
        m.observe("y", &self.0.data, Mixture::new(weight, components));
        m.build()
    }

    fn conditionals(&self) -> Result<impl FullConditionals, ModelError> {
        Ok(MixtureConditionals::new(self.0.conditionals()?)?)
    }
}

impl ReadyMadeMixture for NormalMixture {
    fn membership_under(
        &self,
        layout: &Layout,
        draws: &[&[f64]],
    ) -> Result<Membership, ModelError> {
        Ok(self.0.conditionals()?.membership(layout, draws)?)
    }
}

impl ReadyMadeMixture for MultivariateNormalMixture {
    fn membership_under(
        &self,
        layout: &Layout,
        draws: &[&[f64]],
    ) -> Result<Membership, ModelError> {
        Ok(self.0.conditionals()?.membership(layout, draws)?)
    }
}
