//! Calibration against a posterior that is known exactly, and distorted in known ways.

use credible::calibration::{CalibrationCheck, Departure};
use credible::draws::{Chain, Dependence, Layout, Variable};
use credible::prelude::*;
use credible::rand::RngExt;
use credible::target::{Stream, stream};

fn draws_of(values: impl Iterator<Item = f64>) -> Draws {
    let layout = Layout::from_iter([Variable::new("mean", Shape::Scalar)]);
    Draws::new("test", layout, vec![Chain::from_iter(values.map(|x| [x]))]).unwrap()
}

fn independent(law: impl Univariate, count: usize, stream: &mut Stream) -> Draws {
    draws_of((0..count).map(|_| law.draw(stream).unwrap())).with_dependence(Dependence::Independent)
}

/// A standard normal mean with three unit-variance observations.
fn model(y: &[f64]) -> Result<Model, credible::Error> {
    let mut m = Model::builder();
    let mean = m.param("mean", Normal::standard());
    m.observe("y", y, Normal::new(mean, 1.0));
    Ok(m.build()?)
}

/// Calibrates draws from what `distort` makes of the exact posterior.
fn distorted(settings: Calibration, distort: impl Fn(Normal) -> Normal + Sync) -> CalibrationCheck {
    let check = settings.run(&model(&[0.0; 3]).unwrap(), |data, seed| {
        let y = data.values("y")?;
        let exact = Normal::new(y.iter().sum::<f64>() / 4.0, 0.5);
        Fit::new(
            model(y)?,
            independent(distort(exact), 200, &mut stream(seed)),
        )
    });
    check.unwrap()
}

/// Calibrates `draws` against true values from `truth`.
fn custom(
    settings: Calibration,
    truth: impl Univariate + Sync,
    draws: impl Fn(&mut Stream) -> Draws + Sync,
) -> CalibrationCheck {
    let check = settings.run_custom(|stream| Ok((vec![truth.draw(stream)?], draws(stream))));
    check.unwrap()
}

#[test]
fn the_exact_posterior_passes() {
    let check = distorted(Calibration::default(), |exact| exact);
    let names = check.quantities().iter().map(|ranks| &ranks.name);
    assert!(names.eq(["mean", "log likelihood"]));
    assert!(check.passed() && check.untrusted_fits() == 0, "{check}");
    assert!(
        check
            .to_string()
            .contains("found no fault in 500 replications")
    );
    assert!(
        check
            .report("")
            .to_string()
            .contains("rank of the true log likelihood")
    );
}

#[test]
fn each_fault_is_named_and_measured() {
    let faults = [
        (0.4, 1.0, Departure::TooHigh),
        (-0.4, 1.0, Departure::TooLow),
        (0.0, 0.75, Departure::TooNarrow),
        (0.0, 1.3, Departure::TooWide),
    ];
    for (bias, width, departure) in faults {
        let distort =
            |exact: Normal| Normal::new(exact.location + bias * exact.scale, width * exact.scale);
        let check = distorted(Calibration::default(), distort);
        let mean = &check.quantities()[0];
        assert!(!check.passed() && mean.departure == departure, "{check}");
        assert!(check.to_string().contains(&format!("`mean` ({departure})")));
        assert!(
            (mean.bias - bias).abs() < 4.0 / width / 500_f64.sqrt(),
            "{check}"
        );
        assert!(
            (mean.width / width - 1.0).abs() < 4.0 / 1000_f64.sqrt(),
            "{check}"
        );
    }
}

#[test]
fn a_wrong_shape_with_the_right_mean_and_width_fails() {
    let humps = Mixture::new([0.5; 2], [-0.95, 0.95].map(|x| Normal::new(x, 0.3)));
    let check = custom(Calibration::default(), humps, |stream| {
        independent(Normal::standard(), 200, stream)
    });
    assert_eq!(
        check.failures().next().unwrap().departure,
        Departure::WrongShape
    );
}

#[test]
fn only_the_log_likelihood_exposes_a_fit_that_ignores_its_data() {
    let check = distorted(Calibration::default(), |_| Normal::standard());
    assert!(
        check
            .failures()
            .map(|ranks| &ranks.name)
            .eq(["log likelihood"]),
        "{check}"
    );
}

#[test]
fn slow_chains_and_ties_raise_no_alarm() {
    let many = || Calibration::default().replications(2000);
    let slow = custom(many(), Normal::standard(), |stream| {
        let mut x = stream.sample(Normal::standard());
        let step = Normal::new(0.0, f64::sqrt(1.0 - 0.95 * 0.95));
        draws_of((0..600).map(|_| {
            x = 0.95 * x + stream.sample(step);
            x
        }))
    });
    assert!(slow.passed(), "{slow}");
    let text = slow.to_string();
    assert!(text.contains("failed their own diagnostics") && text.contains("weakens the test"));

    let counts = Poisson::new(0.7);
    let tied = custom(many(), counts, |stream| independent(counts, 200, stream));
    assert!(tied.passed(), "{tied}");
}

#[test]
fn false_alarms_keep_to_their_rate() {
    let (rate, runs) = (0.2, 200);
    let alarms = (0..runs).filter(|&seed| {
        let settings = Calibration::default()
            .replications(60)
            .false_alarm_rate(rate)
            .seed(seed);
        let law = Normal::standard();
        !custom(settings, law, |stream| independent(law, 40, stream)).passed()
    });
    let share = alarms.count() as f64 / runs as f64;
    // Bonferroni's correction errs on the safe side, but not by much.
    let error = (rate * (1.0 - rate) / runs as f64).sqrt();
    assert!(share < rate + 3.0 * error && share > rate / 4.0, "{share}");
}

#[test]
fn the_result_is_the_same_at_any_thread_count() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| distorted(Calibration::default().replications(30), |exact| exact))
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn a_cancelled_run_judges_what_it_has() {
    let bar = ProgressBar::new();
    bar.cancel();
    let check = distorted(Calibration::default().observer(bar), |exact| exact);
    assert!(check.replications() == 1 && check.passed(), "{check}");
}

#[test]
fn mistakes_are_named() {
    #[track_caller]
    fn assert_refused(result: Result<CalibrationCheck, credible::Error>, cause: &str) {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let (usual, proper) = (Calibration::default, model(&[0.0]).unwrap());
    let run = |settings: Calibration, simulated: &Model, name| {
        settings.run(simulated, |data, _| {
            model(data.values(name)?)?.sample(Nuts::default())
        })
    };
    assert_refused(
        run(usual().replications(0), &proper, "y"),
        "`replications` is 0",
    );
    assert_refused(
        run(usual().replications(usize::MAX), &proper, "y"),
        "between 1 and",
    );
    assert_refused(
        run(usual().false_alarm_rate(f64::NAN), &proper, "y"),
        "`false_alarm_rate`",
    );
    assert_refused(
        run(usual(), &proper, "z"),
        "replication 0 of the calibration: `z`",
    );
    let mut m = Model::builder();
    m.param("mean", Flat::new());
    assert_refused(
        run(usual(), &m.build().unwrap(), "y"),
        "`mean` has an improper prior",
    );

    let given = |truth: &[f64], count| {
        usual().run_custom(|stream| {
            Ok((
                truth.to_vec(),
                independent(Normal::standard(), count, stream),
            ))
        })
    };
    assert_refused(
        given(&[0.0, 1.0], 50),
        "there are 2 of them, but a draw holds 1",
    );
    assert_refused(given(&[f64::NAN], 50), "`mean` is NaN");
    assert_refused(given(&[0.0], 0), "no draws");
}
