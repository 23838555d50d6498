//! Small models that between them have every kind of constraint.
//!
//! They have few observations, so that the prior and the Jacobian weigh as much as the data.

use credible::calibration::Simulated;
use credible::mcmc::SamplingMethod;
use credible::prelude::*;

use super::Case;

/// Writes a model of a data set, or of placeholders.
pub(super) type Write = fn(&mut ModelBuilder, &Data) -> Result<(), credible::Error>;

/// A simulated data set, or none yet.
pub(super) struct Data<'a>(pub(super) Option<&'a Simulated>);

impl Data<'_> {
    /// The variable `name`, which has this many rows and columns.
    pub(super) fn get(
        &self,
        name: &str,
        rows: usize,
        columns: usize,
    ) -> Result<Expr, credible::Error> {
        let values = match self.0 {
            Some(simulated) => simulated.matrix(name)?,
            None => DMatrix::zeros(rows, columns),
        };
        Ok(if columns == 1 {
            values.as_slice().into()
        } else {
            (&values).into()
        })
    }
}

pub(super) fn build(write: Write, data: Option<&Simulated>) -> Result<Model, credible::Error> {
    let mut m = Model::builder();
    write(&mut m, &Data(data))?;
    Ok(m.build()?)
}

/// A case for each model, with the sampler that `method` makes from a seed.
pub(super) fn cases<M: SamplingMethod + 'static>(sampler: &str, method: fn(u64) -> M) -> Vec<Case> {
    let models: [(&str, Write); 4] = [
        ("bounds", bounds),
        ("vectors", vectors),
        ("matrices", matrices),
        ("mixture", mixture),
    ];
    models
        .map(|(model, write)| case(&format!("{sampler}, {model}"), write, method))
        .into()
}

pub(super) fn case<M: SamplingMethod + 'static>(
    name: &str,
    write: Write,
    method: fn(u64) -> M,
) -> Case {
    Case::new(name, move |settings| {
        settings.run(&build(write, None)?, |data, seed| {
            build(write, Some(data))?.sample(method(seed))
        })
    })
}

/// No bound, a lower one, an upper one, both, and one that is another parameter.
fn bounds(m: &mut ModelBuilder, data: &Data) -> Result<(), credible::Error> {
    let level = m.param("level", Normal::standard());
    let scale = m.param("scale", Gamma::new(4.0, 4.0));
    let drop = m.param("drop", Normal::standard().truncated_above(0.5));
    let chance = m.param("chance", Beta::new(2.0, 3.0));
    let lesser = m.param("lesser", Uniform::new(0.0, chance));
    let means = level + drop * [0.0, 0.0, 1.0, 1.0];
    m.observe("y", data.get("y", 4, 1)?, Normal::new(means, scale));
    m.observe(
        "successes",
        data.get("successes", 2, 1)?,
        Binomial::new(6, [chance, lesser]),
    );
    Ok(())
}

/// An ordered vector, a simplex and a vector that sums to zero.
fn vectors(m: &mut ModelBuilder, data: &Data) -> Result<(), credible::Error> {
    let cuts = m.params("cuts", 2, Ordered::new(Normal::new(0.0, 1.5)));
    let effect = m.param("effect", SumToZeroNormal::new(3, 1.0));
    let shares = m.param("shares", Dirichlet::new([1.0, 2.0, 3.0]));
    let ratings = OrderedLogistic::new(effect.at(&[0, 0, 1, 1, 2, 2]), cuts);
    m.observe("rating", data.get("rating", 6, 1)?, ratings);
    m.observe(
        "choice",
        data.get("choice", 5, 1)?,
        Categorical::new(shares),
    );
    Ok(())
}

/// A covariance matrix, a correlation matrix and the Cholesky factor of one.
fn matrices(m: &mut ModelBuilder, data: &Data) -> Result<(), credible::Error> {
    let covariance = m.param("covariance", InverseWishart::new(8.0, [5.0, 1.0, 1.0, 5.0]));
    let correlation = m.param("correlation", Lkj::new(2, 3.0));
    let factor = m.param("factor", LkjCholesky::new(3, 3.0));
    m.observe(
        "x",
        data.get("x", 3, 2)?,
        MultivariateNormal::new([0.0; 2], covariance),
    );
    m.observe(
        "y",
        data.get("y", 3, 2)?,
        MultivariateNormal::new([0.0; 2], correlation),
    );
    m.observe(
        "z",
        data.get("z", 3, 3)?,
        MultivariateNormal::from_cholesky([0.0; 3], factor),
    );
    Ok(())
}

/// Components whose labels can switch, and which are reported in order.
fn mixture(m: &mut ModelBuilder, data: &Data) -> Result<(), credible::Error> {
    let mean = m.params("mean", 2, Normal::new(0.0, 1.5));
    let weight = m.param("weight", Dirichlet::new([3.0, 3.0]));
    let components = mean.iter().map(|mean| Normal::new(mean, 1.0));
    m.observe("y", data.get("y", 6, 1)?, Mixture::new(weight, components));
    Ok(())
}

/// Centred group effects, in whose narrow neck NUTS has to halve its steps.
pub(super) fn funnel(m: &mut ModelBuilder, data: &Data) -> Result<(), credible::Error> {
    let spread = m.param("spread", LogNormal::new(-0.5, 1.0));
    let effect = m.params("effect", 3, Normal::new(0.0, spread));
    m.observe("y", data.get("y", 3, 1)?, Normal::new(effect, 1.0));
    Ok(())
}
