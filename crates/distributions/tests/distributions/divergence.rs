//! Closed-form divergences against Monte Carlo estimates.

use credible_distributions::prelude::*;

use crate::joint::{LOCATION, MATRIX, SCALE};
use crate::{ERRORS, assert_close, stream};

macro_rules! compare {
    ($estimate:ident: $($p:expr, $q:expr;)*) => {$({
        let (p, q) = ($p, $q);
        let exact = p.kl_divergence(&q).unwrap();
        let estimate = KlEstimate::$estimate(&p, &q, 20_000, &mut stream()).unwrap();
        let allowed = ERRORS * estimate.error + 1e-12;
        assert!((estimate.value - exact).abs() <= allowed, "{p:?}: {exact}, {estimate:?}");
        assert_close(p.kl_divergence(&p).unwrap(), 0.0, 1e-13);
    })*};
}

#[test]
fn closed_forms_of_one_number() {
    compare! { univariate:
        Normal::new(1.0, 2.0), Normal::new(-1.0, 1.5);
        LogNormal::new(1.0, 2.0), LogNormal::new(-1.0, 1.5);
        HalfNormal::new(2.0), HalfNormal::new(0.7);
        Cauchy::new(1.0, 2.0), Cauchy::new(-1.0, 0.5);
        HalfCauchy::new(2.0), HalfCauchy::new(0.3);
        Gamma::new(2.0, 3.0), Gamma::new(4.5, 1.0);
        InverseGamma::new(4.0, 3.0), InverseGamma::new(1.5, 4.0);
        Exponential::new(2.0), Exponential::new(0.5);
        Beta::new(2.0, 3.0), Beta::new(4.5, 0.7);
        Weibull::new(2.0, 3.0), Weibull::new(1.2, 1.0);
        DoubleExponential::new(1.0, 2.0), DoubleExponential::new(-1.0, 0.8);
        Uniform::new(0.0, 1.0), Uniform::new(-1.0, 2.0);
        Poisson::new(2.0), Poisson::new(5.0);
        Poisson::new(0.0), Poisson::new(5.0);
        PoissonLog::new(2.0), PoissonLog::new(1.0);
        Bernoulli::new(0.2), Bernoulli::new(0.7);
        BernoulliLogit::new(1.0), BernoulliLogit::new(-2.0);
        Geometric::new(0.2), Geometric::new(0.6);
        Binomial::new(9.0, 0.2), Binomial::new(9.0, 0.7);
        BinomialLogit::new(9.0, 1.0), BinomialLogit::new(9.0, -0.5);
        NegativeBinomial::new(2.0, 3.0), NegativeBinomial::new(7.0, 3.0);
        NegativeBinomialLog::new(2.0, 0.5), NegativeBinomialLog::new(0.0, 0.5);
        Categorical::new([0.0, 0.3, 0.7]), Categorical::new(vec![1.0; 3]);
        CategoricalLogit::new([0.0, 1.0, 2.0]), CategoricalLogit::new([1.0, 0.0, -1.0]);
        OrderedLogistic::new(0.0, [-1.0, 1.0]), OrderedLogistic::new(2.0, [0.0, 0.5]);
    }
}

#[test]
fn closed_forms_of_vectors_and_matrices() {
    compare! { joint:
        Dirichlet::new([0.5, 2.0, 3.0]), Dirichlet::new([2.0, 2.0, 1.0]);
        Multinomial::new(6.0, [0.2, 0.3, 0.5]), Multinomial::new(6.0, [3.0, 1.0, 1.0]);
        MultivariateNormal::new(LOCATION, SCALE), MultivariateNormal::new([0.0; 3], MATRIX);
        Wishart::new(5.0, SCALE), Wishart::new(7.5, MATRIX);
        InverseWishart::new(8.0, SCALE), InverseWishart::new(4.5, MATRIX);
        Lkj::new(4, 1.5), Lkj::new(4, 5.0);
        LkjCholesky::new(3, 4.0), LkjCholesky::new(3, 0.5);
        SumToZeroNormal::new(4, 1.0), SumToZeroNormal::new(4, 2.5);
    }
}

#[test]
fn a_value_that_is_ruled_out_gives_infinity() {
    assert_eq!(
        Poisson::new(1.0).kl_divergence(&Poisson::new(0.0)),
        Ok(f64::INFINITY)
    );
    assert_eq!(
        Bernoulli::new(0.5).kl_divergence(&Bernoulli::new(1.0)),
        Ok(f64::INFINITY)
    );
    let estimate = KlEstimate::univariate(
        &Normal::standard(),
        &Exponential::new(1.0),
        100,
        &mut stream(),
    );
    assert_eq!(estimate.unwrap().value, f64::INFINITY);
}

#[test]
fn pairs_that_cannot_be_compared_are_refused() {
    assert!(
        Binomial::new(3.0, 0.5)
            .kl_divergence(&Binomial::new(4.0, 0.5))
            .is_err()
    );
    assert!(
        Dirichlet::new([1.0; 2])
            .kl_divergence(&Dirichlet::new([1.0; 3]))
            .is_err()
    );
    assert!(
        KlEstimate::univariate(&Poisson::new(1.0), &Normal::standard(), 100, &mut stream())
            .is_err()
    );
}
