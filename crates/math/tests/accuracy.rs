//! The functions in lanes against the standard library's, at every SIMD level of this machine.

use credible_math::{LaneMask, Lanes, Real, SimdLevel, SimdTask, Vector};

/// Ordinary, tiny, huge and special arguments of both signs.
fn arguments() -> Vec<f64> {
    let linear = (0..20_000).map(|step| f64::from(step) * 0.037_71);
    let geometric = (0..20_000).map(|step| (f64::from(step) * 0.072_7 - 744.4).exp());
    let special = [
        0.0,
        1.0,
        5e-324,
        f64::MAX,
        f64::INFINITY,
        f64::NAN,
        709.78,
        745.1,
    ];
    linear
        .chain(geometric)
        .chain(special)
        .flat_map(|x| [x, -x])
        .collect()
}

fn agree<V: Vector>(name: &str, wide: fn(V) -> V, plain: fn(f64) -> f64, units: f64, floor: f64) {
    for chunk in arguments().chunks_exact(8) {
        let results = wide(V::load(&Lanes::from_fn(|lane| chunk[lane]))).store();
        for (&x, got) in chunk.iter().zip(results.0) {
            let expected = plain(x);
            let allowed = units * f64::EPSILON * expected.abs().max(floor);
            let same = got == expected || (got.is_nan() && expected.is_nan());
            let near = expected.is_finite() && (got - expected).abs() <= allowed;
            assert!(same || near, "{name}({x:e}) is {got:e}, not {expected:e}");
        }
    }
}

struct Checks;

impl SimdTask for Checks {
    type Output = ();

    fn run<V: Vector>(self) {
        let tiny = f64::MIN_POSITIVE;
        agree("exp", V::exp, f64::exp, 2.0, tiny);
        agree("exp_m1", V::exp_m1, f64::exp_m1, 4.0, tiny);
        agree("ln", V::ln, f64::ln, 2.0, tiny);
        agree("ln_1p", V::ln_1p, f64::ln_1p, 2.0, tiny);
        agree(
            "decay",
            |x: V| (-x.abs()).decay(),
            |x| (-x.abs()).exp(),
            2.0,
            1e-290,
        );
        agree("logistic", V::logistic, <f64 as Real>::logistic, 4.0, tiny);
        agree("softplus", V::softplus, <f64 as Real>::softplus, 4.0, tiny);
        agree(
            "log_gamma",
            V::log_gamma,
            <f64 as Real>::log_gamma,
            4.0,
            16.0,
        );

        let mask = LaneMask(0b1010_0110);
        assert_eq!(V::blend(mask, V::from(2.0), V::from(0.0)).mask(), mask);
    }
}

#[test]
fn lanes_agree_with_plain_numbers() {
    for level in SimdLevel::available() {
        level.run(Checks);
    }
}

#[test]
fn digamma_has_its_closed_forms() {
    let euler = std::f64::consts::EULER_GAMMA;
    let harmonic: f64 = (1..50).map(|k| 1.0 / f64::from(k)).sum();
    let cases = [
        (1.0, -euler),
        (0.5, -euler - 4_f64.ln()),
        (50.0, harmonic - euler),
    ];
    for (x, expected) in cases {
        assert!((Real::digamma(x) - expected).abs() < 4e-15, "digamma({x})");
    }
}

#[test]
fn log_add_exp_keeps_infinities() {
    assert_eq!(f64::NEG_INFINITY.log_add_exp(0.0), 0.0);
    assert_eq!(
        f64::NEG_INFINITY.log_add_exp(f64::NEG_INFINITY),
        f64::NEG_INFINITY
    );
    assert!(1.0.log_add_exp(f64::NAN).is_nan());
}
