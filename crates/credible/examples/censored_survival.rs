//! A censored Weibull regression with an effect for each hospital, and a forecast for a new one.

use credible::prelude::*;
use credible::rand::RngExt;

/// The study ends after this many months.
const FOLLOW_UP: f64 = 24.0;

struct Patients {
    hospitals: Vec<String>,
    hospital: Vec<usize>,
    treated: Vec<bool>,
    months: Option<Vec<f64>>,
    still_well: Vec<bool>,
}

fn model(patients: &Patients) -> Result<Model, credible::Error> {
    let mut m = Model::builder();
    let shape = m.param("shape", LogNormal::new(0.0, 0.5));
    let baseline = m.param("baseline", Normal::new(3.0, 1.0));
    let treatment = m.param("treatment", Normal::standard());
    let spread = m.param("spread", HalfNormal::new(0.5));
    let z = m.params("z", patients.hospitals.len(), Normal::standard());
    m.label("z", &patients.hospitals);
    let log_scale = baseline + treatment * &patients.treated + spread * z.at(&patients.hospital);
    let relapse = Weibull::new(shape, log_scale.exp()).right_censored(&patients.still_well);
    m.observe("months", patients.months.as_ref(), relapse);
    Ok(m.build()?)
}

/// 400 patients in 10 hospitals. The treatment adds 0.5 to the logarithm of the time to relapse.
fn simulate() -> Patients {
    let mut random = credible::target::stream(1);
    let effects: Vec<f64> = (0..10)
        .map(|_| random.sample(Normal::new(0.0, 0.3)))
        .collect();
    let hospital: Vec<usize> = (0..400).map(|patient| patient / 40).collect();
    let treated: Vec<bool> = (0..400).map(|patient| patient % 2 == 1).collect();
    let time = |(&hospital, &treated): (&usize, &bool)| {
        let log_scale: f64 = 2.7 + 0.5 * f64::from(treated) + effects[hospital];
        random.sample(Weibull::new(1.5, log_scale.exp()))
    };
    let times: Vec<f64> = hospital.iter().zip(&treated).map(time).collect();
    Patients {
        hospitals: ('A'..='J').map(String::from).collect(),
        hospital,
        treated,
        months: Some(times.iter().map(|time| time.min(FOLLOW_UP)).collect()),
        still_well: times.iter().map(|&time| time > FOLLOW_UP).collect(),
    }
}

fn main() -> Result<(), credible::Error> {
    let fit = model(&simulate())?.sample(Nuts::default())?;
    println!(
        "{}",
        fit.summary()
            .only(["shape", "baseline", "treatment", "spread"])?
    );
    assert!(fit.verdict().passed());
    assert!((fit.mean("treatment")? - 0.5).abs() < 3.0 * fit.sd("treatment")?);

    // The fit has no label "new", so that hospital's effect is drawn from the population.
    let next = Patients {
        hospitals: vec!["C".into(), "new".into()],
        hospital: vec![0, 1],
        treated: vec![true, true],
        months: None,
        still_well: vec![false, false],
    };
    let forecast = fit.predict_new(&model(&next)?, 1)?;
    println!("{}", forecast.summary().only(["z", "months"])?);
    assert!(forecast.sd("z[new]")? > forecast.sd("z[C]")?);
    Ok(())
}
