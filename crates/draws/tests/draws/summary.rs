use credible_draws::{Chain, Dependence, Draws, DrawsError, Layout, Shape, Variable};

use crate::{autoregression, draws_of, four_chains};

fn wide() -> Draws {
    let variables = [("mu\n", Shape::Scalar), ("theta", Shape::Vector(99))];
    let layout = Layout::from_iter(variables.map(|(name, shape)| Variable::new(name, shape)));
    let noise = autoregression(1, 0.0, 100 * 1000);
    let shift = |draw: &[f64]| (0..).zip(draw).map(|(i, x)| x + f64::from(i)).collect();
    let chain: Chain = noise.chunks(100).map::<Vec<f64>, _>(shift).collect();
    Draws::new("test", layout, vec![chain]).unwrap()
}

#[test]
fn intervals_match_an_exponential() {
    let grid = (0..10_000).map(|i| -((f64::from(i) + 0.5) / 10_000.0).ln());
    let draws = draws_of(&[grid.collect()]);
    let near = |value: f64, exact: f64| assert!((value - exact).abs() < 5e-3, "{value} {exact}");
    let (hdi, interval) = (
        draws.hdi("x", 0.9).unwrap(),
        draws.interval("x", 0.9).unwrap(),
    );
    near(hdi.0, 0.0);
    near(hdi.1, 10_f64.ln());
    near(interval.0, -0.95_f64.ln());
    near(interval.1, 20_f64.ln());
    near(draws.quantile("x", 0.5).unwrap(), 2_f64.ln());
    near(draws.sd("x").unwrap(), 1.0);
    assert_eq!(draws.hdi("x", 90.0), Err(DrawsError::NotAProbability(90.0)));
    assert_eq!(draws_of(&[]).quantile("x", 0.5), Err(DrawsError::NoDraws));
}

#[test]
fn each_row_describes_its_own_element() {
    let draws = wide();
    for row in draws.summary().rows() {
        assert!((row.mean - draws.mean(&row.name).unwrap()).abs() < 1e-10);
        assert_eq!(row.upper, draws.quantile(&row.name, 0.95).unwrap());
    }
    let mistake = draws.summary().get("thta[0]").unwrap_err().to_string();
    assert!(mistake.contains("did you mean `theta`"), "{mistake}");
}

#[test]
fn long_variables_are_abridged_unless_asked_for() {
    let summary = wide().summary();
    let text = summary.to_string();
    println!("{text}");
    assert!(text.contains("(89 more)") && text.contains("theta[98]") && text.contains("mu\\n"));
    assert!(format!("{summary:#}").contains("theta[50] "));
    assert!(
        !summary
            .only(["theta[3]"])
            .unwrap()
            .to_string()
            .contains("theta[4] ")
    );
}

#[test]
fn draws_that_are_not_chains_use_their_known_size() {
    let dependence = Dependence::Resampled {
        effective_size: 900.0,
    };
    let summary = draws_of(&four_chains(0.99, 500))
        .with_dependence(dependence)
        .summary();
    let row = summary.get("x").unwrap();
    assert_eq!(row.mcse, Ok(row.sd / 30.0));
    assert!(row.r_hat.is_err() && summary.verdict().is_clean());
}

#[test]
fn degenerate_draws_are_summarised_with_the_reason() {
    let cases = [
        (vec![], "shortest has 0"),
        (vec![vec![1.0]], "shortest has 1"),
        (vec![vec![0.1; 50]], "every draw is the same"),
        (vec![vec![f64::NAN; 50]], "infinite or NaN"),
    ];
    for (chains, reason) in cases {
        let text = draws_of(&chains).summary().to_string();
        assert!(text.contains(reason), "{text}");
    }
}
