//! How many clusters are there in some points of the plane?
//!
//! Gibbs sampling fits Gaussian mixtures of one to four components, and one call compares them.

use credible::prelude::*;

fn main() -> Result<(), credible::Error> {
    let points = simulate(150)?;

    let mut fits = Vec::new();
    for components in 1..=4 {
        let mixture = MultivariateNormalMixture::new(&points, components);
        fits.push((
            format!("K = {components}"),
            mixture.sample(Gibbs::default())?,
        ));
    }
    let comparison =
        Criteria::default().compare_fits(fits.iter().map(|(name, fit)| (name, fit)))?;
    println!("{comparison}");

    let winner = comparison.evidence().and_then(|answer| answer.winner());
    assert_eq!(winner, Some("K = 3"));
    let (_, fit) = &fits[2];
    println!("{}", fit.summary().only(["mean", "weight"])?);

    let new = DMatrix::from_row_slice(2, 2, &[0.0, 0.5, 3.0, 1.0]);
    let membership = fit.membership(&MultivariateNormalMixture::new(&new, 3))?;
    for (point, probabilities) in new.row_iter().zip(membership.probabilities()) {
        println!(
            "({}, {}) is in each cluster with probability {probabilities:.2?}",
            point[0], point[1]
        );
    }
    Ok(())
}

/// A matrix with a point in each row, from three clusters of different shapes.
fn simulate(count: usize) -> Result<DMatrix<f64>, credible::Error> {
    let clusters = [
        ([0.0, 0.0], [1.0, 0.0, 0.0, 1.0]),
        ([3.0, 5.0], [1.0, -0.6, -0.6, 0.8]),
        ([6.0, 0.0], [0.5, 0.4, 0.4, 1.5]),
    ];
    let clusters = clusters.map(|(mean, covariance)| {
        MultivariateNormal::new(
            DVector::from_row_slice(&mean),
            DMatrix::from_row_slice(2, 2, &covariance),
        )
    });
    let truth = Mixture::new([0.4, 0.35, 0.25], clusters);
    let random = &mut credible::target::stream(1);
    let mut points = DMatrix::zeros(count, 2);
    for mut point in points.row_iter_mut() {
        point.tr_copy_from(&Multivariate::draw(&truth, random)?);
    }
    Ok(points)
}
