//! Distributions of vectors and matrices as likelihoods and as priors.

use credible::distributions::{JointSupport, Sampler};
use credible::prelude::*;
use credible::target::stream;

use crate::{POINT, assert_average, assert_close, assert_gradient, model, predictions, terms_at};

const ROWS: usize = 5;

fn check<D: JointDensity<Expr>>(
    law: impl Fn(Expr, Expr) -> D,
    plain: impl Multivariate,
    mean: &[f64],
) {
    let (mut twin, mut stream) = (plain.template(), stream(1));
    twin.assign(&mut plain.parameters().iter().map(|parameter| parameter.value));
    let mut rows = vec![vec![0.0; mean.len()]; ROWS];
    for row in &mut rows {
        twin.draw_into(&mut stream, row).unwrap();
    }
    let y = DMatrix::from_row_slice(ROWS, mean.len(), &rows.concat());
    let log_density = rows.iter().map(|row| plain.log_density(row)).sum();

    let observed = model(&|m, a, b| _ = m.observe("y", &y, law(a, b))).unwrap();
    assert_close(terms_at(&observed, &POINT).likelihood[0], log_density);
    assert_gradient(&observed, &POINT);
    let predicted = predictions(&observed, 400);
    for (element, &mean) in mean.iter().enumerate() {
        let columns = predicted.iter().map(|y| &y[element * ROWS..][..ROWS]);
        assert_average(columns.flatten().copied(), mean);
    }

    let prior = model(&|m, a, b| _ = m.params("x", ROWS, law(a, b)));
    if plain.support() == JointSupport::Counts {
        assert!(prior.unwrap_err().to_string().contains("not continuous"));
        return;
    }
    let prior = prior.unwrap();
    let mut position = vec![0.0; prior.dimension()];
    prior.locate(&[&POINT, y.as_slice()].concat(), &mut position);
    assert_close(terms_at(&prior, &position).prior[0], log_density);
    assert_gradient(&prior, &position);
}

/// A positive definite matrix of order three.
fn scale<T: Real>(a: T, b: T) -> [T; 9] {
    let [zero, small] = [0.0, -0.2].map(T::from);
    [b, a, zero, a, a + b, small, zero, small, a]
}

macro_rules! in_models {
    (|$a:ident, $b:ident| $($name:ident: $distribution:expr;)*) => {$(
        #[test]
        #[allow(unused_variables, reason = "some families have one parameter")]
        fn $name() {
            let [$a, $b] = POINT;
            let mean = Multivariate::mean(&$distribution);
            check(|$a, $b| $distribution, $distribution, mean.as_slice());
        }
    )*};
}

in_models! { |a, b|
    dirichlet: Dirichlet::new([a, b, a * b]);
    multinomial: Multinomial::new(12, [a, b, a * b]);
    dirichlet_multinomial: DirichletMultinomial::new(12, [a, b, a * b]);
    normal: MultivariateNormal::new([a, b, -a], scale(a, b));
    normal_by_factor: MultivariateNormal::from_cholesky([a, b], [b, a, 0.0 * a, a]);
    student_t: MultivariateStudentT::new(b + 4.0, [a, b, -a], scale(a, b));
    wishart: Wishart::new(b + 3.0, scale(a, b));
    inverse_wishart: InverseWishart::new(b + 9.0, scale(a, b));
    lkj: Lkj::new(3, b);
    lkj_cholesky: LkjCholesky::new(4, b);
    sum_to_zero: SumToZeroNormal::new(4, b);
    mixture: Mixture::new([a, b], [a, b].map(|c| MultivariateNormal::new([c; 3], scale(a, b))));
}
