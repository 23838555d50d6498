//! Linear and logistic regressions.

use credible::prelude::*;

use super::Data;
use crate::Outcome;

/// β·(1, a, b, a·b).
fn interaction(beta: Expr, a: &[f64], b: &[f64]) -> Expr {
    beta.at(0) + beta.at(1) * a + beta.at(2) * b + beta.at(3) * (Expr::from(a) * b)
}

fn centred(values: impl Into<Expr>) -> Expr {
    let values = values.into();
    values - values.mean()
}

pub(super) fn kidiq(m: &mut ModelBuilder, data: &Data) -> Outcome {
    let beta = m.params("beta", 4, Flat::new());
    let sigma = m.param("sigma", HalfCauchy::new(2.5));
    let mean = interaction(beta, &data.vector("mom_hs")?, &data.vector("mom_iq")?);
    m.observe(
        "kid_score",
        data.vector("kid_score")?,
        Normal::new(mean, sigma),
    );
    Ok(())
}

pub(super) fn earnings(m: &mut ModelBuilder, data: &Data) -> Outcome {
    let beta = m.params("beta", 4, Flat::new());
    let sigma = m.param("sigma", Flat::positive());
    let mean = interaction(beta, &data.vector("height")?, &data.vector("male")?);
    m.observe(
        "log_earn",
        Expr::from(data.vector("earn")?).ln(),
        Normal::new(mean, sigma),
    );
    Ok(())
}

pub(super) fn kilpisjarvi(m: &mut ModelBuilder, data: &Data) -> Outcome {
    let alpha = m.param(
        "alpha",
        Normal::new(data.number("pmualpha")?, data.number("psalpha")?),
    );
    let beta = m.param(
        "beta",
        Normal::new(data.number("pmubeta")?, data.number("psbeta")?),
    );
    let sigma = m.param("sigma", Flat::positive());
    m.observe(
        "y",
        data.vector("y")?,
        Normal::new(alpha + beta * data.vector("x")?, sigma),
    );
    Ok(())
}

pub(super) fn diamonds(m: &mut ModelBuilder, data: &Data) -> Outcome {
    let x = Expr::from(&data.matrix("X")?);
    let predictors =
        Expr::from_columns((1..x.shape().columns()).map(|column| centred(x.column(column))));
    let b = m.params("b", predictors.shape().columns(), Normal::standard());
    let intercept = m.param("Intercept", StudentT::new(3.0, 8.0, 10.0));
    let sigma = m.param("sigma", HalfStudentT::new(3.0, 10.0));
    m.observe(
        "Y",
        data.vector("Y")?,
        Normal::new(intercept + predictors.dot(b), sigma),
    );
    Ok(())
}

pub(super) fn correlated(m: &mut ModelBuilder, data: &Data) -> Outcome {
    let x = data.matrix("X")?;
    let beta = m.params("beta", x.ncols(), Normal::new(0.0, 10.0));
    let sigma = m.param("sigma", HalfNormal::new(10.0));
    m.observe("y", data.vector("y")?, Normal::new(&x * beta, sigma));
    Ok(())
}

pub(super) fn wells(m: &mut ModelBuilder, data: &Data) -> Outcome {
    let distance = centred(data.vector("dist")?) / 100.0;
    let arsenic = centred(data.vector("arsenic")?);
    let education = Expr::from(data.vector("educ")?) / 4.0;
    let x = Expr::from_columns([distance, arsenic, distance * arsenic, education]);
    let alpha = m.param("alpha", Flat::new());
    let beta = m.params("beta", 4, Flat::new());
    m.observe(
        "switched",
        data.vector("switched")?,
        BernoulliLogit::new(alpha + x.dot(beta)),
    );
    Ok(())
}
