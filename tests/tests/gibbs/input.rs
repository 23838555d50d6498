//! Bad data and settings are refused with their cause.

use credible::prelude::*;

#[track_caller]
fn refused(model: impl ReadyMade, expected: &str) {
    let messages = [
        model.model().unwrap_err().to_string(),
        model.sample(Gibbs::default()).unwrap_err().to_string(),
    ];
    for message in messages {
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn mixtures() {
    refused(
        PoissonMixture::new(&[1.0, 2.5], 2),
        "row 1 (from 0) of `count` is 2.5",
    );
    refused(PoissonMixture::new(&[1, -1], 2), "whole number");
    refused(PoissonMixture::new(&[0; 0], 2), "no observations");
    refused(PoissonMixture::new(&[1], 0), "number of components is 0");
    refused(PoissonMixture::new(&[1], usize::MAX), "between 1 and 256");
    refused(
        PoissonMixture::new(&[1], 2).rate_prior(0.0, 1.0),
        "shape of `rate_prior`",
    );
    refused(
        NormalMixture::new(&[1.0, f64::NAN], 2),
        "row 1 (from 0) of `y` is NaN",
    );
    refused(
        NormalMixture::new(&[1.0], 2).variance_prior(1.0, -1.0),
        "scale of `variance_prior`",
    );
    refused(
        NormalMixture::new(&[1.0], 2).weight_prior(f64::NAN),
        "`weight_prior`",
    );

    let plane = || MultivariateNormalMixture::new(&DMatrix::identity(3, 2), 2);
    refused(
        plane().mean_prior([(0.0, 1.0)]),
        "coordinates in `mean_prior` is 1",
    );
    refused(
        plane().covariance_prior(1.0, &DMatrix::identity(2, 2)),
        "above 1",
    );
    refused(
        plane().covariance_prior(3.0, &DMatrix::from_element(2, 2, 1.0)),
        "positive definite",
    );
    refused(
        MultivariateNormalMixture::new(&DMatrix::zeros(3, 0), 2),
        "number of columns is 0",
    );
}

#[test]
fn groups_and_regressions() {
    refused(
        HierarchicalNormal::new(&[1.0, 2.0], &[0]),
        "group numbers is 1",
    );
    refused(
        HierarchicalNormal::new(&[1.0, 2.0], &[0, usize::MAX]),
        "largest group number",
    );
    refused(
        HierarchicalNormal::new(&[1.0, 1.0, 2.0], &[0, 0, 1]),
        "all equal",
    );
    refused(
        HierarchicalNormal::from_estimates(&[1.0, 2.0], &[1.0, 0.0]),
        "row 1 (from 0) of the errors",
    );

    let x = DMatrix::from_vec(4, 1, vec![1.0, 2.0, 3.0, 4.0]);
    refused(LinearRegression::new(&x, &[1.0]), "rows of predictors is 4");
    refused(
        LinearRegression::new(&x, &[3, 5, 7, 9]),
        "exact linear function",
    );
    refused(
        LinearRegression::new(&x, &[3, 5, 7, 8]).labels(["a", "b"]),
        "number of labels",
    );
    refused(
        LinearRegression::new(&(x / 0.0), &[3, 5, 7, 8]),
        "column 0 of the predictors is inf",
    );
}

#[test]
fn settings() {
    let mixture = PoissonMixture::new(&[1, 2], 1);
    let settings = [
        (Gibbs::default().chains(0), "chains"),
        (Gibbs::default().chains(usize::MAX), "chains"),
        (Gibbs::default().thinning(0), "thinning"),
        (Gibbs::default().draws(usize::MAX), "limit"),
    ];
    for (gibbs, expected) in settings {
        let message = mixture.sample(gibbs).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn corpora() {
    let corpus = Corpus::from_words([["a", "b"]]);
    let huge = Corpus::from_counts(["a"], [[(0, usize::MAX)]]).unwrap();
    let empty = Corpus::default();
    let models = [
        (TopicModel::new(&corpus, 0), "number of topics"),
        (TopicModel::new(&corpus, 2).word_prior(0.0), "`word_prior`"),
        (TopicModel::new(&empty, 2), "no words"),
        (TopicModel::new(&huge, 2), "length of a document"),
    ];
    for (model, expected) in models {
        let message = model.sample(Gibbs::default()).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    assert!(
        Corpus::from_counts(["a"], [[(1, 1)]])
            .unwrap_err()
            .to_string()
            .contains("has word 1")
    );
    assert!(
        Corpus::from_counts(["a", "a"], [[(0, 1)]])
            .unwrap_err()
            .to_string()
            .contains("twice")
    );
}
