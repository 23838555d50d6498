//! Terms of a log density, each up to a constant. Each adds its derivative to `slope`.

pub fn normal(x: f64, mean: f64, sd: f64, slope: &mut f64) -> f64 {
    let z = (x - mean) / sd;
    *slope -= z / sd;
    -0.5 * z * z
}

/// Independent normals around zero.
pub fn normals(values: &[f64], sd: f64, slopes: &mut [f64]) -> f64 {
    let terms = values.iter().zip(slopes);
    terms.map(|(&x, slope)| normal(x, 0.0, sd, slope)).sum()
}

pub fn student(x: f64, freedom: f64, location: f64, scale: f64, slope: &mut f64) -> f64 {
    let (gap, spread) = (x - location, freedom * scale * scale);
    *slope -= (freedom + 1.0) * gap / (spread + gap * gap);
    -0.5 * (freedom + 1.0) * (1.0 + gap * gap / spread).ln()
}

/// `exp(log)`, and its prior term with the Jacobian. `slope` is with respect to `log`.
pub fn positive(log: f64, slope: &mut f64, prior: impl Fn(f64, &mut f64) -> f64) -> (f64, f64) {
    let (value, mut inner) = (log.exp(), 0.0);
    let term = prior(value, &mut inner);
    *slope += inner * value + 1.0;
    (value, term + log)
}

pub fn half_normal(sd: f64) -> impl Fn(f64, &mut f64) -> f64 {
    move |x, slope| normal(x, 0.0, sd, slope)
}

pub fn half_student(freedom: f64, scale: f64) -> impl Fn(f64, &mut f64) -> f64 {
    move |x, slope| student(x, freedom, 0.0, scale, slope)
}

/// `sigmoid(logit)`, and its symmetric beta prior with the Jacobian.
pub fn probability(logit: f64, shape: f64, slope: &mut f64) -> (f64, f64) {
    let (softplus, value) = softplus(logit);
    *slope += shape * (1.0 - 2.0 * value);
    (value, shape * (logit - 2.0 * softplus))
}

pub fn sigmoid(x: f64) -> f64 {
    softplus(x).1
}

/// log(1 + eˣ) and its derivative, from one exponential.
#[inline]
pub fn softplus(x: f64) -> (f64, f64) {
    let small = (-x.abs()).exp();
    let numerator = if x > 0.0 { 1.0 } else { small };
    (x.max(0.0) + (1.0 + small).ln(), numerator / (1.0 + small))
}

/// The log likelihood of an outcome of 0 or 1, and its derivative.
#[inline]
pub fn bernoulli_logit(outcome: f64, logit: f64) -> (f64, f64) {
    let (softplus, chance) = softplus(logit);
    (outcome * logit - softplus, outcome - chance)
}
